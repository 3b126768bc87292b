"""What a culvert passes at a head, in cfs. `tail` is the tailwater's height above its invert."""

from functools import cache
from typing import NamedTuple

import numpy as np

from standards.choices import CulvertShape
from standards.hydrology.gaps import given_or, known, number
from standards.hydrology.openings import CLOSED_FT, GRAVITY, ORIFICE_COEFFICIENT, through_opening, velocity
from standards.hydrology.sections import barrel_of
from standards.hydrology.timeline import Series
from standards.outlets import BARREL, Outlet

CONTRACTION = 0.9  # where the plan gives none
FRICTION = 29.2  # 2g over the square of Manning's 1.486
BARREL_DEPTH = 0.75  # of the head
UNSUBMERGED_TO, SUBMERGED_FROM = 3.5, 4.0  # Q / (A √D)


class Inlet(NamedTuple):
    """The constants of HDS-5 table A.1, by their letters there."""

    k: float
    m: float
    c: float
    y: float


# Each has a square edge in a headwall.
INLETS = {
    CulvertShape.ROUND: Inlet(0.0098, 2, 0.0398, 0.67),
    CulvertShape.BOX: Inlet(0.061, 0.75, 0.0400, 0.80),
    CulvertShape.ARCH: Inlet(0.0083, 2, 0.0379, 0.69),
    CulvertShape.ELLIPSE: Inlet(0.0100, 2, 0.0398, 0.67),
}


@cache
def _unit_culvert(shape: CulvertShape) -> tuple[float, Series, Series]:
    """Return a one-foot barrel's area, and its headwater against Q / (A √D) until it is submerged."""
    inlet, barrel, critical = INLETS[shape], barrel_of(shape, 1, 1), np.linspace(0.002, 0.95, 200)
    (area, _, width), full = barrel.wet(critical), float(barrel.wet(np.ones(1)).area[0])
    flow = np.sqrt(GRAVITY * area**3 / width) / full
    headwater = critical + area / (2 * width) + inlet.k * flow**inlet.m
    open_ = flow <= UNSUBMERGED_TO
    submerged = inlet.c * SUBMERGED_FROM**2 + inlet.y
    return full, np.r_[0, headwater[open_], submerged], np.r_[0, flow[open_], SUBMERGED_FROM]


def inlet_control(head: Series, shape: CulvertShape, span: float, rise: float) -> Series:
    """Return HDS-5's flow under inlet control, for a culvert of which only the opening is known."""
    inlet, relative, (full, headwaters, flows) = INLETS[shape], head / rise, _unit_culvert(shape)
    submerged = np.sqrt(np.maximum(relative - inlet.y, 0) / inlet.c)
    intensity = np.where(relative < headwaters[-1], np.interp(relative, headwaters, flows), submerged)
    return full * span * rise**1.5 * intensity


def _span_and_rise(outlet: Outlet) -> tuple[float, float]:
    if outlet.shape is CulvertShape.ROUND:
        diameter = number(outlet.diameter_in, "the diameter of its culvert") / 12
        return diameter, diameter
    span = number(outlet.width_in, "the width of its culvert") / 12
    return span, number(outlet.height_in, "the height of its culvert") / 12


def culvert(outlet: Outlet, head: Series, tail: float) -> Series:
    """Return the flow through a plan's culvert.

    With its barrel given, that is the lesser of inlet and barrel.
    """
    span, rise = _span_and_rise(outlet)
    if min(span, rise) < CLOSED_FT:
        return np.zeros_like(head)
    section = barrel_of(outlet.shape, span, rise)
    if all(getattr(outlet, field) is None for field in (*BARREL, "contraction")):
        free = inlet_control(head, outlet.shape, span, rise)
        if tail > 0:
            return np.minimum(free, through_opening(head, section, ORIFICE_COEFFICIENT, tail))
        return free
    length = number(outlet.length_ft, "the length of its culvert")
    fall = float((outlet.invert_ft or 0) - known(outlet.outlet_invert_ft, "the outlet invert of its culvert"))
    roughness = number(outlet.n, "Manning's n of its culvert")
    entrance_loss = number(outlet.entrance_loss, "the entrance loss of its culvert")
    inlet = through_opening(head, section, given_or(outlet.contraction, CONTRACTION) / (1 + entrance_loss))
    depth = np.minimum(BARREL_DEPTH * head, rise)
    area, perimeter, _ = section.wet(depth)
    radius = np.maximum(area / np.maximum(perimeter, CLOSED_FT), CLOSED_FT)
    losses = 1 + entrance_loss + FRICTION * roughness**2 * length / radius ** (4 / 3)
    return np.minimum(inlet, area * velocity((head - np.maximum(depth - fall, tail)) / losses))
