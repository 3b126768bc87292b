"""What a pond's volumes hold at each depth, and the areas through which water can soak away."""

from collections import defaultdict
from decimal import Decimal
from itertools import pairwise
from math import pi, sqrt
from struct import pack

import numpy as np

from standards.choices import SliceShape, SoakedArea
from standards.drainage import Pond
from standards.hydrology.gaps import CannotCompute, Unknown
from standards.hydrology.timeline import Series
from standards.storage import DIMENSIONS, Volume, column

JUST_WET_FT = 0.001  # a floor is dry at its own level, and under water from this much above it
MILLION = Decimal(10**6)  # levels are kept to a millionth of a foot
STANDPIPE_SF = 1.0  # above a closed top, or in a catch basin, water has next to no room


class _Table:
    """One copy of one volume, as if it were empty. Its levels are feet above the pond's floor."""

    def __init__(self, volume: Volume, bottom: Decimal) -> None:
        stages = volume.stages or []
        self.volume, self.conic = volume, volume.shape is SliceShape.CONIC
        self.levels = [round((elevation - bottom) * MILLION) / 1e6 for elevation in volume.elevations]
        self.floor, self.top = self.levels[0], self.levels[-1]
        self.heights = [head - foot for foot, head in pairwise(self.levels)]
        if not all(self.heights):
            raise CannotCompute("Two of its stages are at all but the same elevation. Remove one.")
        voids = [1.0 if stage.voids_pct is None else float(stage.voids_pct) / 100 for stage in stages[1:]]
        self.is_layered = min(voids) < 1
        # Each slice has an area at its foot and at its head.
        if areas := column(stages, "area_sf"):
            self.feet, self.heads = areas[:-1], areas[1:]
        elif stored := column(stages, "storage_cf"):
            self.feet = self.heads = (np.diff(stored) / self.heights).tolist()
        else:
            raise Unknown(f"an area for every stage{_of(volume)}, or else a storage for every stage")
        # At d above a slice's foot, the area is that at its foot + widening * d + curving * d².
        slices, held = [self.floor, 0.0, 0.0, 0.0, 0.0, 0.0], 0.0  # under the floor there is nothing
        for level, height, foot, head, share in zip(
            self.levels, self.heights, self.feet, self.heads, voids, strict=False
        ):
            curving = ((sqrt(head) - sqrt(foot)) / height) ** 2 if self.conic else 0.0
            widening = (head - foot) / height - curving * height
            slices += level, foot, widening, curving, share, held
            held += share * height * (foot + height * (widening / 2 + height * curving / 3))
        slices += self.top, self.heads[-1], 0.0, 0.0, 0.0, held  # above the top, it keeps the top's area
        self._slices = np.frombuffer(pack(f"{len(slices)}d", *slices)).reshape(-1, 6)

    def _at(self, depths: Series) -> Series:
        """Return the figures of the slice that each depth is in."""
        return self._slices.take(self._slices[1:, 0].searchsorted(depths), axis=0).T

    def surface(self, depths: Series) -> Series:
        level, foot, widening, curving, _, _ = self._at(depths)
        wet = depths - level
        return np.maximum(foot + wet * (widening + wet * curving), 0)

    def stored(self, depths: Series) -> Series:
        level, foot, widening, curving, voids, below = self._at(depths)
        wet = depths - level
        gained = widening * 0.5 + wet * curving / 3 if self.conic else widening * 0.5
        held: Series = below + wet * voids * (foot + wet * gained)
        return held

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
        row = np.searchsorted(self.levels[1:-1], depths)
        whole = slant * (around[1:] + around[:-1]) / 2
        mean_around = (around[row] + np.interp(depths, self.levels, around)) / 2
        part = (climbed - (slant.cumsum() - slant)[row]) * mean_around
        return (self.feet[0] + (whole.cumsum() - whole)[row] + part) * (depths > self.floor)


def _of(volume: Volume) -> str:
    return f' of "{volume.name}"' if volume.name else ""


def _require_stages(volume: Volume) -> None:
    if volume.type in DIMENSIONS:
        for field, words in ({"invert_ft": "bottom elevation"} | DIMENSIONS[volume.type]).items():
            if getattr(volume, field) is None:
                raise Unknown(f"the {words}{_of(volume) or ' of each volume'}")
    if len(volume.stages or []) < 2:
        raise Unknown(f"at least two stages{_of(volume)}" if _of(volume) else "at least two of its stages")
    if len(volume.elevations) < len(volume.stages or []):
        raise Unknown(f"the elevation of each stage{_of(volume)}")


class Storage:
    """All the volumes of a pond that has any. Depths are feet above the lowest stage."""

    def __init__(self, pond: Pond) -> None:
        if not (volumes := pond.storage):
            raise Unknown("at least two of its stages")
        for volume in volumes:
            _require_stages(volume)
        self.bottom = min([volume.elevations[0] for volume in volumes])
        tables = {volume.name or index: _Table(volume, self.bottom) for index, volume in enumerate(volumes)}
        self._open, self.top = bool(pond.stages), max([table.top for table in tables.values()])
        self._outer: list[_Table] = []
        self._weights: dict[_Table, float] = {}  # what a cubic foot adds: its voids, less those it displaces
        self.levels: list[float] = []
        self._open_sf = 0.0  # the area that is open to water at the top stage
        for table in tables.values():
            volume = table.volume
            weight = float(volume.voids_pct) / 100
            if not volume.inside:
                self._outer.append(table)
            elif (bed := tables[volume.inside]).is_layered:
                raise CannotCompute(
                    "A volume is inside one whose voids change by stage. Split that one into layers."
                )
            elif whole_cf := volume.whole_cf:
                weight -= float(bed.volume.voids_pct) / 100 * (volume.displaced_cf or 0) / whole_cf
            self._weights[table] = weight * volume.count
            self.levels += table.floor + JUST_WET_FT, *table.levels
            if table.top == self.top:
                self._open_sf += table.heads[-1] * self._weights[table]

    @property
    def floor_sf(self) -> float:
        """Return the largest floor at any one level, so that a small sump does not stand for the pond."""
        floors: dict[float, float] = defaultdict(float)
        for table in self._outer:
            floors[table.floor] += table.feet[0] * table.volume.count
        return max(floors.values())

    @property
    def holds_water(self) -> bool:
        """Return whether the pond has any room for water.

        A pipe or a chamber closes at its top, but a pond's own stages that do so have a figure wrong.
        """
        if self._open:
            return self._open_sf > 1e-6
        return (
            sum(weight * (max(table.heads) + table.feet[0]) for table, weight in self._weights.items()) > 1e-6
        )

    def stored(self, depths: Series) -> Series:
        """Return the cubic feet that are held at each depth. Above the top stage the walls are vertical."""
        stored = max(self._open_sf, STANDPIPE_SF) * np.maximum(depths - self.top, 0.0)
        for table, weight in self._weights.items():
            stored += weight * table.stored(depths)
        return np.maximum.accumulate(stored)  # thick walls can seem to displace more than a slice holds

    def area(self, depths: Series, over: SoakedArea) -> Series:
        """Return the area that soaks at each depth. A buried volume touches no soil, so it gives none."""
        total = np.zeros(len(depths))
        for table in self._outer:
            area = table.wetted(depths) if over is SoakedArea.WETTED else table.surface(depths)
            if over is SoakedArea.HORIZONTAL:
                area = np.maximum.accumulate(area)
            total += table.volume.count * area
        return total
