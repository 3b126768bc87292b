"""Cutting the town's land into lots, the same way each time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import sqrt
from random import Random
from typing import Any

import shapely
from shapely.ops import nearest_points, substring

from somerset.demo.town import layout
from somerset.demo.town.curves import banks, blob, winding
from somerset.demo.town.layout import PLOTS, STREETS, Plot, Street

ACRE, HALF_A_ROAD, FIELD, RIVER_WIDTH = 43_560, 33, 1150, 190  # in square feet, and feet
FIRST_POND_LOT, POND_LOTS, PONDS_APART = 100, 20, 750


@dataclass
class Lot:
    shape: Any
    address: str = ""
    key: int | None = None  # what the demo's stories know it by


def _largest(shape: Any) -> Any:
    return max(shapely.get_parts(shape), key=shapely.area, default=shapely.Polygon())


class Town:
    """The town's streets, waters and lots. The cases get their land first."""

    def __init__(self) -> None:
        self.chance = Random(158)
        self.streets = {street: winding(street.course) for street in STREETS}
        self.river_line, self.creek = winding(layout.RIVER), winding(layout.CREEK)
        self.river = banks(self.river_line, RIVER_WIDTH)
        self.waters = self.river | self.creek.buffer(45)
        self.marshes = [blob(*marsh, self.chance) - self.river for marsh in layout.MARSHES]
        roads = shapely.union_all(
            [line.buffer(HALF_A_ROAD, cap_style="flat") for line in self.streets.values()]
        )
        whole = shapely.box(layout.WEST, layout.SOUTH, layout.EAST, layout.NORTH)
        self.land = whole - roads - self.waters - self.river.buffer(50).simplify(5)
        self.lots: list[Lot] = []
        for key, plot in PLOTS.items():
            self.lots.append(Lot(self._of_its_acres(plot), plot.address, key))
        for street, is_odd in product(STREETS, (True, False)):
            self._line_with_lots(street, is_odd)
        self._share_out_the_rest()
        self._choose_pond_lots()
        self.by_key = {lot.key: lot for lot in self.lots if lot.key}

    def _frontage(self, street: Street, is_odd: bool, start: float, width: float, depth: float) -> Any:
        """Return the land along one side of a stretch of street."""
        stretch = substring(self.streets[street], start, start + width)
        return stretch.buffer((depth + HALF_A_ROAD) * (1 if is_odd else -1), single_sided=True)

    def _free(self, wanted: Any) -> Any:
        """Return the largest piece of this land that is no road, no water and nobody's lot."""
        taken = shapely.STRtree([lot.shape for lot in self.lots])
        piece = wanted - shapely.union_all(taken.geometries[taken.query(wanted)])
        if piece.area:
            piece &= shapely.make_valid(shapely.clip_by_rect(self.land, *wanted.buffer(5).bounds))
        return _largest(piece.buffer(-12, join_style="mitre")).buffer(12, join_style="mitre")  # no slivers

    def _of_its_acres(self, plot: Plot) -> Any:
        street = next(street for street in STREETS if street.name == plot.street)
        start, area = (plot.house - street.first_house) * street.feet_a_number, float(plot.acres) * ACRE
        side, stretch = sqrt(area), self.chance.uniform(0.95, 1.15)
        for _ in range(12):
            shape = self._free(
                self._frontage(street, plot.house % 2 == 1, start, side * stretch, side / stretch)
            )
            side *= sqrt(area / shape.area)
        return shape

    def _line_with_lots(self, street: Street, is_odd: bool) -> None:
        (usual_width, depth), line, start = street.lots, self.streets[street], 0.0
        used = {plot.house for plot in PLOTS.values() if plot.street == street.name}
        while start < line.length - usual_width / 2:
            width = usual_width * self.chance.uniform(0.8, 1.3)
            deeper = 1 if street.lots == layout.HOUSES else self.chance.choice((1, 1, 1.25))
            shape = self._free(self._frontage(street, is_odd, start, width, depth * deeper))
            house = street.first_house + round(start / street.feet_a_number)
            house += house % 2 != is_odd
            is_a_lot = shape.area > 0.45 * width * depth and shape.distance(line) < HALF_A_ROAD + 2
            if is_a_lot and house not in used:
                self.lots.append(Lot(shape, f"{house} Sample {street.name}"))
                used.add(house)
            start += width if is_a_lot else usual_width / 4

    def _leftovers(self) -> Iterator[Any]:
        rest = self.land - shapely.union_all([lot.shape.buffer(0.5, join_style="mitre") for lot in self.lots])
        for x, y in product(range(layout.WEST, layout.EAST, FIELD), range(layout.SOUTH, layout.NORTH, FIELD)):
            field = rest & shapely.box(x, y, x + FIELD, y + FIELD)
            yield from shapely.get_parts(field.buffer(-3, join_style="mitre").buffer(3, join_style="mitre"))

    def _share_out_the_rest(self) -> None:
        """Make fields of the land behind the lots, and add each scrap to the lot beside it."""
        pieces = sorted((piece for piece in self._leftovers() if piece.area), key=shapely.area, reverse=True)
        for piece in pieces:
            if piece.area > ACRE and piece.buffer(-70).area:
                self.lots.append(Lot(piece))
                continue
            wider, others = piece.buffer(1, join_style="mitre"), [lot for lot in self.lots if not lot.key]
            shared = shapely.area(shapely.intersection(wider, [lot.shape for lot in others]))
            if shared.max():
                neighbor = others[shared.argmax()]
                neighbor.shape = _largest(neighbor.shape | wider).simplify(1)

    def _choose_pond_lots(self) -> None:
        """Number the roomy lots that lie lowest, which are those nearest the water, and keep them apart."""
        roomy = [lot for lot in self.lots if lot.address and not lot.key and lot.shape.buffer(-85).area]
        chosen: list[Lot] = []
        for lot in sorted(roomy, key=lambda lot: lot.shape.distance(self.waters)):
            if all(lot.shape.centroid.distance(other.shape.centroid) > PONDS_APART for other in chosen):
                chosen.append(lot)
        for key, lot in enumerate(chosen[:POND_LOTS], FIRST_POND_LOT):
            lot.key = key

    def ponds_on(self, key: int, count: int = 1) -> list[Any]:
        """Return the outlines of a lot's ponds, which lie in a row at its low side."""
        land, ponds, chance = self.by_key[key].shape, [], Random(key)
        for _ in range(count):
            room = shapely.maximum_inscribed_circle(land).length
            radius = min(0.7 * room, chance.uniform(85, 115))
            low = nearest_points(land.buffer(-1.2 * radius), self.waters)[0]
            ponds.append(blob(low.x, low.y, radius, chance))
            land -= low.buffer(radius)
        return ponds


the_town = cache(Town)
