"""Where an application stands, who must act next, and by when."""

from datetime import date

from django.utils.formats import date_format
from django.utils.timezone import localtime

from casework import limits
from casework.accounts.models import Role
from casework.cases.kinds import CaseStatus, Restated
from casework.cases.models import LAST_IN_QUEUE, Stage
from casework.deadlines.calendar import WEEK
from casework.deadlines.models import Deadline, office_calendar
from casework.limits import Period
from casework.words import day, money
from permits.applications.completeness import missing_parts
from permits.applications.models import Application, State
from permits.construction.deadlines.rulings import MODIFICATION_REVIEW
from permits.construction.queries import pending_extension
from permits.decisions.deadlines.review import ANSWER_AWAITED, FIRST_PERIOD, decide_by
from permits.decisions.models import Permit, Prerequisite, is_met, unmet_prerequisites
from permits.fees import ledger
from permits.fees.calculation import paid_in_full_on
from permits.fees.status import awaiting_confirmation, with_fee_notices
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
    return with_fee_notices(status, application)


def _act_names(ways: dict[str, object]) -> str:
    """Return the names whose values are true, in the form of a status's `act`."""
    return " ".join(name for name, is_wanted in ways.items() if is_wanted)


def _within_a_week(status: CaseStatus, since: date) -> CaseStatus:
    """Give the status a target of one week, because the Village is holding the applicant up and the Chapter
    sets no day."""
    return status._replace(aim_for=office_calendar().last_day(since, WEEK))


def _draft(application: Application) -> CaseStatus:
    meeting = application.meeting
    if meeting is None:
        return CaseStatus(
            waiting_on=Role.APPLICANT, next_step="Request a pre-application meeting, and fill in the draft."
        )
    if meeting.held_on:
        return CaseStatus(waiting_on=Role.APPLICANT, next_step="Finish the draft and file it.")
    if meeting.scheduled_for:
        at = localtime(meeting.scheduled_for)
        when = date_format(at, "DATETIME_FORMAT")
        return CaseStatus(
            status="Meeting scheduled",
            act="record_meeting",
            waiting_on=Role.INSPECTOR,
            next_step=f"Hold the pre-application meeting ({when}), then record it.",
            party_step=f"Come to the pre-application meeting ({when}), and go on with the draft.",
            party_due_on=at.date(),
            due_on=at.date(),
            urgency=at.date(),
        )
    status = CaseStatus(
        status="Meeting requested",
        act="schedule_meeting",
        waiting_on=Role.INSPECTOR,
        next_step="Schedule the pre-application meeting.",
        urgency=LAST_IN_QUEUE,
    )
    return _within_a_week(status, meeting.requested_on) if meeting.requested_on else status


def _incomplete(application: Application) -> CaseStatus:
    lacks_only_the_fee = len(missing_parts(application)) == 1 and not paid_in_full_on(application)
    if lacks_only_the_fee and (report := ledger.unsettled_reports(application).first()):
        return awaiting_confirmation(report)
    next_step = (
        f"Get {' and '.join(missing_parts(application))} to the Village. Review starts on the day that the "
        "last part arrives."
    )
    if (owed := ledger.balance(application)) > 0:
        next_step += f" Of the fee, {money(owed)} is still owed."
    ways: dict[str, object] = {"fee": owed > 0, "add_agreement": not application.agreement_received_on}
    return CaseStatus(
        waiting_on=Role.APPLICANT, next_step=next_step, act=_act_names(ways), urgency=LAST_IN_QUEUE
    )


def _unanswered(status: CaseStatus, awaited: Deadline) -> CaseStatus:
    """Return the status while a request for information is open. Once the answer is overdue, the Building
    Inspector is asked to decide."""
    request = f"request of {day(awaited.started_on)}"
    answer = f"Answer the Village's {request}. Without an answer, it may decide on what it has."
    if awaited.state != Deadline.State.OVERDUE:
        return status._replace(
            waiting_on=Role.APPLICANT,
            next_step=answer,
            act="answer",
            party_due_on=awaited.due_on,
            target=True,
        )
    return status._replace(
        waiting_on=Role.INSPECTOR,
        act="case",
        next_step=f"Decide the application: the {request} has no answer.",
        due_on=status.due_on or awaited.due_on,
        decide_by=status.due_on or awaited.due_on,
        urgency=min(status.urgency or LAST_IN_QUEUE, awaited.due_on),
        party_step=answer,
        party_act="answer",
        party_due_on=awaited.due_on,
    )


