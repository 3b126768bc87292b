"""Who answers for a site: the permittee until the permit ends, then the party responsible for maintenance."""

from collections.abc import Iterable
from datetime import date

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.cases.conflicts_of_interest import note_conflict
from casework.cases.kinds import subject_of
from casework.cases.models import UndoRecord
from casework.deadlines.models import Deadline
from casework.exceptions import Refused
from casework.letters.facts import Claim, telling
from casework.letters.issuing import Addressee
from casework.letters.outbox import notify, notify_parties, notify_staff
from permits.applications.models import Application, Contact
from permits.maintenance.agreements import current_agreement, signed_agreement
from permits.maintenance.models import Agreement, Authority, Practice, Responsibility
from standards.findings import listed


def authority_over(application: Application) -> Authority:
    """Return what lets the Village require upkeep of the site. For one with an application, that is the
    Chapter's agreement."""
    if not application.is_listed:
        return Authority(basis=Authority.Basis.AGREEMENT)
    return application.authorities.last() or Authority()


def has_no_known_owner(application: Application) -> bool:
    unnamed = application.is_listed and not application.responsibilities.exists()
    return unnamed and authority_over(application).basis != Authority.Basis.VILLAGE


def has_someone_to_tell(application: Application) -> bool:
    """Return whether the site's notices go to anyone. The Village does not write to itself, or to an owner
    whom nobody knows."""
    is_its_own = authority_over(application).basis == Authority.Basis.VILLAGE
    return not (is_its_own or has_no_known_owner(application))


def terms_of(application: Application) -> Agreement:
    """Return the agreement whose intervals apply. A draft binds nobody while a signed text stands. With
    neither, and for a listed site, it is an unsaved one with the usual intervals or its authority's."""
    if application.is_listed:
        authority = authority_over(application)
        return Agreement(
            report_months=authority.report_months or 0, inspection_months=authority.inspection_months
        )
    return signed_agreement(application) or current_agreement(application) or Agreement()


def responsible_party(
    application: Application, *, settle_on: date, undo_record: UndoRecord | None = None
) -> Responsibility:
    """Return the party responsible for maintenance, creating the first as of `settle_on` if there is none.
    The first is whoever the agreement names, or else the plan's contact for maintenance, or else the
    permittee."""
    if current := application.responsibilities.last():
        return current
    terms = terms_of(application).terms
    contact = application.contacts.filter(part=Contact.Part.MAINTAINER).first()
    named = Addressee(contact.name, contact.address, contact.email) if contact else application.addressee
    if terms:
        named = Addressee(terms["party"], terms["party_address"], terms.get("party_email", ""))
    note_conflict(application.case, named.email, "the party responsible for maintenance", undo_record)
    return application.responsibilities.create(**named._asdict(), since=settle_on)


def party_in_maintenance(application: Application) -> Responsibility | None:
    """Return the responsible party once the site is in maintenance, and None before that."""
    return application.responsibilities.last() if application.maintained_since else None


def site_addressee(application: Application) -> Addressee | None:
    """Return who gets the site's letters, or None for the case's own parties."""
    party = party_in_maintenance(application)
    return party.addressee if party else None


def practices_not_taken_over(application: Application) -> list[Practice]:
    """Return the practices that no buyer has taken over."""
    return list(application.current_practices.filter(maintainer_address=""))


def schedules_of(practices: Iterable[Practice]) -> list[str]:
    """Return each practice with its maintenance schedule, as a letter lists them."""
    return [f"{practice.name}. {practice.schedule}" for practice in practices]


def practices_by_buyer(application: Application) -> dict[Addressee, list[Practice]]:
    """Return the buyers who have taken over single practices, each with their practices."""
    practices: dict[Addressee, list[Practice]] = {}
    for practice in application.current_practices.exclude(maintainer_address=""):
        buyer = Addressee(practice.maintained_by, practice.maintainer_address, practice.maintainer_email)
        practices.setdefault(buyer, []).append(practice)
    return practices


def who_maintains(application: Application) -> str:
    """Say in words who maintains the site's practices."""
    party = application.responsibilities.last()
    others = [
        f"{buyer.name} maintains {listed(map(str, practices))}."
        for buyer, practices in practices_by_buyer(application).items()
    ]
    name = party.name if party else application.applicant_name
    return " ".join([*others, f"{name} maintains {'the rest' if others else 'them'}."])


def who_owes(application: Application) -> Role:
    """Return the role that owes the site's duties: the applicant while whoever is responsible has an account
    on the case, and otherwise the owner."""
    if application.is_listed:  # nobody has an account on it
        return Role.OWNER
    party = party_in_maintenance(application)
    has_account = party is None or application.case.parties.filter(user__email=party.email.lower()).exists()
    return Role.APPLICANT if has_account else Role.OWNER


def check_responsible(ctx: ActContext, application: Application) -> None:
    """Refuse a report from a signed-in party once someone else is responsible for the site."""
    if ctx.actor and ctx.by_party and who_owes(application) != Role.APPLICANT:
        raise Refused(
            "Someone else is responsible for maintenance. They report through the link on the Village's "
            "notice."
        )


def notify_site(
    ctx: ActContext, application: Application, subject: str, body: str, *, tells: Claim | None = None
) -> None:
    """Send a message to whoever answers for the site. If they have no e-mail address, ask the Building
    Inspector to pass it on."""
    if not has_someone_to_tell(application):
        return
    to = site_addressee(application)
    if to is None:
        notify_parties(ctx.case, subject, body, tells=tells)
        return
    addressed = body if to.email else f"For {to.name}:\n\n{body}"
    notify(
        [to.email],
        f"{subject}: {ctx.case}",
        addressed,
        case=ctx.case,
        informs=True,
        post_to=to.on_envelope,
        tells=tells,
    )
    if not to.email:
        ask = f"They have no e-mail address on file.\n\n{body}"
        with telling(tells):
            notify_staff(ctx.case, [Role.INSPECTOR], f"Pass this on to {to.name}: {subject}", ask)


def tell_responsible_party(ctx: ActContext, deadline: Deadline, subject: str, body: str) -> None:
    notify_site(ctx, subject_of(ctx.case, Application), subject, body)
