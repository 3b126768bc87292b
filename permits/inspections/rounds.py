"""Which sites are due, and the order in which to visit them."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet

from casework.accounts.models import User
from casework.cases.models import free_to_work
from casework.deadlines.clocks import CLOCKS
from casework.deadlines.models import Deadline
from casework.exceptions import Refused
from casework.localtime import today
from maps.distances import driving_order
from permits.applications.models import KIND, LISTING, Application
from permits.inspections.models import Round
from permits.land.models import Location

MOST_STOPS, DUE_WITHIN = 60, timedelta(days=60)


def visits_due(user: User) -> QuerySet[Deadline]:
    """Return the duties that call for a visit soon, on the cases that this user may work on."""
    clocks = [
        name for name, clock in CLOCKS.items() if clock.act in ("record_inspection", "close_correction")
    ]
    due = Deadline.objects.duties().filter(
        clock__in=clocks, case__kind__in=[KIND, LISTING], due_on__lte=today() + DUE_WITHIN
    )
    return due.filter(free_to_work(user, "case")).select_related("case__site").order_by("due_on", "id")


def places_of(applications: Iterable[Application]) -> dict[int, Location]:
    """Return one place for each application, by its id. A practice's own place is preferred, being nearer the
    mark than its site's."""
    places = Location.objects.filter(application__in=applications, practice__retired_on=None)
    return {
        place.application_id: place
        for place in sorted(places, key=lambda place: place.practice_id is not None)
    }


@transaction.atomic
def make_round(user: User, cases: Iterable[int]) -> Round:
    """Create a round of these cases' sites, in driving order. Sites that are not on the map come last."""
    sites = list(
        Application.objects.filter(
            free_to_work(user, "case"), case__in=cases, case__number__isnull=False
        ).order_by("id")
    )
    if not 0 < len(sites) <= MOST_STOPS:
        raise Refused(f"Tick from 1 to {MOST_STOPS} sites for a round.")
    places = places_of(sites)
    placed = [site for site in sites if site.pk in places]
    order = driving_order(
        [(float(places[site.pk].longitude), float(places[site.pk].latitude)) for site in placed]
    )
    round_ = Round.objects.create(made_by=user)
    for site in (*(placed[index] for index in order), *(site for site in sites if site.pk not in places)):
        round_.stops.create(application=site)
    return round_
