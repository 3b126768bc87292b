"""What plan data says of one practice's levels and sizes. What it does not say raises `CannotCompute`."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from math import inf, pi, sqrt

import numpy as np

from standards.choices import OutletType, SoakedArea, Stage
from standards.drainage import Pond, Reach, Subcatchment
from standards.hydrology.gaps import CannotCompute, Unknown, known
from standards.hydrology.network import destinations, drainage, nodes_of
from standards.hydrology.ponds import PondTable
from standards.hydrology.results import Hydrology, Result
from standards.hydrology.storage import Storage
from standards.outlets import Outlet
from standards.plan import InfiltrationDevice, Plan
from standards.practices import PlannedPractice
from standards.soaking import opening_levels
from standards.storage import PondStage, Volume


@dataclass(frozen=True)
class Site:
    """A plan after development. Its hydrology is None while that is being recomputed."""

    plan: Plan
    hydrology: Hydrology | None

    @cached_property
    def _feeders(self) -> dict[str, list[str]]:
        feeders = defaultdict(list)
        for name, below in drainage(self.plan, Stage.POST).items():
            for destination in below:
                feeders[destination].append(name)
        return feeders

    @cached_property
    def _is_connected(self) -> bool:
        nodes = [node for node in nodes_of(self.plan) if node.stage is not Stage.PRE]
        return all(node.stage and None not in destinations(node) for node in nodes)

    def land_above(self, name: str) -> list[Subcatchment]:
        """Return every subcatchment whose water can reach this node, a neighbor's too."""
        if not self._is_connected:
            raise Unknown("where everything drains after development")
        above, waiting = set[str](), [name]
        while waiting:
            found = set(self._feeders.get(waiting.pop(), ())) - above
            above |= found
            waiting += found
        land = [
            area for area in self.plan.subcatchments or [] if area.stage is Stage.POST and area.name in above
        ]
        if not land:
            raise Unknown("which land drains to it")
        if not all(area.covers and None not in [cover.acres for cover in area.covers] for area in land):
            raise Unknown("the acres of all the land that drains to it")
        return land


