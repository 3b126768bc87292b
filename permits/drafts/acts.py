"""Starting a draft and filling it in."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import Any
from urllib.parse import parse_qsl

from django.db import transaction

from permits.applicability.answers import as_text, read_answers
from permits.applications.forms import ApplicantForm, ContactForm, SiteForm, StartForm, site_answers
from permits.applications.models import KIND, Application, Contact
from permits.plans.items import FileRole
from permits.plans.models import PlanDocument
from permits.plans.submittal import Submittal
from permits.plans.versions import working_documents
from somerset.core.accounts.models import Role, User, license_identifier
from somerset.core.acts.interests import note_interest
from somerset.core.acts.wrapper import Act, act
from somerset.core.cases.models import Audience, Case, Site
from somerset.core.cases.record import Step
from somerset.core.cases.undoing import WORKING_COPY, final, struck
from somerset.core.clocks.standing import refresh_standing
from somerset.core.notices.seals import carry_seal
from somerset.core.records import duplicate
from standards.screening import doubt_about

APPLICANT = (Role.APPLICANT,)


def _open(party: User | None) -> Application:
    case = Case.objects.create(kind=KIND, site=Site.objects.create(), before_village=party is None)
    if party:
        case.parties.create(user=party)
    return Application.objects.create(
        case=case, applicant_email=party.email if party else "", on_paper=party is None
    )


@transaction.atomic
def open_with(first: Act, actor: User, **inputs: Any) -> Application:
    """Open a case with its first act. If the act is refused, there is no case."""
    application = _open(actor if Role.APPLICANT in first.by else None)
    first(application, actor, **inputs)
    return application


@act(
    "Start an application",
    by=APPLICANT,
    form=StartForm,
    when=lambda application: not application.case.title,
    place="",
    undo=WORKING_COPY,
)
def start_application(step: Step, application: Application, *, title: str, screening: str = "") -> None:
    """A draft is free and private, and you can come back to it. Next you get a list of what to fill in."""
    step.case.title = title
    step.case.save(update_fields=["title"])
    application.screening = as_text(read_answers(dict(parse_qsl(screening))))
    application.save(update_fields=["screening"])
    step.record("A draft was started.", audience=Audience.PARTIES)


def set_site(
    application: Application,
    *,
    title: str,
    description: str,
    address: str,
    parcels: list[str],
    acres: Decimal,
    legal_description: str,
) -> None:
    case, site = application.case, application.case.site
    case.title, application.description = title, description
    site.address, site.acres, site.legal_description = address, acres, legal_description
    case.save(update_fields=["title"])
    application.save(update_fields=["description"])
    site.save()
    site.set_parcels(parcels)


def question_acres(step: Step, acres: Decimal | None) -> None:
    if acres and acres != step.case.site.acres and (doubt := doubt_about(acres, "acres")):
        step.effects.append(f"The fee follows the acres. {doubt}")


@act("The site", by=APPLICANT, form=SiteForm, place="", undo=WORKING_COPY)
def save_site(step: Step, application: Application, **site: Any) -> None:
    """This is printed on the permit, so copy the parcel numbers and legal description exactly."""
    question_acres(step, site["acres"])
    set_site(application, **site)


@act("The applicant", by=APPLICANT, form=ApplicantForm, place="", undo=WORKING_COPY)
def save_applicant(
    step: Step, application: Application, *, applicant_name: str, applicant_address: str
) -> None:
    """The Village addresses its letters this way, and e-mails them to your account."""
    application.applicant_name, application.applicant_address = applicant_name, applicant_address
    application.save(update_fields=["applicant_name", "applicant_address"])


@act("Contact", by=APPLICANT, cites="15-8-9(a)(1)", form=ContactForm, place="", undo=struck("contacts"))
def save_contact(
    step: Step, application: Application, *, part: str, name: str, address: str, phone: str, email: str = ""
) -> None:
    """The plan must name five contacts. One person may be several of them."""
    details = {"name": name, "address": address, "phone": phone, "email": email}
    application.contacts.update_or_create(part=part, defaults=details)
    if application.is_filed:
        step.record(f'The contact "{Contact.Part(part).label}" is now {name}.', contact=details)
        note_interests(application)


def note_interests(application: Application) -> None:
    case = application.case
    note_interest(case, application.applicant_email, "the applicant")
    for contact in application.contacts.all():
        note_interest(case, contact.email, f'the contact "{contact.get_part_display()}"')
    for number in (
        application.plan_documents.exclude(version=None).values_list("license_number", flat=True).distinct()
    ):
        note_interest(case, license_identifier(number), "the certifying engineer")


@act(
    "Discard this draft",
    by=(Role.LEAD,),
    place="more",
    undo=final("The draft was the applicant's own. They can start another."),
)
def discard_draft(step: Step, application: Application) -> None:
    """The draft leaves your list and cannot be filed. Any meeting that you asked for is called off."""
    step.record("The draft was discarded.")


def latest_copy(application: Application) -> str:
    return application.copies.latest("id").case.get_absolute_url()


@act(
    "Start a new application from this one",
    by=(Role.LEAD,),
    then=latest_copy,
    undo=final("It only made a draft, which the applicant can discard."),
)
def file_again(step: Step, application: Application) -> Application:
    """You get a new draft with the same site, contacts, plan data and documents. Filing it is a new
    application, with a new fee and a new review clock. A variance does not carry over."""
    return copy_of(step, application, application.working_data, working_documents(application))


def copy_of(
    step: Step, application: Application, data: dict[str, Any] | None, rows: Iterable[PlanDocument]
) -> Application:
    copy = _open(step.by)
    site = application.case.site
    typed: dict[str, Any] = {"acres": site.acres, "parcels": [parcel.number for parcel in site.parcels.all()]}
    set_site(copy, **site_answers(application) | typed)
    for name in ("applicant_name", "applicant_address"):
        setattr(copy, name, getattr(application, name))
    copy.copied_from, copy.working_data = application, data
    copy.save()
    for row in (*application.contacts.all(), *application.meetings.filter(held_on__isnull=False)):
        duplicate(row, application=copy)
    there = Step(copy.case, step.name, actor=step.actor)
    _copy_files(there, rows, copy)
    there.record(f"A draft was started from {step.case.number}.")
    refresh_standing(copy.case)
    return copy


def _copy_files(step: Step, rows: Iterable[PlanDocument], copy: Application) -> None:
    """Give a new draft its own copy of each file, with all that is known of which sheets are current."""
    rows = [row for row in rows if row.role is not FileRole.FORM]
    documents = {
        document.pk: duplicate(document, case=copy.case, audience=Audience.PARTIES)
        for document in dict.fromkeys(row.document for row in rows)
    }
    for pk, document in documents.items():
        carry_seal(step, pk, document)

    def in_the_copy(sheet_key: str) -> str:
        pk, _, number = sheet_key.partition(" ")
        return f"{documents[int(pk)].pk} {number}" if pk and int(pk) in documents else ""

    # In the copy they all come together, so their order alone would no longer say which replaces which.
    (submittal := Submittal(rows)).reading()
    replaces: dict[int, dict[str, str]] = defaultdict(dict)
    for sheet in submittal.sheets:
        if later := sheet.replaced_by:
            replaces[later.on.document.pk][str(later.on.sheet.number)] = in_the_copy(sheet.on.key)
    for row in rows:
        duplicate(
            row,
            application=copy,
            version=None,
            came_with=None,
            document=documents[row.document_id],
            replaces_sheets=replaces[row.document_id],
            sheet_choices={
                number: choice | {"rival": in_the_copy(choice["rival"])}
                for number, choice in row.sheet_choices.items()
            },
        )
