"""What an earlier release did not note about an agreement."""

from casework.acts.context import ActContext
from casework.cases.subjects import Subject
from permits.applications.models import Application
from permits.maintenance.agreements import note_plan_agreed_on


def note_plans_agreed_on(ctx: ActContext, subject: Subject) -> None:
    """Note the plan that an application's agreement covers, so that a later revision puts it out of date."""
    if isinstance(subject, Application):
        note_plan_agreed_on(subject)