def _in_review(application: Application) -> CaseStatus:
    due_on, first_period = decide_by(application), FIRST_PERIOD.open_on(application.case)
    arguably_by = None
    if first_period and first_period.state == Deadline.State.RUNNING:
        arguably_by = first_period.due_on
    urgency = min(due_on or LAST_IN_QUEUE, arguably_by or LAST_IN_QUEUE)
    status = CaseStatus(due_on=due_on, decide_by=due_on, arguably_by=arguably_by, urgency=urgency)
    if awaited := ANSWER_AWAITED.open_on(application.case):
        return _unanswered(status, awaited)
    if application.versions.latest("number").recommendations.exists():
        next_step = "Approve, disapprove or request information."
        return status._replace(waiting_on=Role.INSPECTOR, act="case", next_step=next_step)
    next_step = "Review the plan and make a recommendation."
    if due_on:
        next_step += f" The Building Inspector must decide by {day(due_on)}."
        status = status._replace(aim_for=office_calendar().before(due_on, LEFT_TO_DECIDE))
    return status._replace(waiting_on=Role.ENGINEER, act="review", next_step=next_step)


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
    status = CaseStatus(caution=NO_WORK_YET, waiting_on=Role.INSPECTOR, urgency=approved_on)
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
        return _within_a_week(status, approved_on)._replace(
            act="set_guarantee",
            next_step="Set the guarantee's amount, so that the applicant can post it.",
            party_step=others
            and f"{others} You must also post a guarantee, once the Village sets its amount.",
            party_act=_act_names({"agreement": on_the_agreement}),
        )
    if lacking_amount := shortfall(application):
        title = f"Post the guarantee of {money(lacking_amount)}, so that the permit can be issued"
        status = status._replace(
            restates=Restated(POST_GUARANTEE.name, title, act="post_guarantee guarantee")
        )
    if others:
        ways = _act_names({"agreement": on_the_agreement, "post_guarantee": lacking_amount})
        return status._replace(waiting_on=Role.APPLICANT, next_step=others, act=ways, urgency=LAST_IN_QUEUE)
    if lacking_amount or of_the_agreement:  # each has a duty, which becomes the next step
        return status._replace(waiting_on="", urgency=LAST_IN_QUEUE, yields=True)
    met_on = (prerequisite.met_on for prerequisite in application.prerequisites.all() if prerequisite.met_on)
    return _within_a_week(status, max([approved_on, *met_on]))._replace(
        caution="", act="issue_permit", next_step="Issue the permit. No work may start until then."
    )


def _stage_of(permit: Permit) -> Stage:
    if permit.restraint or (permit.expired and permit.is_open):
        return Stage.STOPPED
    if permit.is_open:
        return Stage.BUILDING
    return Stage.MAINTAINED if permit.ended_on else Stage.CLOSED


def _permitted(application: Application) -> CaseStatus:
    permit = application.permit
    assert permit is not None
    status = CaseStatus(
        status=permit.status, stage=_stage_of(permit), due_in_business_days=False, yields=True
    )
    status = status._replace(restates=Restated(MODIFICATION_REVIEW.name, act="review"))
    if permit.restraint:
        return status._replace(next_step=NO_WORK, caution=NO_WORK, yields=False)
    if permit.ended_on:
        return status._replace(
            next_step="The permit has ended. The practices must be maintained as the agreement says."
        )
    if permit.renewed_on:
        return status._replace(next_step="The work goes on under the renewal.")
    if permit.expired:
        caution = (
            f"The permit was valid through {day(permit.valid_through)}. No more land may be disturbed "
            "under it, and more work needs a renewal."
        )
        return status._replace(next_step=caution, caution=caution)
    if permit.completed_on:
        return status._replace(next_step="The practices are built, and await the Village's sign-off.")
    next_step = (
        "Finish the storm water practices while the permit is valid, and then tell the Building Inspector."
    )
    if pending_extension(application):
        next_step += " The request to extend the permit is not yet decided, so its last day stands."
    if not permit.started_on:
        notice = f"the Building Inspector {limits.WORK_NOTICE} before work starts."
        status, next_step = status._replace(aside=f"Also tell {notice}"), f"Tell {notice} {next_step}"
    if unmet := _unmet_in_words(application):
        next_step = f"Overdue conditions: {unmet}. {next_step}"
        status = status._replace(urgency=permit.issued_on, yields=False)
    return status._replace(
        waiting_on=Role.APPLICANT,
        next_step=next_step,
        act="notify_completion" if permit.started_on else "notify_start",
        due_on=permit.valid_through,
        party_due_on=permit.valid_through,
    )


def _closed(application: Application) -> CaseStatus:
    return CaseStatus(next_step=CLOSED[State(application.state)])


CLOSED = {
    State.DISCARDED: "This draft was never filed.",
    State.STRUCK: "This case was entered in error. It counts for nothing.",
    State.DISAPPROVED: "No work may start. The applicant may appeal to the Plan Commission in the time that "
    "the letter gives, or file a new application.",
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
