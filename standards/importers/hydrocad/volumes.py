"""A pond's volumes, from the rows of its table of storage. Each is checked against its printed storage."""

from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise
from math import isnan
from typing import Any

from pydantic import ValidationError

from standards.hydrology.timeline import SQ_FT_AN_ACRE
from standards.importers.hydrocad.lines import Row, decimal, page_of, quoted, report_pattern
from standards.importers.notes import Notes
from standards.storage import Volume, held_cf

Data = dict[str, Any]
VOLUME = report_pattern(r"#(\d+)[A-Z]? {x}' {x} (cf|af)~(.*)")
COLUMNS = {
    "elevation": "elevation_ft",
    "surf.area": "area_sf",
    "perim.": "perimeter_ft",
    "voids": "voids_pct",
    "inc.store": "",
    "cum.store": "storage_cf",
    "wet.area": "wetted_sf",
}
# How a chamber's storage was arrived at. The printed storage already counts them all.
CHAMBER_WORKINGS = (
    r"""(?:Overall Size|Outside)={x}"W x {x}"H(?:=>~{x} sf)? x {x}'L(?:={x} cf| with {x}' Overlap)?""",
    r"Row Length Adjustment=[+-]?{x}' x {x} sf x {x} rows",
    r"Cap Storage=\+?{x} cf x {x} x {x} rows={x} cf",
    r"{x}' Header x {x} sf x {x}={x} cf Inside",
    r"{x} Chambers in {x} Rows",
    r"{x} Rows of {x} Chambers",
)
BOX_FILL, CIRCLE_FILL = Decimal("0.9"), Decimal("0.7854")  # of its width times its height
AGREES_WITHIN = 0.02


@dataclass
class StageTable:
    heading: str
    in_acres: bool = False
    rows: list[list[Decimal]] = field(default_factory=list)


class VolumeRow(Row):
    """A row of a pond's table of volumes."""

    def __init__(self, line: str, number: str, invert: str, available: str, unit: str, words: str) -> None:
        super().__init__(line, words)
        self.number, self.invert_ft = number, decimal(invert)
        self.scale = SQ_FT_AN_ACRE if unit.lower() == "af" else 1
        self.available_cf = decimal(available) * self.scale
        self.embedded_cf: Decimal | None = None
        self.inside = ""
        self.is_lined = False
        self.data: Data = {}

    @classmethod
    def of_table(cls, table: StageTable) -> "VolumeRow":
        """Make the row for a table of stages that has none of its own."""
        columns = table.heading.lower().split()
        rows = [row for row in table.rows if len(row) == len(columns)] or [[Decimal(0)] * len(columns)]
        stored = rows[-1][columns.index("cum.store")] - rows[0][columns.index("cum.store")]
        words = f"Custom Stage Data {'(Irregular) ' if 'perim.' in columns else ''}Listed below"
        return cls(table.heading, "1", str(rows[0][0]), str(stored), "af" if table.in_acres else "cf", words)

    def agrees(self, one_cf: float, other_cf: Decimal) -> bool:
        rounding = 0.001 * SQ_FT_AN_ACRE if self.scale > 1 else 2
        return abs(one_cf - float(other_cf)) <= AGREES_WITHIN * float(other_cf) + rounding


def read_volumes(rows: list[VolumeRow], tables: list[StageTable], copies: Decimal, notes: Notes) -> Data:
    """Return a pond's storage as `stages`, where one plain table says it all, or else as `volumes`."""
    waiting = list(tables)
    for row in rows:
        _read(row, waiting, notes)
    for table in waiting:
        notes.gap(f"the table of stages{page_of(table.heading)}, which belongs to no volume")
    by_number = {row.number: row for row in rows}
    for row in rows:
        if row.inside:
            bed = by_number.get(row.inside)
            row.data["inside"] = bed.data["name"] if bed else f"#{row.inside}"
    for row in rows:
        _check(row, [other for other in rows if other.inside == row.number], notes)
    volumes = [row.data for row in rows]
    if copies != 1:
        volumes = [volume | {"count": volume.get("count", 1) * copies} for volume in volumes]
    if len(volumes) == 1 and volumes[0].keys() == {"name", "stages"}:
        return {"stages": volumes[0]["stages"]}
    return {"volumes": volumes}


