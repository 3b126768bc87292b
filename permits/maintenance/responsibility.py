"""Who answers for a site: the permittee until the permit ends, and then the party responsible for
maintenance."""

import re
from collections.abc import Iterable
from datetime import date
from hashlib import sha256
from typing import NamedTuple

from django.conf import settings
from django.core import signing
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from casework import codes
from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.cases.kinds import subject_of
from casework.cases.models import Audience
from casework.deadlines.models import Deadline
from casework.letters.issuing import Addressee
from casework.letters.outbox import notify, notify_parties, notify_staff
from casework.pages import Refused
from permits.applications.models import Application, Contact
from permits.maintenance.models import Agreement, Authority, Practice, Responsibility
from permits.maintenance.provisions import current_agreement, signed_agreement
from standards.findings import listed

LINK_SALT = "one matter"
MATTERS = {"report": "R", "inspection": "C"}
SHORT_LINK = re.compile(r"(([0-9]+)([RC])([0-9]+)(\w{4}))(\w{8})")


def authority_over(application: Application) -> Authority:
    if not application.is_listed:
        return Authority(basis=Authority.Basis.AGREEMENT)
    return application.authorities.last() or Authority()


def has_no_known_owner(application: Application) -> bool:
    unnamed = application.is_listed and not application.responsibilities.exists()
    return unnamed and authority_over(application).basis != Authority.Basis.VILLAGE


def has_someone_to_tell(application: Application) -> bool:
    """The Village does not write to itself, or to an owner whom nobody knows."""
    is_its_own = authority_over(application).basis == Authority.Basis.VILLAGE
    return not (is_its_own or has_no_known_owner(application))


def terms_of(application: Application) -> Agreement:
    """A draft binds nobody while a signed text stands. With neither, the usual intervals."""
    if application.is_listed:
        known = authority_over(application)
        return Agreement(report_months=known.report_months or 0, inspection_months=known.inspection_months)
    return signed_agreement(application) or current_agreement(application) or Agreement()


def responsible_party(application: Application, *, settle_on: date) -> Responsibility:
    """The first is whoever the agreement names, or else the plan's contact for maintenance, or else the
    permittee."""
    if current := application.responsibilities.last():
        return current
    terms = terms_of(application).terms
    contact = application.contacts.filter(part=Contact.Part.MAINTAINER).first()
    named = Addressee(contact.name, contact.address, contact.email) if contact else application.addressee
    if terms:
        named = Addressee(terms["party"], terms["party_address"], terms.get("party_email", ""))
    return application.responsibilities.create(**named._asdict(), since=settle_on)


def _in_maintenance(application: Application) -> Responsibility | None:
    return application.responsibilities.last() if application.maintained_since else None


def site_addressee(application: Application) -> Addressee | None:
    """None means the case's own parties."""
    party = _in_maintenance(application)
    return party.addressee if party else None


def own_practices(application: Application) -> list[Practice]:
    """Those that no buyer has taken over."""
    return list(application.current_practices.filter(maintainer_address=""))


def schedules_of(practices: Iterable[Practice]) -> list[str]:
    """As a letter lists them."""
    return [f"{each.name}. {each.schedule}" for each in practices]


def keepers(application: Application) -> dict[Addressee, list[Practice]]:
    """The buyers who have taken over single practices."""
    found: dict[Addressee, list[Practice]] = {}
    for each in application.current_practices.exclude(maintainer_address=""):
        keeper = Addressee(each.maintained_by, each.maintainer_address, each.maintainer_email)
        found.setdefault(keeper, []).append(each)
    return found


def who_maintains(application: Application) -> str:
    """In a sentence."""
    party = application.responsibilities.last()
    others = [
        f"{keeper.name} maintains {listed(map(str, practices))}."
        for keeper, practices in keepers(application).items()
    ]
    name = party.name if party else application.applicant_name
    return " ".join([*others, f"{name} maintains {'the rest' if others else 'them'}."])


def who_owes(application: Application) -> Role:
    if application.is_listed:  # nobody has an account on it
        return Role.OWNER
    party = _in_maintenance(application)
    has_account = party is None or application.case.parties.filter(user__email=party.email.lower()).exists()
    return Role.APPLICANT if has_account else Role.OWNER


def check_responsible(ctx: ActContext, application: Application) -> None:
    if ctx.actor and ctx.by_party and who_owes(application) != Role.APPLICANT:
        raise Refused(
            "Someone else is responsible for maintenance. They report through the link on the Village's "
            "notice."
        )


def link_audience(application: Application) -> Audience:
    """Whoever reads a link can answer with it, so a former permittee must not see a later owner's."""
    return Audience.RECORD if who_owes(application) == Role.APPLICANT else Audience.OFFICE


def link_holder(application: Application) -> str:
    """A link dies when the site passes to someone else."""
    party = _in_maintenance(application)
    return f"{party.pk}" if party else sha256(application.applicant_name.encode()).hexdigest()[:6]


class Reply(NamedTuple):
    """What a link on a notice opens."""

    application: Application
    matter: str
    key: int
    is_current: bool


def _holder_code(application: Application) -> str:
    return codes.signature(LINK_SALT, f"{application.pk} {link_holder(application)}", 4)


def reply_link(application: Application, matter: str, key: int) -> str:
    """Such as /reply/17R3-K7QM-2XWD-9HTC/: the site, the matter, its holder, and a signature of all three."""
    named, holder = f"{application.pk}{MATTERS[matter]}{key}", _holder_code(application)
    code = codes.grouped(holder + codes.signature(LINK_SALT, named + holder, 8))
    return settings.PORTAL_URL + reverse("reply", args=[f"{named}-{code}"])


def read_reply_link(token: str) -> Reply | None:
    typed = SHORT_LINK.fullmatch(codes.as_typed(token))
    if typed and constant_time_compare(typed[6], codes.signature(LINK_SALT, typed[1], 8)):
        pk, letter, key, holder = typed.group(2, 3, 4, 5)
        matter, holder_of = next(name for name in MATTERS if MATTERS[name] == letter), _holder_code
    else:
        try:  # the long links of the first release are still on people's letters
            pk, matter, key, holder = signing.Signer(salt=LINK_SALT, sep=".").unsign(token).split("-")
        except signing.BadSignature:
            return None
        holder_of = link_holder
    application = Application.objects.filter(pk=pk).first()
    return Reply(application, matter, int(key), holder == holder_of(application)) if application else None


def report_link(application: Application) -> str:
    return reply_link(application, "report", application.maintenance_reports.count())


def notify_site(ctx: ActContext, application: Application, subject: str, body: str) -> None:
    if not has_someone_to_tell(application):
        return
    to = site_addressee(application)
    if to is None:
        notify_parties(ctx.case, subject, body)
        return
    addressed = body if to.email else f"For {to.name}:\n\n{body}"
    notify(
        [to.email], f"{subject}: {ctx.case}", addressed, case=ctx.case, informs=True, post_to=to.on_envelope
    )
    if not to.email:
        ask = f"They have no e-mail address on file.\n\n{body}"
        notify_staff(ctx.case, [Role.INSPECTOR], f"Pass this on to {to.name}: {subject}", ask)


def tell_responsible_party(ctx: ActContext, deadline: Deadline, subject: str, body: str) -> None:
    notify_site(ctx, subject_of(ctx.case, Application), subject, body)
