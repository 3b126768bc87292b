"""Where an application stands, who must act next, and by when."""

from datetime import date

from django.utils.formats import date_format
from django.utils.timezone import localtime

from casework.accounts.models import Role
from casework.cases.kinds import CaseStatus, Restated, step_for
from casework.cases.models import Audience, Stage, Task
from casework.deadlines.calendar import WEEK
from casework.deadlines.clocks import CLOCKS
from casework.deadlines.models import Countdown, Deadline, office_calendar
from casework.words import day, money
from ordinance.edition import Period
from ordinance.names import NAMES
from permits.applications.completeness import missing_parts
from permits.applications.models import Application, State
from permits.construction.deadlines.rulings import MODIFICATION_REVIEW
from permits.construction.queries import pending_extension
from permits.decisions.deadlines.review import ANSWER_AWAITED, decide_by, readings_to_meet
from permits.decisions.models import Permit, Prerequisite, is_met, unmet_prerequisites
from permits.fees import ledger
from permits.fees.calculation import paid_in_full_on
from permits.fees.status import awaiting_confirmation, fee_in_words, fee_owed, fee_tasks
from permits.guarantees.deadlines import POST_GUARANTEE
from permits.guarantees.ledger import amount_awaited, shortfall
from permits.maintenance.agreements import awaits_check, current_agreement, recordings_of, signed_agreement
from permits.maintenance.deadlines.agreement import reported_recording

NO_WORK = "No work may go on, except to take the corrective actions that the Village has ordered."
NO_WORK_YET = "No work may start yet."
NO_SIGNING_YET = "The maintenance agreement cannot be signed until the Village has checked it."
AGREEMENT_PREREQUISITES = (Prerequisite.Kind.AGREEMENT_SIGNED, Prerequisite.Kind.AGREEMENT_RECORDED)
LEFT_TO_DECIDE = Period(10, business=True)  # after the Village Engineer's target


def status_of(application: Application) -> CaseStatus:
    """Return the application's status: that of its state, with anything that its fee calls for."""
    status = BY_STATE[State(application.state)](application)
    if application.state in (State.DRAFT, State.DISCARDED):
        status = status._replace(stage=Stage.BEFORE_FILING)
    return status._replace(also=(*status.also, *fee_tasks(application, status.step)))


def _act_names(ways: dict[str, object]) -> str:
    """Return the names whose values are true, in the form of a task's `act`."""
    return " ".join(name for name, is_wanted in ways.items() if is_wanted)


def _within_a_week(text: str, act: str, since: date | None) -> Task:
    """Return a step of the Building Inspector's with a target of one week, because the Village is holding the
    applicant up and the Chapter sets no day."""
    due_on = since and office_calendar().last_day(since, WEEK)
    return step_for(Role.INSPECTOR, text, act, due_on, target=True, business=True)


def _draft(application: Application) -> CaseStatus:
    meeting = application.meeting
    if meeting is None:
        text = "Request a pre-application meeting, and fill in the draft."
        return CaseStatus(step=step_for(Role.APPLICANT, text))
    if meeting.held_on:
        return CaseStatus(step=step_for(Role.APPLICANT, "Finish the draft and file it."))
    if meeting.scheduled_for:
        at = localtime(meeting.scheduled_for)
        named, on = f"the pre-application meeting ({date_format(at, 'DATETIME_FORMAT')})", at.date()
        return CaseStatus(
            "Meeting scheduled",
            step=step_for(
                Role.INSPECTOR, f"Hold {named}, then record it.", "record_meeting", on, business=True
            ),
            also=(step_for(Role.APPLICANT, f"Come to {named}, and go on with the draft.", "", on),),
            due_on=on,
        )
    step = _within_a_week("Schedule the pre-application meeting.", "schedule_meeting", meeting.requested_on)
    return CaseStatus("Meeting requested", step=step)


def _incomplete(application: Application) -> CaseStatus:
    lacks_only_the_fee = len(missing_parts(application)) == 1 and not paid_in_full_on(application)
    if lacks_only_the_fee and (report := ledger.unsettled_reports(application).first()):
        return awaiting_confirmation(report)
    text = (
        f"Get {' and '.join(missing_parts(application))} to the Village. Review starts on the day that the "
        "last part arrives."
    )
    if owed := fee_owed(application):
        text += f" {fee_in_words(application)}"
    ways: dict[str, object] = {"fee": owed, "add_agreement": not application.agreement_received_on}
    return CaseStatus(step=step_for(Role.APPLICANT, text, _act_names(ways)))


