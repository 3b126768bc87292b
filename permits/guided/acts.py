from permits.applications.models import Application
from permits.guided import editing
from permits.guided.forms import PageForm, RemoveForm, SubjectForm
from permits.plans.versions import save_working_data
from somerset.core.accounts.models import Role
from somerset.core.acts.wrapper import act
from somerset.core.cases.record import Step
from somerset.core.cases.undoing import WORKING_COPY
from somerset.core.pages import Refused
from standards.problems import PlanRefused
from standards.questions.rows import Row
from standards.questions.subjects import SUBJECTS

APPLICANT = (Role.APPLICANT,)


@act("Plan data", by=APPLICANT, form=PageForm, place="", undo=WORKING_COPY)
def save_plan_page(step: Step, application: Application, *, page: str, row: Row, key: str = "") -> None:
    """Leave empty whatever you do not know yet. You see this page's findings when you save."""
    try:
        save_working_data(application, editing.with_page(application.working_data, SUBJECTS[page], key, row))
    except PlanRefused as refusal:  # another page changed a moment ago
        raise Refused(refusal.problems[0].message, refusal.problems[0].path) from None


@act("Remove from the plan data", by=APPLICANT, form=RemoveForm, place="", undo=WORKING_COPY)
def remove_plan_item(step: Step, application: Application, *, page: str, key: str) -> None:
    """All its answers go. Anything that drains to it will need a new destination."""
    save_working_data(application, editing.without_item(application.working_data, SUBJECTS[page], key))


@act("Say that there are none", by=APPLICANT, form=SubjectForm, place="", undo=WORKING_COPY)
def say_none(step: Step, application: Application, *, page: str, key: str = "") -> None:
    """You can still add one later."""
    subject = SUBJECTS[page]
    if not subject.listed or editing.items_of(application.working_data, subject):
        raise Refused("Some are listed. Remove them first.")
    save_working_data(application, editing.with_none(application.working_data, subject))
