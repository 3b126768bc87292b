"""Which deadlines an appeal's facts call for."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from appeals.deadlines.clocks import (
    CARRY_OUT,
    CHECK_FIGURE,
    DECIDE,
    ENTER_AGAIN,
    HEAR,
    NEWSPAPER,
    POST_NOTICE,
    RECEIPT,
    REVIEW,
    SERVE,
    SET_HEARING,
    TO_APPEAL,
    TO_COURT,
)
from appeals.filing_days import last_day_to_file
from appeals.models import Appeal, Hearing, Meeting, Procedure
from appeals.queries import hearings_held
from appeals.state_machine import PENDING
from casework.acts.context import ActContext
from casework.deadlines.calendar import DAY
from casework.deadlines.models import Deadline
from casework.deadlines.reconciling import Due, derives
from casework.localtime import today


def _unextended_deadline(appeal: Appeal, held: list[Hearing]) -> Due:
    """Return the Village's deadline to review, to hear or to decide, before any extension."""
    procedure = Procedure.current()
    if appeal.state == Appeal.State.IN_REVIEW:
        return Due(REVIEW, "it was filed", appeal.filed_on, days=procedure.days_to_review)
    if not held:
        return Due(HEAR, "it was filed", appeal.filed_on, days=procedure.days_to_hear)
    last = held[-1]
    if last.state == Hearing.State.CONTINUED:
        continued_to = appeal.hearings.filter(pk__gt=last.pk).earliest("id").meeting.day
        title = "Hold the continued hearing"
        return Due(HEAR, "it was continued", last.meeting.day, title=title, due_on=continued_to)
    why = "the briefs were due" if last.briefs_due_on else "the hearing closed"
    return Due(DECIDE, why, last.briefs_due_on or last.meeting.day, days=procedure.days_to_decide)


def _village_deadline(appeal: Appeal) -> Due:
    """Return the Village's deadline to review, to hear or to decide, as last extended."""
    held, events = hearings_held(appeal), appeal.case.events
    due = _unextended_deadline(appeal, held)
    agreed = events.of("agree_to_extension").last()
    if agreed is None:
        return due
    extended = Due(due.clock, "more time was agreed", agreed.happened_on)
    if "until" not in agreed.data:  # from a release that kept the day on the deadline alone
        current = not events.of("record_hearing").filter(sequence__gt=agreed.sequence).exists()
        return extended if current else due
    if agreed.data["held"] != len(held):
        return due
    return replace(extended, due_on=date.fromisoformat(agreed.data["until"]))


def _last_day(appeal: Appeal, due: Due) -> date:
    """Return the last day of a deadline that is due. One that is already running keeps its day."""
    running = due.clock.open_on(appeal.case)
    if running and due.is_kept_by(running, appeal.case):
        return running.due_on
    return due.due_on or (due.since or today()) + (due.days or 0) * DAY


@derives(REVIEW, HEAR, DECIDE, ENTER_AGAIN, SET_HEARING, SERVE, POST_NOTICE, NEWSPAPER)
def pending_duties(appeal: Appeal) -> Iterator[Due]:
    """Yield the Village's duties until it decides: its main deadline, and each notice of a hearing."""
    if appeal.state not in PENDING:
        return
    last = appeal.case.events.of("correct_meeting_record", "record_hearing", "set_hearing").last()
    hearing, main_duty = appeal.hearing, _village_deadline(appeal)
    if appeal.state == Appeal.State.SET and last and last.name == "correct_meeting_record":
        yield Due(ENTER_AGAIN, "its record was struck", last.happened_on)
    else:
        yield main_duty
    if main_duty.clock is HEAR and not hearing:
        notify_by = _last_day(appeal, main_duty) - Procedure.current().days_of_notice * DAY
        yield Due(SET_HEARING, "it was filed", appeal.filed_on, due_on=notify_by)
    if hearing is None:
        return
    meeting, why = hearing.meeting, "the hearing was set"
    if hearing.serve_by and not hearing.served_on:
        yield Due(SERVE, why, hearing.set_on, due_on=hearing.serve_by)
    if not hearing.duly_noticed:
        yield Due(POST_NOTICE, why, hearing.set_on, due_on=meeting.notice_due_at.date())
    if not (meeting.newspaper_told_on or meeting.noticed_how == Meeting.Notice.PUBLISHED):
        yield Due(NEWSPAPER, why, hearing.set_on, due_on=meeting.notice_due_at.date())


def _was_appealed(review: Appeal) -> bool:
    last = review.case.events.of("decide_review", "file_appeal").last()
    return bool(last and last.name == "file_appeal")


@derives(RECEIPT, CARRY_OUT, CHECK_FIGURE, TO_APPEAL, TO_COURT)
def duties_after_deciding(appeal: Appeal) -> Iterator[Due]:
    """Yield what runs from a decision: carrying it out, its receipt, and the time to take it further."""
    if appeal.state != Appeal.State.DECIDED:
        return
    if appeal.to_carry_out:
        corrected_on = appeal.figure_corrected_on
        why = "its figure was corrected" if corrected_on else "it was decided"
        yield Due(CARRY_OUT, why, corrected_on or appeal.decided_on)
    if appeal.is_figure_in_doubt:
        yield Due(CHECK_FIGURE, "the figure came into doubt")
    is_review, procedure = appeal.kind == Appeal.Kind.REVIEW, Procedure.current()
    appealed = is_review and _was_appealed(appeal)
    if (on := appeal.decision_received_on) is None:
        if not appealed:
            title = f"Record when the {appeal.party_noun} received the decision"
            yield Due(RECEIPT, "it was decided", appeal.decided_on, title=title)
    elif is_review:
        days = procedure.days_to_appeal
        why = f"it was received ({days} days, and then past any weekend or legal holiday)"
        last_day = last_day_to_file(on, days)
        if appealed:
            yield Due(TO_APPEAL, why, on, due_on=last_day, ended=Deadline.State.MET)
        else:
            yield Due(TO_APPEAL, why, on, days=(last_day - on).days)
    else:  # a court's day rolls only if the clerk of court is closed, which the portal cannot know
        yield Due(TO_COURT, "it was received", on, days=procedure.days_to_court)


def unroll_the_court_day(ctx: ActContext, appeal: Appeal) -> None:
    """Stop a time to go to court that an earlier release rolled past a weekend or holiday, so that it starts
    again with its true last day."""
    deadline, days = TO_COURT.open_on(ctx.case), Procedure.current().days_to_court
    if deadline and deadline.started_on + days * DAY < deadline.due_on == last_day_to_file(
        deadline.started_on, days
    ):
        TO_COURT.close(ctx.case, Deadline.State.STOPPED)
