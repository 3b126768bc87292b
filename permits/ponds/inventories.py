"""Reading an existing inventory, from a spreadsheet or a map file."""

import json
import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from django import forms

from drawings.apart import Unreadable
from maps.distances import miles_from_the_village
from maps.files import TYPES as MAP_TYPES
from permits.applications.models import State
from permits.inspections.models import Condition
from permits.maintenance.inventory import kind_named
from permits.maintenance.models import Practice
from permits.parcels.loading import layers_in, rows_in
from permits.ponds.forms import MOST_CORNERS, ListingForm, OldDayField
from permits.ponds.models import InventoryLine
from somerset.core.cases.forms import digest_of
from somerset.core.cases.models import Document
from somerset.core.spelling import as_searched
from standards.importers.tables import HEADER_WITHIN, tables_in
from standards.problems import PlanRefused
from standards.questions.typed import plain, plain_digits, tidy

TYPES = ("xlsx", "csv", "txt", "tsv", *MAP_TYPES)
MOST_ROWS, MOST_MILES = 5000, 15
HEADINGS = {
    "name": ("Name", "Pond name", "Practice", "Facility", "BMP name", "Pond"),
    "own_id": ("ID", "Pond ID", "BMP ID", "Facility ID", "Asset ID"),
    "kind": ("Kind", "Type", "BMP type", "Pond type"),
    "address": ("Address", "Site address", "Location"),
    "parcels": ("Parcel", "Parcels", "Parcel number", "Parcel No", "PARCELID"),
    "latitude": ("Latitude", "Lat"),
    "longitude": ("Longitude", "Long", "Lon", "Lng"),
    "drainage_acres": ("Drainage acres", "Drainage area", "Drainage"),
    "year_built": ("Year built", "Year", "Built"),
    "owner": ("Owner", "Owner name"),
    "owner_address": ("Owner address", "Mailing address", "Owner addr"),
    "owner_email": ("Owner e-mail", "E-mail"),
    "maintained_by": ("Responsible party", "Maintained by"),
    "document_number": ("Agreement document number", "Document number", "Doc No"),
    "recorded_on": ("Recorded", "Date recorded"),
    "inspected_on": ("Last inspected", "Inspected"),
    "condition": ("Condition",),
    "schedule": ("Schedule", "Maintenance schedule"),
    "design": ("Design figures", "Design"),
}
KNOWN = {plain(heading): name for name, headings in HEADINGS.items() for heading in headings}
EARLIER = ("document_number", "recorded_on", "inspected_on", "condition")
NOTHING = ("", "-", "n/a", "na", "none", "unknown", "?", "none known")
THE_VILLAGE = ("village", "the village", "village of somerset")
TIME_OF_DAY = re.compile(r"T\d.*")  # as it follows a date in a map file
# What KML gives every placemark, whether or not anyone filled it in.
OF_KML = {
    "timestamp",
    "begin",
    "end",
    "altitudeMode",
    "tessellate",
    "extrude",
    "visibility",
    "drawOrder",
    "icon",
    "id",
}


class RowForm(ListingForm):
    maintained_by = forms.CharField(max_length=200, required=False)
    document_number = forms.CharField(max_length=40, required=False)
    recorded_on = OldDayField("Recorded", required=False)
    inspected_on = OldDayField("Last inspected", required=False)
    condition = forms.ChoiceField(
        choices=Condition.choices,
        required=False,
        error_messages={"invalid_choice": "Use good, fair or poor."},
    )
    schedule = forms.CharField(max_length=20_000, required=False)
    design = forms.CharField(max_length=20_000, required=False)


class Found(NamedTuple):
    place: str
    cells: dict[str, str]  # by their headings
    middle: list[float] | None = None
    outline: list[list[float]] = []


class Preview(NamedTuple):
    new: list[dict[str, Any]]  # each as `list_site` takes it
    already: int
    problems: list[str]
    notes: list[str]


def _known(headings: list[str]) -> int:
    return len({KNOWN[plain(each)] for each in headings if plain(each) in KNOWN})


def _from_tables(document: Document, notes: list[str]) -> Iterator[Found]:
    with document.file.open("rb") as file:
        tables = list(tables_in(file, notes, _known))
    for where, lines in tables:
        top = next((at for at, (_, cells) in enumerate(lines[:HEADER_WITHIN]) if _known(cells) > 1), None)
        if top is None:
            continue
        top_number, top_cells = lines[top]
        headings = [tidy(each) for each in top_cells]
        for number, cells in lines[top + 1 :]:
            if any(
                tidy(cell) and not heading for heading, cell in zip_longest(headings, cells, fillvalue="")
            ):
                raise Unreadable(
                    f"{where} {number} has a value under no heading. Look for a comma in text that has no "
                    "quotation marks around it."
                )
            if [tidy(each) for each in cells] != headings:
                yield Found(f"{where} {number}", dict(zip(headings, cells, strict=False)))
        if _known(top_cells) < sum(plain(each) in KNOWN for each in top_cells):
            raise Unreadable(f"{where} {top_number} has two columns for the same thing. Keep one.")


