"""After the permit: the owner's reports, and responsibility passing on."""

from collections.abc import Sequence
from datetime import date

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.models import Document
from casework.exceptions import Refused, refuse_if_before
from casework.letters.outbox import notify_staff
from casework.people.entering import Chosen, enter_person
from casework.people.models import Details
from casework.words import day
from ordinance.names import section
from permits.applications.models import Application
from permits.maintenance.acts.practices import agreement_page
from permits.maintenance.answering import answerers, practices_of
from permits.maintenance.forms.responsibility import MaintenanceReportForm, PassResponsibilityForm
from permits.maintenance.handing_over import correct_party, hand_over
from permits.maintenance.models import Practice
from permits.maintenance.responsibility import check_responsible


@act(
    "Send a maintenance report",
    on=Application,
    by=(Role.APPLICANT, *COUNTER),
    cites=section("10(b)"),
    form=MaintenanceReportForm,
    when=lambda application: application.maintained_since,
    place="",
    tab=("upkeep", "construction"),
    then=agreement_page,
    undo=struck("maintenance_reports"),
)
def submit_maintenance_report(
    ctx: ActContext,
    application: Application,
    *,
    reporter: str,
    maintenance: str,
    working: str,
    monitoring: str = "",
    photographs: Sequence[Document] = (),
    document: Document | None = None,
    received_on: date | None = None,
    practices: Sequence[Practice] = (),
) -> None:
    """It goes on the Village's record, and the next report on those practices is counted from it."""
    check_responsible(ctx, application)
    received_on = ctx.received(received_on)
    if permit := application.permit:
        refuse_if_before(received_on, permit.ended_on, "The permit ended", "received_on")
    twins = application.maintenance_reports.filter(received_on=received_on, maintenance=maintenance)
    ctx.confirm_if_duplicate(not ctx.by_party and twins.exists(), "That report")
    report = application.maintenance_reports.create(
        received_on=received_on,
        reporter=reporter,
        maintenance=maintenance,
        monitoring=monitoring,
        working=working == "yes",
        document=document,
    )
    report.photographs.set(photographs)
    if ctx.by_party and not practices:
        practices = next(iter(answerers(application).values()), [])
    if set(practices) != set(practices_of(application)):
        report.practices.set(practices)
    for attachment in (document, *photographs):
        ctx.attach(attachment, f"Maintenance report, {day(received_on)}")
    text = (
        f"A maintenance report arrived. It says that {'every' if report.working else 'not every'} practice "
        "is working."
    )
    ctx.record(text, on=received_on, maintenance=maintenance, monitoring=monitoring)
    notify_staff(ctx.case, [Role.INSPECTOR], "Maintenance report", f"{text}\n\n{maintenance}\n\n{monitoring}")


@act(
    "Change who is responsible",
    on=Application,
    by=(Role.INSPECTOR,),
    cites=section("8(d)(7)"),
    form=PassResponsibilityForm,
    when=lambda application: application.permit,
    place="",
    tab="upkeep",
    then=agreement_page,
    undo=struck("responsibilities", corrected_by="pass_responsibility"),
    writes=Writes.LETTER,
)
def pass_responsibility(
    ctx: ActContext,
    application: Application,
    *,
    kind: str,
    on: date,
    person: Chosen = None,
    name: str = "",
    address: str = "",
    email: str = "",
    evidence: Document | None = None,
    same_party: bool = False,
) -> None:
    """Once the permit has ended, notices and inspection reports go to them. They get a letter with their
    duties, and links sent to the earlier party stop working."""
    if not (same_party or evidence):
        raise Refused("Attach the paper by which they took it on.", "evidence")
    ctx.attach(evidence, "Transfer of responsibility")
    typed = Details(name, address, email)
    if same_party:
        correct_party(ctx, application, kind, person, typed)
    else:
        hand_over(ctx, application, kind, enter_person(ctx, person, typed), on)
