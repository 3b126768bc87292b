"""What a new portal still needs before it is used."""

from typing import NamedTuple

from django.conf import settings
from django.urls import reverse

from appeals.models import Member, Procedure
from casework.accounts.models import OFFICE
from casework.cases.cover import all_staff
from casework.deadlines.closures import unconfirmed_years
from casework.letters.outbox import has_mail_server
from casework.mail.models import Mailbox
from casework.village.models import Village
from ordinance.names import NAMES
from permits.review.limits import design_limits
from somerset.backups.models import RecoveryKey, SecondPlace
from standards.findings import listed


class SetupTask(NamedTuple):
    title: str
    url: str
    done: bool
    summary: str = ""


def setup_tasks() -> list[SetupTask]:
    """Return what the clerk must do before a new portal is used, and whether each is done."""
    village, mailbox, years = Village.current(), Mailbox.current(), unconfirmed_years()
    held_roles = {role for user in all_staff() for role in user.offices}
    vacant = [str(role.label) for role in OFFICE if role not in held_roles]
    has_quorum = Member.objects.filter(serving=True).count() >= Procedure.current().quorum
    return [
        SetupTask(
            "Enter the Village's address, telephone and e-mail",
            reverse("village_details"),
            bool(village.address and village.phone and village.email),
            "They are printed on every letter.",
        ),
        SetupTask(
            "Give each role to someone",
            reverse("staff"),
            not vacant,
            f"Nobody is {listed(vacant, 'or')}." if vacant else "",
        ),
        SetupTask(
            "Confirm the office calendar",
            reverse("calendar", args=years[:1]),
            not years,
            "Every deadline in business days depends on it.",
        ),
        SetupTask(
            f"List the members of the {NAMES.commission}",
            reverse("commission"),
            has_quorum,
            "A hearing needs enough of them for a quorum.",
        ),
        SetupTask(
            "Connect the Village's mailbox, and send a test",
            reverse("mailbox"),
            bool(mailbox.tested_on) if mailbox.provider else has_mail_server(),
            "Until it is connected, you must mail every letter.",
        ),
        SetupTask(
            f"Have the {NAMES.engineer} confirm the design limits",
            reverse("design_limits"),
            all(limit.confirmed for limit in design_limits().values()),
            "Until then, the design checks mark each one as unconfirmed.",
        ),
        SetupTask(
            "Add a second place for backups",
            reverse("backups"),
            SecondPlace.objects.exists(),
            "A backup on this machine alone is lost with it.",
        ),
        SetupTask(
            "Print the recovery key, and confirm it",
            reverse("recovery_key"),
            RecoveryKey.in_use() is not None,
            "If this machine is lost, nothing else opens its backups.",
        ),
        SetupTask(
            "Choose a background for the maps",
            reverse("map_background"),
            bool(village.map_background or settings.MAP_TILES["url"] or village.is_demo),
            "Visitors' browsers then fetch it from the U.S. Geological Survey or OpenStreetMap.",
        ),
    ]
