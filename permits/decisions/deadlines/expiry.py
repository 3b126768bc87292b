"""The clock on which a permit expires (15-8-8(f))."""

from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.deadlines.clocks import Clock, register
from casework.deadlines.models import Countdown, Deadline, office_calendar
from casework.deadlines.reconciling import Due, derives
from casework.letters.outbox import notify_parties, notify_staff
from casework.query_cache import cached
from casework.words import counted, day
from ordinance.names import NAMES, section
from permits.applications.models import Application
from permits.decisions.facts import EXPIRED
from permits.decisions.models import Permit

if TYPE_CHECKING:
    from permits.construction.models import Extension


STAFF_HEAR_FROM_DAYS_LEFT = 14


def _remind(ctx: ActContext, deadline: Countdown, left: int) -> None:
    if Permit.objects.filter(application__case=ctx.case, voided_on=None, revoked_on__isnull=False).exists():
        return
    left = (deadline.due_on - ctx.today).days  # in calendar days, however the term is counted
    subject = f"Permit expires in {counted(left, 'day')}" if left else "Permit expires tonight"
    valid = f"The permit is valid through {day(deadline.due_on)}."
    notify_parties(
        ctx.case,
        subject,
        f"{valid} If the storm water practices will not be finished by then, ask the {NAMES.inspector} "
        "for an extension before it expires.",
    )
    if left <= STAFF_HEAR_FROM_DAYS_LEFT:
        notify_staff(ctx.case, [Role.INSPECTOR, Role.CLERK], subject, valid)


def _expire(ctx: ActContext, deadline: Countdown) -> str:
    text = f"The permit has expired. It was valid through {day(deadline.due_on)}."
    ctx.record(text, on=deadline.first_day_over)
    notify_parties(
        ctx.case,
        "Permit expired",
        f"{text} No more land may be disturbed under it. Contact the {NAMES.inspector} before you go on.",
        tells=EXPIRED(),
    )
    notify_staff(ctx.case, [Role.INSPECTOR], "Permit expired", text)
    return text


EXPIRY = register(
    Clock(
        "permit_expiry",
        "Last day of the permit",
        section("8(f)"),
        "permit_term",
        run_out=_expire,
        remind=_remind,
        reminders=(30, 14, 7, 1),
        consequence=(
            "The permit expires after {last_day}. No land may be disturbed after that unless it is extended."
        ),
    )
)


def end_of_term(application: Application, issued_on: date) -> date:
    """Return the last day of a permit issued on this day, before any extension."""
    return office_calendar().last_day(issued_on, EXPIRY.period_on(application.case))


@cached
def last_extension(permit: Permit) -> "Extension | None":
    """Return the granted extension that runs longest. One that would shorten the permit is ignored."""
    longer = permit.extensions.filter(granted_until__gt=end_of_term(permit.application, permit.issued_on))
    return longer.order_by("granted_until").last()


@derives(EXPIRY)
def permit_clock(application: Application) -> Iterator[Due]:
    """Yield the deadline on which the permit expires, if there is a permit."""
    if (permit := application.permit) is None:
        return
    since: date | None = permit.issued_on
    why = "deemed approval took effect" if permit.decision.deemed else "the permit was issued"
    if extension := last_extension(permit):
        since, why = extension.decided_on, "the permit was extended"
    ended = Deadline.State.STOPPED if permit.renewed_on else None
    if permit.ended_on:
        ended = Deadline.State.MET
    term = None if extension else EXPIRY.period_on(application.case)
    yield Due(EXPIRY, why, since, due_on=permit.valid_through, period=term, ended=ended)