@dataclass(frozen=True)
class Shape:
    """One practice on its site. Levels are elevations in feet."""

    practice: PlannedPractice
    site: Site

    @property
    def pond(self) -> Pond:
        pond = known(self.practice.pond, "its stages and outlets")
        if pond.unread:
            raise CannotCompute("Its model has an input that the import did not understand.")
        return pond

    @property
    def device(self) -> InfiltrationDevice:
        return known(self.practice.device, "its soil and what drains to it, as an infiltration device")

    @property
    def reach(self) -> Reach:
        swale = self.practice.swale
        return known(swale.reach if swale else None, "its length, slope and section")

    @cached_property
    def storage(self) -> Storage:
        return Storage(self.pond)

    @cached_property
    def table(self) -> PondTable:
        return PondTable(self.pond)

    @property
    def outlets(self) -> list[Outlet]:
        return [outlet for outlet in known(self.pond.outlets, "its outlets") if outlet.count]

    def in_storm(self, storm: str) -> Result:
        if (hydrology := self.site.hydrology) is None:
            raise CannotCompute("The hydrology is still being recomputed.")
        if storm not in (self.site.plan.method.rainfall_in or {}):
            raise Unknown(f"the depth of the {storm}-year storm")
        if result := hydrology.at(self.practice.name, Stage.POST, storm):
            return result
        raise CannotCompute(f"The portal could not route the {storm}-year storm through it.")

    def level_in(self, storm: str) -> float:
        return known(self.in_storm(storm).peak_elevation_ft, "its stages")

    @property
    def top(self) -> Decimal:
        """Return its top stage, or its flood elevation if that is lower."""
        top = known(self.pond.top_ft, "its stages")
        return top if self.pond.flood_elevation_ft is None else min(top, self.pond.flood_elevation_ft)

    @cached_property
    def openings(self) -> list[Decimal]:
        """Return each level at which open water starts to leave, lowest first."""
        return known(opening_levels(self.pond), "its outlets, with the invert of each")

    @property
    def spillway(self) -> Decimal:
        """Return the crest of its spillway, which is its highest outlet if that is a free weir."""
        weirs = (OutletType.WEIR, OutletType.V_NOTCH)
        crests = [
            known(outlet.invert_ft, "the invert of its weir")
            for outlet in self.outlets
            if outlet.type in weirs and not outlet.through
        ]
        if (
            not (crests and self.openings)
            or max(crests) < self.openings[-1]
            or max(crests) == self.openings[0]
        ):
            raise CannotCompute("The plan data shows no weir above its other outlets.")
        return max(crests)

    def area_at(self, level: Decimal) -> float:
        depth = max(float(level - self.storage.bottom), 1e-6)
        return round(float(self.storage.area(np.array([depth]), SoakedArea.SURFACE)[0]), 1)

    @property
    def pool_level(self) -> Decimal:
        """Return the level of the permanent pool, which is that of the lowest outlet."""
        if not self.openings:
            raise Unknown("the outlet that sets its pool's level")
        return max(self.openings[0], self.storage.bottom)

    @property
    def pool_cf(self) -> float:
        depth = np.array([float(self.pool_level - self.storage.bottom)])
        return float(self.pond.permanent_pool_cf) + float(self.storage.stored(depth)[0])

    @cached_property
    def ground(self) -> Decimal:
        """Return the level at which open water starts, above any soil and stone."""
        floors = [
            low.elevation_ft
            for volume in self._outer
            for low, _ in _open_slices(volume)
            if low.elevation_ft is not None
        ]
        return known(min(floors, default=None), "the stages above its soil or stone")

    @property
    def overflow(self) -> Decimal:
        """Return the level to which water ponds before it leaves over the surface."""
        return min([self.top, *(level for level in self.openings if level > self.ground)])

    @property
    def _outer(self) -> list[Volume]:
        """Return the volumes that touch the ground, once each is known to have all its stages."""
        if not self.storage.holds_water:
            raise CannotCompute("It holds no water at its top stage.")
        return [volume for volume in self.pond.storage if not volume.inside and volume.count]

    @property
    def buried_ft(self) -> float:
        """Return how deep its soil and stone are, which is nothing if the model leaves them out."""
        slices = sorted(
            (float(low.elevation_ft or 0), float(high.elevation_ft or 0))
            for volume in self._outer
            for low, high in pairwise(volume.stages or [])
            if not _is_open(volume, high)
        )
        depth, reached = 0.0, -inf
        for floor, top in slices:  # beds side by side do not add up
            depth += max(top - max(floor, reached), 0)
            reached = max(reached, top)
        return depth

    def hours_to_fall(self, start: Decimal, end: Decimal) -> float:
        """Return how long its outlets take to lower the water, with none coming in. It may be infinite."""
        table = self.table
        low, high = max(float(end - table.bottom), float(table.depths[1])), float(start - table.bottom)
        if high <= low:
            return 0
        depths = np.concatenate([[low], table.depths[(table.depths > low) & (table.depths < high)], [high]])
        stored, outflow = (
            np.interp(depths, table.depths, series) for series in (table.storage, table.outflow)
        )
        if outflow.min() <= 0:
            return inf
        return float((np.diff(stored) / ((outflow[1:] + outflow[:-1]) / 2)).sum()) / 3600

    def steepest_side(self, above: Decimal) -> tuple[float, bool]:
        """Return the run for each foot of rise of its steepest side, and whether that is known.

        With areas and no perimeters, it is the flattest that any shape could have, which is a circle's.
        """
        stated, bounds = [], []
        for volume in self._outer:
            for low, high in _open_slices(volume):
                if high.elevation_ft is None or low.elevation_ft is None or high.elevation_ft <= above:
                    continue
                if volume.side_slope is not None:
                    stated.append(float(volume.side_slope))
                    continue
                areas = [float(known(stage.area_sf, "the area of each stage")) for stage in (low, high)]
                spread = max(areas[1] - areas[0], 0) / float(high.elevation_ft - low.elevation_ft)
                if low.perimeter_ft and high.perimeter_ft:
                    stated.append(spread / float((low.perimeter_ft + high.perimeter_ft) / 2))
                elif any(areas):
                    bounds.append(spread / sum(sqrt(pi * area) for area in areas))
        return known(min(stated + bounds, default=None), "its stages above the water"), not bounds


def _is_open(volume: Volume, stage: PondStage) -> bool:
    """Say whether only water lies under this stage, and no soil or stone."""
    return volume.voids_pct == 100 and stage.voids_pct in (None, 100)


def _open_slices(volume: Volume) -> list[tuple[PondStage, PondStage]]:
    return [(low, high) for low, high in pairwise(volume.stages or []) if _is_open(volume, high)]
