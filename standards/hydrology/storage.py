"""What a pond's volumes hold at each depth, and the areas through which water can soak away."""

from collections import defaultdict
from decimal import Decimal
from math import pi

import numpy as np

from standards.choices import SliceShape, SoakedArea
from standards.drainage import Pond
from standards.hydrology.gaps import CannotCompute, Unknown, given_or, known
from standards.hydrology.timeline import Series
from standards.storage import DIMENSIONS, Volume, column

JUST_WET_FT = 0.001  # a floor is dry at its own level, and under water from this much above it
STANDPIPE_SF = 1.0  # above a closed top, or in a catch basin, water has next to no room


class _Table:
    """One copy of one volume, as if it were empty. Its levels are feet above the pond's floor."""

    def __init__(self, volume: Volume, bottom: Decimal) -> None:
        stages = volume.stages or []
        self.volume, self.conic = volume, volume.shape is SliceShape.CONIC
        self.levels: Series = np.array([float(elevation - bottom) for elevation in volume.elevations]).round(
            6
        )
        self.heights = self.levels[1:] - self.levels[:-1]
        if not self.heights.all():
            raise CannotCompute("Two of its stages are at all but the same elevation. Remove one.")
        self.voids = np.array([given_or(stage.voids_pct, 100) / 100 for stage in stages[1:]])
        # Each slice has an area at its foot and at its head.
        if areas := column(stages, "area_sf"):
            self.feet, self.heads = np.array(areas[:-1]), np.array(areas[1:])
        elif stored := column(stages, "storage_cf"):
            self.feet = self.heads = np.diff(stored) / self.heights
        else:
            raise Unknown(f"an area for every stage{_of(volume)}, or else a storage for every stage")

    def at(self, depths: Series) -> tuple[Series, Series]:
        """Return the surface area and the storage at each depth.

        Above its own top, the volume keeps that top's surface and stores no more.
        """
        row = self.levels[1:-1].searchsorted(depths)
        wet = np.minimum(np.maximum(depths - self.levels[row], 0), self.heights[row])
        foot, head, share = self.feet[row], self.heads[row], wet / self.heights[row]
        if self.conic:
            surface = (np.sqrt(foot) * (1 - share) + np.sqrt(head) * share) ** 2
        else:
            surface = foot + (head - foot) * share
        whole = self.heights * self._mean(self.feet, self.heads) * self.voids
        stored = (whole.cumsum() - whole)[row] + wet * self._mean(foot, surface) * self.voids[row]
        return surface * (depths > self.levels[0]), stored

    def _mean(self, low: Series, high: Series) -> Series:
        return (low + high + np.sqrt(low * high)) / 3 if self.conic else (low + high) / 2

    def wetted(self, depths: Series) -> Series:
        stages = self.volume.stages or []
        if wetted_sf := column(stages, "wetted_sf"):
            return np.interp(depths, self.levels, wetted_sf) * (depths > self.levels[0])
        if perimeters := column(stages, "perimeter_ft"):
            around = np.array(perimeters)
        elif self.conic:
            around = 2 * np.sqrt(pi * np.append(self.feet, self.heads[-1]))
        else:
            raise Unknown(f"the perimeter of every stage{_of(self.volume)}, for the wetted area")
        slant = np.hypot(self.heights, np.diff(around) / (2 * pi))
        # Up the slope, the perimeter is linear between stages, so the mean of its two ends is exact.
        climbed = np.interp(depths, self.levels, np.append(0, slant.cumsum()))
        row = self.levels[1:-1].searchsorted(depths)
        whole = slant * (around[1:] + around[:-1]) / 2
        mean_around = (around[row] + np.interp(depths, self.levels, around)) / 2
        part = (climbed - (slant.cumsum() - slant)[row]) * mean_around
        return (self.feet[0] + (whole.cumsum() - whole)[row] + part) * (depths > self.levels[0])


