"""The map's page, with its list, and the points that its script draws."""

from itertools import islice

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import STAFF
from casework.pages import Page, page_number
from casework.query_cache import query_cache
from somerset.map.places import MapFilterForm, lots_of_sites, places

LISTED = 20


@allow(*STAFF)
@query_cache()
def the_map(request: SignedInRequest) -> HttpResponse:
    filters, number = MapFilterForm(request.user, request.GET), page_number(request)
    most = number * LISTED + 1
    page = Page(list(islice(places(filters, most), most)), number, LISTED)
    return render(request, "somerset/map/map.html", {"filters": filters, "page": page})


@allow(*STAFF)
@query_cache()
def points(request: SignedInRequest) -> JsonResponse:
    """Return all that matches and has a place, each as a `Place`'s values, and the sites' parcels."""
    filters = MapFilterForm(request.user, request.GET)
    found = list(places(filters))
    placed = [place for place in found if place.latitude is not None]
    return JsonResponse(
        {"places": placed, "unplaced": len(found) - len(placed), "lots": lots_of_sites(filters)}
    )
