"""A plan's pond, turned into the table that routing needs."""

from collections import defaultdict
from decimal import Decimal
from graphlib import TopologicalSorter

import numpy as np

from standards.choices import OutletType
from standards.drainage import Outlet, Pond
from standards.hydrology.gaps import CannotCompute, Unknown, known
from standards.hydrology.outlets import capacity
from standards.hydrology.timeline import Series

MOST_OUTLETS, DEEPEST_INVERT_FT = 50, 30
EVENLY = np.linspace(0, 1, 81)
ABOVE_A_CREST_FT = np.concatenate([[0], np.geomspace(0.002, 2, 30)])  # where flow curves most
ABOVE_THE_TOP_FT = np.concatenate([np.geomspace(0.05, 100, 35), np.geomspace(1e3, 1e30, 10)])
SOAKS_AWAY = ""  # no node has this name


class PondTable:
    """Depths are feet above the lowest stage. `flows` holds the outflow to each destination."""

    def __init__(self, pond: Pond) -> None:
        stages = pond.stages or []
        if len(stages) < 2:
            raise Unknown("at least two of its stages")
        elevations = [known(stage.elevation_ft, "the elevation of each stage") for stage in stages]
        outlets = known(pond.outlets, "its outlets")
        if len(outlets) > MOST_OUTLETS:
            raise CannotCompute(f"The portal routes a pond with at most {MOST_OUTLETS} outlets.")
        self.bottom, self.top = elevations[0], elevations[-1]
        start = self.bottom if pond.start_elevation_ft is None else pond.start_elevation_ft
        self.start_depth = max(float(start - self.bottom), 0)
        if start > self.top:
            raise CannotCompute(f"Its water starts at {start} ft, above its top stage. Check that figure.")
        for invert in (each.invert_ft for each in outlets if each.invert_ft is not None):
            if invert < self.bottom - DEEPEST_INVERT_FT:
                raise CannotCompute(
                    f"An outlet's invert, {invert} ft, is far below its floor at {self.bottom} ft. Check "
                    "that figure."
                )
        at = np.array([float(elevation - self.bottom) for elevation in elevations])
        self.depths = _depths(at, outlets, self.bottom)
        with np.errstate(all="ignore"):
            areas, self.storage = _shape(pond, at, self.depths)
            self.flows = _flows(pond, outlets, self.depths, areas, self.bottom)
        self.outflow: Series = sum(self.flows.values(), np.zeros_like(self.depths))
        if not (areas[-1] > 1e-6 and np.isfinite(self.storage).all()):
            raise CannotCompute("It holds no water at its top stage. Check its areas or storage.")
        if (np.diff(self.outflow) < -1e-9 * self.outflow[1:]).any():
            self._hold_outflow()

    def _hold_outflow(self) -> None:
        """Routing needs an outflow that never falls as the water rises, so a dip is bridged."""
        held = np.maximum.accumulate(self.outflow)
        source = np.maximum.accumulate(np.where(self.outflow == held, np.arange(len(held)), 0))
        self.flows, self.outflow = {to: flow[source] for to, flow in self.flows.items()}, held


def _depths(stages: Series, outlets: list[Outlet], bottom: Decimal) -> Series:
    crests = [float(outlet.invert_ft - bottom) for outlet in outlets if outlet.invert_ft is not None]
    rated = [
        float(point.elevation_ft - bottom) + offset
        for outlet in outlets
        for point in outlet.points or []
        if point.elevation_ft is not None
        for offset in (-0.001, 0)
    ]
    near_crests = np.add.outer(crests, ABOVE_A_CREST_FT).ravel()
    top = stages[-1]
    depths = np.concatenate([[0.001], stages, top * EVENLY, top + ABOVE_THE_TOP_FT, near_crests, rated])
    return np.unique(np.maximum(depths, 0).round(6))


def _shape(pond: Pond, at: Series, depths: Series) -> tuple[Series, Series]:
    """The water's surface and the storage at each depth. Above the top stage the walls are vertical."""
    given_areas = [float(stage.area_sf) for stage in pond.stages or [] if stage.area_sf is not None]
    given_storage = [float(stage.storage_cf) for stage in pond.stages or [] if stage.storage_cf is not None]
    if len(given_areas) == len(at):
        areas = np.interp(depths, at, given_areas)
        layers = (areas[1:] + areas[:-1]) / 2 * (depths[1:] - depths[:-1])
    elif len(given_storage) == len(at):
        slopes = np.diff(given_storage) / np.diff(at)
        areas = slopes[np.searchsorted(at[1:-1].round(6), depths)]
        layers = areas[1:] * (depths[1:] - depths[:-1])
    else:
        raise Unknown("an area for every stage, or else a storage for every stage")
    return areas, np.concatenate([[0], layers.cumsum()])


def _flows(
    pond: Pond, outlets: list[Outlet], depths: Series, areas: Series, bottom: Decimal
) -> dict[str, Series]:
    """An outlet that others flow through takes only their water, and no more of it than it can pass."""
    named = {outlet.name: index for index, outlet in enumerate(outlets)}
    feeders: dict[int, list[int]] = {index: [] for index in range(len(outlets))}
    for index, outlet in enumerate(outlets):
        if outlet.through:
            feeders[named[outlet.through]].append(index)
    passed: dict[int, Series] = {}
    flows: dict[str, Series] = defaultdict(lambda: np.zeros_like(depths))
    for index in TopologicalSorter(feeders).static_order():
        outlet = outlets[index]
        passed[index] = flow = capacity(outlet, depths, areas, bottom)
        flow[0] = 0  # an empty pond passes nothing, even through an outlet below its floor
        if feeders[index]:
            np.minimum(flow, sum(passed[feeder] for feeder in feeders[index]), out=flow)
        if not outlet.through:
            soaks = outlet.type is OutletType.EXFILTRATION
            flows[SOAKS_AWAY if soaks else known(outlet.drains_to or pond.drains_to, "where it drains")] += (
                flow
            )
    return dict(flows)
