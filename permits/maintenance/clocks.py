"""The duties that recur for as long as the practices stand, and the recording that binds later owners to
them."""

from datetime import date

from dateutil.relativedelta import relativedelta

from permits.applications.models import Application
from permits.maintenance.responsibility import link_audience, report_link, site_addressee, terms_of, who_owes
from somerset.core.accounts.models import Role
from somerset.core.cases.kinds import subject_of
from somerset.core.cases.models import Audience
from somerset.core.cases.record import Step
from somerset.core.clocks.calendar import DAY, Period
from somerset.core.clocks.deadlines import Clock, register
from somerset.core.clocks.duties import duty
from somerset.core.clocks.models import Deadline
from somerset.core.notices.letters import write_notice
from somerset.core.words import day


def _ask_for_report(step: Step, deadline: Deadline, subject: str, body: str) -> None:
    """By letter, since an owner years on may have no e-mail address on file."""
    application = subject_of(step.case)
    to = site_addressee(application)
    sections = {
        "Your practices": [
            f"{each.name}. {each.schedule}" for each in application.practices.filter(retired_on=None)
        ],
        "What to report": "Say what maintenance was done, what your monitoring showed, and whether each "
        "practice is working as designed (15-8-10(b)). If it is not maintained, the Village may do the "
        "work and charge the cost to the land.",
    }
    title = (
        "Maintenance report overdue" if deadline.state == Deadline.State.OVERDUE else "Maintenance report due"
    )
    write_notice(
        step,
        "report_due",
        title,
        body,
        sections=sections,
        appealable=False,
        link=report_link(application),
        to=to,
        audience=link_audience(application),
        must_inform=bool(to and not to.email),
    )
    if deadline.state == Deadline.State.OVERDUE:
        last_day = step.today + relativedelta(months=terms_of(application).report_months) - DAY
        ASK_AGAIN.restart(step.case, step.today, "the overdue report was asked for", due_on=last_day)


def _ask_again(step: Step, deadline: Deadline) -> None:
    if report := OWNERS_REPORT.open_on(step.case):
        _ask_for_report(step, report, "Overdue", f"{report.title}. This was due by {day(report.due_on)}.")


RECORDING = duty(
    "recording",
    "Record it",
    "15-8-10(a)(1)",
    owed_by=Role.APPLICANT,
    act="record_recording report_recording",
    days=60,
    reminders=(14,),
    target=True,
)
OWNERS_REPORT = duty(
    "owners_report",
    "Send the Village a maintenance and monitoring report",
    "15-8-10(b)",
    owed_by=Role.OWNER,
    act="submit_maintenance_report",
    reminders=(30,),
    tell=_ask_for_report,
)
# An overdue duty never wakes again, and it must keep the date that was missed.
ASK_AGAIN = register(
    Clock(
        "ask_again",
        "Last day before the overdue report is asked for again",
        "15-8-10(b)",
        Period(0, business=False),
        run_out=_ask_again,
        remind=lambda step, deadline, left: None,
        reminders=(),
        audience=Audience.OFFICE,
        target=True,
    )
)
VILLAGE_INSPECTION = duty(
    "maintenance_inspection",
    "Make the Village's maintenance inspection",
    "15-8-10(c)(5)",
    owed_by=Role.INSPECTOR,
    act="record_inspection",
    reminders=(30, 7),
    target=True,
)


def set_recording_clocks(step: Step, application: Application, since: date) -> None:
    application.recordings.get_or_create(easement="")
    running = set(step.case.deadlines.duties().filter(clock=RECORDING.name).values_list("key", flat=True))
    for recording in application.recordings.filter(recorded_on=None):
        if str(recording.pk) not in running:
            what = (
                f"the easement ({recording.easement})"
                if recording.easement
                else "the signed maintenance agreement"
            )
            RECORDING.start(
                step.case,
                since,
                "it became due",
                key=recording.pk,
                title=f"Record {what} with the Register of Deeds, and give the Village its number",
            )


def _every(step: Step, clock: Clock, months: int, since: date, why: str, owed_by: str = "") -> None:
    due_on, running = since + relativedelta(months=months), clock.open_on(step.case)
    if running and (running.due_on, running.owed_by) == (due_on, owed_by or clock.owed_by):
        return
    clock.close(step.case)
    clock.start(step.case, since, why, due_on=due_on, owed_by=owed_by)


def set_maintenance_clocks(step: Step, application: Application) -> None:
    if (since := application.maintained_since) is None:
        return
    began = "its record was imported" if application.imported else "the permit ended"
    terms, report = terms_of(application), application.maintenance_reports.last()
    why = "the last report arrived" if report else began
    _every(
        step,
        OWNERS_REPORT,
        terms.report_months,
        report.received_on if report else since,
        why,
        who_owes(application),
    )
    if not step.case.deadlines.filter(clock=OWNERS_REPORT.name, state=Deadline.State.OVERDUE).exists():
        ASK_AGAIN.close(step.case, Deadline.State.STOPPED)
    made = application.inspections.filter(
        kind="maintenance", result__in=["pass", "fail"], correction=None
    ).last()
    why = "the Village last inspected" if made else began
    _every(step, VILLAGE_INSPECTION, terms.inspection_months, (made and made.done_on) or since, why)
