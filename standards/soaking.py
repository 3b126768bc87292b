"""What a pond's stages and outlets say of it as an infiltration device: its area, depth and rate."""

from decimal import ROUND_CEILING, Decimal

import numpy as np

from standards.choices import OutletType
from standards.drainage import Pond
from standards.hydrology.gaps import CannotCompute
from standards.hydrology.ponds import MOST_OUTLETS
from standards.hydrology.storage import Storage
from standards.outlets import Outlet
from standards.values import LARGEST

ZERO, INFINITY = Decimal(0), Decimal("Infinity")
IN_PER_H_AN_FPS = 12 * 3600


def floor_of(pond: Pond) -> Decimal | None:
    """Return the area of the pond's floor, if the plan gives enough to tell."""
    try:
        return ZERO if pond.is_catch_basin else Decimal(f"{Storage(pond).floor_sf:.2f}")
    except CannotCompute:
        return None


def rate_in_per_h(outlets: list[Outlet], area_sf: Decimal) -> Decimal:
    """Return the most that soaks through any one square foot. Outlets over different levels do not add."""
    constant_cfs = sum((outlet.flow_cfs or ZERO) * outlet.count for outlet in outlets)
    if constant_cfs and not area_sf:
        return INFINITY
    spread = constant_cfs * IN_PER_H_AN_FPS / area_sf if constant_cfs else ZERO
    bands = [
        (
            -INFINITY if outlet.invert_ft is None else outlet.invert_ft,
            INFINITY if outlet.max_elevation_ft is None else outlet.max_elevation_ft,
            (outlet.rate_in_per_h or ZERO) * outlet.count,
        )
        for outlet in outlets
    ]
    return spread + max(
        sum(rate for low, high, rate in bands if low <= level < high) for level, _, _ in bands
    )


def modeled_figures(pond: Pond) -> dict[str, Decimal]:
    """Return those of a device's `area_sf`, `depth_ft` and `rate_in_per_h` that the pond settles."""
    floor_sf = floor_of(pond) or None
    figures = {
        "area_sf": floor_sf,
        "depth_ft": floor_sf and _depth_ft(pond, floor_sf),
        "rate_in_per_h": _modeled_rate(pond, floor_sf or ZERO),
    }
    return {field: value for field, value in figures.items() if value is not None}


def _modeled_rate(pond: Pond, floor_sf: Decimal) -> Decimal | None:
    outlets = [outlet for outlet in (pond.outlets or [])[:MOST_OUTLETS] if outlet.soaks_away]
    if not outlets or any(outlet.rate_in_per_h is None and outlet.flow_cfs is None for outlet in outlets):
        return None
    rate = rate_in_per_h(outlets, floor_sf)
    if rate >= LARGEST:
        return None
    return rate.quantize(Decimal("0.0001"), ROUND_CEILING).normalize() + 0


def _depth_ft(pond: Pond, floor_sf: Decimal) -> Decimal | None:
    """Return the depth of the water that can leave only by soaking away. Stone takes its share of that."""
    overflow_ft = _overflow_ft(pond)
    if overflow_ft is None:
        return None
    storage = Storage(pond)
    depth_ft = max(overflow_ft - storage.bottom, ZERO)
    held_cf = float(storage.stored(np.array([0.0, float(depth_ft)]))[-1])
    return min(depth_ft, Decimal(f"{held_cf / float(floor_sf):.2f}"))


def _overflow_ft(pond: Pond) -> Decimal | None:
    """Return the level at which water first leaves over the surface, or the top if it never does."""
    levels = opening_levels(pond)
    return None if levels is None or pond.top_ft is None else min([pond.top_ft, *levels])


def opening_levels(pond: Pond) -> list[Decimal] | None:
    """Return each level at which open water starts to leave, lowest first, or None if any is unknown."""
    outlets = [outlet for outlet in (pond.outlets or [])[:MOST_OUTLETS] if outlet.count]
    if pond.outlets is None or pond.unread:
        return None
    named = {outlet.name: outlet for outlet in outlets if outlet.name}
    fed = {outlet.through for outlet in outlets if outlet.through}
    levels = []
    for inlet in outlets:
        if inlet.type is OutletType.EXFILTRATION or inlet.name in fed:
            continue
        chain = [inlet]
        while chain[-1].through in named:
            chain.append(named[chain[-1].through or ""])
        starts = [start for outlet in chain if (start := _first_flows_ft(outlet)) is not None]
        if len(starts) < len(chain):
            return None
        levels.append(max(starts))
    return sorted(levels)


def _first_flows_ft(outlet: Outlet) -> Decimal | None:
    if not outlet.points:
        return outlet.invert_ft
    dry = [point for point in outlet.points if point.flow_cfs == 0]
    return (dry[-1] if dry else outlet.points[0]).elevation_ft
