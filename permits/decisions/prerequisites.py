"""Prerequisites that another act sets or meets, such as by posting a guarantee."""

from datetime import date

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.letters.outbox import notify_staff
from permits.applications.models import Application, State
from permits.decisions.models import Prerequisite, unmet_prerequisites


def require(application: Application, kind: Prerequisite.Kind) -> None:
    """Add a prerequisite of this kind, unless it is already outstanding."""
    application.prerequisites.get_or_create(kind=kind, text=kind.label, met_on=None)


def meet(ctx: ActContext, application: Application, kind: Prerequisite.Kind, on: date) -> None:
    """Mark the outstanding prerequisites of this kind as met on this day."""
    unmet = unmet_prerequisites(application)
    now_met = [prerequisite.pk for prerequisite in unmet if prerequisite.kind == kind]
    if not now_met:
        return
    application.prerequisites.filter(pk__in=now_met).update(met_on=on)
    if len(now_met) == len(unmet):
        tell_if_ready_to_issue(ctx, application)


def tell_if_ready_to_issue(ctx: ActContext, application: Application) -> None:
    """Tell the Building Inspector that the last prerequisite is met. Before approval there is nothing to
    issue, so nothing is sent."""
    if application.state == State.APPROVED:
        text = "Everything that had to come before the permit is done."
        notify_staff(ctx.case, [Role.INSPECTOR], "Ready to issue", text)
