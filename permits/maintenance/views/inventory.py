"""The inventory's list and its downloads, and one practice's page."""

from collections.abc import Callable, Iterator
from typing import Any

from django.db.models import Count, QuerySet
from django.http import HttpResponse, HttpResponseBase, JsonResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from casework.accounts.access import SIGNED_IN, SignedInRequest, allow
from casework.accounts.models import OFFICE, STAFF, Role
from casework.acts.views import act_page
from casework.cases.kinds import subject_of
from casework.cases.page.context import OpenActs
from casework.cases.views import find_case
from casework.exports import excel_download
from casework.pages import bind, page_of
from casework.query_cache import query_cache
from permits.applications.models import Application
from permits.inspections.checklists import line_renamer, photographs_by_line
from permits.inspections.models import Inspection, open_actions
from permits.inspections.ticks import choice_of_round, keeping_ticks, ticked
from permits.land.views.maps import MOST_DRAWN, Mapped, asked_box, geojson_download
from permits.maintenance.acts.listing import list_site, open_listing
from permits.maintenance.forms.inventory import InventoryFilterForm
from permits.maintenance.models import Condition, InventoryLine, concerns
from permits.maintenance.responsibility import authority_over

COLUMNS = {
    "Number": "number",
    "Name": "name",
    "Kind": "kind",
    "Address": "place",
    "Owner": "owner",
    "Responsible party": "responsible",
    "Agreement": "agreement",
    "Condition": "condition",
    "Last inspected": "inspected_on",
    "Next due": "due_on",
    "Latitude": "latitude",
    "Longitude": "longitude",
}


def _as_a_row(line: InventoryLine) -> list[Any]:
    return [
        getattr(line, f"get_{name}_display", lambda name=name: getattr(line, name))()
        for name in COLUMNS.values()
    ]


@allow(*STAFF)
@query_cache()
def ponds(request: SignedInRequest) -> HttpResponseBase:
    if request.method == "POST":  # a search or a turn of the page, which keeps what is ticked
        asked = request.GET if "turn" in request.POST else request.POST
        filters = {name: asked.get(name, "")[:200] for name in (*InventoryFilterForm.base_fields, "page")}
        return redirect(keeping_ticks(request.path, request.POST, **filters))
    form = InventoryFilterForm(request.GET)
    if request.GET.get("as") == "xlsx":
        return excel_download(
            "Ponds and practices.xlsx", list(COLUMNS), map(_as_a_row, form.lines().iterator())
        )
    counts = InventoryLine.objects.aggregate(
        all=Count("pk"), **{name: Count("pk", which) for name, (_, which) in concerns().items()}
    )
    page, ticks = page_of(request, form.lines().defer("search_text")), ticked(request.GET, "pond")
    elsewhere = set(ticks) - {line.pk for line in page}
    context = {
        "filters": form,
        "page": page,
        "inspects": request.user.is_inspector or request.user.is_engineer,
        "ticks": ticks,
        "ticked_elsewhere": InventoryLine.objects.filter(pk__in=elsewhere).only("name", "place"),
        **choice_of_round(request.GET),
        "total": counts["all"],
        "concerns": [(name, words, counts[name]) for name, (words, _) in concerns().items()],
        "on_the_map": ["pond", "parcels"],
    }
    return render(request, "permits/maintenance/inventory/list.html", context)


def _features(lines: QuerySet[InventoryLine]) -> Iterator[Mapped]:
    """Yield each practice that has a place as a map feature, with its concerns."""
    labels = {name: label for name, (label, _) in concerns().items()}
    flagged = lines.exclude(latitude=None).annotate(
        **{name: which for name, (_, which) in concerns().items()}
    )
    columns = ("pk", "name", "kind", "latitude", "longitude", "practice__outline", *labels)
    for row in flagged.values(*columns).iterator():
        flags, corners = [name for name in labels if row[name]], row["practice__outline"]
        point = {"type": "Point", "coordinates": [row["longitude"], row["latitude"]]}
        properties = {
            "id": row["pk"],
            **{name: row[name] for name in ("name", "kind", "latitude", "longitude")},
            "concern": flags[0] if flags else "",
            "concerns": ". ".join(labels[name] for name in flags),
            "link": reverse("pond", args=[row["pk"]]),
        }
        shape = {"type": "Polygon", "coordinates": [[*corners, corners[0]]]} if corners else point
        yield shape, properties


@allow(*STAFF)
def ponds_geojson(request: SignedInRequest) -> StreamingHttpResponse:
    return geojson_download(
        "Ponds and practices.geojson", _features(InventoryFilterForm(request.GET).lines())
    )


@allow(*STAFF)
def pond_outlines(request: SignedInRequest) -> JsonResponse:
    """Return the outlines of the practices in a `box`, for the map to draw."""
    west, south, east, north = asked_box(request) or (0, 0, 0, 0)
    lines = InventoryLine.objects.filter(latitude__range=(south, north), longitude__range=(west, east))
    features = [
        {"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [[*corners, corners[0]]]}}
        for corners in lines.order_by().values_list("practice__outline", flat=True)[:MOST_DRAWN]
        if corners
    ]
    return JsonResponse({"type": "FeatureCollection", "features": features})


@allow(*OFFICE)
def add_pond(request: SignedInRequest) -> HttpResponse:
    form = bind(request, list_site.form, subject=None)
    return act_page(request, list_site, form, lambda **inputs: open_listing(request.user, **inputs).case)


def _findings(line: InventoryLine, visit: Inspection, rename_line: Callable[[str], str]) -> dict[str, Any]:
    """Return what one inspection found of this practice."""
    prefix = f"{line.name}: "

    def is_own(what: str) -> bool:
        return rename_line(what).startswith(prefix)

    readings = {what: text for what, text in visit.readings.items() if is_own(what)}
    return {
        "inspection": visit,
        "condition": dict(Condition.choices).get(visit.conditions[str(line.pk)], "Not rated"),
        "faults": [note for what, answer, note in visit.checklist if is_own(what) and answer == "correct"],
        "readings": [f"{rename_line(what).removeprefix(prefix)}: {text}" for what, text in readings.items()],
        "photographs": [pk for what, ids in photographs_by_line(visit).items() if is_own(what) for pk in ids],
    }


@allow(SIGNED_IN)
@query_cache()
def pond(request: SignedInRequest, pk: int) -> HttpResponse:
    line = get_object_or_404(InventoryLine.objects.select_related("practice"), pk=pk)
    case, roles = find_case(request, line.case_id)
    application = subject_of(case, Application)
    visits = application.inspections.filter(correction=None, conditions__has_key=str(pk)).reverse()
    authority, rename_line = authority_over(application), line_renamer(application)
    context = {
        "case": case,
        "subject": application,
        "acts": OpenActs(application, roles),
        "line": line,
        "practice": line.practice,
        "authority": authority,
        "recording": application.recordings.filter(easement="", recorded_on__isnull=False).last(),
        "history": [_findings(line, visit, rename_line) for visit in visits.prefetch_related("photographs")],
        "still_open": open_actions(application),
        "may_enforce": Role.INSPECTOR in roles and authority.binds,
    }
    return render(request, "permits/maintenance/inventory/pond.html", context)