def _to_decide(application: Application, text: str, stated_on: date | None) -> Task:
    """Return the Building Inspector's one task of deciding. It is due on the earliest reading of the last
    day, which may be one that only the office is told."""
    readings = readings_to_meet(application)
    due_on = min(filter(None, [stated_on, *(reading.due_on for reading in readings)]), default=None)
    consequence = " ".join(CLOCKS[reading.clock].if_missed(reading.due_on) for reading in readings)
    return step_for(
        Role.INSPECTOR, text, "case", due_on, stated_on=stated_on, business=True, consequence=consequence
    )


def _meanwhile_to_decide(application: Application) -> tuple[Task, ...]:
    """Return the task of deciding while the case waits on someone else, if any day is running for it."""
    task = _to_decide(application, "Decide the application.", decide_by(application))
    if task.due_on != task.stated_on:
        task.text = "Decide the application by this day, to avoid a dispute."
    task.audience = Audience.OFFICE
    return (task,) if task.last_day else ()


def _unanswered(application: Application, awaited: Countdown) -> CaseStatus:
    """Return the status while a request for information is open. Once the answer is overdue, the Building
    Inspector is asked to decide."""
    request, due_on = f"request of {day(awaited.started_on)}", decide_by(application)
    text = f"Answer the Village's {request}. Without an answer, it may decide on what it has."
    answer = step_for(Role.APPLICANT, text, "answer", awaited.due_on, target=True)
    if awaited.state != Deadline.State.OVERDUE:
        return CaseStatus(step=answer, also=_meanwhile_to_decide(application), due_on=due_on)
    due_on = due_on or awaited.due_on
    step = _to_decide(application, f"Decide the application: the {request} has no answer.", due_on)
    return CaseStatus(step=step, also=(answer,), due_on=due_on)


def _in_review(application: Application) -> CaseStatus:
    if awaited := ANSWER_AWAITED.open_on(application.case):
        return _unanswered(application, awaited)
    due_on = decide_by(application)
    if application.versions.latest("number").recommendations.exists():
        step = _to_decide(application, "Approve, disapprove or request information.", due_on)
        return CaseStatus(step=step, due_on=due_on)
    text, aim_for = "Review the plan and make a recommendation.", None
    if due_on:
        text += f" The {NAMES.inspector} must decide by {day(due_on)}."
        aim_for = office_calendar().before(due_on, LEFT_TO_DECIDE)
    step = step_for(Role.ENGINEER, text, "review", aim_for, target=True, business=True)
    return CaseStatus(step=step, also=_meanwhile_to_decide(application), due_on=due_on)


def _unmet_in_words(application: Application) -> str:
    return "; ".join(prerequisite.text.rstrip(".") for prerequisite in unmet_prerequisites(application))


def _is_signed(application: Application) -> bool:
    """Say whether the agreement's latest text is signed, or staff have said so without entering it."""
    agreement = current_agreement(application)
    if signed_agreement(application):
        return bool(agreement and agreement.signed_on)
    return is_met(application, Prerequisite.Kind.AGREEMENT_SIGNED)


def _agreement_steps(application: Application, unmet: list[Prerequisite]) -> list[str]:
    """Return the applicant's next steps with the maintenance agreement. Having it checked or corrected, and
    checking its recording, are duties of their own."""
    agreement = current_agreement(application)
    if not unmet or awaits_check(application) or (agreement and agreement.lacks):
        return []
    if not _is_signed(application):
        return ["Sign the maintenance agreement before a notary, and bring it to the Village"]
    unrecorded = (
        recording
        for recording in recordings_of(application)
        if not (recording.easement or recording.recorded_on)
    )
    if any(reported_recording(application, recording) for recording in unrecorded):
        return []
    return [prerequisite.text.rstrip(".") for prerequisite in unmet]


