"""Where an appeal, a request for review or a variance request stands."""

from appeals.deadlines.clocks import DECIDE, HEAR, extendable_deadline
from appeals.models import Appeal
from appeals.state_machine import PENDING
from casework.accounts.models import Role
from casework.cases.kinds import CaseStatus, Restated, step_for
from casework.cases.models import Task
from casework.cases.progress import Progress
from casework.localtime import today
from casework.words import day

BEFORE_THE_COMMISSION = ("Filed", "Hearing", "Vote", "Written decision")
ON_REVIEW = ("Filed", "Review")
STEP_OF_STATE: dict[str, int] = {
    Appeal.State.IN_REVIEW: 1,
    Appeal.State.FILED: 1,
    Appeal.State.SET: 1,
    Appeal.State.HEARD: 2,
    Appeal.State.VOTED: 3,
}


def appeal_status(appeal: Appeal) -> CaseStatus:
    """Return where an appeal stands, and what comes next."""
    if appeal.state not in PENDING:
        outcome = appeal.outcome and appeal.get_outcome_display()
        result = f"{appeal.contests}: {outcome.lower()}." if outcome else "The decision stands as it was."
        return CaseStatus(status=outcome, meaning=result, yields=True)
    status, tasks = CaseStatus(yields=True), []
    if appeal.late and appeal.last_day:
        text = f"It was filed after the last day, {day(appeal.last_day)}."
        tasks.append(Task(role=Role.CLERK, text=text, is_alert=True))
    if hearing := appeal.hearing:
        meeting, where = hearing.meeting, f"on {hearing.meeting}, at {hearing.meeting.place}"
        is_due = meeting.day <= today()
        tasks.append(step_for(Role.APPLICANT, f"Come to the hearing {where}.", "", meeting.day))
        status = status._replace(
            status=f"Hearing on {day(meeting.day)}",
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
        tasks.append(step_for(Role.APPLICANT, asked, "", answer_by))
    return status._replace(also=tuple(tasks))


def appeal_progress(appeal: Appeal) -> Progress | None:
    """Return where an appeal is on its way, or None if it was entered in error."""
    steps = ON_REVIEW if appeal.kind == Appeal.Kind.REVIEW else BEFORE_THE_COMMISSION
    if appeal.state in STEP_OF_STATE:
        return Progress(steps, STEP_OF_STATE[appeal.state])
    if appeal.state == Appeal.State.WITHDRAWN:
        return Progress.ended(steps, 1, "Withdrawn")
    return Progress.ended(steps, len(steps) - 1, "Decided") if appeal.outcome else None
