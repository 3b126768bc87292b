"""Opening a violation, and correcting its details."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from casework.accounts.models import Role, User
from casework.acts.context import ActContext
from casework.acts.related_cases import lock_related_case
from casework.acts.undo import corrected, struck
from casework.acts.wrapper import act
from casework.addresses import at_address, same_address
from casework.cases.conflicts_of_interest import inherit_conflicts, note_conflict
from casework.cases.models import Case, Document, Site
from casework.cases.record import next_number
from casework.documents.photographs import copy_without_location
from casework.exceptions import Refused, refuse_if_before
from casework.people.entering import Chosen, enter_person, question_inherited_email, typed_over
from casework.people.models import Details, Person, key_of_name, same_person
from casework.words import day, same_name
from enforcement.acts.complaints import dispose
from enforcement.acts.tying import tie
from enforcement.forms.violations import DetailsForm, ViolationForm
from enforcement.models import Complaint, Violation
from enforcement.party import answerer_for, cite, practice_concerned
from enforcement.sites import Candidate, candidates_for, land_within, lot_of, site_numbered, the_sure_one
from enforcement.state_machine import COMPLAINT, VIOLATION
from ordinance.names import section
from permits.applications.models import Application
from permits.inspections.models import Inspection
from permits.inspections.report import Reader, photographs_for
from permits.maintenance.answering import answerers, answers_for
from standards.findings import listed


@transaction.atomic
def create_violation(actor: User, **inputs: Any) -> Violation:
    """Create a violation and its case, and open it with the inputs of `open_violation`."""
    case = Case.objects.create(kind="violation", site=Site.objects.create(), before_village=True)
    violation = Violation.objects.create(case=case)
    open_violation(violation, actor, **inputs)
    return violation


def _find_site(
    ctx: ActContext, violation: Violation, candidates: list[Candidate], has_no_permit: bool
) -> Application | None:
    """Return the permit that a violation with no number given surely belongs to. Ask about any doubt."""
    if has_no_permit or not candidates:
        violation.ruled_out.set(candidate.application for candidate in candidates)
        return None
    if (sure := the_sure_one(candidates)) is None:
        raise Refused(
            f"This may be under {' or '.join(map(str, candidates))}. Enter its number here, or check the box "
            "below.",
            "permit_number",
        )
    if Role.INSPECTOR not in sure.application.case.roles_of(ctx.by):
        number = sure.application.case.number
        raise Refused(f"This is under {number}, on which you cannot act. Another inspector must open it.")
    return sure.application


def _refuse_if_missing(application: Application | None, **answers: str) -> None:
    for field, answer in answers.items():
        if not answer and application:
            holder = "pond's file" if application.is_listed else "application"
            raise Refused(f"The {holder} does not have this, so enter it here.", field)
        if not answer:
            raise Refused("Enter this, or the number of the site's application.", field)


def _whom_to_cite(ctx: ActContext, violation: Violation, chosen: Chosen, typed: Details) -> Person:
    """Return whoever is chosen or typed, such as a lot's owner, or else whoever answers for the site."""
    application, answerer = violation.application, answerer_for(violation)
    if isinstance(chosen, Person):
        _refuse_if_missing(None, address=chosen.address)
    elif answerer and not chosen and _could_be(answerer, typed):
        # An imported case may lack an address, and what is typed then completes their record.
        address = answerer.address if typed.name and answerer.address else typed.address or answerer.address
        typed = answerer.details._replace(address=address, email=typed.email or answerer.email)
        _refuse_if_missing(application, address=typed.address)
        _point_out_others(ctx, violation, answerer)
        return enter_person(ctx, None, typed, corrects=answerer)
    else:
        _refuse_if_missing(application, name=typed.name, address=typed.address)
    return enter_person(ctx, chosen, typed)


def _could_be(person: Person, typed: Details) -> bool:
    """Say whether the boxes name nobody, or else this person at the address that is known for them."""
    is_their_address = not (typed.address and person.address) or same_address(typed.address, person.address)
    return not typed.name or (same_name(typed.name, person.name) and is_their_address)


def _point_out_others(ctx: ActContext, violation: Violation, cited: Person) -> None:
    """Have the inspector confirm a violation of the whole site, where others answer for parts of it."""
    if violation.application and not violation.practice and violation.is_about_upkeep:
        ctx.effects += [
            f"It cites {cited}, though {person} answers for {listed(map(str, practices))}. If it is about "
            "that, choose the practice."
            for person, practices in answerers(violation.application).items()
            if not same_person(person, cited)
        ]


def _its_complaint(violation: Violation, inputs: Mapping[str, Any]) -> list[QuerySet[Any]]:
    """Return the complaint that opening the violation closes, so that striking the entry reopens it."""
    return [Complaint.objects.filter(pk=complaint.pk)] if (complaint := inputs.get("complaint")) else []


