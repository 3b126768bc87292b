"""Starting a draft, filling it in, and copying an application into a new draft."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from casework.accounts.models import Role, User, license_identifier
from casework.acts.context import ActContext
from casework.acts.undo import WORKING_COPY, final, struck
from casework.acts.wrapper import Act, act
from casework.append_only import duplicate
from casework.cases.conflicts_of_interest import note_conflict
from casework.cases.models import Audience, Case, Site
from casework.cases.status import refresh_status
from casework.documents.seals import carry_seal
from casework.editions.history import key_on
from casework.localtime import today
from casework.people.entering import Chosen, enter_person, typed_over
from casework.people.models import Details
from ordinance.names import section
from permits.applications.forms.drafts import ApplicantForm, ContactForm, SiteForm, StartForm
from permits.applications.models import KIND, Application, Contact
from permits.applications.queries import site_answers, unnamed_owners_parts
from permits.plans.models import PlanDocument
from permits.plans.required_documents import FileRole
from permits.plans.submittal import Submittal
from permits.plans.versions import working_documents
from permits.screening.answers import to_save
from standards.screening import doubt_about

APPLICANT = (Role.APPLICANT,)


def _open(party: User | None) -> Application:
    """Create an empty application and its case. One with no party came on paper."""
    case = Case.objects.create(
        kind=KIND, site=Site.objects.create(), before_village=party is None, edition_key=key_on(today())
    )
    if party:
        case.parties.create(user=party)
    return Application.objects.create(case=case, on_paper=party is None)


@transaction.atomic
def open_application(first: Act[Application], actor: User, **inputs: Any) -> Application:
    """Open a case with its first act. If the act is refused, there is no case."""
    application = _open(actor if Role.APPLICANT in first.by else None)
    first(application, actor, **inputs)
    return application


@act(
    "Start an application",
    on=Application,
    by=APPLICANT,
    form=StartForm,
    when=lambda application: not application.case.title,
    place="",
    tab="application",
    undo=WORKING_COPY,
)
def start_application(ctx: ActContext, application: Application, *, title: str, screening: str = "") -> None:
    """A draft is free and private, and you can come back to it. Next you get a list of what to fill in."""
    ctx.case.title = title
    ctx.case.save(update_fields=["title"])
    application.screening = to_save(screening)
    application.save(update_fields=["screening"])
    ctx.record("A draft was started.", audience=Audience.PARTIES)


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
    """Save the project's name and description, and the details of its site."""
    case, site = application.case, application.case.site
    case.title, application.description = title, description
    site.address, site.acres, site.legal_description = address, acres, legal_description
    case.save(update_fields=["title"])
    application.save(update_fields=["description"])
    site.save()
    site.set_parcels(parcels)


def question_acres(ctx: ActContext, acres: Decimal | None) -> None:
    """Ask the user to confirm a changed area that seems to be in the wrong unit."""
    if acres and acres != ctx.case.site.acres and (doubt := doubt_about(acres, "acres")):
        ctx.effects.append(f"The fee follows the acres. {doubt}")


@act("The site", on=Application, by=APPLICANT, form=SiteForm, place="", tab="application", undo=WORKING_COPY)
def save_site(ctx: ActContext, application: Application, **site: Any) -> None:
    """This is printed on the permit, so copy the parcel numbers and legal description exactly."""
    question_acres(ctx, site["acres"])
    set_site(application, **site)


@act(
    "The applicant",
    on=Application,
    by=APPLICANT,
    form=ApplicantForm,
    place="",
    tab="application",
    undo=WORKING_COPY,
)
def save_applicant(
    ctx: ActContext,
    application: Application,
    *,
    applicant_name: str,
    applicant_address: str,
    person: Chosen = None,
) -> None:
    """The Village addresses its letters this way. You can also read them on your case."""
    earlier = application.applicant
    email = next(party.user.email for party in ctx.case.parties.order_by("id") if party.leads)
    typed = Details(applicant_name, applicant_address, email)
    application.applicant = enter_person(ctx, person, typed, corrects=earlier)
    application.save(update_fields=["applicant"])


