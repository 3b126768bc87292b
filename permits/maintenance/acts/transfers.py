"""A new permittee or owner, and a parcel that is split into lots."""

from collections.abc import Collection, Mapping
from datetime import date
from typing import Any

from django.db.models import QuerySet

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.conflicts_of_interest import note_conflict
from casework.cases.fields import MOST_PARCELS, PARCEL
from casework.cases.models import Audience, Capacity, Document, Parcel, Site
from casework.exceptions import Refused, refuse_if_before
from casework.letters.facts import AN_EVENT
from casework.letters.issuing import Addressee, write_notice
from casework.letters.outbox import notify_parties
from casework.words import counted, day
from permits.applications.models import Application, Contact
from permits.construction.models import Sale, open_permit, permit_of
from permits.maintenance.acts.takeovers import settle_sale
from permits.maintenance.forms.responsibility import NewOwnerForm, NewPermitteeForm, SplitParcelForm
from permits.maintenance.responsibility import who_maintains
from permits.plans.acts.documents import put_back_working_copy

CITES = "15-8-8(d)(1)"


@act(
    "Change the permittee",
    on=Application,
    by=(Role.INSPECTOR,),
    cites=CITES,
    form=NewPermitteeForm,
    when=open_permit,
    place="more",
    tab="upkeep",
    undo=struck(
        "applicant_name applicant_address applicant_email filed_by case__parties case__invitations",
        corrected_by="correct_details",
    ),
    writes=Writes.LETTER,
)
def change_permittee(
    ctx: ActContext,
    application: Application,
    *,
    name: str,
    address: str,
    on: date,
    evidence: Document,
    email: str = "",
) -> None:
    """The permit passes with its conditions and dates. The old permittee and the people they invited lose
    access. The new one gets a letter. With an e-mail address, they can sign in and join the case."""
    permit, case = permit_of(application), ctx.case
    refuse_if_before(on, permit.issued_on, "The permit was issued", "on")
    text = f"The permit passed from {application.applicant_name} to {name} on {day(on)}."
    notify_parties(
        case, "The permit has been transferred", f"{text} You can no longer open the case.", tells=AN_EVENT
    )
    application.filed_by = application.filed_by or application.applicant_name
    if application.has_changes_to_send:  # which are the old permittee's own
        ctx.effects.append("The old permittee's unsent changes to the plan are discarded, for good.")
        put_back_working_copy(application)
    case.parties.all().delete()
    case.invitations.all().delete()
    if email:
        case.invitations.create(email=email.lower(), capacity=Capacity.APPLICANT, by=ctx.by)
    application.applicant_name = name
    application.applicant_address = address
    application.applicant_email = email
    application.save()
    note_conflict(case, email, "the applicant", ctx.undo_record)
    ctx.attach(evidence, "Transfer of the permit")
    ctx.record(text, on=on)
    next_steps = (
        "You are bound by the permit's conditions and the approved plan. To manage it online, sign in to "
        "the permit portal with the e-mail address that the Village has for you, and accept the invitation."
    )
    write_notice(
        ctx,
        "transfer",
        "Transfer of the permit",
        text,
        facts={"Valid through": day(permit.valid_through)},
        sections={"What happens next": next_steps},
    )


