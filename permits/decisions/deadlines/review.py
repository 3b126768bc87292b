"""The clocks of review. They are set from the case's facts, so any order of entry gives the same dates."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import partial

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.cases.kinds import subject_of
from casework.cases.models import Audience
from casework.deadlines.clocks import Clock, register
from casework.deadlines.models import Countdown, Deadline, office_calendar
from casework.deadlines.reconciling import Due, derives
from casework.letters.outbox import notify_parties, notify_staff
from casework.query_cache import cached
from casework.words import day
from ordinance.edition import Period
from ordinance.names import NAMES, section
from ordinance.phrases import fill
from permits.applications.models import Application, State
from permits.applications.state_machine import IN_REVIEW
from permits.decisions.deemed import deem_approved
from permits.decisions.models import Decision
from permits.decisions.periods import PeriodStart, period_starts, review_period, sooner_period

WAIT_FOR_ANSWER = Period(90, business=False)
CLERK_HEARS_FROM_DAYS_LEFT = 10
DECIDE_BY = "Decide by"


def _remind_office(ctx: ActContext, deadline: Countdown, left: int, otherwise: str) -> None:
    roles = [Role.INSPECTOR]
    if ctx.case.waiting_on == Role.ENGINEER:
        roles.append(Role.ENGINEER)
    if left <= CLERK_HEARS_FROM_DAYS_LEFT:
        roles.append(Role.CLERK)
    subject = f"{Period(left, deadline.business)} left to decide" if left else "Decide today"
    body = (
        f"The {NAMES.inspector} has not yet decided this application. The last day is "
        f"{day(deadline.due_on)}. {fill(otherwise, ctx.case.edition)}"
    )
    notify_staff(ctx.case, roles, subject, body)


def _tell_office(ctx: ActContext, deadline: Countdown, subject: str, text: str) -> None:
    ctx.record(text, on=deadline.first_day_over, audience=Audience(deadline.audience))
    notify_staff(ctx.case, [Role.INSPECTOR, Role.CLERK], subject, text)


def _review_period_over(ctx: ActContext, deadline: Countdown) -> str:
    if subject_of(ctx.case, Application).state == State.DEEMED_APPROVED:  # only the counting was corrected
        return "The deemed approval stands."
    return deem_approved(ctx, deadline)


def _decision_overdue(ctx: ActContext, deadline: Countdown) -> None:
    text = (
        f"The decision was due on {day(deadline.due_on)}, {deadline.period} after "
        f"{deadline.started_by}. It is overdue, which is not an approval."
    )
    _tell_office(ctx, deadline, "A decision is overdue", text)


def _first_period_over(ctx: ActContext, deadline: Countdown) -> None:
    text = (
        f"The first {deadline.period} ended on {day(deadline.due_on)}. The Village reads the Chapter as "
        "holding off deemed approval here, but the applicant could argue otherwise."
    )
    _tell_office(ctx, deadline, f"The first {deadline.period} have ended", text)


def _warn_of_sooner_day(last_day: date, ctx: ActContext) -> None:
    if last_day >= ctx.today:  # or else it runs out at once, and says so
        text = (
            f"An amendment was entered late, and by it the last day to decide is {day(last_day)}. Decide by "
            "then, and settle which edition of the Chapter applies."
        )
        notify_staff(ctx.case, [Role.INSPECTOR, Role.CLERK], "A decision may be due sooner", text)


def _sooner_period_over(ctx: ActContext, deadline: Countdown) -> None:
    text = (
        f"By an amendment that was entered late, the last day to decide was {day(deadline.due_on)}. The "
        f"applicant could argue that the application is deemed approved. Ask the {NAMES.attorney}."
    )
    _tell_office(ctx, deadline, "The last day to decide may have passed", text)


def _answer_overdue(ctx: ActContext, deadline: Countdown) -> None:
    text = (
        f"The request for information has gone unanswered for {deadline.period}. Decide the application on "
        "what the Village has."
    )
    _tell_office(ctx, deadline, "No answer: time to decide", text)


def _remind_applicant(ctx: ActContext, deadline: Countdown, left: int) -> None:
    body = (
        f"The Village asked you for information on {day(deadline.started_on)} and has no answer yet. After "
        f"{day(deadline.due_on)} it may decide on what it has."
    )
    notify_parties(ctx.case, "The Village is waiting for your answer", body)


DEEMED_APPROVAL = register(
    Clock(
        "deemed_approval",
        "Last day to decide before deemed approval",
        section("8(c)(6)"),
        "review",
        run_out=_review_period_over,
        remind=partial(_remind_office, otherwise="After that it is deemed approved."),
        reminders=(30, 15, 10, 5, 2, 1, 0),
        heading=DECIDE_BY,
        consequence=(
            f"Deemed approved on {{next_day}} unless the {NAMES.inspector} decides by {{last_day}}."
        ),
    )
)
DECISION_AFTER_ANSWER = register(
    Clock(
        "decision_after_answer",
        "Decision due after additional information or a remand",
        section("8(c)(5)"),
        "after_answer",
        run_out=_decision_overdue,
        remind=partial(_remind_office, otherwise="After that the decision is overdue."),
        reminders=(15, 10, 5, 2, 1, 0),
        heading=DECIDE_BY,
        consequence="The decision is late after {last_day}. That does not approve the project.",
    )
)
FIRST_PERIOD = register(
    Clock(
        "first_period",
        "End of the first {review}, counted without a pause",
        section("8(c)(2)"),
        "review",
        run_out=_first_period_over,
        remind=partial(
            _remind_office,
            otherwise="That is the end of the first {review}. The Village's reading holds off deemed "
            "approval, but the applicant could argue that they never stopped.",
        ),
        reminders=(15, 5, 1, 0),
        heading=DECIDE_BY,
        audience=Audience.OFFICE,
        consequence=(
            "Unless it is decided by {last_day}, the applicant could argue that it is deemed approved "
            "on {next_day}."
        ),
    )
)
SOONER_PERIOD = register(
    replace(
        FIRST_PERIOD,
        name="sooner_period",
        title="Last day to decide by an amendment that was entered late",
        edition_of=lambda case: case.right_edition,
        run_out=_sooner_period_over,
        remind=partial(_remind_office, otherwise="That is by an amendment that was entered late."),
        reminders=DEEMED_APPROVAL.reminders,
    )
)
ANSWER_AWAITED = register(
    Clock(
        "answer_awaited",
        "The applicant's answer is expected",
        section("8(c)(5)"),
        WAIT_FOR_ANSWER,
        run_out=_answer_overdue,
        remind=_remind_applicant,
        reminders=(60, 30, 7),
        target=True,
        audience=Audience.OFFICE,
    )
)
TO_DECIDE = (DEEMED_APPROVAL, DECISION_AFTER_ANSWER)


def clock_starts(application: Application) -> dict[Clock, PeriodStart]:
    """Return the clocks that the facts call for, with the day and the reason that starts each."""
    if not (submittals := period_starts(application)):
        return {}
    complete, latest, wanted = submittals[0], submittals[-1], {}
    if request := application.open_request:
        wanted[ANSWER_AWAITED] = PeriodStart(
            request.sent_on, "the Village asked for information", WAIT_FOR_ANSWER
        )
    elif latest.submittal or application.remanded_on:
        wanted[DECISION_AFTER_ANSWER] = latest
    if period := review_period(application):
        wanted[DEEMED_APPROVAL] = period
    if period != complete:
        wanted[FIRST_PERIOD] = complete
    return wanted


def _last_days(application: Application) -> dict[Clock, date]:
    """Return the last days that the Chapter sets for the decision, counted from the facts."""
    started, calendar = clock_starts(application), office_calendar()
    return {
        clock: calendar.last_day(started[clock].on, clock.period_on(application.case))
        for clock in TO_DECIDE
        if clock in started
    }


@cached
def _informed_on(application: Application) -> list[date | None]:
    """Return the day on which each decision letter went out, or None for one that has not."""
    letters = application.case.letters.filter(kind__in=("approval", "permit", "disapproval"), voided_on=None)
    return list(letters.values_list("informed_on", flat=True))


def _end_state(application: Application, decision: Decision, last_day: date | None) -> Deadline.State:
    """Return the state in which a decision leaves its deadline. The Chapter requires informing the applicant,
    so a decision meets its deadline only by going out."""
    days = _informed_on(application)
    if decision.on_paper or not days:
        return Deadline.State.MET
    if not any(days):
        return Deadline.State.UNSENT
    return Deadline.State.LATE if last_day and min(filter(None, days)) > last_day else Deadline.State.MET


@derives(DEEMED_APPROVAL, DECISION_AFTER_ANSWER, FIRST_PERIOD, SOONER_PERIOD, ANSWER_AWAITED)
def review_clocks(application: Application) -> Iterator[Due]:
    """Yield the deadlines of review: running while it lasts, and ended once there is a decision."""
    if application.state in IN_REVIEW:
        yield from (Due(clock, start.why, start.on) for clock, start in clock_starts(application).items())
        if sooner := sooner_period(application):
            warn = partial(_warn_of_sooner_day, sooner.last_day)
            yield Due(SOONER_PERIOD, sooner.why, sooner.on, on_start=warn)
    elif (decision := application.decision) is None:
        return
    elif decision.on_appeal:
        yield Due(DEEMED_APPROVAL, ended=Deadline.State.STOPPED)
    elif decision.deemed:
        if period := review_period(application):
            yield Due(DEEMED_APPROVAL, period.why, period.on)
    else:
        last_days = _last_days(application)
        for clock in TO_DECIDE:
            yield Due(clock, ended=_end_state(application, decision, last_days.get(clock)))


def decide_by(application: Application) -> date | None:
    """Return the earlier of the open deadlines that the Chapter sets for the decision."""
    deadlines = (clock.open_on(application.case) for clock in TO_DECIDE)
    return min((deadline.due_on for deadline in deadlines if deadline), default=None)


def readings_to_meet(application: Application) -> list[Countdown]:
    """Return each last day for the decision that still matters, soonest first. One that an applicant could
    only argue stops mattering once it has passed."""
    deadlines = [clock.open_on(application.case) for clock in TO_DECIDE]
    arguable = (clock.open_on(application.case) for clock in (FIRST_PERIOD, SOONER_PERIOD))
    deadlines += [deadline for deadline in arguable if deadline and deadline.state == Deadline.State.RUNNING]
    return sorted(filter(None, deadlines), key=lambda deadline: deadline.due_on)


def deemed_after(application: Application) -> date | None:
    """Return the last day to decide before deemed approval, while that deadline is open."""
    deadline = DEEMED_APPROVAL.open_on(application.case)
    return deadline.due_on if deadline else None


def decision_due_on(application: Application) -> date | None:
    """Count the day of `decide_by` from the facts, for an act that has just changed them."""
    return min(_last_days(application).values(), default=None) if application.state in IN_REVIEW else None
