"""The acts that edit plan data a page at a time."""

from casework.acts.context import ActContext
from casework.acts.undo import WORKING_COPY
from casework.acts.wrapper import act
from casework.exceptions import Refused
from permits.applications.models import Application
from permits.plans.forms.guided import PageForm, RemoveForm, SubjectForm
from permits.plans.guided import editing
from permits.plans.working_data import EDITORS, data_of, is_under_review, save_working_data
from standards.problems import PlanRefused
from standards.questions.base import PRACTICES
from standards.questions.rows import Row
from standards.questions.subjects import SUBJECTS


@act(
    "Plan data",
    on=Application,
    by=EDITORS,
    staff_when=is_under_review,
    form=PageForm,
    place="",
    tab="plan",
    undo=WORKING_COPY,
)
def save_plan_page(ctx: ActContext, application: Application, *, page: str, row: Row, key: str = "") -> None:
    """Leave empty whatever you do not know yet. When you save, you are told of anything that falls short."""
    data = data_of(ctx, application)
    try:
        save_working_data(ctx, application, editing.with_page(data, SUBJECTS[page], key, row))
    except PlanRefused as refusal:  # another page changed a moment ago
        raise Refused(refusal.problems[0].message, refusal.problems[0].path) from None
    if page == PRACTICES and ctx.by_party and (was := editing.practices_by_key(data).get(key)):
        _keep_its_sheet(application, was.answers["name"], row.answers["name"])


def _keep_its_sheet(application: Application, old_name: str, name: str) -> None:
    """Let a renamed practice keep the sheet that shows it. Versions already sent still use its old name."""
    if name != old_name and old_name in application.shown_on:
        application.shown_on[name] = application.shown_on[old_name]
        application.save(update_fields=["shown_on"])


@act(
    "Remove from the plan data",
    on=Application,
    by=EDITORS,
    staff_when=is_under_review,
    form=RemoveForm,
    place="",
    tab="plan",
    undo=WORKING_COPY,
)
def remove_plan_item(ctx: ActContext, application: Application, *, page: str, key: str) -> None:
    """All its answers go. Anything that drains to it will need a new destination."""
    save_working_data(ctx, application, editing.without_item(data_of(ctx, application), SUBJECTS[page], key))


@act(
    "Say that there are none",
    on=Application,
    by=EDITORS,
    staff_when=is_under_review,
    form=SubjectForm,
    place="",
    tab="plan",
    undo=WORKING_COPY,
)
def say_none(ctx: ActContext, application: Application, *, page: str, key: str = "") -> None:
    """You can still add one later."""
    subject = SUBJECTS[page]
    if not editing.can_say_none(data_of(ctx, application), subject):
        raise Refused("Some are listed. Remove them first.")
    save_working_data(ctx, application, editing.with_none(data_of(ctx, application), subject))
