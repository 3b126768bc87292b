"""What construction's acts, forms and deadlines ask of an application."""

from datetime import date

from django.db.models import QuerySet

from casework.exceptions import Refused
from casework.query_cache import cached
from casework.words import day
from permits.applications.models import Application
from permits.construction.models import DisputedMiss, Extension, open_permit, permit_of
from permits.review.models import Modification, awaiting_ruling


def check_extension_in_time(application: Application, received_on: date) -> None:
    """Refuse a request for an extension that arrived after the permit expired."""
    if received_on > (last := permit_of(application).valid_through):
        raise Refused(
            f"The permit expired after {day(last)}, so it cannot be extended. It can be renewed from its "
            "approved plan."
        )


def undecided_modifications(application: Application) -> "QuerySet[Modification]":
    """Return the plan modifications that await a ruling."""
    return Modification.objects.filter(version__in=awaiting_ruling(application))


def undecided_misses(application: Application) -> "QuerySet[DisputedMiss]":
    return application.disputed_misses.filter(ruled_on=None)


@cached
def pending_extension(application: Application) -> Extension | None:
    """Return the request to extend the open permit that awaits a decision, if there is one."""
    permit = open_permit(application)
    return permit.extensions.filter(decided_on=None).first() if permit else None
