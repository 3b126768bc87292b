"""Permits in the columns of the Building and Land Development Specification."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from django.conf import settings
from django.urls import reverse

from casework.cases.models import Parcel, Site
from casework.cases.state_machine import STRUCK
from ordinance.names import NAMES
from permits.applications.models import KIND, Application
from permits.applications.state_machine import BUILDING, REFUSED_OR_ENDED
from permits.decisions.models import Permit
from permits.land.models import Location

COLUMNS = (
    "PermitNum",
    "Description",
    "AppliedDate",
    "IssuedDate",
    "ExpiresDate",
    "CompletedDate",
    "StatusCurrent",
    "StatusCurrentMapped",
    "OriginalAddress1",
    "OriginalCity",
    "OriginalState",
    "OriginalZip",
    "PIN",
    "Latitude",
    "Longitude",
    "Link",
    "OriginalAddress2",  # last, so that the others stay where programs expect them
)
CITY_STATE_ZIP = (NAMES.post_office, NAMES.state_code, NAMES.zip_code)
BATCH_SIZE = 1000


def _mapped_status(state: str, ended: bool, revoked: bool) -> str:
    """Return the specification's word for a status. It has none for expired, so such a permit stays
    issued."""
    if revoked or state in REFUSED_OR_ENDED:
        return "Permit Cancelled"
    if ended:
        return "Permit Finaled"
    return "Permit Issued" if state in BUILDING else "In Review"


def rows() -> Iterator[Sequence[object]]:
    """Yield a row for each filed application, with its permit if it has one, as the public may see it."""
    filed = (
        Application.objects.filter(case__kind=KIND, case__number__isnull=False)
        .exclude(state=STRUCK)
        .order_by("id")
    )
    columns = filed.values_list(
        "id",
        "case__site",
        "case__number",
        "case__title",
        "form_received_on",
        "state",
        "case__status",
        "case__site__address",
        "case__site__public_wording",
    )
    last = 0
    while batch := list(columns.filter(id__gt=last)[:BATCH_SIZE]):
        ids, last = [row[0] for row in batch], batch[-1][0]
        permits = {
            permit.application_id: permit
            for permit in Permit.objects.filter(application__in=ids, voided_on=None)
        }
        places = {
            location.application_id: (location.latitude, location.longitude)
            for location in Location.objects.filter(application__in=ids, practice=None)
        }
        parcels = defaultdict(list)
        for site, parcel in Parcel.objects.filter(sites__in=[row[1] for row in batch]).values_list(
            "sites", "number"
        ):
            parcels[site].append(parcel)
        for pk, site, number, title, applied_on, state, status, address, wording in batch:
            in_public = Site(public_wording=wording).in_public
            permit = permits.get(pk) or Permit()
            expires_on = permit.in_effect_through if permit.revoked_on else permit.valid_through
            dates = (applied_on, permit.issued_on, expires_on, permit.ended_on)
            mapped = _mapped_status(state, bool(permit.ended_on), bool(permit.revoked_on))
            link = settings.PORTAL_URL + reverse("permit_status", args=[number])
            yield (
                number,
                in_public(title),
                *dates,
                status,
                mapped,
                in_public(address),
                *CITY_STATE_ZIP,
                "; ".join(parcels[site]),
                *places.get(pk, ("", "")),
                link,
                "",
            )
