"""The signed links on notices, with which someone who has no account reports to the Village."""

import re
from hashlib import sha256
from typing import NamedTuple

from django.conf import settings
from django.core import signing
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from casework import codes
from casework.accounts.models import Role
from casework.cases.models import Audience
from permits.applications.models import Application
from permits.maintenance.responsibility import party_in_maintenance, who_owes

LINK_SALT = "one matter"
MATTERS = {"report": "R", "inspection": "C"}
SHORT_LINK = re.compile(r"(([0-9]+)([RC])([0-9]+)(\w{4}))(\w{8})")


def link_audience(application: Application) -> Audience:
    """Return who may read a letter that carries a reply link. Whoever reads a link can answer with it, so a
    former permittee must not see a later owner's."""
    return Audience.RECORD if who_owes(application) == Role.APPLICANT else Audience.OFFICE


def link_holder(application: Application) -> str:
    """Return a token for whoever answers for the site, so that a link dies when the site passes to someone
    else."""
    party = party_in_maintenance(application)
    return f"{party.pk}" if party else sha256(application.applicant_name.encode()).hexdigest()[:6]


class ReplyLink(NamedTuple):
    """What a link on a notice opens."""

    application: Application
    matter: str
    key: int
    is_current: bool


def _holder_code(application: Application) -> str:
    return codes.signature(LINK_SALT, f"{application.pk} {link_holder(application)}", 4)


def reply_link(application: Application, matter: str, key: int) -> str:
    """Return a link with which someone with no account can answer a notice. One such as
    /reply/17R3-K7QM-2XWD-9HTC/ holds the site, the matter, its holder, and a signature of all three."""
    named, holder = f"{application.pk}{MATTERS[matter]}{key}", _holder_code(application)
    code = codes.grouped(holder + codes.signature(LINK_SALT, named + holder, 8))
    return settings.PORTAL_URL + reverse("reply", args=[f"{named}-{code}"])


def read_reply_link(token: str) -> ReplyLink | None:
    """Return what a link's token opens, or None if it is mistyped or forged."""
    typed = SHORT_LINK.fullmatch(codes.normalize_code(token))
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
    return ReplyLink(application, matter, int(key), holder == holder_of(application)) if application else None


def report_link(application: Application) -> str:
    """Return the link for sending the site's next maintenance report."""
    return reply_link(application, "report", application.maintenance_reports.count())
