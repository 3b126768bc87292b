"""A permit's term (15-8-8(f))."""

from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING

from django.utils.text import Truncator

from permits.applications.models import KIND, Application
from permits.decisions.models import Decision, Permit
from permits.maintenance.inventory import ponds_after_development, take_inventory
from permits.maintenance.renewal import carry_over
from somerset.core import limits
from somerset.core.accounts.models import Role
from somerset.core.cases.following import follows
from somerset.core.cases.locks import lock_case
from somerset.core.cases.record import Step
from somerset.core.clocks.deadlines import Clock, register
from somerset.core.clocks.models import Deadline, office_calendar
from somerset.core.clocks.reconciling import Due, derives
from somerset.core.clocks.sweep import catch_up
from somerset.core.notices.outbox import notify_parties, notify_staff
from somerset.core.reading import remembered
from somerset.core.words import counted, day
from standards.findings import listed
from standards.validation import validate_plan

if TYPE_CHECKING:
    from permits.construction.models import Extension

STAFF_HEAR_FROM_DAYS_LEFT = 14
# What an act that decides an application, or issues its permit, writes.
A_DECISION = "state restraints decisions permits permits__extensions practices agreements recordings"
# The clocks that end when a renewal takes over the work. Each now says so itself.
TAKEN_OVER = (
    "permit_expiry",
    "erosion_log",
    "as_built",
    "final_inspection",
    "recording",
    "extension",
    "modification",
    "modification_review",
    "final_notice",
)


def _remind(step: Step, deadline: Deadline, left: int) -> None:
    if Permit.objects.filter(application__case=step.case, voided_on=None, revoked_on__isnull=False).exists():
        return
    subject = f"Permit expires in {counted(left, 'day')}" if left else "Permit expires tonight"
    valid = f"The permit is valid through {day(deadline.due_on)}."
    notify_parties(
        step.case,
        subject,
        f"{valid} If the storm water practices will not be finished by then, ask the Building Inspector "
        "for an extension before it expires.",
    )
    if left <= STAFF_HEAR_FROM_DAYS_LEFT:
        notify_staff(step.case, [Role.INSPECTOR, Role.CLERK], subject, valid)


def _expire(step: Step, deadline: Deadline) -> str:
    text = f"The permit has expired. It was valid through {day(deadline.due_on)}."
    step.record(text, on=deadline.first_day_over)
    notify_parties(
        step.case,
        "Permit expired",
        f"{text} No more land may be disturbed under it. Contact the Building Inspector before you go on.",
    )
    notify_staff(step.case, [Role.INSPECTOR], "Permit expired", text)
    return text


EXPIRY = register(
    Clock(
        "permit_expiry",
        "Last day of the permit",
        "15-8-8(f)",
        limits.PERMIT_TERM,
        run_out=_expire,
        remind=_remind,
        reminders=(30, 14, 7, 1),
        consequence=(
            "The permit expires after {last_day}. No land may be disturbed after that unless it is extended."
        ),
    )
)


def _last_day(issued_on: date) -> date:
    return office_calendar().last_day(issued_on, EXPIRY.period)


def begin_permit(
    step: Step, application: Application, decision: Decision, issued_on: date, *, on_paper: bool = False
) -> Permit:
    data = decision.version.data
    take_inventory(application, data)
    if application.renews:
        carry_over(application.renews, application)  # whatever was done since the draft was started
        application.restraints = application.renews.restraints | application.restraints
        application.save(update_fields=["restraints"])
    if application.restraints and not decision.deemed:
        step.effects.append(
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
        valid_through=_last_day(issued_on),
        on_paper=on_paper,
        **orders,
    )


@remembered
def _last_extension(permit: Permit) -> "Extension | None":
    """An extension never shortens a permit."""
    longer = permit.extensions.filter(granted_until__gt=_last_day(permit.issued_on))
    return longer.order_by("granted_until").last()


def _count(permit: Permit) -> None:
    extension = _last_extension(permit)
    valid_through = (extension and extension.granted_until) or _last_day(permit.issued_on)
    if valid_through != permit.valid_through:
        permit.valid_through = valid_through
        permit.save(update_fields=["valid_through"])


def _follow_renewal(step: Step, permit: Permit) -> None:
    renewal = Permit.objects.filter(application__renews=permit.application_id, voided_on=None).first()
    renewed_on = renewal.issued_on if renewal else None
    if renewed_on == permit.renewed_on:
        return
    permit.renewed_on = renewed_on
    permit.save(update_fields=["renewed_on"])
    if renewal:
        step.record(f"The permit was renewed as {renewal.application.case.number}.", on=renewed_on)
    else:
        step.record("The permit's renewal no longer stands.")


@follows(KIND)
def follow_permit(step: Step, application: Application) -> None:
    """Its last day, and whether a renewal has taken over the work. The old case keeps its guarantee and its
    open corrective actions."""
    if permit := application.permit:
        _count(permit)
        if not permit.ended_on:
            _follow_renewal(step, permit)
    if application.renews:
        catch_up(Step(lock_case(application.renews.case_id), "renewal", actor=step.actor))


@derives(KIND, EXPIRY)
def permit_clock(application: Application) -> Iterator[Due]:
    if (permit := application.permit) is None:
        return
    since: date | None = permit.issued_on
    why = "deemed approval took effect" if permit.decision.deemed else "the permit was issued"
    if extension := _last_extension(permit):
        since, why = extension.decided_on, "the permit was extended"
    ended = Deadline.State.STOPPED if permit.renewed_on else None
    if permit.ended_on:
        ended = Deadline.State.MET
    yield Due(EXPIRY, why, since, due_on=permit.valid_through, ended=ended)


def recount_permit(step: Step, permit: Permit) -> None:
    """After its day of issue has been corrected."""
    _count(permit)
    step.effects.append(f"The permit is valid through {day(permit.valid_through)}.")


def go_on_from(step: Step, permit: Permit, void: Permit) -> None:
    """What was done under a deemed approval that proves void was done under the permit that replaces it."""
    for name in ("started_on", "completed_on", "ended_on", "renewed_on"):
        setattr(permit, name, getattr(void, name))
    permit.save()
    if void.extensions.update(permit=permit) or not permit.is_open:
        recount_permit(step, permit)
