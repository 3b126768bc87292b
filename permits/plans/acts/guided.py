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
    try:
        save_working_data(
            ctx, application, editing.with_page(data_of(ctx, application), SUBJECTS[page], key, row)
        )
    except PlanRefused as refusal:  # another page changed a moment ago
        raise Refused(refusal.problems[0].message, refusal.problems[0].path) from None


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
