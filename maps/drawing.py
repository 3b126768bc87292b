"""Shapes as SVG paths in a frame, and labels that keep clear of each other."""

from collections.abc import Iterable
from math import atan2, degrees
from string import capwords
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely import affinity

from maps.frames import HEIGHT, WIDTH, Frame

LETTER_WIDTH, LINE_HEIGHT, BLEED = 6.2, 12, 30  # in pixels


class Label(NamedTuple):
    words: str
    x: int
    y: int
    angle: int = 0


def in_pixels(frame: Frame, geojson: str) -> Any:
    """Return the part of a shape that is in or just around the frame."""
    shape = shapely.transform(shapely.from_geojson(geojson), lambda at: np.array([*map(frame.pixel, at)]))
    return shapely.make_valid(shape).intersection(shapely.box(-BLEED, -BLEED, WIDTH + BLEED, HEIGHT + BLEED))


def _path(line: Any) -> str:
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in line.coords)


def _parts(shapes: Iterable[Any], kind: str) -> list[Any]:
    whole = shapely.GeometryCollection(list(shapes))
    parts = shapely.get_parts(shapely.get_parts(shapely.get_parts(whole)))  # collections nest
    return [part for part in parts if part.geom_type == kind and not part.is_empty]


def areas(shapes: Iterable[Any]) -> str:
    """Return the polygons among these shapes as one path."""
    rings = (ring for part in _parts(shapes, "Polygon") for ring in (part.exterior, *part.interiors))
    return "".join(f"{_path(ring)}Z" for ring in rings)


def lines(shapes: Iterable[Any]) -> str:
    """Return the lines among these shapes as one path."""
    return "".join(map(_path, _parts(shapes, "LineString")))


class Lettering:
    """The room that is left on a map. Each label takes its own, and one that finds none is left off."""

    def __init__(self) -> None:
        scale, north = shapely.box(0, HEIGHT - 32, 115, HEIGHT), shapely.box(WIDTH - 30, 0, WIDTH, 40)
        self.free = shapely.box(2, 2, WIDTH - 2, HEIGHT - 2) - scale - north

    def keep_clear(self, x: float, y: float, radius: float) -> None:
        self.free -= shapely.box(x - radius, y - radius, x + radius, y + radius)

    def at(self, words: str, x: float, y: float, angle: float = 0, within: Any = None) -> Label | None:
        """Put words around this point, if they fit there."""
        across, up = LETTER_WIDTH * len(words) / 2, LINE_HEIGHT / 2
        room = affinity.rotate(shapely.box(x - across, y - up, x + across, y + up), angle)
        if not (words and self.free.covers(room) and (within is None or within.covers(room))):
            return None
        self.free -= room.buffer(2)
        return Label(words, round(x), round(y), round(angle))

    def beside(self, words: str, x: float, y: float, gap: float) -> Label | None:
        """Put words below, above or to one side of a point."""
        aside = gap + LETTER_WIDTH * len(words) / 2
        spots = ((x, y + gap), (x, y - gap), (x + aside, y), (x - aside, y))
        return next(filter(None, (self.at(words, *spot) for spot in spots)), None)

    def inside(self, choices: Iterable[str], shape: Any) -> Label | None:
        """Put in a polygon the first of these that fits."""
        room = max(_parts([shape & self.free], "Polygon"), key=shapely.area, default=None)
        if room is None:
            return None
        x, y = room.centroid.coords[0]
        return next(filter(None, (self.at(capwords(words), x, y, within=room) for words in choices)), None)

    def along(self, words: str, shapes: Iterable[Any]) -> Label | None:
        """Put words on a straight enough stretch of these lines, as near its middle as they fit."""
        joined = shapely.line_merge(shapely.MultiLineString(_parts(shapes, "LineString")))
        half = LETTER_WIDTH * len(words) / 2
        for line in _parts([joined], "LineString"):
            for share in (0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8):
                middle = share * line.length
                start, end = (line.interpolate(max(middle + step, 0)) for step in (-half, half))
                angle = (degrees(atan2(end.y - start.y, end.x - start.x)) + 90) % 180 - 90
                point = line.interpolate(middle)
                if start.distance(end) > 1.92 * half and (label := self.at(words, point.x, point.y, angle)):
                    return label
        return None