def _read(row: VolumeRow, tables: list[StageTable], notes: Notes) -> None:
    words = row.words
    sums = row.figures(
        r"[\d,.]+ (?:cf|af) Overall(?! Size)(?: - {x} (?:cf|af) Embedded)?"
        r"(?:=[\d,.]+ (?:cf|af))?(?: x {x}% Voids)?",
        *("embedded", "voids_pct"),
    )
    sums |= row.figures(r"x {x}% Voids", "voids_pct")
    row.embedded_cf = sums.pop("embedded") * row.scale if "embedded" in sums else None
    inside = row.take(r"Inside #(\d+)[A-Z]?")
    row.inside, row.is_lined = inside[1] if inside else "", bool(row.take(r"-Impervious"))
    count = row.figures(r"""(?-i:x) (\d[\d,]{0,8})(?= ?(?:\0|$|Effective|Inside|L=|Z=|-))""", "count")
    if row.has("Listed below"):
        shape, usual = _by_stages(row, tables.pop(0) if tables else None, notes), "Custom Stage Data"
    elif row.has(r"^{x}'W x {x}'L x {x}'H"):
        shape = _solid(row, "prismatoid", r"^{x}'W x {x}'L x {x}'H", "width_ft", "length_ft")
        usual = "Prismatoid"
    elif row.has(r"^{x}'D x {x}'H"):
        shape, usual = _solid(row, "cylinder", r"^{x}'D x {x}'H", "diameter_ft"), "Vertical Cone/Cylinder"
    elif row.has(r"""^{x}"~(?:Round|D x {x}'L)"""):
        shape, usual = _pipe(row), "Pipe Storage"
    else:
        shape, usual, sums = _chambers(row, count.get("count", Decimal(1)), notes), r"^[^\0]+(?=\0)", {}
    name = row.take_name(usual).strip() if shape else ""
    row.data = {"name": f"{name[:150] or 'Volume'} (#{row.number})", **shape, **count, **sums}
    if not shape:
        notes.gap(
            f"volume {row.number}, {quoted(row.lines[0], words)}, is not a shape that the portal could read"
        )
        return
    for piece in row.left_over():
        notes.gap(f"{piece}, of volume {row.number}")


def _solid(row: VolumeRow, kind: str, size: str, *names: str) -> Data:
    shape = {"type": kind, "invert_ft": row.invert_ft} | row.figures(size, *names, "height_ft")
    return shape | row.figures(r"Z={x}", "side_slope")


def _pipe(row: VolumeRow) -> Data:
    shape: Data = {"type": "pipe", "invert_ft": row.invert_ft}
    shape |= row.figures(r"""^{x}"~(?:Round|D x {x}'L)""", "diameter_in", "length_ft")
    return shape | row.figures(r"L={x}'", "length_ft") | row.figures(r"S={x} ?'/'", "slope")