def _of(volume: Volume) -> str:
    return f' of "{volume.name}"' if volume.name else ""


def _require_stages(volume: Volume) -> None:
    if volume.type in DIMENSIONS:
        for field, words in ({"invert_ft": "bottom elevation"} | DIMENSIONS[volume.type]).items():
            known(getattr(volume, field), f"the {words}{_of(volume) or ' of each volume'}")
    if len(volume.stages or []) < 2:
        raise Unknown(f"at least two stages{_of(volume)}" if _of(volume) else "at least two of its stages")
    if len(volume.elevations) < len(volume.stages or []):
        raise Unknown(f"the elevation of each stage{_of(volume)}")


class Storage:
    """All the volumes of a pond that has any. Depths are feet above the lowest stage."""

    def __init__(self, pond: Pond) -> None:
        if not pond.storage:
            raise Unknown("at least two of its stages")
        for volume in pond.storage:
            _require_stages(volume)
        self.bottom = min(volume.elevations[0] for volume in pond.storage)
        self._tables = [_Table(volume, self.bottom) for volume in pond.storage]
        layered = {table.volume.name for table in self._tables if table.voids.min() < 1}
        if any(volume.inside in layered for volume in pond.storage if volume.inside):
            raise CannotCompute(
                "A volume is inside one whose voids change by stage. Split that one into layers."
            )
        self._open = bool(pond.stages)
        self._outer = [table for table in self._tables if not table.volume.inside]
        self._voids = {volume.name: float(volume.voids_pct) / 100 for volume in pond.storage}
        floors = [table.levels[0] + JUST_WET_FT for table in self._tables]
        self.levels: Series = np.concatenate([floors, *(table.levels for table in self._tables)])
        self.top = max(table.levels[-1] for table in self._tables)

    @property
    def floor_sf(self) -> float:
        """Return the largest floor at any one level, so that a small sump does not stand for the pond."""
        floors: dict[float, float] = defaultdict(float)
        for table in self._outer:
            floors[table.levels[0]] += float(table.feet[0]) * table.volume.count
        return max(floors.values())

    @property
    def holds_water(self) -> bool:
        """Return whether the pond has any room for water.

        A pipe or a chamber closes at its top, but a pond's own stages that do so have a figure wrong.
        """
        if self._open:
            return self.open_sf > 1e-6
        return (
            sum(self._weight(table) * float(table.heads.max() + table.feet[0]) for table in self._tables)
            > 1e-6
        )

    @property
    def open_sf(self) -> float:
        """Return the area that is open to water at the top stage."""
        return sum(
            float(table.heads[-1]) * self._weight(table)
            for table in self._tables
            if table.levels[-1] == self.top
        )

    def _weight(self, table: _Table) -> float:
        """Return what a cubic foot of a volume adds to the pond: its own voids, less those it displaces."""
        volume = table.volume
        weight = float(volume.voids_pct) / 100
        if volume.inside and (whole_cf := volume.whole_cf):
            weight -= self._voids[volume.inside] * (volume.displaced_cf or 0) / whole_cf
        return weight * volume.count

    def stored(self, depths: Series) -> Series:
        """Return the cubic feet that are held at each depth. Above the top stage the walls are vertical."""
        stored = max(self.open_sf, STANDPIPE_SF) * np.maximum(depths - self.top, 0)
        for table in self._tables:
            stored += self._weight(table) * table.at(depths)[1]
        return np.maximum.accumulate(stored)  # thick walls can seem to displace more than a slice holds

    def area(self, depths: Series, over: SoakedArea) -> Series:
        """Return the area that soaks at each depth. A buried volume touches no soil, so it gives none."""
        total = np.zeros_like(depths)
        for table in self._outer:
            area = table.wetted(depths) if over is SoakedArea.WETTED else table.at(depths)[0]
            if over is SoakedArea.HORIZONTAL:
                area = np.maximum.accumulate(area)
            total += table.volume.count * area
        return total