def _outline(shape: dict[str, Any]) -> list[list[float]]:
    given = shape.get("coordinates", [])
    polygons = {"Polygon": [given], "MultiPolygon": given}.get(shape["type"], [])
    corners: list[list[float]] = max((each[0] for each in polygons), key=len, default=[])[:-1]
    return corners[:: len(corners) // MOST_CORNERS + 1]


def _from_a_map(document: Document, mends: bool) -> Iterator[Found]:
    layers = layers_in(document)
    if sum(each["count"] for each in layers) > MOST_ROWS:
        raise Unreadable(f"It has more than {MOST_ROWS:,} shapes.")
    is_kml = any("tessellate" in each["columns"] for each in layers)
    columns = {name for each in layers for name in each["columns"]} - (OF_KML if is_kml else set())
    in_order = sorted(columns, key=lambda name: (KNOWN.get(plain(name)) != "name", name))
    with rows_in(document, [each["name"] for each in layers], in_order, mends) as (_, rows):
        for number, row in enumerate(rows, 1):
            outline = _outline(json.loads(row["shape"])) if "shape" in row else []
            yield Found(f"Shape {number}", row["cells"], row.get("middle"), outline)


def _answers(found: Found) -> dict[str, Any]:
    cells = {heading: cell for heading, cell in found.cells.items() if tidy(cell).lower() not in NOTHING}
    given = {KNOWN[plain(heading)]: cell for heading, cell in cells.items() if plain(heading) in KNOWN}
    answers = {name: tidy(cell) for name, cell in given.items()}
    for name in given.keys() & {"latitude", "longitude", "drainage_acres", "year_built"}:
        answers[name] = plain_digits(getattr(given[name], "figure", given[name]))
    if found.middle:
        answers["longitude"], answers["latitude"] = map(str, found.middle)
    others = [
        f"{heading}: {tidy(cell)}"
        for heading, cell in cells.items()
        if KNOWN.get(plain(heading)) in (None, "own_id")
    ]
    kind = kind_named(answers.get("kind") or answers.get("name", ""))
    if answers.get("kind") and not kind:
        others.append(f"Kind: {answers['kind']}")
    return answers | {
        "name": answers.get("name") or answers.get("own_id", ""),
        "kind": kind,
        "condition": answers.get("condition", "").lower(),
        "design": "\n".join(filter(None, [answers.get("design"), *others])),
        "is_the_villages": as_searched(answers.get("owner", "")) in THE_VILLAGE,
        **{name: TIME_OF_DAY.sub("", answers.get(name, "")) for name in ("recorded_on", "inspected_on")},
    }


def _faults(form: RowForm) -> list[str]:
    if not form.is_valid():
        if form.data.get("latitude", "").startswith("-") and form.data.get("longitude", "").startswith("4"):
            return ["Its latitude and longitude are swapped."]
        return [f"{HEADINGS[name][0]}: {error}" for name in form.errors for error in form[name].errors]
    given = form.cleaned_data
    if given["latitude"]:
        miles = miles_from_the_village((float(given["longitude"]), float(given["latitude"])))
        if miles > MOST_MILES:
            return [f"It lies {miles:,.0f} miles from the Village."]
    if given["condition"] and not given["inspected_on"]:
        return ["It has a condition, and no day under “Last inspected”."]
    return []


def _marks(name: str, address: str, latitude: Any, longitude: Any) -> set[tuple[str, str]]:
    """Its name, with each way in which its place is known."""
    places = [as_searched(address), latitude and f"{float(latitude):.4f} {float(longitude):.4f}"]
    return {(as_searched(name), place) for place in places if place}


def preview_of(document: Document, mends: bool = False) -> Preview:
    notes, problems, rows = list[str](), list[str](), dict[str, dict[str, Any]]()
    try:
        is_a_map = Path(document.name).suffix.lower()[1:] in MAP_TYPES
        every = list(_from_a_map(document, mends) if is_a_map else _from_tables(document, notes))
    except (Unreadable, PlanRefused) as why:
        return Preview([], 0, [str(why)], notes)
    if not 0 < len(every) <= MOST_ROWS:
        return Preview(
            [], 0, [f"It needs 1 to {MOST_ROWS:,} rows, under headings such as those of the template."], notes
        )
    for found in every:
        answers = _answers(found)
        form = RowForm(None, data=answers)
        if faults := _faults(form):
            problems += [f"{found.place}. {each}" for each in faults]
            continue
        given = {name: each for name, each in form.cleaned_data.items() if name != "once"}
        where = (
            given["parcels"]
            or as_searched(given["address"])
            or [f"{given[each]:.3f}" for each in ("latitude", "longitude")]
        )
        # Two offices may each have a pond with the ID 1.
        key = digest_of([answers.get("own_id") or as_searched(given["name"]), where])
        if key in rows:
            problems.append(f"{found.place}. An earlier row has the same place, and the same ID or name.")
        rows[key] = given | {"loaded_as": key, "outline": found.outline}
    had = set(
        Practice.objects.exclude(loaded_as="")
        .exclude(application__state=State.STRUCK)
        .values_list("loaded_as", flat=True)
    )
    lines = InventoryLine.objects.values_list("name", "place", "latitude", "longitude")
    listed = {mark for line in lines for mark in _marks(*line)}
    new = [
        each
        for key, each in rows.items()
        if key not in had
        and not listed & _marks(each["name"], each["address"], each["latitude"], each["longitude"])
    ]
    for each in new:
        each["earlier"] = {name: each.pop(name) for name in EARLIER}
    return Preview(new, len(rows) - len(new), problems, notes)