@act(
    "Contact",
    on=Application,
    by=APPLICANT,
    cites=section("9(a)(1)"),
    form=ContactForm,
    place="",
    tab="application",
    undo=struck("contacts"),
)
def save_contact(
    ctx: ActContext,
    application: Application,
    *,
    part: str,
    name: str,
    address: str,
    phone: str,
    email: str = "",
    person: Chosen = None,
    also_the_rest: bool = False,
) -> None:
    """The plan must name five contacts. One person may be several of them."""
    contact = application.contacts.filter(part=part).first()
    earlier = contact.person if contact and not contact.is_a_buyer else None
    named = enter_person(
        ctx, person, typed_over(Details(name, address, email, phone), earlier), corrects=earlier
    )
    if not named.phone:  # which the plan must give
        named = enter_person(ctx, None, named.details._replace(phone=phone), corrects=named)
    for named_as in [part, *(unnamed_owners_parts(application) if also_the_rest else ())]:
        application.contacts.update_or_create(part=named_as, defaults={"person": named, "is_a_buyer": False})
    if application.is_filed:
        text = f'The contact "{Contact.Part(part).label}" is now {named}.'
        ctx.record(text, contact=named.details._asdict())
        note_conflict(ctx.case, named.email, _named_as(part), ctx.undo_record)


def _named_as(part: str) -> str:
    return f'the contact "{Contact.Part(part).label}"'


def note_conflicts(application: Application) -> None:
    """Record a conflict of interest for any staff member who is the applicant, a contact or a certifying
    engineer."""
    note_conflict(application.case, application.addressee.email, "the applicant")
    for contact in application.contacts.select_related("person"):
        note_conflict(application.case, contact.person.email, _named_as(contact.part))
    note_engineers(application, application.plan_documents.exclude(version=None))


def note_engineers(application: Application, documents: QuerySet[PlanDocument]) -> None:
    """Record a conflict of interest for any staff member who certified one of these documents."""
    for number in documents.values_list("license_number", flat=True).distinct():
        note_conflict(application.case, license_identifier(number), "the certifying engineer")


@act(
    "Discard this draft",
    on=Application,
    by=(Role.LEAD,),
    place="more",
    tab="application",
    undo=final("The draft was the applicant's own. They can start another."),
)
def discard_draft(ctx: ActContext, application: Application) -> None:
    """The draft leaves your list and cannot be filed. Any meeting that you asked for is called off."""
    ctx.record("The draft was discarded.")


def latest_copy(application: Application) -> str:
    """Return the address of the newest draft that was copied from this application."""
    return application.copies.latest("id").case.get_absolute_url()


@act(
    "Start a new application from this one",
    on=Application,
    by=(Role.LEAD,),
    tab="application",
    then=latest_copy,
    undo=final("It only made a draft, which the applicant can discard."),
)
def file_again(ctx: ActContext, application: Application) -> Application:
    """You get a new draft with the same site, contacts, plan data and documents. Filing it is a new
    application, with a new fee and a new review clock. A variance does not carry over."""
    return copy_to_draft(ctx, application, application.working_data, working_documents(application))


def copy_to_draft(
    ctx: ActContext, application: Application, data: dict[str, Any] | None, rows: Iterable[PlanDocument]
) -> Application:
    """Open a new draft with this application's site, applicant, contacts and held meetings, and with the
    given plan data and documents."""
    copy = _open(ctx.by)
    site = application.case.site
    site_values: dict[str, Any] = {
        "acres": site.acres,
        "parcels": [parcel.number for parcel in site.parcels.all()],
    }
    set_site(copy, **site_answers(application) | site_values)
    copy.applicant = application.applicant
    copy.copied_from, copy.working_data = application, data
    copy.save()
    for row in (*application.contacts.all(), *application.meetings.filter(held_on__isnull=False)):
        duplicate(row, application=copy)
    copy_ctx = ActContext(copy.case, ctx.name, actor=ctx.actor)
    _copy_files(copy_ctx, rows, copy)
    copy_ctx.record(f"A draft was started from {ctx.case.number}.")
    refresh_status(copy.case)
    return copy


def _copy_files(ctx: ActContext, rows: Iterable[PlanDocument], copy: Application) -> None:
    """Give a new draft its own copy of each file, with all that is known of which sheets are current."""
    rows = [row for row in rows if row.role is not FileRole.FORM]
    documents = {
        document.pk: duplicate(document, case=copy.case, audience=Audience.PARTIES)
        for document in dict.fromkeys(row.document for row in rows)
    }
    for pk, document in documents.items():
        carry_seal(ctx, pk, document)

    def in_the_copy(sheet_key: str) -> str:
        pk, _, number = sheet_key.partition(" ")
        return f"{documents[int(pk)].pk} {number}" if pk and int(pk) in documents else ""

    # In the copy they all come together, so their order alone cannot say which replaces which.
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
