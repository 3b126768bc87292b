"""The duties to check, correct and record the agreement, and to record each easement."""

from collections.abc import Iterator
from datetime import date, timedelta

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.append_only import last_of
from casework.cases.models import Event
from casework.deadlines.duties import duty
from casework.deadlines.reconciling import Due, derives
from casework.query_cache import cached
from ordinance.names import section
from permits.applications.models import Application, State
from permits.applications.state_machine import GRANTED
from permits.maintenance.agreements import (
    awaits_check,
    current_agreement,
    is_recorded,
    recordings_of,
    signed_agreement,
)
from permits.maintenance.models import Recording
from permits.maintenance.planned import changes_since

AGREEMENT_CHECK = duty(
    "check_agreement",
    "Check the maintenance agreement, so that it can be signed",
    section("10(c)"),
    owed_by=Role.INSPECTOR,
    act="check_agreement",
    days=10,
    business=True,
    reminders=(),
    target=True,
)
AGREEMENT_CORRECTION = duty(
    "correct_agreement",
    "Add what the maintenance agreement lacks, and send the Village the corrected text",
    section("10(c)"),
    owed_by=Role.APPLICANT,
    act="send_agreement",
    days=30,
    reminders=(7,),
    target=True,
)
AGREEMENT_AMENDMENT = duty(
    "amend_agreement",
    "Draft the maintenance agreement again, since the plan's practices have changed",
    section("10(c)(1)"),
    owed_by=Role.APPLICANT,
    act="draft_agreement send_agreement",
    days=30,
    reminders=(7,),
    target=True,
)
RECORDING = duty(
    "recording",
    "Record it",
    section("10(a)(1)"),
    owed_by=Role.APPLICANT,
    act="record_recording report_recording",
    days=60,
    reminders=(14,),
    target=True,
)
CHECKED_WITHIN = timedelta(days=14)


@cached
def _reports_of_recording(application: Application) -> list[Event]:
    return list(application.case.events.of("report_recording"))


def reported_recording(application: Application, recording: Recording) -> Event | None:
    """Return the event in which the applicant last reported this as recorded, if they have."""
    reports = _reports_of_recording(application)
    return last_of(report for report in reports if report.data.get("recording") == recording.pk)


def list_for_recording(ctx: ActContext, application: Application) -> None:
    """Keep a `Recording` for the agreement's current text. Each text is recorded on its own, so an amendment
    is due to be recorded too."""
    last = last_of(recording for recording in recordings_of(application) if not recording.easement)
    text = current_agreement(application)
    if last is None:
        if application.permit or (text and text.signed_on):
            application.recordings.create(agreement=text)
    elif text and text.pk != last.agreement_id:
        if last.recorded_on and last.agreement_id:
            application.recordings.create(agreement=text, due_from=ctx.today)
        else:
            application.recordings.filter(pk=last.pk).update(agreement=text)


@derives(AGREEMENT_CHECK, AGREEMENT_CORRECTION, AGREEMENT_AMENDMENT)
def duties_before_signing(application: Application) -> Iterator[Due]:
    permit = application.permit
    if application.state not in GRANTED or (permit and permit.renewed_on):
        return
    agreement = current_agreement(application)
    if awaits_check(application):
        yield Due(AGREEMENT_CHECK, "the plan stood approved, with its agreement not yet checked")
    elif agreement and agreement.lacks:
        why = "the plan stood approved, with its agreement lacking a provision"
        if not signed_agreement(application):
            yield Due(AGREEMENT_CORRECTION, why)
        elif not is_recorded(application):  # once a text is signed, only the Village can enter another
            title = "Get a corrected maintenance agreement from the applicant, and enter it"
            yield Due(AGREEMENT_CORRECTION, why, title=title, owed_by=Role.CLERK)
    elif changes_since(agreement, application):
        why = "the approved plan's practices were no longer those of the agreement"
        if signed_agreement(application):
            title = "Have the maintenance agreement amended, since the plan's practices have changed"
            yield Due(AGREEMENT_AMENDMENT, why, title=title, owed_by=Role.CLERK)
        else:
            yield Due(AGREEMENT_AMENDMENT, why)


@derives(RECORDING)
def recording_duties(application: Application) -> Iterator[Due]:
    permit = application.permit
    if application.state == State.WITHDRAWN or (permit and permit.renewed_on):
        return
    for recording in recordings_of(application):
        if recording.recorded_on:
            continue
        if report := reported_recording(application, recording):
            title = f"Check the recording that was reported, and enter it: {recording}"
            on = report.happened_on
            why, due_on = "it was reported as recorded", on + CHECKED_WITHIN
            yield Due(RECORDING, why, on, key=recording.pk, title=title, due_on=due_on, owed_by=Role.CLERK)
        # The old register does not say what is still owed.
        elif permit and (recording.due_from or not application.imported):
            what = "the signed maintenance agreement"
            if recording.easement:
                what = f"the easement ({recording.easement})"
            title = f"Record {what} with the Register of Deeds, and give the Village its number"
            since = max(permit.issued_on, recording.due_from or date.min)
            yield Due(RECORDING, "it became due", since, key=recording.pk, title=title)
