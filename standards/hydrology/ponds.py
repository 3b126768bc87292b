"""A plan's pond, turned into the table that routing needs."""

from decimal import Decimal
from functools import cached_property, reduce

import numpy as np

from standards.choices import OutletType
from standards.drainage import Pond
from standards.hydrology.gaps import CannotCompute, known
from standards.hydrology.outlets import capacity
from standards.hydrology.storage import JUST_WET_FT, STANDPIPE_SF, Storage
from standards.hydrology.timeline import Series
from standards.outlets import Outlet

MOST_OUTLETS, DEEPEST_INVERT_FT = 50, 30
EVENLY = np.linspace(0, 1, 81)
ABOVE_A_CREST_FT = np.concatenate([[0, JUST_WET_FT], np.geomspace(0.002, 2, 30)])  # where flow curves most
ABOVE_THE_TOP_FT = np.concatenate([np.geomspace(0.05, 100, 35), np.geomspace(1e3, 1e33, 11)])
CATCH_BASIN_DEPTH_FT = 8.0  # how far up its table is fine
SOAKS_AWAY = ""  # no node has this name


class PondTable:
    """A pond's storage and outflow at each depth.

    Depths are feet above the lowest stage, or above a catch basin's lowest outlet. `flows` holds the outflow
    to each destination.
    """

    def __init__(self, pond: Pond) -> None:
        self.pond, storage = pond, None if pond.is_catch_basin else Storage(pond)
        self.outlets = known(pond.outlets, "its outlets")
        if len(self.outlets) > MOST_OUTLETS:
            raise CannotCompute(f"The portal routes a pond with at most {MOST_OUTLETS} outlets.")
        self.bottom, self.top = storage.bottom if storage else _lowest_outlet(self.outlets), pond.top_ft
        start = self.bottom if pond.start_elevation_ft is None or not storage else pond.start_elevation_ft
        self.start_depth = max(float(start - self.bottom), 0)
        if storage and self.top is not None and start > self.top:
            raise CannotCompute(f"Its water starts at {start} ft, above its top stage. Check that figure.")
        crests = [] if pond.tailwater_ft is None else [float(pond.tailwater_ft - self.bottom)]
        for outlet in self.outlets:
            if (invert := outlet.invert_ft) is not None:
                crests.append(float(invert - self.bottom))
                if crests[-1] < -DEEPEST_INVERT_FT:
                    raise CannotCompute(
                        f"An outlet's invert, {invert} ft, is far below its floor at {self.bottom} ft. Check "
                        "that figure."
                    )
        levels = storage.levels if storage else [JUST_WET_FT, CATCH_BASIN_DEPTH_FT]
        top = storage.top if storage else CATCH_BASIN_DEPTH_FT
        self.depths = _depths(levels + _corners(self.outlets, self.bottom), top, crests)
        self._feeders, self._order = _in_series(self.outlets)
        self.storage = storage.stored(self.depths) if storage else STANDPIPE_SF * self.depths
        self._passed = self._through_each(storage)
        if storage and not storage.holds_water:
            raise CannotCompute("It holds no water at its top stage. Check its areas or storage.")
        self.flows = self._by_destination()
        self.outflow: Series = reduce(np.add, self.flows.values() or [np.zeros(len(self.depths))])
        if np.count_nonzero(self.outflow[1:] * (1 + 1e-9) < self.outflow[:-1]):
            self._hold_outflow()

    def _through_each(self, storage: Storage | None) -> dict[int, Series]:
        """Return the flow through each outlet, by its index, as the outlets that feed it allow."""
        passed: dict[int, Series] = {}
        no_area = np.zeros(len(self.depths))
        for index in self._order:
            outlet, areas = self.outlets[index], no_area
            if storage and outlet.rate_in_per_h is not None:
                areas = storage.area(self.depths, outlet.over)
            passed[index] = flow = capacity(outlet, self.depths, areas, self.bottom, self.pond.tailwater_ft)
            flow[0] = 0  # an empty pond passes nothing, even through an outlet below its floor
            if feeders := self._feeders[index]:
                np.minimum(flow, sum(passed[feeder] for feeder in feeders), out=flow)
        return passed

    def _by_destination(self) -> dict[str, Series]:
        flows: dict[str, Series] = {}
        for index, outlet in enumerate(self.outlets):
            if outlet.through:
                continue
            named = outlet.drains_to or self.pond.drains_to
            to = SOAKS_AWAY if outlet.soaks_away else known(named, "where it drains")
            flows[to] = flows[to] + self._passed[index] if to in flows else self._passed[index]
        return flows

    @cached_property
    def pool_ft(self) -> float:
        """Return the mean depth of the permanent pool, with the water that is held below the lowest outlet.

        Soaking away is no outlet, and a storm's tailwater makes no pool.
        """
        if self.pond.tailwater_ft is not None:
            return PondTable(self.pond.model_copy(update={"tailwater_ft": None})).pool_ft
        surface = (flows for to, flows in self.flows.items() if to != SOAKS_AWAY)
        leaves = (sum(surface, np.zeros_like(self.depths)) > 0) | (self.depths > DEEPEST_INVERT_FT)
        row = int(leaves.argmax()) - 1
        held_cf = self.storage[row] if self.depths[row] > JUST_WET_FT else 0
        area_sf = (self.storage[row + 1] - self.storage[row]) / (self.depths[row + 1] - self.depths[row])
        return float((float(self.pond.permanent_pool_cf) + held_cf) / max(area_sf, STANDPIPE_SF))

    @cached_property
    def filtered(self) -> dict[str, Series]:
        """Return the part of the outflow to each destination that has passed through a filter."""
        through: dict[int, Series] = {}
        flows: dict[str, Series] = {}
        for index in self._order:
            outlet, feeders, passed = self.outlets[index], self._feeders[index], self._passed[index]
            offered = np.maximum(sum(self._passed[feeder] for feeder in feeders), 1e-300)
            share = 1 if outlet.is_filter else sum(through[feeder] for feeder in feeders) / offered
            through[index] = passed * share
            if not (outlet.through or outlet.soaks_away):
                to = str(outlet.drains_to or self.pond.drains_to)
                flows[to] = flows.get(to, 0) + through[index]
        return {to: np.minimum(flow, self.flows[to]) for to, flow in flows.items()}

    def governing(self) -> list[Outlet | None]:
        """Return the outlet that sets how the discharge rises at each depth, or None where there is none."""
        governs: dict[int, Series] = {}

        def of_the_largest(indexes: list[int]) -> Series:
            flows = np.array([self._passed[index] for index in indexes])
            largest = np.argmax(np.diff(flows, prepend=0) + 1e-9 * flows, axis=0)  # a tie goes to the larger
            return np.array([governs[index] for index in indexes])[largest, np.arange(len(self.depths))]

        for index in self._order:
            governs[index] = np.where(self._passed[index] > 0, index, -1)
            if feeders := self._feeders[index]:
                holds_back = self._passed[index] < sum(self._passed[feeder] for feeder in feeders)
                governs[index] = np.where(holds_back, governs[index], of_the_largest(feeders))
        last = [
            index for index, outlet in enumerate(self.outlets) if not (outlet.through or outlet.soaks_away)
        ]
        indexes = of_the_largest(last).tolist() if last else [-1] * len(self.depths)
        return [self.outlets[index] if index >= 0 else None for index in indexes]

    def _hold_outflow(self) -> None:
        """Bridge any dip in the outflow, since routing needs one that never falls as the water rises."""
        held = np.maximum.accumulate(self.outflow)
        source = np.maximum.accumulate(np.where(self.outflow == held, np.arange(len(held)), 0))
        self.flows, self.outflow = {to: flow[source] for to, flow in self.flows.items()}, held


