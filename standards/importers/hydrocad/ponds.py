"""A pond's stages and outlets, from its summary."""

import re
from decimal import Decimal
from itertools import pairwise, takewhile
from typing import Any

from standards.importers.hydrocad.notes import Notes
from standards.importers.hydrocad.summaries import NUMBER, decimal

DEVICE = re.compile(rf"#(\d+) (Primary|Secondary|Tertiary|Discarded|Device \d+) ({NUMBER})['’′] (.*)", re.I)
INCHES, FEET = rf"({NUMBER})(?:\"|”|′′)", rf"({NUMBER})['’′]"
SHAPES = (
    (rf"{INCHES} Vert\. Orifice", "orifice", "diameter_in"),
    (rf"{INCHES} Horiz\. Orifice", "riser", "diameter_in"),
    (rf"{INCHES} Round\b", "culvert", "diameter_in"),
    (rf"({NUMBER}) deg (?:x {FEET} rise )?Sharp-Crested Vee", "v_notch", "angle_deg"),
    (rf"{FEET} long (?!\+).*Rectangular Weir", "weir", "length_ft"),
    (rf"({NUMBER}) in/hr Exfiltration", "exfiltration", "rate_in_per_h"),
)
WEIR_COEFFICIENTS = {"sharp": Decimal("3.27"), "broad": Decimal("2.6")}


def read_pond(lines: list[str], notes: Notes) -> dict[str, Any]:
    """Each outlet also has a `routing`, such as "primary", for the caller to turn into a destination."""
    start = re.search(rf"Starting Elev ?= ?({NUMBER})", "\n".join(lines), re.I)
    stages = _stages(lines, notes)
    return {
        "stages": stages,
        "outlets": _outlets(lines, stages, notes),
        "start_elevation_ft": start and decimal(start[1]),
    }


def _stages(lines: list[str], notes: Notes) -> list[dict[str, Decimal]] | None:
    at = next((at for at, line in enumerate(lines) if re.match(r"Elevation .*Cum\.Store", line, re.I)), None)
    volumes = sum(bool(re.match(rf"#\d+\w? {FEET} ", line)) for line in lines)
    if at is None or volumes > 1:
        notes.skip("its stages, because its storage is not one table of elevations")
        return None
    columns = lines[at].lower().split()
    body = takewhile(lambda line: not line.lower().startswith("device"), lines[at + 1 :])
    rows = [line.split() for line in body if re.fullmatch(rf"{NUMBER}(?: {NUMBER})+", line)]
    if len(rows) < 2 or any(len(row) != len(columns) for row in rows):
        notes.skip("its stages, because the rows of its table do not fit the headings")
        return None
    scale = 43_560 if "acre" in " ".join(lines[at + 1 : at + 2]) else 1
    table = [dict(zip(columns, map(decimal, row), strict=True)) for row in rows]
    stated = re.search(rf"^#\d+\w? {FEET} ({NUMBER}) (cf|af)", "\n".join(lines), re.M)
    listed = table[-1]["cum.store"] * scale
    available = decimal(stated[2]) * (43_560 if stated[3] == "af" else 1) if stated else listed
    if listed and abs(available - listed) > listed / 50:
        notes.assume(
            f"its storage is scaled to the {available:,} cu ft available, as for voids or several like ponds"
        )
        return [
            {
                "elevation_ft": row["elevation"],
                "storage_cf": round(row["cum.store"] * scale * available / listed, 2),
            }
            for row in table
        ]
    if "surf.area" in columns:
        by_area = sum(
            (high["elevation"] - low["elevation"]) * (low["surf.area"] + high["surf.area"]) / 2
            for low, high in pairwise(table)
        )
        if abs(by_area - table[-1]["cum.store"]) <= by_area / 50:
            return [{"elevation_ft": row["elevation"], "area_sf": row["surf.area"] * scale} for row in table]
        notes.assume("its cumulative storage is used, because its areas alone give a different volume")
    return [{"elevation_ft": row["elevation"], "storage_cf": row["cum.store"] * scale} for row in table]


def _outlets(
    lines: list[str], stages: list[dict[str, Decimal]] | None, notes: Notes
) -> list[dict[str, Any]] | None:
    devices = [found for line in lines if (found := DEVICE.fullmatch(line))]
    unread = sum(bool(re.match(r"#\d+ [A-Za-z]+ ", line)) for line in lines) - len(devices)
    if unread or not devices:
        notes.skip("its outlets, because their table is missing or could not be read")
        return None
    fed = {device[2].split()[-1] for device in devices}
    outlets = []
    for number, routing, invert, words in (device.groups() for device in devices):
        outlet, about = _shape(words, decimal(invert)), notes.on(f"{notes.about}outlet {number}")
        if not outlet:
            about.skip(f'"{words}" is not a kind that the portal routes. Enter it as a rating table')
        elif outlet["type"] == "weir" and "coefficient" not in outlet:
            outlet["coefficient"] = WEIR_COEFFICIENTS["sharp" if "sharp" in words.lower() else "broad"]
            about.assume(
                f"the weir's coefficient is taken as {outlet['coefficient']}, because the report gives no "
                "single one"
            )
        elif outlet["type"] == "culvert":
            about.assume("the culvert is under inlet control. Its length, slope and roughness are not used")
        elif outlet["type"] == "exfiltration":
            raised = stages and decimal(invert) > stages[0]["elevation_ft"]
            if raised or not words.lower().endswith("over surface area"):
                about.assume("water soaks away over the whole water surface, from the lowest stage up")
        link = (
            {"through": f"Outlet {routing.split()[-1]}"} if " " in routing else {"routing": routing.lower()}
        )
        count = re.search(r"\bX (\d{1,2})(?:\.0+)?\b(?![.'\"’”])", words)
        copies = int(count[1]) if count and outlet else 1
        if (copies > 1 and number in fed) or re.search(
            r"\bX [\d.]+ (rows|columns)|\bX \d+\.\d*[1-9]|\bX \d{3}", words
        ):
            about.skip(f'"{words}" stands for several openings. Enter it as a rating table')
            outlet, copies = {}, 1
        # One that was skipped keeps the report's words as its name, so that it can be found and filled in.
        name = f"Outlet {number}" if number in fed else "" if outlet else f"{number}: {words}"[:200]
        outlets += [outlet | link | ({"name": name} if name else {}) for _ in range(copies)]
    return outlets


def _shape(words: str, invert: Decimal) -> dict[str, Any]:
    for pattern, kind, size in SHAPES:
        if found := re.match(pattern, words, re.I):
            outlet: dict[str, Any] = {"type": kind, size: decimal(found[1])}
            if kind != "exfiltration":
                outlet["invert_ft"] = invert
            if kind in ("orifice", "riser", "weir") and (given := re.search(rf"\bC ?= ?({NUMBER})", words)):
                outlet["coefficient"] = decimal(given[1])
            return outlet
    return {}
