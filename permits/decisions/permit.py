"""A permit's 180 days (15-8-8(f))."""

from datetime import date

from django.db.models import Max
from django.utils.text import Truncator

from permits.applications.models import Application
from permits.construction.log_clocks import set_log_clocks
from permits.construction.models import awaiting_ruling
from permits.decisions.models import Decision, Permit
from permits.inspections.clocks import set_sign_off_clocks
from permits.maintenance.clocks import set_recording_clocks
from permits.maintenance.inventory import ponds_after_development, take_inventory
from permits.maintenance.renewal import carry_over
from somerset.core.accounts.models import Role
from somerset.core.cases.locks import lock_case
from somerset.core.cases.record import Step
from somerset.core.cases.standing import refresh_standing
from somerset.core.clocks.calendar import Period
from somerset.core.clocks.deadlines import Clock, register
from somerset.core.clocks.models import Deadline, office_calendar
from somerset.core.notices.outbox import notify_parties, notify_staff
from somerset.core.words import counted, day
from standards.findings import listed
from standards.validation import validate_plan

STAFF_HEAR_FROM_DAYS_LEFT = 14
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
    take_inventory(application, decision.version.data)
    if application.renews:
        _take_over(step, application.renews, issued_on)
        carry_over(application.renews, application)  # whatever was done since the draft was started
        application.restraints = application.renews.restraints | application.restraints
        application.save(update_fields=["restraints"])
    if application.restraints and not deemed:
        step.effects.append(
            "An order is in force on this site. It restrains this permit too, until it is retracted."
        )
    orders = {name: date.fromisoformat(on) for name, on in application.restraints.items()}
    ponds = ponds_after_development(validate_plan(data)) if (data := decision.version.data) else []
    if ponds and not application.recordings.exclude(easement="").exists():
        # A pond must lie in a recorded easement (15-8-7(c)(1)d).
        application.recordings.create(easement=Truncator(f"drainage, over {listed(ponds)}").chars(200))
    set_recording_clocks(step, application, issued_on)
    return application.permits.create(
        decision=decision, issued_on=issued_on, valid_through=deadline.due_on, on_paper=on_paper, **orders
    )


def _take_over(step: Step, earlier: Application, on: date) -> None:
    """The work goes on under the new permit. The old case keeps its guarantee and open corrective actions."""
    case = lock_case(earlier.case_id)
    if earlier.permits.filter(voided_on=None, ended_on=None).update(renewed_on=on):
        case.deadlines.filter(clock__in=TAKEN_OVER, state__in=Deadline.OPEN).stop()
        Step(case, step.name, actor=step.actor).record(
            f"The permit was renewed as {step.case.number}.", on=on
        )
        refresh_standing(case)


def recount_permit(step: Step, permit: Permit) -> None:
    """After its day of issue has been corrected."""
    step.case.deadlines.filter(clock=EXPIRY.name).stop()
    extended_to = permit.extensions.aggregate(last=Max("granted_until"))["last"]
    if extended_to and extended_to <= office_calendar().last_day(permit.issued_on, EXPIRY.period):
        extended_to = None  # an extension never shortens a permit
    deadline = EXPIRY.start(step.case, permit.issued_on, "the permit was issued", due_on=extended_to)
    permit.valid_through = deadline.due_on
    if not permit.is_open:
        EXPIRY.close(step.case)
    permit.save(update_fields=["valid_through"])
    step.effects.append(f"The permit is valid through {day(permit.valid_through)}.")


def go_on_from(step: Step, permit: Permit, void: Permit) -> None:
    """What was done under a deemed approval that proves void was done under the permit that replaces it."""
    permit.started_on, permit.completed_on, permit.ended_on = (
        void.started_on,
        void.completed_on,
        void.ended_on,
    )
    permit.renewed_on = void.renewed_on
    permit.save()
    if void.extensions.update(permit=permit) or not permit.is_open:
        recount_permit(step, permit)
    undecided = {
        "extension": permit.extensions.filter(decided_on=None),
        "modification": awaiting_ruling(permit.application),
    }
    for clock, waiting in undecided.items():  # whose duties were stopped with the void permit
        stopped = step.case.deadlines.filter(clock=clock).order_by("id").last()
        if waiting and stopped and stopped.state == Deadline.State.STOPPED:
            stopped.state, stopped.next_on = Deadline.State.RUNNING, stopped.first_day_over
            stopped.save()
    for set_its_clocks in (set_log_clocks, set_sign_off_clocks):
        set_its_clocks(step, permit.application)
