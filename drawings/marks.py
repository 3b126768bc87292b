"""A mark on a sheet, and what it measures."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise
from math import dist
from typing import NamedTuple

from drawings.frames import POINTS_AN_INCH, Point

SQ_FT_AN_ACRE = 43_560
MOST_POINTS = 200


class Shape(StrEnum):
    PIN = "pin"
    BOX = "box"
    CLOUD = "cloud"
    ARROW = "arrow"  # from its tail to its head
    LENGTH = "length"
    AREA = "area"


# The fewest and the most points that each shape has.
POINT_LIMITS = dict.fromkeys(Shape, (2, 2)) | {
    Shape.PIN: (1, 1),
    Shape.LENGTH: (2, MOST_POINTS),
    Shape.AREA: (3, MOST_POINTS),
}


class CrossedOutline(ValueError):
    """An outline crosses itself, so it has no one area."""


class Mark(NamedTuple):
    sheet: int
    shape: str  # blank: the whole sheet
    points: Sequence[Point]
    text: str
    number: int = 0
    author: str = ""


def outline(shape: str, points: Sequence[Point]) -> Sequence[Point]:
    """Return the points to join with straight lines, to draw a mark of this shape."""
    if shape in (Shape.BOX, Shape.CLOUD):
        (x, y), (other_x, other_y) = points
        return [(x, y), (other_x, y), (other_x, other_y), (x, other_y), (x, y)]
    return [*points, points[0]] if shape == Shape.AREA else points


def crosses_itself(corners: Sequence[Sequence[float]]) -> bool:
    """Return whether a closed outline crosses, touches or doubles back on itself."""
    import shapely  # late, since it is slow to load

    return not shapely.Polygon(corners).is_valid


def measurement(shape: str, points: Sequence[Point], feet_an_inch: float) -> str:
    """Return a length or an area in words. Raise `CrossedOutline` for an outline whose loops would cancel."""
    feet, scale = feet_an_inch / POINTS_AN_INCH, f"at 1 in = {feet_an_inch:,.4g} ft"
    if shape == Shape.LENGTH:
        return f"{sum(dist(*leg) for leg in pairwise(points)) * feet:,.1f} ft, {scale}"
    if crosses_itself(points):
        raise CrossedOutline
    twice = sum(x * next_y - next_x * y for (x, y), (next_x, next_y) in pairwise([*points, points[0]]))
    area = abs(twice) / 2 * feet**2
    return f"{area:,.0f} sq ft ({area / SQ_FT_AN_ACRE:,.2f} acres), {scale}"
