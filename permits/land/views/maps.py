"""The GeoJSON that maps and GIS programs read."""

import json
from collections.abc import Iterable
from itertools import chain
from math import isfinite
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpResponse, JsonResponse, StreamingHttpResponse
from django.urls import reverse

from casework.accounts.access import SIGNED_IN, SignedInRequest, allow
from casework.accounts.models import OFFICE, STAFF
from casework.cases.fields import PARCEL
from casework.exports import streamed
from casework.pages import search_words
from permits.applications.models import State
from permits.applications.state_machine import BUILDING
from permits.land.models import Feature, Layer, Location, features_in_use, touching
from permits.land.queries import parcels_like

MOST_FOUND, MOST_DRAWN = 10, 4000
Mapped = tuple[dict[str, Any], dict[str, Any]]  # a GeoJSON geometry, and its properties


def _current_locations() -> QuerySet[Location]:
    """Return the locations to download.

    A renewal has a copy of its permit's places, and stands in for them once it is issued."""
    copies = Location.objects.filter(
        application__renews=OuterRef("application"),
        application__state__in=BUILDING,
        latitude=OuterRef("latitude"),
        longitude=OuterRef("longitude"),
    )
    return (
        Location.objects.filter(practice__retired_on=None)
        .filter(Q(application__renews=None) | Q(application__state__in=BUILDING))
        .exclude(Exists(copies))
        .exclude(application__state=State.STRUCK)
        .select_related("application__case__site", "practice")
        .defer("application__working_data")
        .order_by("-application", "id")
    )


def geojson_download(name: str, features: Iterable[Mapped]) -> StreamingHttpResponse:
    pieces = (
        ("," if at else "") + json.dumps({"type": "Feature", "geometry": shape, "properties": properties})
        for at, (shape, properties) in enumerate(features)
    )
    whole = chain(['{"type": "FeatureCollection", "features": ['], pieces, ["]}"])
    return streamed(name, whole, "application/geo+json")


def _point_of(place: Location) -> Mapped:
    case = place.application.case
    properties = {
        "kind": "practice" if place.practice else "site",
        "name": str(place.practice or case.title),
        "number": case.number,
        "status": case.status,
        "address": case.site.address,
        "link": case.link,
    }
    return {"type": "Point", "coordinates": [float(place.longitude), float(place.latitude)]}, properties


@allow(*STAFF)
def geojson(request: SignedInRequest) -> StreamingHttpResponse:
    """Download every placed site and practice."""
    return geojson_download("Storm water sites.geojson", map(_point_of, _current_locations().iterator()))


def _properties_of(feature: Feature, with_owner: bool, is_linked: bool) -> dict[str, Any]:
    """Return a feature's GeoJSON properties."""
    properties = {
        "number": feature.name,
        "address": feature.address,
        "acres": round(feature.acres, 4),
        "latitude": round(feature.latitude, 6),
        "longitude": round(feature.longitude, 6),
    }
    if is_linked:
        properties["link"] = reverse("parcel", args=[feature.name])
    if with_owner:
        properties |= {"owner": feature.owner, "mailing_address": feature.mailing_address}
    return properties


def asked_box(request: SignedInRequest) -> list[float] | None:
    """Return the west, south, east and north edges of the request's `box`, if it is one."""
    try:
        box = [float(edge) for edge in request.GET.get("box", "").split(",")]
    except ValueError:
        return None
    return box if len(box) == 4 and all(map(isfinite, box)) else None


def _features_in_box(request: SignedInRequest) -> list[Feature]:
    """Return the features of the request's `layer` that touch its `box`. A box that is not one has none."""
    if (box := asked_box(request)) is None:
        return []
    asked = request.GET.get("layer", "")
    kind = asked if asked in Layer.Kind.values else Layer.Kind.PARCELS
    return list(features_in_use(kind).filter(touching(*box))[:MOST_DRAWN])


@allow(SIGNED_IN)
def features(request: SignedInRequest) -> HttpResponse:
    """Return as GeoJSON the features in a `box`, or the parcels that `q` finds. Only the office gets
    owners."""
    matches = (
        _features_in_box(request)
        if "box" in request.GET
        else parcels_like(search_words(request))[:MOST_FOUND]
    )
    in_office = bool(request.user.roles & set(OFFICE))
    is_staff = bool(request.user.roles & set(STAFF))
    collection = [
        {
            "type": "Feature",
            "geometry": json.loads(feature.shape),
            "properties": _properties_of(
                feature, in_office, is_staff and bool(PARCEL.fullmatch(feature.name))
            ),
        }
        for feature in matches
    ]
    return JsonResponse({"type": "FeatureCollection", "features": collection})