def _approved(application: Application) -> CaseStatus:
    approved_on = application.decisions.latest("id").decided_on
    status = CaseStatus(caution=NO_WORK_YET)
    unmet = unmet_prerequisites(application)
    of_the_agreement = [
        prerequisite for prerequisite in unmet if prerequisite.kind in AGREEMENT_PREREQUISITES
    ]
    # A guarantee is a duty, with a day of its own.
    rest = (
        prerequisite
        for prerequisite in unmet
        if prerequisite.kind not in (*AGREEMENT_PREREQUISITES, Prerequisite.Kind.GUARANTEE)
    )
    on_the_agreement = _agreement_steps(application, of_the_agreement)
    steps = [*(prerequisite.text.rstrip(".") for prerequisite in rest), *on_the_agreement]
    others = f"Before the permit is issued: {'. '.join(steps)}." if steps else ""
    if of_the_agreement and awaits_check(application) and not _is_signed(application):
        status = status._replace(caution=f"{NO_WORK_YET} {NO_SIGNING_YET}")
    if amount_awaited(application):
        text = "Set the guarantee's amount, so that the applicant can post it."
        theirs = step_for(
            Role.APPLICANT,
            f"{others} You must also post a guarantee, once the Village sets its amount.",
            _act_names({"agreement": on_the_agreement}),
        )
        step = _within_a_week(text, "set_guarantee", approved_on)
        return status._replace(step=step, also=(theirs,) if others else ())
    if lacking_amount := shortfall(application):
        title = f"Post the guarantee of {money(lacking_amount)}, so that the permit can be issued"
        status = status._replace(
            restates=Restated(POST_GUARANTEE.name, title, act="post_guarantee guarantee")
        )
    if others:
        ways = _act_names({"agreement": on_the_agreement, "post_guarantee": lacking_amount})
        return status._replace(step=step_for(Role.APPLICANT, others, ways))
    if lacking_amount or of_the_agreement:  # each has a duty, which becomes the next step
        return status._replace(yields=True)
    met_on = (prerequisite.met_on for prerequisite in application.prerequisites.all() if prerequisite.met_on)
    text = "Issue the permit. No work may start until then."
    return CaseStatus(step=_within_a_week(text, "issue_permit", max([approved_on, *met_on])))


def _stage_of(permit: Permit) -> Stage:
    if permit.restraint or (permit.expired and permit.is_open):
        return Stage.STOPPED
    if permit.is_open:
        return Stage.BUILDING
    return Stage.MAINTAINED if permit.ended_on else Stage.CLOSED


def _permitted(application: Application) -> CaseStatus:
    permit = application.permit
    assert permit is not None
    restates = Restated(MODIFICATION_REVIEW.name, act="review")
    status = CaseStatus(permit.status, _stage_of(permit), yields=True, restates=restates)
    if permit.restraint:
        return status._replace(meaning=NO_WORK, caution=NO_WORK, yields=False)
    if permit.ended_on:
        return status._replace(
            meaning="The permit has ended. The practices must be maintained as the agreement says."
        )
    if permit.renewed_on:
        return status._replace(meaning="The work goes on under the renewal.")
    if permit.expired:
        caution = (
            f"The permit was valid through {day(permit.valid_through)}. No more land may be disturbed "
            "under it, and more work needs a renewal."
        )
        return status._replace(meaning=caution, caution=caution)
    if permit.completed_on:
        return status._replace(meaning="The practices are built, and await the Village's sign-off.")
    text = f"Finish the storm water practices while the permit is valid, and then tell the {NAMES.inspector}."
    if pending_extension(application):
        text += " The request to extend the permit is not yet decided, so its last day stands."
    if not permit.started_on:
        text = f"Tell the {NAMES.inspector} {application.case.edition.work_notice} before work starts. {text}"
    if unmet := _unmet_in_words(application):
        text = f"Overdue conditions: {unmet}. {text}"
    act = "notify_completion" if permit.started_on else "notify_start"
    step = step_for(Role.APPLICANT, text, act, permit.valid_through)
    return status._replace(step=step, due_on=permit.valid_through, yields=not unmet)


def _closed(application: Application) -> CaseStatus:
    return CaseStatus(meaning=CLOSED[State(application.state)])


CLOSED = {
    State.DISCARDED: "This draft was never filed.",
    State.STRUCK: "This case was entered in error. It counts for nothing.",
    State.DISAPPROVED: f"No work may start. The applicant may appeal to the {NAMES.commission} in the time "
    "that the letter gives, or file a new application.",
    State.WITHDRAWN: "No work may start. The applicant may file a new application.",
}
BY_STATE = {
    State.DRAFT: _draft,
    State.INCOMPLETE: _incomplete,
    State.UNDER_REVIEW: _in_review,
    State.AWAITING_INFORMATION: _in_review,
    State.APPROVED: _approved,
    State.PERMITTED: _permitted,
    State.DEEMED_APPROVED: _permitted,
    **dict.fromkeys(CLOSED, _closed),
}
