"""What a pond's volumes hold at each depth, and the areas through which water can soak away."""

from collections import defaultdict
from decimal import Decimal
from functools import cached_property
from math import pi

import numpy as np
from numpy.typing import NDArray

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
        levels = [round(float(elevation - bottom) * 1e6) / 1e6 for elevation in volume.elevations]
        if len(set(levels)) < len(levels):
            raise CannotCompute("Two of its stages are at all but the same elevation. Remove one.")
        self.levels: Series = np.array(levels)
        self.floor, self.top, self.heights = levels[0], levels[-1], self.levels[1:] - self.levels[:-1]
        voids = [stage.voids_pct for stage in stages[1:]]
        self.is_layered = any(pct is not None and pct < 100 for pct in voids)
        self.voids = np.array([given_or(pct, 100) / 100 for pct in voids]) if self.is_layered else 1.0
        # Each slice has an area at its foot and at its head.
        if areas := column(stages, "area_sf"):
            stated = np.array(areas)
            self.feet, self.heads = stated[:-1], stated[1:]
        elif stored := column(stages, "storage_cf"):
            self.feet = self.heads = np.diff(stored) / self.heights
        else:
            raise Unknown(f"an area for every stage{_of(volume)}, or else a storage for every stage")
        # Within a slice, the area is that at its foot + widening * d + curving * d², at d above the foot.
        self.widening, self.curving = (self.heads - self.feet) / self.heights, np.zeros(len(self.heights))
        if self.conic:
            self.curving = ((np.sqrt(self.heads) - np.sqrt(self.feet)) / self.heights) ** 2
            self.widening -= self.curving * self.heights

    def _slices(self, depths: Series) -> tuple[NDArray[np.intp], Series]:
        """Return the slice that each depth is in, and the water's height above that slice's foot."""
        within = np.minimum(np.maximum(depths, self.floor), self.top)
        row = self.levels[1:-1].searchsorted(within)
        return row, within - self.levels[row]

    def surface(self, depths: Series) -> Series:
        """Return the surface area at each depth. Above its own top, the volume keeps that top's."""
        row, wet = self._slices(depths)
        area = self.feet[row] + wet * (self.widening[row] + wet * self.curving[row])
        return np.maximum(area, 0) * (depths > self.floor)

    def stored(self, depths: Series) -> Series:
        """Return the storage at each depth. Above its own top, the volume stores no more."""
        row, wet = self._slices(depths)
        first, second = self.feet * self.voids, self.widening * (self.voids / 2)
        third = self.curving * (self.voids / 3)
        whole = self.heights * (first + self.heights * (second + self.heights * third))
        return (whole.cumsum() - whole)[row] + wet * (first[row] + wet * (second[row] + wet * third[row]))

    def wetted(self, depths: Series) -> Series:
        stages = self.volume.stages or []
        if wetted_sf := column(stages, "wetted_sf"):
            return np.interp(depths, self.levels, wetted_sf) * (depths > self.floor)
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
        return (self.feet[0] + (whole.cumsum() - whole)[row] + part) * (depths > self.floor)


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
        layered = {table.volume.name for table in self._tables if table.is_layered}
        if any(volume.inside in layered for volume in pond.storage if volume.inside):
            raise CannotCompute(
                "A volume is inside one whose voids change by stage. Split that one into layers."
            )
        self._open = bool(pond.stages)
        self._outer = [table for table in self._tables if not table.volume.inside]
        self._voids = {volume.name: float(volume.voids_pct) / 100 for volume in pond.storage}
        floors = [table.floor + JUST_WET_FT for table in self._tables]
        self.levels: Series = np.concatenate([floors, *(table.levels for table in self._tables)])
        self.top = max(table.top for table in self._tables)

    @property
    def floor_sf(self) -> float:
        """Return the largest floor at any one level, so that a small sump does not stand for the pond."""
        floors: dict[float, float] = defaultdict(float)
        for table in self._outer:
            floors[table.floor] += float(table.feet[0]) * table.volume.count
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

    @cached_property
    def open_sf(self) -> float:
        """Return the area that is open to water at the top stage."""
        return sum(
            float(table.heads[-1]) * self._weight(table) for table in self._tables if table.top == self.top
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
            stored += self._weight(table) * table.stored(depths)
        return np.maximum.accumulate(stored)  # thick walls can seem to displace more than a slice holds

    def area(self, depths: Series, over: SoakedArea) -> Series:
        """Return the area that soaks at each depth. A buried volume touches no soil, so it gives none."""
        total = np.zeros_like(depths)
        for table in self._outer:
            area = table.wetted(depths) if over is SoakedArea.WETTED else table.surface(depths)
            if over is SoakedArea.HORIZONTAL:
                area = np.maximum.accumulate(area)
            total += table.volume.count * area
        return total
