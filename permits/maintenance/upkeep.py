"""After the permit: the owner's reports, and responsibility passing on."""

from collections.abc import Sequence
from datetime import date

from django import forms

from permits.applications.models import Application
from permits.construction.models import permit_of
from permits.construction.notices import EITHER_SIDE
from permits.construction.transfers import SuccessorForm
from permits.guarantees.statements import set_guarantee_clocks
from permits.inspections.clocks import CORRECT
from permits.inspections.corrections import CHARGE_WARNING
from permits.inspections.models import open_actions
from permits.maintenance.clocks import OWNERS_REPORT, set_maintenance_clocks
from permits.maintenance.models import Responsibility
from permits.maintenance.practices import agreement_page
from permits.maintenance.responsibility import (
    check_responsible,
    link_audience,
    reply_link,
    report_link,
    responsible_party,
    terms_of,
    who_owes,
)
from somerset.core.accounts.models import Role
from somerset.core.cases.acts import act
from somerset.core.cases.forms import ReceivedForm
from somerset.core.cases.interests import note_interest
from somerset.core.cases.models import Document
from somerset.core.cases.photographs import PhotographsField
from somerset.core.cases.record import Step
from somerset.core.cases.uploads import UploadField
from somerset.core.clocks.duties import duty
from somerset.core.forms import ProseField, radios
from somerset.core.notices.letters import write_notice
from somerset.core.notices.outbox import notify, notify_staff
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
    not_before(received_on, permit_of(application).ended_on, "The permit ended", "received_on")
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
    if not (report.working or LOOK_INTO.open_on(step.case)):
        LOOK_INTO.start(step.case, received_on, "the report arrived")
    set_maintenance_clocks(step, application)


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
    before = responsible_party(application, settle_on=permit_of(application).issued_on)
    not_before(on, before.since, f"{before.name} became responsible", "on")
    if not (same_party or evidence):
        raise Refused("Attach the paper by which they took it on.", "evidence")
    party = application.responsibilities.create(
        kind=kind,
        name=name,
        address=address,
        email=email,
        since=before.since if same_party else on,
        passed_on=not same_party,
    )
    text = (
        f"The details of {name}, who is responsible for maintenance, were corrected."
        if same_party
        else f"Responsibility for maintenance passed from {before.name} to {name} on {day(on)}."
    )
    step.attach(evidence, "Transfer of responsibility")
    step.record(text, on=on)
    note_interest(step.case, email, "the party responsible for maintenance")
    step.case.deadlines.duties().filter(clock=CORRECT.name).update(owed_by=who_owes(application))
    set_maintenance_clocks(step, application)
    set_guarantee_clocks(step, application)
    report = OWNERS_REPORT.open_on(step.case)  # none until the permit ends, and then the site is theirs
    sections: dict[str, str | list[str]] = {
        "Your practices": [
            f"{each.name}. {each.schedule}" for each in application.practices.filter(retired_on=None)
        ],
        "Corrections still owed": [
            f"{each.text.rstrip('.')}. {'Overdue: it was due' if each.due_on < step.today else 'Due'} by "
            f"{day(each.due_on)}. Answer at "
            f"{reply_link(application, 'inspection', each.inspection_id)}"
            for each in open_actions(application)
            if report
        ],
        "Your next report": (
            f"The maintenance report is {'overdue. It was ' * (report.due_on < step.today)}due by "
            f"{day(report.due_on)}."
        )
        if report
        else "",
        "What happens next": "The Village will ask you for a report every "
        f"{terms_of(application).report_months} months, and will inspect. {CHARGE_WARNING}",
    }
    write_notice(
        step,
        "responsibility",
        "Responsibility for maintenance",
        text,
        sections=sections,
        link=report_link(application) if report else "",
        to=party.addressee,
        audience=link_audience(application),
    )
    if not same_party:
        notify([before.email], f"Responsibility has passed on: {step.case}", text, case=step.case)
