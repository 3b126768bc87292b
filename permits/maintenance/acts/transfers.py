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
from casework.letters.issuing import write_notice
from casework.letters.outbox import notify_parties
from casework.people.changing import change_details_in
from casework.people.entering import Chosen, enter_person
from casework.people.models import Details, Person, same_person
from casework.words import counted, day
from ordinance.names import section
from permits.applications.models import Application, Contact
from permits.construction.models import Lot, Sale, open_permit, permit_of
from permits.maintenance.acts.takeovers import settle_sale
from permits.maintenance.forms.responsibility import NewOwnerForm, NewPermitteeForm, SplitParcelForm
from permits.maintenance.responsibility import authority_over, who_maintains
from permits.plans.acts.documents import put_back_working_copy

CITES = section("8(d)(1)")
SALE_WRITES = "contacts lots sales practices__takeovers responsibilities"  # for the `undo` of `record_sale`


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
        "applicant_id former_permittees filed_by case__parties case__invitations",
        corrected_by="correct_details",
    ),
    writes=Writes.LETTER,
)
def change_permittee(
    ctx: ActContext,
    application: Application,
    *,
    on: date,
    evidence: Document,
    person: Chosen = None,
    name: str = "",
    address: str = "",
    email: str = "",
) -> None:
    """The permit passes with its conditions and dates. The old permittee and the people they invited lose
    access. The new one gets a letter. With an e-mail address, they can sign in and join the case."""
    permit, case = permit_of(application), ctx.case
    refuse_if_before(on, permit.issued_on, "The permit was issued", "on")
    earlier, permittee = application.applicant, enter_person(ctx, person, Details(name, address, email))
    assert earlier is not None, "a permit has a holder"
    if same_person(earlier, permittee):
        raise Refused(f"{permittee} already holds the permit. A new address is entered on their own page.")
    email = permittee.email
    text = f"The permit passed from {application.applicant_name} to {permittee} on {day(on)}."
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
    application.former_permittees.create(person=earlier, passed_on=on)
    application.applicant = permittee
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
    cites=section("10(a)(1)"),
    form=NewOwnerForm,
    place="more",
    tab="upkeep",
    undo=struck(SALE_WRITES),
    writes=Writes.LETTER,
)
def change_owner(
    ctx: ActContext,
    application: Application,
    *,
    on: date,
    person: Chosen = None,
    name: str = "",
    address: str = "",
    lot: str = "",
    phone: str = "",
    email: str = "",
    evidence: Document | None = None,
    takes_over: str = "",
    practices: Collection[str] = (),
) -> None:
    """The recorded agreement binds every later owner, and the new one gets a letter that says so. If you do
    not yet know who will maintain the practices, finding out joins the {inspector}'s work. To move an open
    permit to them, change the permittee too."""
    ctx.attach(evidence, "Change of owner")
    sold = application.lots.filter(pk=lot).first() if lot else None
    if lot and sold is None:
        raise Refused("That lot is not part of this site.", "lot")
    buyer = enter_person(ctx, person, Details(name, address, email, phone))
    if phone and not buyer.phone:
        change_details_in(ctx, buyer, buyer.details._replace(phone=phone))
    record_sale(ctx, application, buyer, on, lot=sold, takes_over=takes_over, practices=practices)


def record_sale(
    ctx: ActContext,
    application: Application,
    buyer: Person,
    on: date,
    *,
    lot: Lot | None = None,
    takes_over: str = "",
    practices: Collection[str] = (),
) -> None:
    """Record that the site, or one lot of it, was sold, and write to the buyer. They take over "all", "none"
    or "some" of its practices, which are then given by their ids. Blank leaves a task to find that out."""
    refuse_if_before(on, application.form_received_on, "The application arrived", "on")
    if later := application.sales.filter(lot=lot, on__gt=on).last():
        stays = f"{later.buyer} bought it after that, on {day(later.on)}, and stays its owner."
        ctx.effects.append(stays)
        ctx.record(f"{buyer} owned {later.land} from {day(on)}. {stays}", on=on)
        return
    if lot:
        seller = application.lots.get(pk=lot.pk).owned_by
        application.lots.filter(pk=lot.pk).update(owned_by=buyer)
    else:
        landowner = application.contacts.filter(part=Contact.Part.LANDOWNER).first()
        seller = landowner.person if landowner else None
        application.contacts.update_or_create(
            part=Contact.Part.LANDOWNER, defaults={"person": buyer, "is_a_buyer": True}
        )
    sale = Sale(application=application, lot=lot, buyer=buyer, sold_by=seller, on=on)
    text = f"{buyer} has owned {sale.land} since {day(on)}."
    ctx.record(text, on=on)
    if buyer.phone or buyer.email:
        ctx.record(f"To reach {buyer}: {buyer.phone} {buyer.email}".strip(), audience=Audience.OFFICE)
    note_conflict(ctx.case, buyer.email, "an owner", ctx.undo_record)
    twins = application.sales.filter(lot=lot, buyer__name_key=buyer.name_key, on=on)
    ctx.confirm_if_duplicate(twins.exists(), "That sale")
    sale.save()
    if takes_over:
        settle_sale(ctx, application, sale, takes_over, practices)
    _write_to_buyer(ctx, application, sale, text)


def _write_to_buyer(ctx: ActContext, application: Application, sale: Sale, recorded: str) -> None:
    """Tell a buyer what is on their land, and claim no more than the Village's authority over it allows."""
    authority = authority_over(application)
    lead = (
        "Your land has storm water practices under a maintenance agreement, which binds every owner once "
        "it is recorded."
    )
    means = (
        "Do not fill, build on or change a pond, swale or other practice. The Village may enter to inspect "
        "them. Call the Village office for a copy of the agreement."
    )
    if not authority.is_the_chapters:
        under = f", which are kept under {authority}" if authority.binds else ""
        lead = f"Your land has storm water practices{under}."
        means = "Please call the Village office before you fill, build on or change a pond or other practice."
    sections = {
        "What the Village has recorded": recorded,
        "Who is responsible for maintaining them": who_maintains(application)
        + ("" if sale.settled_on else " The Village will ask you whether you take over any of this."),
        "What this means": means,
    }
    write_notice(
        ctx,
        "new_owner",
        "Notice to a new owner",
        lead,
        sections=sections,
        appealable=False,
        to=sale.buyer.addressee,
        must_inform=not sale.buyer.email,
    )


def _parcels_of(application: Application, inputs: Mapping[str, Any]) -> list[QuerySet[Any]]:
    """Return the rows that tie the site to its parcels, so that striking a split restores them."""
    return [Site.parcels.through.objects.filter(site=application.case.site)]


@act(
    "Split a parcel into lots",
    on=Application,
    by=COUNTER,
    cites=section("10(a)(1)"),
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