def _lowest_outlet(outlets: list[Outlet]) -> Decimal:
    levels = [
        *(outlet.invert_ft for outlet in outlets),
        *(point.elevation_ft for outlet in outlets for point in outlet.points or []),
    ]
    lowest = min((level for level in levels if level is not None), default=None)
    return known(lowest, "an outlet with its invert, since a catch basin stores nothing")


def _in_series(outlets: list[Outlet]) -> tuple[list[list[int]], list[int]]:
    """Return the outlets that flow through each one, and an order in which each comes after those.

    Plan data has no loops, so all are reached from the last ones.
    """
    feeders: list[list[int]] = [[] for _ in outlets]
    order = []
    for index, outlet in enumerate(outlets):
        if outlet.through:
            feeders[[other.name for other in outlets].index(outlet.through)].append(index)
        else:
            order.append(index)
    for index in order:
        order += feeders[index]
    return feeders, order[::-1]


def _corners(outlets: list[Outlet], bottom: Decimal) -> list[float]:
    """Return the depths at which an outlet's flow may jump or turn sharply, and those just under them."""
    elevations: list[Decimal | None] = []
    for outlet in outlets:
        if outlet.points:
            elevations += [point.elevation_ft for point in outlet.points]
        elif outlet.type is OutletType.EXFILTRATION:
            elevations += outlet.max_elevation_ft, bottom + outlet.phase_in_ft if outlet.phase_in_ft else None
    return [float(at - bottom) - under for at in elevations if at is not None for under in (JUST_WET_FT, 0)]


def _depths(levels: list[float], top: float, crests: list[float]) -> Series:
    """Return the depths of the table's rows, which lie closest where the flow changes fastest."""
    near_crests = [crest + ABOVE_A_CREST_FT for crest in crests]
    depths = np.concatenate([levels, top * EVENLY, top + ABOVE_THE_TOP_FT, *near_crests])
    depths = np.rint(np.maximum(depths, 0.0) * 1e6)
    depths.sort()
    below = depths[:-1]  # the highest only closes the list
    return below[below != depths[1:]] / 1e6
