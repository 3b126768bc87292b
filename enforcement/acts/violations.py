"""Opening a violation, and correcting its details."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet

from casework.accounts.models import Role, User
from casework.acts.context import ActContext
from casework.acts.related_cases import lock_related_case
from casework.acts.undo import corrected, struck
from casework.acts.wrapper import act
from casework.addresses import at_address
from casework.cases.conflicts_of_interest import inherit_conflicts, note_conflict
from casework.cases.models import Audience, Case, Document, Site
from casework.cases.record import next_number
from casework.documents.photographs import copy_without_location
from casework.exceptions import Refused, refuse_if_before
from casework.letters.issuing import void_letters
from casework.letters.outbox import readdress
from casework.words import day
from enforcement.acts.complaints import dispose
from enforcement.forms.violations import DetailsForm, ViolationForm
from enforcement.models import Complaint, Violation
from enforcement.party import let_party_in
from enforcement.state_machine import COMPLAINT, VIOLATION
from permits.applications.models import LISTING, Application, State
from permits.inspections.models import Inspection
from permits.maintenance.models import Authority
from permits.maintenance.responsibility import authority_over, site_addressee

IN_EFFECT_FROM = date(2005, 7, 20)  # 15-8-13(a)


@transaction.atomic
def create_violation(actor: User, **inputs: Any) -> Violation:
    """Create a violation and its case, and open it with the inputs of `open_violation`."""
    case = Case.objects.create(kind="violation", site=Site.objects.create(), before_village=True)
    violation = Violation.objects.create(case=case)
    open_violation(violation, actor, **inputs)
    return violation


def _tie_to_site(ctx: ActContext, violation: Violation, application: Application) -> None:
    """Tie a violation to its site, and take from that the responsible party, the authority and the conflicts
    of interest. Refuse if the Village can cite nobody there."""
    if Role.INSPECTOR not in application.case.roles_of(ctx.by):
        raise PermissionDenied
    permit, owner = application.permit, site_addressee(application)
    violation.application = application
    violation.name, violation.address, violation.email = owner or application.addressee
    if application.state == State.STRUCK and application.case.kind == LISTING:
        raise Refused("That pond was listed in error, and its file was struck.", "permit_number")
    if (authority := authority_over(application)).basis == Authority.Basis.VILLAGE:
        raise Refused("This is the Village's own, so there is nobody to cite.", "permit_number")
    if not authority.binds:
        raise Refused(
            "The Village has no known authority over this site, so it can only ask. If there is an "
            "agreement, an easement or an ordinance, enter it on the site's page first.",
            "permit_number",
        )
    if not authority.is_the_chapters:
        violation.basis, violation.authority = Violation.Basis.OTHER, str(authority)
    elif application.is_listed or (permit and permit.ended_on):
        violation.basis = Violation.Basis.AGREEMENT
    elif permit:
        violation.basis = Violation.Basis.DEEMED if permit.decision.deemed else Violation.Basis.PERMIT
    inherit_conflicts(ctx.case, application.case)


def _its_complaint(violation: Violation, inputs: Mapping[str, Any]) -> list[QuerySet[Any]]:
    """Return the complaint that opening the violation closes, so that striking the entry reopens it."""
    return [Complaint.objects.filter(pk=complaint.pk)] if (complaint := inputs.get("complaint")) else []


@act(
    "Open a violation",
    on=Violation,
    by=(Role.INSPECTOR,),
    cites="15-8-13(a)",
    form=ViolationForm,
    when=lambda violation: not violation.case.number,
    place="",
    tab="orders",
    undo=struck(
        also=_its_complaint,
        then=lambda ctx, violation: VIOLATION.move(violation, "strike_opening"),
        corrected_by="correct_violation",
    ),
)
def open_violation(
    ctx: ActContext,
    violation: Violation,
    *,
    nature: str,
    began_on: date,
    permit_number: str = "",
    location: str = "",
    parcels: Sequence[str] = (),
    photographs: Sequence[Document] = (),
    complaint: Complaint | None = None,
    inspection: Inspection | None = None,
    **party: str,
) -> None:
    """This starts the file. Nothing is sent until you issue a notice or an order."""
    refuse_if_before(began_on, IN_EFFECT_FROM, "The Chapter took effect", "began_on")
    case, site = ctx.case, ctx.case.site
    if complaint and nature == complaint.problem:
        ctx.effects.append(
            "The responsible party will read the complainant's own words. Make sure that they point to "
            "nobody."
        )
    application = Application.objects.filter(case__number=permit_number.upper()).first()
    if permit_number and application is None:
        raise Refused("No application has that number.", "permit_number")
    if application:
        _tie_to_site(ctx, violation, application)
        location = application.case.site.address or location
        parcels = parcels or [parcel.number for parcel in application.case.site.parcels.filter(split=None)]
    if party.get("name"):  # someone other than the permittee, such as a lot's owner
        violation.name = party["name"]
        violation.address = party.get("address", "")
        violation.email = party.get("email", "")
    else:  # an imported case may have neither
        violation.address = party.get("address") or violation.address
        violation.email = party.get("email") or violation.email
    location = location or (f"Parcel {', '.join(parcels)}"[:180] if parcels else "")
    is_a_pond = application is not None and application.is_listed
    if application and is_a_pond:  # which may be known only by its place on the map
        location = location or application.case.title[:180]
    for field, value in (("location", location), ("name", violation.name), ("address", violation.address)):
        if not value and is_a_pond:
            raise Refused("The pond's file does not have this, so enter it here.", field)
        if not value and application:
            raise Refused("The application does not have this, so enter it here.", field)
        if not value:
            raise Refused("Enter this, or the number of the site's application.", field)
    site.address = location
    case.title = f"Violation at {location}"[:200]
    case.number = next_number("V", ctx.today.year)
    site.save()
    site.set_parcels(parcels)
    case.save()
    violation.nature, violation.began_on, violation.complaint = nature, began_on, complaint
    violation.save()
    alike = Violation.objects.filter(state=Violation.State.OPEN, nature=nature, began_on=began_on)
    twins = at_address(alike, "case__site__address", location)
    for twin in twins.exclude(pk=violation.pk):
        ctx.confirm_if_duplicate(twin.is_against(violation.name), f"That violation, {twin.case.number},")
    note_conflict(case, violation.email, "the responsible party")
    originals = [
        photograph for source in (complaint, inspection) if source for photograph in source.photographs.all()
    ]
    add_photographs(ctx, violation, [*map(copy_without_location, originals), *photographs])
    ctx.record(f"A violation was opened, as {case.number}.", nature=nature)
    if complaint:
        with lock_related_case(ctx, complaint.case) as (complaint_ctx, locked_complaint):
            inherit_conflicts(complaint_ctx.case, case)
            COMPLAINT.move(locked_complaint, "dispose_of_complaint")
            dispose(
                complaint_ctx, locked_complaint, Complaint.Disposition.VIOLATION, f"It is case {case.number}."
            )


def add_photographs(ctx: ActContext, violation: Violation, photographs: Sequence[Document]) -> None:
    violation.photographs.add(*photographs)
    for photograph in photographs:
        ctx.attach(photograph, f"The site, added {day(ctx.today)}")


@act(
    "Correct its details",
    on=Violation,
    by=(Role.INSPECTOR,),
    cites="15-8-8(c)(7)",
    form=DetailsForm,
    place="more",
    tab="orders",
    undo=corrected("correct_violation"),
)
def correct_violation(
    ctx: ActContext,
    violation: Violation,
    *,
    name: str,
    address: str,
    began_on: date,
    reason: str,
    nature: str = "",
    email: str = "",
    parcels: Sequence[str] = (),
) -> None:
    """Letters already issued stay as they are. If one went to the wrong party, retract it and issue
    another."""
    refuse_if_before(began_on, IN_EFFECT_FROM, "The Chapter took effect", "began_on")
    if violation.ended_on and began_on > violation.ended_on:
        raise Refused(f"The violation ended on {day(violation.ended_on)}.", "began_on")
    written_to = ctx.case.letters.filter(audience=Audience.RECORD).exists()
    same_party = violation.is_against(name)
    if written_to and not same_party:
        ctx.effects.append(
            f"What was sent to {violation.name} will not count against {name}, who must have any notice, "
            "order or bill afresh."
        )
        violation.orders.filter(addressed_to="").update(addressed_to=violation.name)
        void_letters(ctx, kind__in=["village_work", "bill"])
        violation.billed_on = None
    if same_party:
        readdress(ctx.case, violation.email, email)
    violation.name, violation.address, violation.email, violation.began_on = name, address, email, began_on
    violation.nature = nature or violation.nature
    violation.save()
    ctx.case.parties.exclude(user__email=email.lower()).delete()
    ctx.case.site.set_parcels(parcels)
    note_conflict(ctx.case, email, "the responsible party", ctx.undo_record)
    if written_to and same_party:  # perhaps at a new address
        let_party_in(violation)
    ctx.record(
        f"The details were corrected: {name}; from {day(began_on)}; parcels: "
        f"{', '.join(parcels) or 'none'}.\n{reason}"
    )