def _chambers(row: VolumeRow, count: Decimal, notes: Notes) -> Data:
    size = row.figures(
        r"""(?:Effective Size|Inside)={x}"W x {x}"H=>~{x} sf x [\d,.]+'L={x} cf""",
        *("width", "height", "area", "each"),
    )
    if not size or not all(size.values()) or not count:
        return {}
    for working in CHAMBER_WORKINGS:
        row.take(working)
    each_cf, height_ft = row.available_cf / count, size["height"] / 12
    if not size["each"] / 2 < each_cf < size["each"] * 2:  # caps and headers explain a smaller difference
        return {}
    fill = size["area"] * 144 / (size["width"] * size["height"])
    shape: Data = {"invert_ft": row.invert_ft}
    if fill >= BOX_FILL:
        width_ft = round(size["width"] / 12, 4)
        length_ft = round(each_cf * 12 / size["width"] / height_ft, 4)
        return shape | {
            "type": "prismatoid",
            "width_ft": width_ft,
            "length_ft": length_ft,
            "height_ft": round(height_ft, 4),
        }
    if size["width"] == size["height"] and abs(fill - CIRCLE_FILL) < Decimal("0.02"):
        length_ft = round(each_cf / (CIRCLE_FILL * height_ft**2), 4)
        return shape | {"type": "pipe", "diameter_in": size["height"], "length_ft": length_ft}
    notes.assume(
        f"the chambers of volume {row.number} are parabolic arches with the printed height and storage"
    )
    return shape | {"type": "chamber", "height_in": size["height"], "storage_cf": round(each_cf, 3)}


def _by_stages(row: VolumeRow, table: StageTable | None, notes: Notes) -> Data:
    kind = row.take(r"(?:\((Prismatic|Irregular|Conic|Pyramidal)\)~)?Listed below(?:~\(Recalc\))?")
    columns = [COLUMNS.get(word) for word in table.heading.lower().split()] if table else [None]
    if not table or None in columns:
        return {}
    if len(table.rows) < 2 or any(len(figures) != len(columns) for figures in table.rows):
        return {}
    scale = SQ_FT_AN_ACRE if table.in_acres else 1
    stages = [
        {
            name: value * scale if name.endswith(("_sf", "_cf")) else value
            for name, value in zip(columns, figures, strict=True)
            if name
        }
        for figures in table.rows
    ]
    shape = {"shape": "conic"} if kind and (kind[1] or "prismatic").lower() != "prismatic" else {}
    by_area = shape | {"stages": [_without(stage, "storage_cf") for stage in stages]}
    if "area_sf" in columns:
        if row.agrees(_cubic_feet(by_area), stages[-1]["storage_cf"] - stages[0]["storage_cf"]):
            return by_area
        notes.assume(f"volume {row.number} has its cumulative storage, because its areas give another volume")
    return {"stages": [_without(stage, "area_sf", "voids_pct") for stage in stages]}


def _without(stage: Data, *names: str) -> Data:
    return {name: value for name, value in stage.items() if name not in names}


def _cubic_feet(data: Data) -> float:
    """Return what all of a volume's copies hold, before the voids of the whole.

    It is NaN for one that plan data refuses, which is reported later.
    """
    try:
        volume = Volume.model_validate(_without(data, "inside"))
    except ValidationError:
        return float("nan")
    return volume.count * sum(
        (held_cf([low, high], volume.shape) or 0)
        * float(100 if high.voids_pct is None else high.voids_pct)
        / 100
        for low, high in pairwise(volume.stages or [])
    )


def _check(row: VolumeRow, embedded: list[VolumeRow], notes: Notes) -> None:
    """Note a gap if a volume, less what is embedded in it, does not come to its printed storage.

    What a bed says is embedded in it includes the chambers' walls, so their outer size is set from that.
    """
    displaced_cf = sum(_cubic_feet(chamber.data) for chamber in embedded)
    if row.embedded_cf is not None and displaced_cf > 0 and not row.agrees(displaced_cf, row.embedded_cf):
        for chamber in embedded:
            share = _cubic_feet(chamber.data | {"count": 1}) / displaced_cf
            chamber.data["outside_cf"] = round(share * float(row.embedded_cf), 3)
        displaced_cf = float(row.embedded_cf)
    held = (_cubic_feet(row.data) - displaced_cf) * float(row.data.get("voids_pct", 100)) / 100
    if row.data.keys() & {"type", "stages"} and not isnan(held) and not row.agrees(held, row.available_cf):
        notes.gap(
            f"volume {row.number}{page_of(row.lines[0])} comes to {held:,.0f} cu ft as it was read, and the "
            f"report gives {row.available_cf:,.0f}"
        )
