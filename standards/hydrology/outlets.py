"""What each kind of outlet passes at a head, in cfs. `tail` is the tailwater's height above the invert."""

from decimal import Decimal
from functools import cache
from math import inf, pi, sqrt

import numpy as np

from standards.choices import OutletType
from standards.hydrology.exfiltration import exfiltration
from standards.hydrology.gaps import given_or, known, number
from standards.hydrology.timeline import Series
from standards.hydrology.weirs import SHARP_CREST, drowned, v_notch, weir
from standards.outlets import BARREL, Outlet

GRAVITY = 32.2
ORIFICE_COEFFICIENT, CONTRACTION = 0.6, 0.9  # where the plan gives none
FRICTION = 29.2  # 2g over the square of Manning's 1.486
BARREL_DEPTH = 0.75  # of the head
FREE = -inf  # no tailwater
# HDS-5 table A.1, for a round concrete pipe with a square edge in a headwall.
UNSUBMERGED_K, SUBMERGED_C, SUBMERGED_Y = 0.0098, 0.0398, 0.67
UNSUBMERGED_TO, SUBMERGED_FROM = 3.5, 4.0  # Q / (A √D)
CLOSED_FT = 1e-6


def _velocity(head: Series) -> Series:
    return np.sqrt(2 * GRAVITY * np.maximum(head, 0))


def _segment(depth: Series, diameter: float) -> tuple[Series, Series]:
    """Return the area and the wetted perimeter of a circle, up to a depth within it."""
    angle = 2 * np.arccos(1 - depth * (2 / diameter))
    return (angle - np.sin(angle)) * (diameter**2 / 8), angle * (diameter / 2)


def orifice(head: Series, diameter: float, coefficient: float, tail: float = FREE) -> Series:
    """Return the flow through a round orifice. The wet part of the opening acts at half its depth."""
    wet = np.minimum(head, diameter)
    return coefficient * _segment(wet, diameter)[0] * _velocity(head - np.maximum(wet / 2, tail))


def rectangle(head: Series, width: float, height: float, coefficient: float, tail: float = FREE) -> Series:
    """Return the flow through an upright rectangular opening."""
    free = 2 / 3 * sqrt(2 * GRAVITY) * (head**1.5 - np.maximum(head - height, 0) ** 1.5)
    if tail > 0:
        free = np.minimum(free, np.minimum(head, height) * _velocity(head - tail))
    return coefficient * width * free


def grate(head: Series, area: float, perimeter: float, coefficient: float, tail: float = FREE) -> Series:
    """Return the flow into a horizontal opening.

    It is a weir around its rim, until the opening itself holds the water back.
    """
    over_the_rim = SHARP_CREST * perimeter * head**1.5 * drowned(head, tail)
    return np.minimum(over_the_rim, coefficient * area * _velocity(head - max(tail, 0)))


def riser(head: Series, diameter: float, coefficient: float) -> Series:
    return grate(head, pi * diameter**2 / 4, pi * diameter, coefficient)


@cache
def _unit_culvert() -> tuple[Series, Series]:
    """Return headwater over diameter against Q / (A √D), up to where the inlet is submerged."""
    critical = np.linspace(0.002, 0.95, 200)
    angle = 2 * np.arccos(1 - 2 * critical)
    area, width = (angle - np.sin(angle)) / 8, np.sin(angle / 2)
    flow = np.sqrt(GRAVITY * area**3 / width) / (pi / 4)
    headwater = critical + area / (2 * width) + UNSUBMERGED_K * flow**2
    open_ = flow <= UNSUBMERGED_TO
    submerged = SUBMERGED_C * SUBMERGED_FROM**2 + SUBMERGED_Y
    return np.r_[0, headwater[open_], submerged], np.r_[0, flow[open_], SUBMERGED_FROM]


def culvert(head: Series, diameter: float) -> Series:
    """Return the flow under inlet control, for a culvert of which only the diameter is known."""
    relative, (headwaters, flows) = head / diameter, _unit_culvert()
    submerged = np.sqrt(np.maximum(relative - SUBMERGED_Y, 0) / SUBMERGED_C)
    shape = np.where(relative < headwaters[-1], np.interp(relative, headwaters, flows), submerged)
    return pi / 4 * diameter**2.5 * shape


