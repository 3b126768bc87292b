"""Beginning a permit, and keeping its term (15-8-8(f)) and its renewal up to date."""

from datetime import date

from django.utils.text import Truncator

from casework.acts.context import ActContext
from casework.cases.locks import lock_case
from casework.deadlines.sweep import catch_up
from casework.words import day
from permits.applications.models import Application
from permits.decisions.deadlines.expiry import end_of_term, last_extension
from permits.decisions.models import Decision, Permit
from permits.maintenance.from_plan import follow_approved_plan, ponds_after_development
from permits.maintenance.renewal import carry_over
from standards.findings import listed
from standards.validation import validate_plan

# What an act that decides an application, or issues its permit, writes.
A_DECISION = "state restraints decisions permits permits__extensions practices agreements recordings"


def begin_permit(
    ctx: ActContext, application: Application, decision: Decision, issued_on: date, *, on_paper: bool = False
) -> Permit:
    """Create the permit, under any orders in force. List the plan's practices and any easement to record, and
    take over what a renewal inherits."""
    data = decision.version.data
    follow_approved_plan(ctx, application, data)
    if application.renews:
        carry_over(application.renews, application)  # whatever was done since the draft was started
        application.restraints = application.renews.restraints | application.restraints
        application.save(update_fields=["restraints"])
    if application.restraints and not decision.deemed:
        ctx.effects.append(
            "An order is in force on this site. It restrains this permit too, until it is retracted."
        )
    orders = {name: date.fromisoformat(on) for name, on in application.restraints.items()}
    ponds = ponds_after_development(validate_plan(data)) if data else []
    if ponds and not application.recordings.exclude(easement="").exists():
        # A pond must lie in a recorded easement (15-8-7(c)(1)d).
        application.recordings.create(easement=Truncator(f"drainage, over {listed(ponds)}").chars(200))
    return application.permits.create(
        decision=decision,
        issued_on=issued_on,
        valid_through=end_of_term(application, issued_on),
        on_paper=on_paper,
        **orders,
    )


def _update_term(permit: Permit) -> None:
    """Set the permit's last day from its day of issue and its extensions."""
    extension = last_extension(permit)
    valid_through = (extension and extension.granted_until) or end_of_term(
        permit.application, permit.issued_on
    )
    if valid_through != permit.valid_through:
        permit.valid_through = valid_through
        permit.save(update_fields=["valid_through"])


def _follow_renewal(ctx: ActContext, permit: Permit) -> None:
    renewal = Permit.objects.filter(application__renews=permit.application_id, voided_on=None).first()
    renewed_on = renewal.issued_on if renewal else None
    if renewed_on == permit.renewed_on:
        return
    permit.renewed_on = renewed_on
    permit.save(update_fields=["renewed_on"])
    if renewal:
        ctx.record(f"The permit was renewed as {renewal.application.case.number}.", on=renewed_on)
    else:
        ctx.record("The permit's renewal no longer stands.")


def follow_permit(ctx: ActContext, application: Application) -> None:
    """Bring up to date the permit's last day, and whether a renewal has taken over the work. The old case
    keeps its guarantee and its open corrective actions."""
    if permit := application.permit:
        _update_term(permit)
        if not permit.ended_on:
            _follow_renewal(ctx, permit)
    if application.renews:
        catch_up(ActContext(lock_case(application.renews.case_id), "renewal", actor=ctx.actor))


def recount_permit(ctx: ActContext, permit: Permit) -> None:
    """Count the permit's last day again after its dates have changed, and ask the user to confirm it."""
    _update_term(permit)
    ctx.effects.append(f"The permit is valid through {day(permit.valid_through)}.")


def carry_over_progress(ctx: ActContext, permit: Permit, void_permit: Permit) -> None:
    """Move the progress and extensions of a void deemed approval to the permit that replaces it."""
    for name in ("started_on", "completed_on", "ended_on", "renewed_on"):
        setattr(permit, name, getattr(void_permit, name))
    permit.save()
    if void_permit.extensions.update(permit=permit) or not permit.is_open:
        recount_permit(ctx, permit)
