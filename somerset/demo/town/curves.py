"""The town's smooth shapes: winding lines, and the outlines of ponds and marshes."""

from itertools import pairwise
from math import cos, sin, tau
from random import Random
from typing import Any

import numpy as np
import shapely
from shapely import affinity


def winding(course: str) -> Any:
    """Return a Catmull-Rom curve through points that are written as "x,y x,y"."""
    points = np.array([point.split(",") for point in course.split()], dtype=float)
    slopes, t = np.gradient(points, axis=0), np.linspace(0, 1, 14, endpoint=False)[:, None]
    pieces = [
        start + (3 - 2 * t) * t**2 * (end - start) + t * (1 - t) ** 2 * leaving - t**2 * (1 - t) * arriving
        for (start, leaving), (end, arriving) in pairwise(zip(points, slopes, strict=True))
    ]
    return shapely.LineString(np.vstack([*pieces, points[-1:]])).simplify(1)


def banks(line: Any, width: float) -> Any:
    """Return a river along a line, which widens and narrows as it goes."""
    pools = [
        line.interpolate(feet).buffer(width / 2 * (1 + 0.25 * sin(feet / 420) + 0.12 * sin(feet / 170)), 6)
        for feet in range(0, int(line.length), 80)
    ]
    return shapely.union_all([(one | other).convex_hull for one, other in pairwise(pools)]).simplify(2)


def blob(x: float, y: float, radius: float, chance: Random) -> Any:
    """Return a rounded, uneven shape that keeps within a circle."""
    waves = [(count, chance.uniform(0.05, 0.3) / count, chance.uniform(0, tau)) for count in (2, 3, 4)]
    reach = radius / (1 + sum(height for _, height, _ in waves))
    corners = []
    for angle in np.linspace(0, tau, 28, endpoint=False):
        out = reach * (1 + sum(height * sin(count * angle + phase) for count, height, phase in waves))
        corners.append((x + out * cos(angle), y + 0.66 * out * sin(angle)))
    return affinity.rotate(shapely.Polygon(corners), chance.uniform(0, 180), origin=(x, y))
