"""After the permit: the owner's reports, and responsibility passing on."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from django import forms

from permits.applications.models import KIND, Application
from permits.construction.notices import EITHER_SIDE
from permits.inspections.clocks import last_inspection
from permits.maintenance.models import Responsibility
from permits.maintenance.practices import agreement_page
from permits.maintenance.responsibility import check_responsible
from permits.upkeep.handing_over import hand_over
from permits.upkeep.transfers import SuccessorForm
from somerset.core.accounts.models import Role
from somerset.core.acts.wrapper import Writes, act
from somerset.core.cases.forms import ReceivedForm
from somerset.core.cases.models import Document
from somerset.core.cases.photographs import PhotographsField
from somerset.core.cases.record import Step
from somerset.core.cases.undoing import struck
from somerset.core.cases.uploads import UploadField
from somerset.core.clocks.calendar import DAY
from somerset.core.clocks.duties import duty
from somerset.core.clocks.reconciling import Due, derives
from somerset.core.forms import ProseField, radios
from somerset.core.notices.letters import Addressee
from somerset.core.notices.outbox import notify_staff
from somerset.core.pages import Refused, not_before
from somerset.core.words import day

LOOK_INTO = duty(
    "reported_problem",
    "Inspect: the owner reports a practice that is not working",
    "15-8-10(b)",
    owed_by=Role.INSPECTOR,
    act="record_inspection",
    days=30,
    target=True,
)


@derives(KIND, LOOK_INTO)
def duty_to_look(application: Application) -> Iterator[Due]:
    problems = application.maintenance_reports.filter(working=False) if application.maintained_since else None
    if not problems:
        return
    if (looked := last_inspection(application, "pass", "fail")) and looked.done_on:
        # Of two on one day, the order in which they were entered decides.
        last = application.case.events.of("record_inspection", "submit_maintenance_report").last()
        reported_since = last and last.name == "submit_maintenance_report"
        problems = problems.filter(received_on__gte=looked.done_on + (timedelta() if reported_since else DAY))
    if first := problems.first():
        yield Due(LOOK_INTO, "the report arrived", first.received_on)


class ReportForm(ReceivedForm):
    button = "Send the report"
    reporter = forms.CharField(label="Who is reporting", max_length=200)
    maintenance = ProseField("What maintenance was done since the last report?")
    working = radios(
        "Is every practice working as designed?", [("yes", "Yes"), ("no", "No, or I am not sure")]
    )
    monitoring = ProseField("What did you see or measure?", rows=3, required=False)
    photographs = PhotographsField()
    document = UploadField(
        "An engineer's or contractor's report", required=False, most_mb=50, help_text="Up to 50 MB."
    )


@act(
    "Send a maintenance report",
    by=EITHER_SIDE,
    cites="15-8-10(b)",
    form=ReportForm,
    when=lambda application: application.maintained_since,
    place="",
    then=agreement_page,
    undo=struck("maintenance_reports"),
)
def submit_maintenance_report(
    step: Step,
    application: Application,
    *,
    reporter: str,
    maintenance: str,
    working: str,
    monitoring: str = "",
    photographs: Sequence[Document] = (),
    document: Document | None = None,
    received_on: date | None = None,
) -> None:
    """It goes on the Village's record, and the next report is counted from it."""
    check_responsible(step, application)
    received_on = step.received(received_on)
    if permit := application.permit:
        not_before(received_on, permit.ended_on, "The permit ended", "received_on")
    twins = application.maintenance_reports.filter(received_on=received_on, maintenance=maintenance)
    step.question_twin(not step.by_party and twins.exists(), "That report")
    report = application.maintenance_reports.create(
        received_on=received_on,
        reporter=reporter,
        maintenance=maintenance,
        monitoring=monitoring,
        working=working == "yes",
        document=document,
    )
    report.photographs.set(photographs)
    for each in (document, *photographs):
        step.attach(each, f"Maintenance report, {day(received_on)}")
    text = (
        f"A maintenance report arrived. It says that {'every' if report.working else 'not every'} practice "
        "is working."
    )
    step.record(text, on=received_on, maintenance=maintenance, monitoring=monitoring)
    notify_staff(
        step.case, [Role.INSPECTOR], "Maintenance report", f"{text}\n\n{maintenance}\n\n{monitoring}"
    )


class PassForm(SuccessorForm):
    kind = radios("Who takes it on?", Responsibility.Kind.choices)
    evidence = UploadField("Their signed agreement, or the deed", required=False)
    same_party = forms.BooleanField(
        label="It is the same party: I am only correcting their details", required=False
    )
    field_order = ["kind"]


@act(
    "Change who is responsible",
    by=(Role.INSPECTOR,),
    cites="15-8-8(d)(7)",
    form=PassForm,
    when=lambda application: application.permit,
    place="",
    then=agreement_page,
    undo=struck("responsibilities", corrected_by="pass_responsibility"),
    writes=Writes.LETTER,
)
def pass_responsibility(
    step: Step,
    application: Application,
    *,
    kind: str,
    name: str,
    address: str,
    on: date,
    email: str = "",
    evidence: Document | None = None,
    same_party: bool = False,
) -> None:
    """Once the permit has ended, notices and inspection reports go to them. They get a letter with their
    duties, and links sent to the earlier party stop working."""
    if not (same_party or evidence):
        raise Refused("Attach the paper by which they took it on.", "evidence")
    step.attach(evidence, "Transfer of responsibility")
    hand_over(step, application, kind, Addressee(name, address, email), on, same_party=same_party)
