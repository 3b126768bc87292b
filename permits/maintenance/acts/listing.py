"""Listing a site that has no permit, and keeping what is known of any practice."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from django.db import transaction

from casework.accounts.models import OFFICE, User
from casework.acts.context import ActContext
from casework.acts.undo import corrected, struck
from casework.acts.wrapper import act
from casework.addresses import at_address
from casework.cases.conflicts_of_interest import note_conflict
from casework.cases.models import Audience, Case, Document, Site
from casework.cases.record import next_number
from casework.exceptions import Refused
from casework.people.entering import Chosen, enter_person, named_only, question_inherited_email
from casework.people.models import Details, Person, same_person
from casework.village.models import Village
from ordinance.names import section
from permits.applications.models import LISTING, Application
from permits.inspections.models import Inspection
from permits.maintenance.forms.listing import (
    AuthorityForm,
    DescribePracticeForm,
    ListedPlaceForm,
    ListingForm,
    ResponsiblePartyForm,
)
from permits.maintenance.models import Authority, InventoryLine, Practice, Responsibility
from permits.maintenance.responsibility import (
    authority_over,
)
from permits.maintenance.schedules import change_kind, usual_schedule
from permits.maintenance.state_machine import LISTING_STATE_MACHINE


@transaction.atomic
def open_listing(actor: User, **inputs: Any) -> Application:
    """Create the case of a site that has no permit, and list it with these inputs to `list_site`."""
    case = Case.objects.create(kind=LISTING, site=Site.objects.create(), before_village=True)
    list_site(listing := Application.objects.create(case=case), actor, **inputs)
    return listing


@act(
    "Add a pond or practice",
    on=Application,
    by=OFFICE,
    form=ListingForm,
    place="",
    undo=struck(
        then=lambda ctx, listing: LISTING_STATE_MACHINE.move(listing, "strike_listing"),
        corrected_by="correct_listing",
    ),
)
def list_site(
    ctx: ActContext,
    listing: Application,
    *,
    name: str,
    address: str = "",
    parcels: Sequence[str] = (),
    latitude: Decimal | None = None,
    longitude: Decimal | None = None,
    person: Chosen = None,
    owner: str = "",
    owner_address: str = "",
    owner_email: str = "",
    is_the_villages: bool = False,
    maintained_by: str = "",
    maintainer_address: str = "",
    maintainer_email: str = "",
    from_the_county: str = "",
    earlier: dict[str, Any] | None = None,
    **details: Any,
) -> None:
    """For one that has no permit in the portal: the Village's own, one older than the Chapter, or a regional
    facility. Nobody is written to. Enter any agreement on the next page."""
    case = ctx.case
    case.title, case.number, case.site.address = name, next_number("P", ctx.today.year), address
    case.save()
    case.site.save()
    case.site.set_parcels(parcels)
    namesakes, place = InventoryLine.objects.filter(name__iexact=name), case.site.place
    twins = at_address(namesakes, "place", place) if place else namesakes.filter(place="")
    ctx.confirm_if_duplicate(twins.exists(), "A practice with that name and place")
    practice = listing.practices.create(
        name=name,
        **details | {"schedule": details.get("schedule") or usual_schedule(details.get("kind", ""))},
    )
    if latitude is not None and longitude is not None:
        listing.locations.create(practice=practice, latitude=latitude, longitude=longitude)
    if is_the_villages:
        listing.authorities.create(basis=Authority.Basis.VILLAGE)
        person, owner, owner_address = None, Village.current().name, Village.current().address
    if owner or isinstance(person, Person):
        kind = Responsibility.Kind.GOVERNMENT if is_the_villages else Responsibility.Kind.OWNER
        party = enter_person(ctx, person, Details(owner, owner_address, owner_email))
        listing.responsibilities.create(kind=kind, person=party, since=ctx.today)
        note_conflict(case, party.email, "the party responsible for maintenance")
    if maintained_by:
        maintainer = enter_person(ctx, None, Details(maintained_by, maintainer_address, maintainer_email))
        practice.takeovers.create(person=maintainer)
        note_conflict(case, maintainer.email, "the party responsible for maintenance")
    ctx.record(f"{name} was added to the inventory, as {case.number}.")
    if from_the_county:
        ctx.record(f"Its owner is the county's for parcel {from_the_county}.", audience=Audience.OFFICE)
    _enter_what_was_known(listing, practice, **earlier or {})


def _enter_what_was_known(
    listing: Application,
    practice: Practice,
    *,
    document_number: str = "",
    recorded_on: date | None = None,
    inspected_on: date | None = None,
    condition: str = "",
) -> None:
    """Enter the agreement and last inspection that an old inventory gives. It does not say what the agreement
    requires."""
    if document_number:
        listing.authorities.create(
            basis=Authority.Basis.EARLIER, document_number=document_number, recorded_on=recorded_on
        )
    if inspected_on:
        listing.inspections.create(
            kind=Inspection.Kind.MAINTENANCE,
            done_on=inspected_on,
            result=Inspection.Result.FAIL if condition in ("fair", "poor") else Inspection.Result.PASS,
            conditions={str(practice.pk): condition},
            notes="From the Village's earlier inventory.",
        )


@act(
    "Correct its name or place",
    on=Application,
    by=OFFICE,
    form=ListedPlaceForm,
    place="more",
    undo=corrected("correct_listing"),
)
def correct_listing(
    ctx: ActContext, listing: Application, *, title: str, address: str = "", parcels: Sequence[str] = ()
) -> None:
    """Letters that were already issued stay as they are."""
    case = ctx.case
    case.title, case.site.address = title, address
    case.save(update_fields=["title"])
    case.site.save()
    case.site.set_parcels(parcels)
    ctx.record(f"The site is {title}, at {case.site.place or 'its place on the map'}.")


@act(
    "Describe a practice",
    on=Application,
    by=OFFICE,
    cites=section("10(c)(1)"),
    form=DescribePracticeForm,
    place="",
    tab="upkeep",
    undo=struck("practices", corrected_by="describe_practice/{}"),
)
def describe_practice(
    ctx: ActContext,
    application: Application,
    *,
    practice: Practice,
    drawing: Document | None = None,
    person: Chosen = None,
    owner: str | None = None,
    **details: Any,
) -> None:
    """Its kind decides which checklist an inspection uses, and its schedule unless someone has written
    one."""
    change_kind(practice, details.get("kind", practice.kind))
    if person or owner is not None:
        details["owned_by"] = named_only(ctx, person, owner or "", practice.owned_by)
    application.practices.filter(pk=practice.pk).update(schedule=practice.schedule, **details)
    ctx.attach(drawing, f"Drawing of {practice}")
    practice.drawings.add(*filter(None, [drawing]))
    ctx.record(
        f'The description of "{practice}" was saved.',
        practice={name: str(value) for name, value in details.items()},
    )


@act(
    "Say who is responsible",
    on=Application,
    by=OFFICE,
    form=ResponsiblePartyForm,
    place="",
    undo=struck("responsibilities", corrected_by="name_responsible"),
)
def name_responsible(
    ctx: ActContext,
    listing: Application,
    *,
    kind: str,
    person: Chosen = None,
    name: str = "",
    address: str = "",
    email: str = "",
) -> None:
    """Later letters go to them, and they get a letter now if anything is still to be done. The earlier
    party's links stop working, and their unsent letters are withdrawn. If the party has only moved, change
    their address on their own page instead."""
    before = listing.responsibilities.last()
    earlier = before.person if before else None
    party = enter_person(ctx, person, Details(name, address, email), corrects=earlier)
    question_inherited_email(ctx, party, earlier)
    since = before.since if before and same_person(party, earlier) else ctx.today
    if not (before and same_person(party, earlier) and before.kind == kind):
        listing.responsibilities.create(kind=kind, person=party, since=since)
    note_conflict(ctx.case, party.email, "the party responsible for maintenance", ctx.undo_record)
    ctx.record(f"{party} is responsible for maintenance.")


@act(
    "Enter the agreement or other authority",
    on=Application,
    by=OFFICE,
    form=AuthorityForm,
    place="",
    undo=struck("authorities", corrected_by="record_authority"),
)
def record_authority(
    ctx: ActContext, listing: Application, *, document: Document | None = None, **terms: Any
) -> None:
    """Letters cite what you enter here, and claim no more. With none, they only ask, no report is owed, and
    no violation can be opened."""
    authority = Authority(application=listing, document=document or authority_over(listing).document, **terms)
    if authority.basis == Authority.Basis.OTHER and not authority.words:
        raise Refused("Say what it is, so that letters can cite it.", "words")
    if authority.report_months and not authority.binds:
        raise Refused(
            "With no agreement or other authority, no report is owed. Leave this empty.", "report_months"
        )
    authority.save()
    ctx.attach(document, "The agreement or other authority")
    ctx.record(
        f"Its upkeep rests on {authority}."
        if authority.binds
        else f"Agreement or other authority: {authority.get_basis_display()}."
    )
