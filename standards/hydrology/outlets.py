"""What each kind of outlet passes at a head, in cfs, with a free outfall (FHWA HEC-22 chapter 8, HDS-5)."""

from decimal import Decimal
from functools import cache
from math import pi, radians, sqrt, tan

import numpy as np

from standards.choices import OutletType
from standards.drainage import Outlet
from standards.hydrology.gaps import known, number
from standards.hydrology.timeline import Series

GRAVITY = 32.174
ORIFICE_COEFFICIENT, WEIR_COEFFICIENT = 0.6, 2.6  # where the plan gives none
SHARP_CREST, V_NOTCH = 3.33, 2.5
# HDS-5 table A.1, for a round concrete pipe with a square edge in a headwall.
UNSUBMERGED_K, SUBMERGED_C, SUBMERGED_Y = 0.0098, 0.0398, 0.67
UNSUBMERGED_TO, SUBMERGED_FROM = 3.5, 4.0  # Q / (A √D)
DEEP = 10  # diameters of head, from which an orifice acts at its center


@cache
def _unit_orifice() -> tuple[Series, Series]:
    """The integral of √head over the wetted part of a circle of diameter 1."""
    heads = np.concatenate([np.linspace(0, 1, 101) ** 2, np.geomspace(1.01, DEEP, 100)])
    slices = (np.arange(200) + 0.5) / 200
    wetted = np.minimum(heads, 1)
    heights = wetted[:, None] * slices
    strips = 2 * np.sqrt(heights * (1 - heights) * (heads[:, None] - heights))
    return heads, strips.mean(axis=1) * wetted


def orifice(head: Series, diameter: float, coefficient: float) -> Series:
    relative = head / diameter
    deep = pi / 4 * np.sqrt(np.maximum(relative - 0.5, 0))
    shape = np.where(relative < DEEP, np.interp(relative, *_unit_orifice()), deep)
    return coefficient * sqrt(2 * GRAVITY) * diameter**2.5 * shape


def riser(head: Series, diameter: float, coefficient: float) -> Series:
    as_weir = SHARP_CREST * pi * diameter * head**1.5
    return np.minimum(as_weir, coefficient * pi * diameter**2 / 4 * np.sqrt(2 * GRAVITY * head))


@cache
def _unit_culvert() -> tuple[Series, Series]:
    """Headwater over diameter against Q / (A √D), up to where the inlet is submerged."""
    critical = np.linspace(0.002, 0.95, 200)
    angle = 2 * np.arccos(1 - 2 * critical)
    area, width = (angle - np.sin(angle)) / 8, np.sin(angle / 2)
    flow = np.sqrt(GRAVITY * area**3 / width) / (pi / 4)
    headwater = critical + area / (2 * width) + UNSUBMERGED_K * flow**2
    open_ = flow <= UNSUBMERGED_TO
    submerged = SUBMERGED_C * SUBMERGED_FROM**2 + SUBMERGED_Y
    return np.r_[0, headwater[open_], submerged], np.r_[0, flow[open_], SUBMERGED_FROM]


def culvert(head: Series, diameter: float) -> Series:
    relative, (headwaters, flows) = head / diameter, _unit_culvert()
    submerged = np.sqrt(np.maximum(relative - SUBMERGED_Y, 0) / SUBMERGED_C)
    shape = np.where(relative < headwaters[-1], np.interp(relative, headwaters, flows), submerged)
    return pi / 4 * diameter**2.5 * shape


def _coefficient(outlet: Outlet, usual: float) -> float:
    return usual if outlet.coefficient is None else float(outlet.coefficient)


def capacity(outlet: Outlet, depths: Series, areas: Series, bottom: Decimal) -> Series:
    """What the outlet could pass at each depth of the pond, if nothing downstream held it back."""
    kind = known(outlet.type, "the type of each outlet")
    of = f"of its {kind.label.lower()}"
    if kind is OutletType.EXFILTRATION:
        return areas * (number(outlet.rate_in_per_h, f"the rate {of}") / 12 / 3600)
    if kind is OutletType.RATING:
        points = known(outlet.points or None, f"the points {of}")
        at = [float(known(point.elevation_ft, f"each elevation {of}") - bottom) for point in points]
        return np.interp(depths, at, [number(point.flow_cfs, f"each flow {of}") for point in points], left=0)
    head = np.maximum(depths - float(known(outlet.invert_ft, f"the invert {of}") - bottom), 0)
    if kind is OutletType.WEIR:
        return (
            _coefficient(outlet, WEIR_COEFFICIENT) * number(outlet.length_ft, f"the length {of}") * head**1.5
        )
    if kind is OutletType.V_NOTCH:
        return V_NOTCH * tan(radians(number(outlet.angle_deg, f"the angle {of}")) / 2) * head**2.5
    if (diameter := number(outlet.diameter_in, f"the diameter {of}") / 12) < 1e-6:
        return np.zeros_like(head)
    if kind is OutletType.CULVERT:
        return culvert(head, diameter)
    equation = riser if kind is OutletType.RISER else orifice
    return equation(head, diameter, _coefficient(outlet, ORIFICE_COEFFICIENT))
