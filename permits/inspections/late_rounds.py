"""Telling the office of a round that has not come back, before a phone's browser erases it."""

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from casework.accounts.models import Role, User
from casework.cases.models import FormDraft
from casework.letters.outbox import notify
from casework.localtime import today
from casework.words import counted
from permits.inspections.acts.recording import record_inspection
from permits.inspections.models import BACK_WITHIN, Inspection, Round, Stop, expected_back


def inspected_since(made: Round) -> Q:
    """Match the inspections that count as this round's."""
    return (Q(done_on__gte=made.made_on) | Q(report__dated__gte=made.made_on)) & Q(correction=None)


def stops_not_back(made: Round) -> list[Stop]:
    """Return the stops that are still to be inspected, and of which nobody's visit has reached the portal."""
    recorded = Inspection.objects.filter(inspected_since(made), application=OuterRef("application"))
    arrived = FormDraft.objects.filter(
        case=OuterRef("application__case"), act=record_inspection.name, typed_at__date__gte=made.made_on
    )
    stops = made.stops.filter(~Exists(recorded), ~Exists(arrived)).select_related("application__case")
    return [stop for stop in stops if record_inspection.open_to(stop.application, {Role.INSPECTOR})]


def count_late(made: Round) -> int:
    """Count the stops that are not back, once the round has had its time."""
    return len(stops_not_back(made)) if made.made_on + BACK_WITHIN <= today() else 0


def expect_again(made: Round) -> None:
    """Start the wait anew for a round that is taken to a phone after its day has passed."""
    Round.objects.filter(pk=made.pk, expected_on=None).update(expected_on=expected_back())


def _tell(made: Round, missing: int) -> None:
    """It names no site, since one of its readers may have an interest in one."""
    people = [made.made_by] * made.made_by.is_active + list(User.objects.holding(Role.INSPECTOR, Role.CLERK))
    body = (
        f"{made.made_by} made this round. The portal has no visit for {counted(missing, 'stop')} of it.\n\n"
        "If the visits were made on a phone, open the portal on that phone today, with a signal, and it will "
        "send them. An iPhone can erase them when the portal has not been opened on it for seven days.\n\n"
        "If they were made on paper, record them. If they will not be made, take them off the round.\n\n"
        f"Open the round: {settings.PORTAL_URL}{made.get_absolute_url()}"
    )
    notify((person.email for person in people), f"Not back yet: {made}", body)


def tell_of_late_rounds() -> None:
    for made in Round.objects.filter(expected_on__lte=today()):
        with transaction.atomic():
            is_mine = Round.objects.filter(pk=made.pk, expected_on=made.expected_on).update(expected_on=None)
            if is_mine and (missing := stops_not_back(made)):
                _tell(made, len(missing))
