"""Where an appeal, a request for review or a variance request stands."""

from appeals.deadlines.clocks import DECIDE, HEAR, extendable_deadline
from appeals.models import Appeal
from appeals.state_machine import PENDING
from casework.cases.kinds import CaseStatus, Restated
from casework.cases.models import LAST_IN_QUEUE
from casework.localtime import today
from casework.words import day


def appeal_status(appeal: Appeal) -> CaseStatus:
    """Return where an appeal stands, and what comes next."""
    if appeal.state not in PENDING:
        outcome = appeal.outcome and appeal.get_outcome_display()
        result = f"{appeal.contests}: {outcome.lower()}." if outcome else "The decision stands as it was."
        return CaseStatus(status=outcome, next_step=result, yields=True)
    status = CaseStatus(urgency=LAST_IN_QUEUE, yields=True)
    if appeal.late and appeal.last_day:
        status = status._replace(office_alert=f"It was filed after the last day, {day(appeal.last_day)}.")
    if hearing := appeal.hearing:
        meeting, where = hearing.meeting, f"on {hearing.meeting}, at {hearing.meeting.place}"
        is_due = meeting.day <= today()
        status = status._replace(
            status=f"Hearing on {day(meeting.day)}",
            party_step=f"Come to the hearing {where}.",
            party_due_on=meeting.day,
            restates=Restated(
                HEAR.name, f"Hold the hearing {where}", meeting.day, act=None if is_due else ""
            ),
        )
    elif appeal.state == Appeal.State.HEARD:
        status = status._replace(
            restates=Restated(DECIDE.name, "Vote, and then decide in writing", act="record_vote")
        )
    elif appeal.state == Appeal.State.FILED:
        status = status._replace(
            restates=Restated(HEAR.name, "Hold the hearing, once it is set", act="set_hearing")
        )
    if appeal.offered_until and appeal.is_more_time_wanted and (duty := extendable_deadline(appeal.case)):
        asked = (
            f"The Village asks to have until {day(appeal.offered_until)} to {duty.title.lower()}. You do not "
            f"have to agree. If you do nothing, its last day stays {day(duty.due_on)}."
        )
        answer_by = duty.due_on if duty.due_on >= today() else None
        status = status._replace(
            party_step=f"{status.party_step} {asked}".strip(), party_due_on=status.party_due_on or answer_by
        )
    return status
