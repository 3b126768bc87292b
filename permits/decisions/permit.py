"""A permit's 180 days (15-8-8(f))."""

from datetime import date

from permits.applications.models import Application
from permits.decisions.models import Decision, Permit
from somerset.core.accounts.models import Role
from somerset.core.cases.record import Step
from somerset.core.clocks.calendar import Period
from somerset.core.clocks.deadlines import Clock, register
from somerset.core.clocks.models import Deadline
from somerset.core.notices.outbox import notify_parties, notify_staff
from somerset.core.words import counted, day

STAFF_HEAR_FROM_DAYS_LEFT = 14


def _remind(step: Step, deadline: Deadline, left: int) -> None:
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
        Period(180, business=False),
        run_out=_expire,
        remind=_remind,
        reminders=(30, 14, 7, 1),
    )
)


def begin_permit(
    step: Step, application: Application, decision: Decision, issued_on: date, *, on_paper: bool = False
) -> Permit:
    deemed = decision.outcome == Decision.Outcome.DEEMED_APPROVED
    deadline = EXPIRY.start(
        step.case, issued_on, "deemed approval took effect" if deemed else "the permit was issued"
    )
    return application.permits.create(
        decision=decision, issued_on=issued_on, valid_through=deadline.due_on, on_paper=on_paper
    )


def recount_permit(step: Step, permit: Permit) -> None:
    """After its day of issue has been corrected."""
    step.case.deadlines.filter(clock=EXPIRY.name).update(state=Deadline.State.STOPPED, next_on=None)
    permit.valid_through = EXPIRY.start(step.case, permit.issued_on, "the permit was issued").due_on
    permit.save(update_fields=["valid_through"])
    step.effects.append(f"The permit is valid through {day(permit.valid_through)}.")