def _culvert(outlet: Outlet, head: Series, tail: float) -> Series:
    """Return the flow through a plan's culvert.

    With its barrel given, that is the lesser of inlet and barrel.
    """
    if (diameter := number(outlet.diameter_in, "the diameter of its culvert") / 12) < CLOSED_FT:
        return np.zeros_like(head)
    if all(getattr(outlet, field) is None for field in (*BARREL, "contraction")):
        free = culvert(head, diameter)
        return np.minimum(free, orifice(head, diameter, ORIFICE_COEFFICIENT, tail)) if tail > 0 else free
    length = number(outlet.length_ft, "the length of its culvert")
    fall = float((outlet.invert_ft or 0) - known(outlet.outlet_invert_ft, "the outlet invert of its culvert"))
    roughness = number(outlet.n, "Manning's n of its culvert")
    entrance_loss = number(outlet.entrance_loss, "the entrance loss of its culvert")
    inlet = orifice(head, diameter, given_or(outlet.contraction, CONTRACTION) / (1 + entrance_loss))
    depth = np.minimum(BARREL_DEPTH * head, diameter)
    area, perimeter = _segment(depth, diameter)
    radius = np.maximum(area / np.maximum(perimeter, CLOSED_FT), CLOSED_FT)
    losses = 1 + entrance_loss + FRICTION * roughness**2 * length / radius ** (4 / 3)
    barrel = area * _velocity((head - np.maximum(depth - fall, tail)) / losses)
    return np.minimum(inlet, barrel)


def _openings(outlet: Outlet, kind: OutletType, head: Series, tail: float) -> Series:
    """Return the flow through all of an orifice's or a riser's openings together."""
    of, coefficient = f"of its {kind.label.lower()}", given_or(outlet.coefficient, ORIFICE_COEFFICIENT)
    if outlet.width_in is None and outlet.height_in is None:
        if (diameter := number(outlet.diameter_in, f"the diameter {of}") / 12) < CLOSED_FT:
            return np.zeros_like(head)
        if kind is OutletType.ORIFICE:
            return outlet.count * orifice(head, diameter, coefficient, tail)
        area, perimeter = pi * diameter**2 / 4, pi * diameter
    else:
        width = number(outlet.width_in, f"the width {of}") / 12
        height = number(outlet.height_in, f"the height {of}") / 12
        if kind is OutletType.ORIFICE:
            return outlet.count * rectangle(head, width, height, coefficient, tail)
        area, perimeter = width * height, 2 * (width + height)
    rim = given_or(outlet.frame_perimeter_ft, outlet.count * perimeter)
    return grate(head, outlet.count * area, rim, coefficient, tail)


def _rating(outlet: Outlet, depths: Series, bottom: Decimal) -> Series:
    of = "of its rating table"
    points = known(outlet.points or None, f"the points {of}")
    at = [float(known(point.elevation_ft, f"each elevation {of}") - bottom) for point in points]
    return np.interp(depths, at, [number(point.flow_cfs, f"each flow {of}") for point in points], left=0)


def capacity(
    outlet: Outlet, depths: Series, areas: Series, bottom: Decimal, tailwater_ft: Decimal | None = None
) -> Series:
    """Return what the outlet could pass at each depth of the pond, if no other outlet held it back.

    `areas` are those that an exfiltration works over.
    """
    kind = known(outlet.type, "the type of each outlet")
    if kind is OutletType.EXFILTRATION:
        flow = outlet.count * exfiltration(outlet, depths, areas, bottom)
    elif kind is OutletType.RATING:
        flow = outlet.count * _rating(outlet, depths, bottom)
    else:
        invert_ft = known(outlet.invert_ft, f"the invert of its {kind.label.lower()}")
        head = np.maximum(depths - float(invert_ft - bottom), 0)
        tail = FREE if tailwater_ft is None else float(tailwater_ft - invert_ft)
        if kind is OutletType.CULVERT:
            flow = outlet.count * _culvert(outlet, head, tail)
        elif kind in (OutletType.WEIR, OutletType.V_NOTCH):
            equation = weir if kind is OutletType.WEIR else v_notch
            flow = outlet.count * drowned(head, tail) * equation(outlet, head)
        else:
            flow = _openings(outlet, kind, head, tail)
    if tailwater_ft is None or outlet.soaks_away:
        return flow
    return flow * (depths > float(tailwater_ft - bottom))
