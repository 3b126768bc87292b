"""A subcatchment's covers and time of concentration, from a project file."""

from decimal import Decimal
from typing import Any, NamedTuple

from pydantic import ValidationError

from standards.drainage import FlowSegment
from standards.hydrology.gaps import CannotCompute
from standards.hydrology.timeline import SQ_FT_AN_ACRE
from standards.hydrology.travel_time import travel_time_h
from standards.importers.hydrocad.project_text import Section
from standards.importers.hydrocad.subcatchments import cover_and_soil
from standards.importers.notes import Notes

SEGMENT_KEYS = {
    "Sheet": {"n": "n"},
    "Shallow": {},
    "Channel": {"n": "n", "area_sf": "Area", "wetted_perimeter_ft": "Perim"},
}


class Timing(NamedTuple):
    """The project's own settings for times of concentration."""

    two_year_in: Decimal | None
    least_min: Decimal | None


def read_project_subcatchment(node: Section, timing: Timing, notes: Notes) -> dict[str, Any]:
    covers = []
    for part in (part for part in node.parts if part.name == "AREA"):
        area_sf = part.number("Area")
        acres = None if area_sf is None else round(area_sf / SQ_FT_AN_ACRE, 6)
        covers.append({"acres": acres, "cn": part.number("CN"), **cover_and_soil(part.text("Desc"), notes)})
        part.forget("CNindex")
    segments = [_segment(part, timing) for part in node.parts if part.name == "TC"]
    path = [segment for segment, _ in segments if segment]
    minutes = [time for _, time in segments if time is not None]
    data: dict[str, Any] = {"covers": covers or None}
    if segments and len(minutes) == len(segments):
        data["tc_min"] = round(max(sum(minutes), float(timing.least_min or 0)), 2)
    elif not segments and timing.least_min:
        data["tc_min"] = timing.least_min
    elif not path or len(path) < len(segments):
        notes.skip(
            "its time of concentration, by a method that the portal does not read. Enter it in minutes"
        )
    return data | ({"flow_path": path} if path and len(path) == len(segments) else {})


def _segment(part: Section, timing: Timing) -> tuple[dict[str, Any], float | None]:
    """Return a segment of the flow path as plan data, if it can be, and its minutes as the project has
    them."""
    method = part.text("Method")
    part.forget("Desc", "Notes")
    if method == "Direct":
        seconds = part.number("Tc")
        part.forget("Length", "Slope")
        return {}, None if seconds is None else float(seconds) / 60
    if method not in SEGMENT_KEYS:
        part.values.clear()  # it leaves the time unknown, which is said once
        return {}, None
    segment: dict[str, Any] = {"type": method.lower()}
    segment |= part.numbers(length_ft="Length", slope="Slope", **SEGMENT_KEYS[method])
    if method == "Shallow":
        surface, factor = part.text("Surface"), part.number("Kv")
        if surface not in ("Paved", "Unpaved"):
            if not (factor and factor > 0 and segment.get("slope", 0) > 0 and "length_ft" in segment):
                return {}, None
            return {}, float(segment["length_ft"] / (60 * factor * segment["slope"].sqrt()))
        segment["paved"] = surface == "Paved"
    two_year_in = part.number("P2", 12) or timing.two_year_in
    try:
        return segment, 60 * travel_time_h(FlowSegment.model_validate(segment), two_year_in)
    except (CannotCompute, ValidationError):
        return segment, None
