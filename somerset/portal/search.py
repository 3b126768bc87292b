"""The staff's one search box, and a parcel's whole history."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from permits.construction.models import Lot
from somerset.core.accounts.access import SignedInRequest, allow
from somerset.core.accounts.models import STAFF
from somerset.core.cases.fields import PARCEL
from somerset.core.cases.models import Audience, Case, Event, Parcel, Site
from somerset.core.clocks.models import office_calendar
from somerset.core.pages import page_of, search_words


@allow(*STAFF)
def search(request: SignedInRequest) -> HttpResponse:
    words, cases = search_words(request), Case.objects.worked_by(request.user)
    if (typed := PARCEL.fullmatch(words)) and Parcel.objects.filter(
        number=(number := "-".join(typed.groups())), sites__cases__number__isnull=False
    ).exists():
        return redirect("parcel", number)
    page = page_of(request, cases.matching(words).listed().order_by("-id") if words else [])
    if len(page) == 1 and page[0].number == words.upper():
        return redirect(page[0])
    return render(
        request, "portal/search.html", {"words": words, "page": page, "calendar": office_calendar()}
    )


@allow(*STAFF)
def parcel(request: SignedInRequest, number: str) -> HttpResponse:
    found = get_object_or_404(Parcel, number=number)
    family = Parcel.objects.filter(pk__in=Lot.objects.filter(parcel=found).values("split_from"))
    cases = Case.objects.worked_by(request.user).filter(
        number__isnull=False, site__in=Site.objects.filter(parcels__in=[found, *family])
    )
    context = {
        "parcel": found,
        "parents": family,
        "lots": Lot.objects.filter(split_from=found).select_related("parcel"),
        "cases": cases.listed().order_by("-id"),
        "page": page_of(
            request,
            Event.objects.standing()
            .filter(case__in=cases, audience=Audience.RECORD)
            .select_related("case")
            .order_by("-happened_on", "-id"),
            100,
        ),
        "calendar": office_calendar(),
    }
    return render(request, "portal/parcel.html", context)
