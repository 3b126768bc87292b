from permits.applications.models import Application
from permits.guided import editing
from permits.guided.forms import PageForm, RemoveForm, SubjectForm
from permits.plans.working_data import EDITORS, data_of, is_under_review, save_working_data
from somerset.core.acts.wrapper import act
from somerset.core.cases.record import Step
from somerset.core.cases.undoing import WORKING_COPY
from somerset.core.pages import Refused
from standards.problems import PlanRefused
from standards.questions.rows import Row
from standards.questions.subjects import SUBJECTS


@act("Plan data", by=EDITORS, staff_when=is_under_review, form=PageForm, place="", undo=WORKING_COPY)
def save_plan_page(step: Step, application: Application, *, page: str, row: Row, key: str = "") -> None:
    """Leave empty whatever you do not know yet. You see this page's findings when you save."""
    try:
        save_working_data(
            step, application, editing.with_page(data_of(step, application), SUBJECTS[page], key, row)
        )
    except PlanRefused as refusal:  # another page changed a moment ago
        raise Refused(refusal.problems[0].message, refusal.problems[0].path) from None


@act(
    "Remove from the plan data",
    by=EDITORS,
    staff_when=is_under_review,
    form=RemoveForm,
    place="",
    undo=WORKING_COPY,
)
def remove_plan_item(step: Step, application: Application, *, page: str, key: str) -> None:
    """All its answers go. Anything that drains to it will need a new destination."""
    save_working_data(
        step, application, editing.without_item(data_of(step, application), SUBJECTS[page], key)
    )


@act(
    "Say that there are none",
    by=EDITORS,
    staff_when=is_under_review,
    form=SubjectForm,
    place="",
    undo=WORKING_COPY,
)
def say_none(step: Step, application: Application, *, page: str, key: str = "") -> None:
    """You can still add one later."""
    subject = SUBJECTS[page]
    if not subject.listed or editing.items_of(data_of(step, application), subject):
        raise Refused("Some are listed. Remove them first.")
    save_working_data(step, application, editing.with_none(data_of(step, application), subject))
