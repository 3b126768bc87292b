"""What each kind of outlet passes at a head, in cfs. `tail` is the tailwater's height above the invert."""

from decimal import Decimal
from math import pi

import numpy as np

from standards.choices import OutletType
from standards.hydrology.culverts import culvert
from standards.hydrology.exfiltration import exfiltration
from standards.hydrology.gaps import given_or, known, number
from standards.hydrology.openings import (
    CLOSED_FT,
    FREE,
    ORIFICE_COEFFICIENT,
    grate,
    rectangle,
    through_opening,
)
from standards.hydrology.sections import Oval
from standards.hydrology.timeline import Series
from standards.hydrology.weirs import drowned, v_notch, weir
from standards.outlets import Outlet


def _openings(outlet: Outlet, kind: OutletType, head: Series, tail: float) -> Series:
    """Return the flow through all of an orifice's or a riser's openings together."""
    of, coefficient = f"of its {kind.label.lower()}", given_or(outlet.coefficient, ORIFICE_COEFFICIENT)
    if outlet.width_in is None and outlet.height_in is None:
        if (diameter := number(outlet.diameter_in, f"the diameter {of}") / 12) < CLOSED_FT:
            return np.zeros_like(head)
        if kind is OutletType.ORIFICE:
            return through_opening(head, Oval(diameter, diameter), outlet.count * coefficient, tail)
        area, perimeter = pi * diameter**2 / 4, pi * diameter
    else:
        width = number(outlet.width_in, f"the width {of}") / 12
        height = number(outlet.height_in, f"the height {of}") / 12
        if kind is OutletType.ORIFICE:
            return rectangle(head, width, height, outlet.count * coefficient, tail)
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
        head = np.maximum(depths - float(invert_ft - bottom), 0.0)
        tail = FREE if tailwater_ft is None else float(tailwater_ft - invert_ft)
        if kind is OutletType.CULVERT:
            flow = outlet.count * culvert(outlet, head, tail)
        elif kind in (OutletType.WEIR, OutletType.V_NOTCH):
            equation = weir if kind is OutletType.WEIR else v_notch
            flow = outlet.count * drowned(head, tail) * equation(outlet, head)
        else:
            flow = _openings(outlet, kind, head, tail)
    if tailwater_ft is None or outlet.soaks_away:
        return flow
    return flow * (depths > float(tailwater_ft - bottom))
