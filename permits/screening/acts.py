"""Asking for a determination, and giving one."""

from uuid import UUID

from django.db import transaction

from casework.accounts.models import Role, User
from casework.acts.context import ActContext
from casework.acts.undo import DECISION_STANDS, struck
from casework.acts.wrapper import Writes, act
from casework.cases.conflicts_of_interest import note_conflict
from casework.cases.models import Case, Document, IdempotencyKey, Site
from casework.cases.record import next_number
from casework.cases.status import refresh_status
from casework.letters.facts import Fact
from casework.letters.issuing import issue_letter
from casework.letters.outbox import notify_parties, notify_staff
from casework.localtime import today
from ordinance.names import NAMES, section
from permits.screening.answers import to_save
from permits.screening.forms import DeterminationForm
from permits.screening.models import KIND, ApplicabilityRequest

CITES = section("4(a)")
ANSWERED = Fact[ApplicabilityRequest]("answered", lambda request, about: request.determined_on)


@transaction.atomic
def request_determination(
    user: User | None,
    *,
    once: UUID,
    site_address: str,
    parcels: list[str],
    sketch: Document | None,
    screening: str = "",
    **details: str,
) -> Case:
    """Open a case that asks whether some work needs a permit. No account is needed, but someone who is signed
    in can follow the case. A form that is sent twice returns the first case."""
    number = next_number("AD", today().year)  # its lock also makes a second sending wait for the first
    if spent := IdempotencyKey.objects.filter(token=once).first():
        case = spent.case
        transaction.set_rollback(True)  # gives the number back
        return case
    site = Site.objects.create(address=site_address)
    site.set_parcels(parcels)
    case = Case.objects.create(
        kind=KIND,
        number=number,
        title=f"Is a permit needed at {site_address}?"[:200],
        site=site,
        before_village=True,
    )
    IdempotencyKey.objects.create(token=once, case=case)
    if user:
        case.parties.create(user=user)
    request = ApplicabilityRequest.objects.create(
        case=case, screening=to_save(screening), received_on=today(), **details
    )
    ctx = ActContext(case, "request_determination", CITES, user)
    ctx.attach(sketch, "Sketch")
    ctx.record("A determination was requested.", by=request.name, work=request.work)
    note_conflict(case, request.email, "the person asking")
    refresh_status(case)
    notify_staff(case, [Role.INSPECTOR], "Determination requested", request.work)
    if user or request.email:
        notify_parties(
            case,
            "We have your request",
            f"The {NAMES.inspector} will answer by letter. There is no fee. Do not start work until then.",
            tells=ANSWERED(),
        )
    return case


@act(
    "Make the determination",
    on=ApplicabilityRequest,
    by=(Role.INSPECTOR,),
    cites=CITES,
    form=DeterminationForm,
    undo=struck("state finding reasons determined_on", final_once_sent=DECISION_STANDS),
    writes=Writes.LETTER,
)
def determine(ctx: ActContext, request: ApplicabilityRequest, *, finding: str, reasons: str) -> None:
    """The person who asked gets a letter with your reasons and their right of appeal. If you need to know
    more first, send them a message."""
    request.finding, request.reasons, request.determined_on = finding, reasons, ctx.today
    request.save()
    ctx.record(f"{request.get_finding_display()}.\n{reasons}")
    issue_letter(
        ctx,
        "determination",
        "Determination",
        template="permits/screening/letters/determination.html",
        announcement=f"{request.get_finding_display()}.",
        context={},
        must_inform=True,
    )
