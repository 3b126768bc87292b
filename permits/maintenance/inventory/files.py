"""The worksheets or layers of an inventory's file, as rows under headings."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from casework.cases.models import Document
from drawings.sandbox import Unreadable
from maps.files import TYPES as MAP_TYPES
from permits.land.loading import layers_in, rows_in
from permits.land.matching import Wanted, usual_matches
from permits.maintenance.forms.listing import MOST_CORNERS
from standards.importers.tables import HEADER_WITHIN, IN_CSV, Lines, tables_in
from standards.problems import PlanRefused
from standards.questions.typed import plain, tidy

TYPES = ("xlsx", "csv", "txt", "tsv", *MAP_TYPES)
MOST_ROWS, MOST_TABLES = 5000, 30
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
SHAPEFILE_HEADING = 10  # a shapefile cuts its headings to this many characters
WANTED = {
    part: Wanted(names[0], [*names, *(name[:SHAPEFILE_HEADING] for name in names)])
    for part, names in HEADINGS.items()
}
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
}
Corners = list[list[float]]


class Row(NamedTuple):
    place: str  # in the file
    cells: dict[str, str]  # by their headings
    middle: list[float] | None = None
    outline: Corners = []
    has_stray_value: bool = False  # under no heading


@dataclass
class Table:
    """The worksheets or layers that have the same headings."""

    headings: list[str]
    titles: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)

    def __str__(self) -> str:
        return ", ".join(self.titles)

    @property
    def columns(self) -> list[str]:
        """Return the headings that have something under them."""
        return [name for name in self.headings if any(tidy(row.cells.get(name, "")) for row in self.rows)]


def _known(cells: list[str]) -> int:
    return len(usual_matches(WANTED, cells))


def _likeness_to_headings(cells: list[str]) -> int:
    """Rank the ways to part a line: by the headings that are known, and then by how many cells it gives."""
    return _known(cells) * 1000 + len(cells)


def _heading_row(lines: Lines) -> int:
    """Return the index of the first line with known headings, or else of the first that is mostly filled."""
    top = [cells for _, cells in lines[:HEADER_WITHIN]]
    filled = [sum(bool(tidy(cell)) for cell in cells) for cells in top]
    first_full = next((at for at, count in enumerate(filled) if 2 * count > max(filled)), 0)
    known = next((at for at, cells in enumerate(top) if _known(cells) > 1), first_full)
    # A row of ponds can have two such words, as "Pond" and "Built", but it does not follow rows as full.
    return first_full if sum(count >= filled[known] for count in filled[:known]) > 1 else known


def _numbered(headings: list[str]) -> list[str]:
    """Tell repeated headings apart, as "Notes" and "Notes (2)"."""
    seen, numbered = Counter[str](), []
    for heading in headings:
        seen[heading] += 1
        numbered.append(f"{heading} ({seen[heading]})" if heading and seen[heading] > 1 else heading)
    return numbered


def _from_sheet(where: str, lines: Lines) -> Table:
    top = _heading_row(lines)
    typed = [tidy(cell) for cell in lines[top][1]]
    for heading in typed:
        if _known([heading]) and [*map(plain, typed)].count(plain(heading)) > 1:
            raise Unreadable(f'{where} {lines[top][0]} has two columns named "{heading}". Keep one.')
    headings = _numbered(typed)
    table = Table([*filter(None, headings)], ["The file" if where == IN_CSV else where.removesuffix(", row")])
    for number, cells in lines[top + 1 :]:
        if [tidy(cell) for cell in cells] != typed:  # the headings again, atop a printed page
            named = {heading: cell for heading, cell in zip(headings, cells, strict=False) if heading}
            is_stray = sum(bool(tidy(cell)) for cell in cells) > sum(map(bool, map(tidy, named.values())))
            table.rows.append(Row(f"{where} {number}", named, has_stray_value=is_stray))
    return table


def _rings(shape: dict[str, Any]) -> list[Corners]:
    given = shape.get("coordinates", [])
    polygons = {"Polygon": [given], "MultiPolygon": given}.get(shape["type"], [])
    within = [ring for part in shape.get("geometries", []) for ring in _rings(part)]
    return [polygon[0] for polygon in polygons if polygon] + within


def _outline(shape: dict[str, Any]) -> Corners:
    corners = max(_rings(shape), key=len, default=[])[:-1]
    return corners[:: len(corners) // MOST_CORNERS + 1]


def _from_a_map(document: Document, mends: bool) -> Iterator[Table]:
    layers = layers_in(document)
    if sum(layer["count"] for layer in layers) > MOST_ROWS:
        raise Unreadable(f"It has more than {MOST_ROWS:,} shapes.")
    tables = {}
    for layer in layers:
        unasked = OF_KML if "tessellate" in layer["columns"] else ()
        title = f'Layer "{layer["name"]}"' if len(layers) > 1 else "The file"
        tables[layer["name"]] = Table([name for name in layer["columns"] if name not in unasked], [title])
    columns = [name for table in tables.values() for name in table.headings]
    name = usual_matches(WANTED, columns).get("name")  # comes first, so that a message names a shape by it
    with rows_in(document, list(tables), [*dict.fromkeys(filter(None, [name, *columns]))], mends) as (
        _,
        rows,
    ):
        for row in rows:
            table = tables[row["layer"]]
            where = f"{table}, shape" if len(layers) > 1 else "Shape"
            cells = {heading: row["cells"].get(heading, "") for heading in table.headings}
            outline = _outline(json.loads(row["shape"])) if "shape" in row else []
            table.rows.append(Row(f"{where} {len(table.rows) + 1}", cells, row.get("middle"), outline))
    yield from tables.values()


def _from_a_spreadsheet(document: Document, notes: list[str]) -> Iterator[Table]:
    try:
        with document.file.open("rb") as file:
            sheets = list(tables_in(file, notes, _likeness_to_headings))
    except PlanRefused as why:
        raise Unreadable(str(why)) from None
    return (_from_sheet(where, lines) for where, lines in sheets if lines)


def read_tables(document: Document, mends: bool, notes: list[str]) -> list[Table]:
    """Return a file's tables, and add to `notes` what a person should know of how it was read."""
    is_a_map = Path(document.name).suffix.lower()[1:] in MAP_TYPES
    alike: dict[tuple[str, ...], Table] = {}
    for table in _from_a_map(document, mends) if is_a_map else _from_a_spreadsheet(document, notes):
        if not table.rows:
            notes.append(f"{table} has no rows under its headings, so it is left out.")
        elif (first := alike.setdefault(tuple(table.headings), table)) is not table:
            first.titles += table.titles
            first.rows += table.rows
    if not 0 < sum(len(table.rows) for table in alike.values()) <= MOST_ROWS:
        raise Unreadable(f"It needs 1 to {MOST_ROWS:,} rows, under headings such as those of the template.")
    if len(alike) > MOST_TABLES:
        raise Unreadable(f"It has more than {MOST_TABLES} sheets or layers whose headings differ. Split it.")
    return list(alike.values())
