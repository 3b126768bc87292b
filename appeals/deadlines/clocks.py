"""The deadlines of Wis. Stat. ch. 68, whose lengths come from the Commission's procedure as they start."""

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.cases.models import Case
from casework.deadlines.clocks import Clock, register
from casework.deadlines.duties import duty
from casework.deadlines.models import Countdown, Deadline
from casework.query_cache import cached
from casework.words import day
from ordinance.edition import Period
from ordinance.names import NAMES, section

REVIEW = duty(
    "ch68_review",
    "Review the decision, and answer in writing",
    "Wis. Stat. 68.09(3)",
    owed_by=Role.INSPECTOR,
    act="decide_review",
    reminders=(5, 1),
    consequence="State law requires the written answer by {last_day}.",
)
SET_HEARING = duty(
    "set_hearing",
    "Set the hearing, in time to give notice",
    "Wis. Stat. 68.11(1)",
    owed_by=Role.COMMISSION,
    act="set_hearing",
    reminders=(2, 0),
    target=True,
)
HEAR = duty(
    "hear",
    "Hold the hearing",
    "Wis. Stat. 68.11(1)",
    owed_by=Role.COMMISSION,
    act="record_hearing",
    consequence="State law requires the hearing by {last_day}, unless whoever filed it agrees to more time.",
)
ENTER_AGAIN = duty(
    "record_hearing_again",
    "Record the hearing again, or set a new one",
    "Wis. Stat. 68.11",
    owed_by=Role.COMMISSION,
    act="record_hearing",
    days=3,
    business=True,
    reminders=(),
    target=True,
)
SERVE = duty(
    "hearing_notice",
    "Mail or hand over the notice of hearing",
    "Wis. Stat. 68.11(1)",
    owed_by=Role.CLERK,
    act="serve_hearing_notice",
    reminders=(1, 0),
    consequence="After {last_day} the hearing must be moved, unless whoever filed it waives the notice.",
)
POST_NOTICE = duty(
    "meeting_notice",
    "Give public notice of the meeting",
    "Wis. Stat. 19.84",
    owed_by=Role.CLERK,
    reminders=(3, 0),
    consequence="Without it, the Commission cannot hear or vote on the matter.",
)
NEWSPAPER = duty(
    "newspaper_notice",
    "Send the meeting's notice to the official newspaper, and to any news media that asked for it",
    "Wis. Stat. 19.84(1)(b)",
    owed_by=Role.CLERK,
    reminders=(3, 0),
    consequence="The open meetings law requires it by {last_day}.",
)
DECIDE = duty(
    "written_decision",
    "Decide in writing",
    "Wis. Stat. 68.12(1)",
    owed_by=Role.COMMISSION,
    act="issue_decision",
    reminders=(7, 2),
    consequence="State law requires the written decision by {last_day}.",
)
RECEIPT = duty(
    "decision_receipt",
    "Record when the decision was received",
    "Wis. Stat. 68.13(1)",
    owed_by=Role.CLERK,
    act="record_receipt",
    days=10,
    target=True,
)
CARRY_OUT = duty(
    "carry_out",
    "Carry out the decision",
    section("14"),
    owed_by=Role.INSPECTOR,
    act="record_carried_out",
    days=10,
    target=True,
)
CHECK_FIGURE = duty(
    "check_figure",
    "Check the variance's figure against the minutes, and confirm or correct it",
    section("14(b)"),
    owed_by=Role.COMMISSION,
    act="check_figure",
    days=10,
    target=True,
)
EXTENDABLE = (REVIEW, HEAR, DECIDE)


def _lapse(ctx: ActContext, deadline: Countdown) -> str:
    """Record that the last day to use a right has passed."""
    text = f"{deadline.title}: that day, {day(deadline.due_on)}, has passed."
    ctx.record(text, on=deadline.first_day_over)
    return text


def _clock_of_right(name: str, right: str, citation: str, advice: str = "") -> Clock:
    """Register the clock of a party's right, which lapses after its last day."""
    return register(
        Clock(
            name,
            f"Last day to {right}",
            citation,
            Period(0, business=False),
            _lapse,
            lambda *_: None,
            (),
            consequence=f"The right to {right} ends after {{last_day}}. {advice}".strip(),
        )
    )


TO_APPEAL = _clock_of_right("time_to_appeal", f"appeal to the {NAMES.commission}", "Wis. Stat. 68.10(2)")
TO_COURT = _clock_of_right(
    "time_to_court",
    "ask a court to review it",
    "Wis. Stat. 68.13(1)",
    "File by that day even if it is a weekend or holiday.",
)


@cached
def extendable_deadline(case: Case) -> Deadline | None:
    """Return the Village's open deadline to review, hear or decide, which an agreement can extend."""
    return case.deadlines.filter(
        state__in=Deadline.OPEN, clock__in=[clock.name for clock in EXTENDABLE]
    ).first()
