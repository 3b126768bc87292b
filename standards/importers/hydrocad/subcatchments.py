"""A subcatchment's covers and time of concentration, from its summary."""

import re
from decimal import Decimal
from typing import Any

from standards.choices import CoverType
from standards.hydrology.timeline import SQ_FT_AN_ACRE
from standards.importers.hydrocad.lines import NUMBER, decimal, quoted, report_pattern
from standards.importers.hydrocad.results import is_result
from standards.importers.notes import Notes

COVER_ROW = re.compile(rf"\*? ?({NUMBER}) (\d{{1,3}}(?:\.\d+)?)(/\d+)?(?: (.*))?")
COVER_WORDS = {
    CoverType.WOODS_GRASS: r"woods ?/ ?grass",
    CoverType.WATER: r"water surface|open water",
    CoverType.OTHER: r"% imp|gravel|dirt|graded",  # mixtures and bare ground, which have no type of their own
    CoverType.IMPERVIOUS: r"\bpave|roof|impervious|concrete|asphalt|sidewalk",
    CoverType.WOODS: r"woods",
    CoverType.MEADOW: r"meadow",
    CoverType.PASTURE: r"pasture",
    CoverType.BRUSH: r"brush",
    CoverType.LAWN: r"grass cover|lawn",
    CoverType.CROPLAND: r"crop|small grain|legume",
    CoverType.FARMSTEAD: r"farmstead",
}


AREA_HEADING = report_pattern(r"Area \((sf|ac)\w*\) CN( Adj)?.*")
METHOD = report_pattern(
    r"Runoff by (.*?) method(?:, UH=([^,]+))?(?:, Weighted-\w+|, Split Pervious/Imperv\.)*"
    r"(?:, Time Span={x}-{x} hrs)?(?:, dt={x} hrs)?"
)
TOTALS = report_pattern(r"{x}(?: \d+)?(?: {x}%)? (?:(?:Im)?pervious Area|Unconnected)")
# The time of each segment is printed, so what it was worked out from changes nothing.
SEGMENT = report_pattern(r"{x}(?: {x}){0,4} [A-Za-z].*")
WORKINGS = report_pattern(r"Tc Length .*|\(min\) .*|.*\b(?:n|P2|Kv|Perim|Bot\.W|Mean Depth)=.*")


def read_subcatchment(lines: list[str], notes: Notes) -> dict[str, Any]:
    lines = [line for line in lines if not is_result(line)]
    tc_at = next((at for at, line in enumerate(lines) if re.match(r"Tc Length", line, re.I)), len(lines))
    covers_at = next((at for at, line in enumerate(lines[:tc_at]) if AREA_HEADING.fullmatch(line)), tc_at)
    weighting = {}
    for line in lines[:covers_at]:
        if not (method := METHOD.fullmatch(line)):
            notes.skip(f"the line {quoted(line)}")
            continue
        if re.search("Weighted-Q|Split Pervious", line, re.I):
            weighting = {"weighting": "weighted_runoff"}
        if method.groups()[:2] not in (("SCS TR-20", "SCS"), ("SCS TR-20", None)):
            notes.skip(f"its method, {quoted(line)}. The portal recomputes with the NRCS unit hydrograph")
    return {
        "covers": _covers(lines[covers_at:tc_at], notes),
        "tc_min": _tc(lines[tc_at:], notes),
        **weighting,
    }


def _covers(lines: list[str], notes: Notes) -> list[dict[str, Any]] | None:
    heading = AREA_HEADING.fullmatch(lines[0]) if lines else None
    if heading is None:
        notes.skip("its covers, because it has no table of areas")
        return None
    if heading[2]:
        notes.skip("its adjustment for unconnected pavement")
    covers: list[dict[str, Any]] = []
    per_acre, total = SQ_FT_AN_ACRE if heading[1].lower() == "sf" else 1, None
    for line in lines:
        if re.search("Weighted Average", line, re.I) and (area := re.match(NUMBER, line)):
            total = decimal(area[0]) / per_acre
            continue
        if line == lines[0] or TOTALS.fullmatch(line):
            continue
        if total is not None or not (row := COVER_ROW.fullmatch(line)):
            notes.skip(f"the line {quoted(line)}")
            continue
        if row[3]:
            notes.skip(
                f"the curve number {row[2]}{row[3]}. Enter its pervious and impervious parts as two covers"
            )
        acres, cn = round(decimal(row[1]) / per_acre, 6), None if row[3] else decimal(row[2])
        covers.append({"acres": acres, "cn": cn, **cover_and_soil(row[4] or "", notes)})
    read = sum(cover["acres"] for cover in covers)
    if total is not None and abs(read - total) > total / 100 + Decimal("0.002"):
        notes.skip("its covers, because those that could be read do not add up to its area")
        return None
    return covers or None


def cover_and_soil(words: str, notes: Notes) -> dict[str, str | None]:
    """Return the cover type and the soil group that a cover's description names, and note any that it
    lacks."""
    cover = next(
        (kind.value for kind, pattern in COVER_WORDS.items() if re.search(pattern, words, re.I)), None
    )
    soil = re.search(r"HSG ([ABCD])\b(?!/)", words, re.I)
    parts = {"cover type": cover, "soil group": soil}
    if unknown := " and ".join(what for what, value in parts.items() if not value):
        notes.skip(f'the {unknown} of "{words}"')
    return {"cover": cover, "soil": soil[1].upper() if soil else None}


def _tc(lines: list[str], notes: Notes) -> Decimal | None:
    for line in lines:
        if not (SEGMENT.fullmatch(line) or WORKINGS.fullmatch(line)):
            notes.skip(f"the line {quoted(line)}")
    text = "\n".join(lines)
    for pattern in (rf"minimum Tc ?= ?({NUMBER})", rf"^({NUMBER})(?: {NUMBER})? Total"):
        if match := re.search(pattern, text, re.I | re.M):
            return decimal(match[1])
    if len(segments := list(filter(None, map(SEGMENT.fullmatch, lines)))) == 1:
        return decimal(segments[0][1])
    notes.skip("its time of concentration")
    return None
