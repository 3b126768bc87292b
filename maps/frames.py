"""The part of the world that a small map shows, in the pixels of Web Mercator."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import asinh, atan, ceil, cos, degrees, floor, log2, pi, radians, sinh, tan
from typing import NamedTuple

WIDTH, HEIGHT, MARGIN, TILE = 360, 260, 55, 256  # in pixels, as a phone shows it
CLOSEST_ZOOM = 17.5
EQUATOR_FT = 131_479_714
SCALE_BARS_FT, LONGEST_BAR = (52_800, 5280, 2000, 1000, 500, 200, 100), 100
Corners = Sequence[Sequence[float]]  # each a longitude and a latitude


class Tile(NamedTuple):
    """One square of a background, and where it goes."""

    address: str
    x: float
    y: float
    size: float


def _on_the_world(corner: Sequence[float]) -> tuple[float, float]:
    """Return a place as shares of the world's width and height."""
    return (corner[0] + 180) / 360, (1 - asinh(tan(radians(corner[1]))) / pi) / 2


@dataclass(frozen=True)
class Frame:
    """A window on a map of the world that is `world` pixels wide."""

    world: float
    left: float
    top: float

    @classmethod
    def around(cls, corners: Corners) -> "Frame":
        """Return the closest frame that holds these corners."""
        xs, ys = zip(*map(_on_the_world, corners), strict=True)
        spans = [(WIDTH, max(xs) - min(xs)), (HEIGHT, max(ys) - min(ys))]
        world = min([TILE * 2**CLOSEST_ZOOM, *((room - 2 * MARGIN) / span for room, span in spans if span)])
        left, top = (min(xs) + max(xs)) * world - WIDTH, (min(ys) + max(ys)) * world - HEIGHT
        return cls(world, left / 2, top / 2)

    def pixel(self, corner: Sequence[float]) -> tuple[float, float]:
        x, y = _on_the_world(corner)
        return round(x * self.world - self.left, 1), round(y * self.world - self.top, 1)

    def place(self, x: float, y: float) -> tuple[float, float]:
        down = (self.top + y) / self.world
        return (self.left + x) / self.world * 360 - 180, degrees(atan(sinh(pi * (1 - 2 * down))))

    @property
    def box(self) -> tuple[float, float, float, float]:
        """Its west, south, east and north edges."""
        return *self.place(0, HEIGHT), *self.place(WIDTH, 0)

    @property
    def feet_a_pixel(self) -> float:
        return EQUATOR_FT * cos(radians(self.place(0, HEIGHT / 2)[1])) / self.world

    def scale_bar(self) -> dict[str, int]:
        fitting = (feet for feet in SCALE_BARS_FT if feet / self.feet_a_pixel <= LONGEST_BAR)
        feet = next(fitting, SCALE_BARS_FT[-1])
        return {"feet": feet, "pixels": round(feet / self.feet_a_pixel)}

    def tiles(self, url: str, closest_zoom: int) -> Iterator[Tile]:
        """Yield the tiles that cover it, enlarged if their server has none so close."""
        zoom = max(0, min(floor(log2(self.world / TILE)), closest_zoom))
        size = self.world / 2**zoom
        for column in range(floor(self.left / size), ceil((self.left + WIDTH) / size)):
            for row in range(floor(self.top / size), ceil((self.top + HEIGHT) / size)):
                parts = {"s": "a", "r": "", "z": zoom, "x": column, "y": row, "-y": 2**zoom - 1 - row}
                address = url
                for name, value in parts.items():
                    address = address.replace(f"{{{name}}}", str(value))
                x, y = column * size - self.left, row * size - self.top
                yield Tile(address, round(x, 1), round(y, 1), round(size + 0.4, 1))  # so that no seam shows
