"""What soaks out of a pond through its floor and sides, in cfs."""

from decimal import Decimal

import numpy as np

from standards.findings import figure
from standards.hydrology.gaps import CannotCompute, number
from standards.hydrology.storage import JUST_WET_FT
from standards.hydrology.timeline import Series
from standards.outlets import Outlet

FPS_AN_INCH_AN_HOUR = 1 / 12 / 3600


def exfiltration(outlet: Outlet, depths: Series, areas: Series, bottom: Decimal) -> Series:
    lowest_ft = bottom if outlet.invert_ft is None else max(outlet.invert_ft, bottom)
    head = np.maximum(depths - float(lowest_ft - bottom), 0)
    if outlet.flow_cfs is not None:
        flow = np.where(head > JUST_WET_FT / 2, float(outlet.flow_cfs), 0.0)
    else:
        rate = number(outlet.rate_in_per_h, "the rate of its exfiltration") * FPS_AN_INCH_AN_HOUR
        areas = _within_limits(outlet, depths, areas, bottom)
        if outlet.groundwater_ft is None:
            flow = rate * areas
        elif outlet.groundwater_ft < lowest_ft:
            flow = rate * _by_gradient(depths + float(bottom - outlet.groundwater_ft), areas)
        else:
            raise CannotCompute(
                f"Its groundwater, at {figure(outlet.groundwater_ft, 'ft')}, is not below the ground that "
                "water would soak into. Check that figure."
            )
    if outlet.phase_in_ft:
        return flow * np.minimum(head / max(float(outlet.phase_in_ft), 1e-9), 1)
    return flow


def _within_limits(outlet: Outlet, depths: Series, areas: Series, bottom: Decimal) -> Series:
    """Return the area that soaks at each depth: only what is added above the invert and below the maximum."""
    counted = areas
    if outlet.max_elevation_ft is not None:
        counted = np.interp(np.minimum(depths, float(outlet.max_elevation_ft - bottom)), depths, areas)
    if outlet.invert_ft is None:
        return counted
    just_above = float(outlet.invert_ft - bottom) + JUST_WET_FT
    return np.maximum(counted - np.interp(just_above, depths, areas, left=0), 0) * (depths > just_above)


def _by_gradient(above_groundwater: Series, areas: Series) -> Series:
    """Return the area at each depth, weighted by Darcy's law.

    Each band of area counts by the water's height over its own, both measured from groundwater.
    """
    bands = np.append(above_groundwater[0], (above_groundwater[1:] + above_groundwater[:-1]) / 2)
    added = np.diff(areas, prepend=0)
    return np.maximum(above_groundwater * (added / np.maximum(bands, JUST_WET_FT)).cumsum(), 0)
