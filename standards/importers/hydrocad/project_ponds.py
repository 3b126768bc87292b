"""A pond's storage and outlets, from a project file. A key that is not read here makes the pond a gap."""

import re
from decimal import Decimal
from typing import Any

from standards.drainage import MOST_VOLUMES
from standards.hydrology.ponds import MOST_OUTLETS
from standards.importers.hydrocad.devices import SHAPE_WORDS, TOO_MANY, Outlet, routed, with_coefficients
from standards.importers.hydrocad.lines import NUMBER, decimal
from standards.importers.hydrocad.project_text import Section
from standards.importers.notes import Notes


def read_project_pond(node: Section, notes: Notes) -> dict[str, Any]:
    volumes: list[dict[str, Any]] = []
    for part in node.parts:
        if part.name == "STORAGE" or (part.name == "STAGE" and not volumes):
            volumes.append(
                {"name": f"{part.text('Desc')[:150] or 'Volume'} (#{len(volumes) + 1})", "stages": []}
            )
        if part.name == "STAGE":
            volumes[-1]["stages"].append(part.numbers(elevation_ft="Elev", area_sf="Area"))
        elif part.name == "STORAGE":
            volumes[-1] |= _shape(part, notes)
        elif part.name != "DEVICE":
            notes.gap(f"the section [{part.name}] on line {part.line}")
    devices = [part for part in node.parts if part.name == "DEVICE"]
    if len(devices) > MOST_OUTLETS or len(volumes) > MOST_VOLUMES:
        notes.gap(TOO_MANY)
        node.parts.clear()
        return {}
    routings = [part.text("Routing").lower() or "primary" for part in devices]
    outlets = []
    for number, (device, routing) in enumerate(zip(devices, routings, strict=True), 1):
        if not re.fullmatch(r"primary|secondary|tertiary|discarded|device \d+", routing):
            notes.gap(f'the routing "{routing[:60]}" of outlet {number}')
        outlet = _outlet(device, number, notes)
        outlets.append(routed(outlet, str(number), routing, notes, is_fed=f"device {number}" in routings))
    pond = {
        "outlets": outlets or None,
        **node.numbers(flood_elevation_ft="FloodElev", tailwater_ft="Tailwater"),
    }
    if len(volumes) == 1 and "shape" not in volumes[0]:
        return pond | {"stages": volumes[0]["stages"]}
    return pond | {"volumes": volumes}


def _shape(storage: Section, notes: Notes) -> dict[str, str]:
    shape = storage.text("Shape")
    if shape not in ("", "Prismatic", "Conic"):
        notes.gap(f'the shape "{shape[:60]}" of the volume on line {storage.line}')
    return {"shape": "conic"} if shape == "Conic" else {}


def _outlet(device: Section, number: int, notes: Notes) -> Outlet:
    kind = device.text("Type")
    device.forget("Desc")
    outlet: Outlet = device.numbers(invert_ft="Invert")
    plane = device.text("Plane").lower()[:4] if kind == "Orifice" else ""
    if kind == "Culvert":
        outlet |= {"type": "culvert", **_barrel(device, number, notes)}
        outlet |= device.numbers(
            length_ft="Length", outlet_invert_ft="OutletInvert", n="n", entrance_loss="Ke", contraction="CC"
        )
    elif kind == "Orifice" and plane in ("", "vert", "hori"):
        outlet["type"] = "riser" if plane == "hori" else "orifice"
        outlet |= _inches(device, diameter_in="Diam", width_in="Width", height_in="Height")
        outlet |= device.numbers(coefficient="C")
    elif kind == "SCVWeir":
        outlet |= {
            "type": "v_notch",
            **device.numbers(angle_deg="Angle", coefficient="C", length_ft="Length"),
        }
    elif kind == "BCRWeir":
        outlet = _broad_crested(outlet | {"type": "weir"}, device)
    if "type" in outlet:
        return outlet
    notes.gap(
        f'outlet {number}, "{kind[:60]}" on line {device.line}, is not a kind that the portal reads from a '
        "project file"
    )
    device.values.clear()
    return {"name": f"{number}: {kind}"[:200]}


def _barrel(culvert: Section, number: int, notes: Notes) -> Outlet:
    """Return a culvert's size and shape. One with a width and a height must say what shape it is."""
    words = culvert.text("Shape")
    if words.lower() in ("", "round") and "Width" not in culvert.values:
        return _inches(culvert, diameter_in="Diam")
    size = _inches(culvert, width_in="Width", height_in="Height")
    for shape, pattern in SHAPE_WORDS.items():
        if re.fullmatch(pattern, words, re.I):
            return {"shape": shape, **size}
    notes.gap(f'the shape "{words[:60]}" of outlet {number}' if words else f"the shape of outlet {number}")
    return size


def _inches(device: Section, **keys: str) -> dict[str, Decimal]:
    return {name: round(feet * 12, 3) for name, feet in device.numbers(**keys).items()}


def _broad_crested(weir: Outlet, device: Section) -> Outlet:
    weir |= device.numbers(length_ft="Length", breadth_ft="Breadth")
    rows = [re.findall(NUMBER, row) for row in device.all("Stage")]
    if any(len(row) != 2 for row in rows):
        return {}
    heads, coefficients = ([decimal(row[column]) for row in rows] for column in (0, 1))
    return with_coefficients(weir, heads, coefficients) if rows else weir