@act(
    "Record a new owner",
    on=Application,
    by=COUNTER,
    cites="15-8-10(a)(1)",
    form=NewOwnerForm,
    place="more",
    tab="upkeep",
    undo=struck("contacts lots sales practices responsibilities"),
    writes=Writes.LETTER,
)
def change_owner(
    ctx: ActContext,
    application: Application,
    *,
    name: str,
    address: str,
    on: date,
    lot: str = "",
    phone: str = "",
    email: str = "",
    evidence: Document | None = None,
    takes_over: str = "",
    practices: Collection[str] = (),
) -> None:
    """The recorded agreement binds every later owner, and the new one gets a letter that says so. If you do
    not yet know who will maintain the practices, finding out joins the Building Inspector's work. To move
    an open permit to them, change the permittee too."""
    refuse_if_before(on, application.form_received_on, "The application arrived", "on")
    ctx.attach(evidence, "Change of owner")
    lot_id = int(lot) if lot else None
    if later := application.sales.filter(lot=lot_id, on__gt=on).last():
        stays = f"{later.name} bought it after that, on {day(later.on)}, and stays its owner."
        ctx.effects.append(stays)
        ctx.record(f"{name} owned {later.land} from {day(on)}. {stays}", on=on)
        return
    owners = (
        application.lots.filter(pk=lot).values_list("owner", flat=True)
        if lot
        else application.contacts.filter(part=Contact.Part.LANDOWNER).values_list("name", flat=True)
    )
    seller = (owners.first() or "").partition("\n")[0][:200]
    if lot:
        if not application.lots.filter(pk=lot).update(owner=f"{name}\n{address}"):
            raise Refused("That lot is not part of this site.", "lot")
    else:
        # The case's parties can read a contact, and a buyer is not one of them.
        application.contacts.update_or_create(
            part=Contact.Part.LANDOWNER, defaults={"name": name, "address": address, "phone": "", "email": ""}
        )
    sale = Sale(
        application=application, lot_id=lot_id, name=name, seller=seller, address=address, email=email, on=on
    )
    text = f"{name} has owned {sale.land} since {day(on)}."
    ctx.record(text, on=on)
    if phone or email:
        ctx.record(f"To reach {name}: {phone} {email}".strip(), audience=Audience.OFFICE)
    note_conflict(ctx.case, email, "an owner", ctx.undo_record)
    ctx.confirm_if_duplicate(
        application.sales.filter(lot=sale.lot, name__iexact=name, on=on).exists(), "That sale"
    )
    sale.save()
    if takes_over:
        settle_sale(ctx, application, sale, takes_over, practices)
    lead = (
        "Your land has storm water practices under a maintenance agreement, which binds every owner once "
        "it is recorded."
    )
    sections = {
        "What the Village has recorded": text,
        "Who is responsible for maintaining them": who_maintains(application)
        + ("" if sale.settled_on else " The Village will ask you whether you take over any of this."),
        "What this means": "Do not fill, build on or change a pond, swale or other practice. The Village "
        "may enter to inspect them. Call the Village office for a copy of the agreement.",
    }
    write_notice(
        ctx,
        "new_owner",
        "Notice to a new owner",
        lead,
        sections=sections,
        appealable=False,
        to=Addressee(name, address, email),
        must_inform=not email,
    )


def _parcels_of(application: Application, inputs: Mapping[str, Any]) -> list[QuerySet[Any]]:
    """Return the rows that tie the site to its parcels, so that striking a split restores them."""
    return [Site.parcels.through.objects.filter(site=application.case.site)]


@act(
    "Split a parcel into lots",
    on=Application,
    by=COUNTER,
    cites="15-8-10(a)(1)",
    form=SplitParcelForm,
    place="more",
    tab="upkeep",
    undo=struck("lots", also=_parcels_of),
)
def split_parcel(ctx: ActContext, application: Application, *, parcel: str, lots: list[str]) -> None:
    """Each lot is under this permit and agreement, and a search for its number finds this case. The old
    number stays too."""
    site, lot_names = ctx.case.site, dict[str, str]()
    if not 0 < len(lots) <= MOST_PARCELS:
        raise Refused(f"List from 1 to {MOST_PARCELS} lots.", "lots")
    for line in lots:
        if not (match := PARCEL.search(line)):
            raise Refused(
                f'"{line[:40]}" has no parcel number. Each has 12 digits, such as 181-1020-10-001.', "lots"
            )
        if (number := "-".join(match.groups())) in lot_names or site.parcels.filter(number=number).exists():
            raise Refused(f"{number} is listed twice, or is already part of this site.", "lots")
        lot_names[number] = PARCEL.sub("", line, 1).strip(" ,;:-\t")[:200] or number
    for number, name in lot_names.items():
        site.parcels.add(lot_parcel := Parcel.objects.get_or_create(number=number)[0])
        application.lots.create(parcel=lot_parcel, split_from=site.parcels.get(number=parcel), name=name)
    ctx.record(f"Parcel {parcel} was split into {counted(len(lot_names), 'lot')}.\n{', '.join(lot_names)}")