@act(
    "Open a violation",
    on=Violation,
    by=(Role.INSPECTOR,),
    cites=section("13(a)"),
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
    has_no_permit: bool = False,
    practice: str = "",
    location: str = "",
    parcels: Sequence[str] = (),
    photographs: Sequence[Document] = (),
    complaint: Complaint | None = None,
    inspection: Inspection | None = None,
    person: Chosen = None,
    name: str = "",
    address: str = "",
    email: str = "",
) -> None:
    """This starts the file. Nothing is sent until you issue a notice or an order."""
    refuse_if_before(began_on, ctx.case.edition.in_effect_from, "The Chapter took effect", "began_on")
    case, site = ctx.case, ctx.case.site
    if complaint and nature == complaint.problem:
        ctx.effects.append(
            "The responsible party will read the complainant's own words. Make sure that they point to "
            "nobody."
        )
    if permit_number and has_no_permit:
        raise Refused("Empty this box, or else clear the check below it.", "permit_number")
    if permit_number:
        application: Application | None = site_numbered(permit_number, "permit_number")
    else:
        candidates = candidates_for(location, parcels, complaint, ctx.today)
        application = _find_site(ctx, violation, candidates, has_no_permit)
    if application:
        tie(ctx, violation, application, "permit_number")
        violation.practice = practice_concerned(application, practice, "" if name or person else nature)
        parcels = parcels or lot_of(application, violation.practice)
        location, parcels = land_within(application.case.site, location, parcels)
    location = location or (f"Parcel {', '.join(parcels)}"[:180] if parcels else "")
    if application and application.is_listed:  # which may be known only by its place on the map
        location = location or application.case.title[:180]
    _refuse_if_missing(application, location=location)
    violation.person = _whom_to_cite(ctx, violation, person, Details(name, address, email))
    violation.follows_site = same_person(violation.person, answerer_for(violation))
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
        ctx.confirm_if_duplicate(twin.cites(violation.person), f"That violation, {twin.case.number},")
    note_conflict(case, violation.email, "the responsible party")
    originals = list(complaint.photographs.all()) if complaint else []
    originals += _photographs_of_their_part(violation, inspection) if inspection else []
    add_photographs(ctx, violation, [*map(copy_without_location, originals), *photographs])
    under = f" It is under {application.case}." if application and not permit_number else ""
    ctx.record(f"A violation was opened, as {case.number}.{under}", nature=nature)
    if complaint:
        with lock_related_case(ctx, complaint.case) as (complaint_ctx, locked_complaint):
            inherit_conflicts(complaint_ctx.case, case)
            COMPLAINT.move(locked_complaint, "dispose_of_complaint")
            dispose(
                complaint_ctx, locked_complaint, Complaint.Disposition.VIOLATION, f"It is case {case.number}."
            )


def _photographs_of_their_part(violation: Violation, inspection: Inspection) -> list[Document]:
    """Return an inspection's photographs without those of other owners' practices. A cited party who answers
    for nothing, such as a contractor, gets those of whoever answers for the violation's practice or site."""
    site = inspection.application
    is_an_owner = any(same_person(person, violation.person) for person in answerers(site))
    practice = violation.practice if violation.application == site else None
    person = violation.person if is_an_owner else answers_for(site, practice)
    return photographs_for(Reader(site, person, []), inspection)


def add_photographs(ctx: ActContext, violation: Violation, photographs: Sequence[Document]) -> None:
    violation.photographs.add(*photographs)
    for photograph in photographs:
        ctx.attach(photograph, f"The site, added {day(ctx.today)}")


@act(
    "Correct its details",
    on=Violation,
    by=(Role.INSPECTOR,),
    cites=section("8(c)(7)"),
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
    person: Chosen = None,
    email: str = "",
    location: str = "",
    parcels: Sequence[str] = (),
) -> None:
    """Letters already issued stay as they are. If one went to the wrong party, retract it and issue
    another."""
    refuse_if_before(began_on, ctx.case.edition.in_effect_from, "The Chapter took effect", "began_on")
    if violation.ended_on and began_on > violation.ended_on:
        raise Refused(f"The violation ended on {day(violation.ended_on)}.", "began_on")
    violation.began_on, violation.nature, earlier = began_on, nature or violation.nature, violation.person
    typed = Details(name, address, email)
    if earlier and earlier.name_key == key_of_name(name):
        typed = typed._replace(phone=earlier.phone)  # which the form does not ask
    cited = enter_person(ctx, person, typed_over(typed, earlier), corrects=earlier)
    _refuse_if_missing(None, address=cited.address)
    question_inherited_email(ctx, cited, earlier)
    cite(ctx, violation, cited)
    if location:
        ctx.case.site.address, ctx.case.title = location, f"Violation at {location}"[:200]
        ctx.case.site.save(update_fields=["address"])
        ctx.case.save(update_fields=["title"])
    ctx.case.site.set_parcels(parcels)
    ctx.record(
        f"The details were corrected: {cited}; at {ctx.case.site.address}; from {day(began_on)}; "
        f"parcels: {', '.join(parcels) or 'none'}.\n{reason}"
    )
