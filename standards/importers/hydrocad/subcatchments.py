"""A subcatchment's covers and time of concentration, from its summary."""

import re
from decimal import Decimal
from typing import Any

from standards.choices import CoverType
from standards.importers.hydrocad.notes import Notes
from standards.importers.hydrocad.summaries import NUMBER, decimal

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


def read_subcatchment(lines: list[str], notes: Notes) -> dict[str, Any]:
    text = "\n".join(lines)
    tc_at = next((at for at, line in enumerate(lines) if re.match(r"Tc Length", line, re.I)), len(lines))
    weighting = {"weighting": "weighted_runoff"} if re.search("Weighted-Q|Split Pervious", text, re.I) else {}
    if (
        method := re.search(r"Runoff by (.*?) method(?:, UH ?= ?([^,]+))?", text)
    ) and method.groups() not in (("SCS TR-20", "SCS"), ("SCS TR-20", None)):
        notes.skip(f'its method, "{method[0]}". The portal recomputes with the NRCS unit hydrograph')
    return {"covers": _covers(lines[:tc_at], notes), "tc_min": _tc(lines[tc_at:], notes), **weighting}


def _covers(lines: list[str], notes: Notes) -> list[dict[str, Any]] | None:
    heading = next(
        (found for line in lines if (found := re.match(r"Area \((sf|ac)\w*\) CN( Adj)?", line, re.I))), None
    )
    if heading is None:
        notes.skip("its covers, because it has no table of areas")
        return None
    if heading[2]:
        notes.skip("its adjustment for unconnected pavement")
    covers: list[dict[str, Any]] = []
    per_acre, total = 43_560 if heading[1].lower() == "sf" else 1, None
    for line in lines[lines.index(heading.string) + 1 :]:
        if re.search("Weighted Average", line, re.I) and (area := re.match(NUMBER, line)):
            total = decimal(area[0]) / per_acre
            break
        if line == heading.string or re.search(r"% (Im)?pervious Area|% Unconnected$", line, re.I):
            continue
        if not (row := COVER_ROW.fullmatch(line)):
            notes.skip(f'the line "{line}"')
            continue
        if row[3]:
            notes.skip(
                f"the curve number {row[2]}/{row[3][1:]}. Enter its pervious and impervious parts as two "
                "covers"
            )
        covers.append(
            {
                "acres": round(decimal(row[1]) / per_acre, 6),
                "cn": None if row[3] else decimal(row[2]),
                **_described(row[4] or "", notes),
            }
        )
    if total is not None and abs(sum(cover["acres"] for cover in covers) - total) > total / 100 + Decimal(
        "0.002"
    ):
        notes.skip("its covers, because those that could be read do not add up to its area")
        return None
    return covers or None


def _described(words: str, notes: Notes) -> dict[str, str | None]:
    cover = next(
        (kind.value for kind, pattern in COVER_WORDS.items() if re.search(pattern, words, re.I)), None
    )
    soil = re.search(r"HSG ([ABCD])\b(?!/)", words, re.I)
    if unknown := " and ".join(
        what for what, found in (("cover type", cover), ("soil group", soil)) if not found
    ):
        notes.skip(f'the {unknown} of "{words}"')
    return {"cover": cover, "soil": soil[1].upper() if soil else None}


def _tc(lines: list[str], notes: Notes) -> Decimal | None:
    text = "\n".join(lines)
    for pattern in (rf"minimum Tc ?= ?({NUMBER})", rf"^({NUMBER})(?: {NUMBER})? Total"):
        if found := re.search(pattern, text, re.I | re.M):
            return decimal(found[1])
    if len(segments := re.findall(rf"^({NUMBER})(?: {NUMBER}){{0,4}} [A-Za-z]", text, re.M)) == 1:
        return decimal(segments[0])
    notes.skip("its time of concentration")
    return None
