"""Distances and routes. Across one county, the earth is flat enough."""

from collections.abc import Sequence
from itertools import combinations
from math import cos, dist, radians

Place = tuple[float, float]  # longitude and latitude
VILLAGE: Place = (-92.6735, 45.1244)
FEET_A_DEGREE_NORTH, FEET_A_MILE = 364_610, 5280
FEET_A_DEGREE = (365_840 * cos(radians(VILLAGE[1])), FEET_A_DEGREE_NORTH)


def in_feet(place: Place) -> Place:
    """Return how many feet east and north of the middle of the Village a place lies."""
    return (place[0] - VILLAGE[0]) * FEET_A_DEGREE[0], (place[1] - VILLAGE[1]) * FEET_A_DEGREE[1]


def miles_from_the_village(place: Place) -> float:
    return dist(in_feet(place), (0, 0)) / FEET_A_MILE


def driving_order(places: Sequence[Place]) -> list[int]:
    """Return the places' indexes in the order of a short loop from the middle of the Village.

    The loop goes to the nearest place first, as the crow flies, and is then uncrossed.
    """
    points, unvisited, loop = [*map(in_feet, places), (0.0, 0.0)], set(range(len(places))), [len(places)]
    while unvisited:
        loop.append(min(sorted(unvisited), key=lambda index: dist(points[index], points[loop[-1]])))
        unvisited.remove(loop[-1])
    loop.append(loop[0])

    def leg(start: int, end: int) -> float:
        return dist(points[loop[start]], points[loop[end]])

    is_shortened = True
    while is_shortened:
        is_shortened = False
        for first, last in combinations(range(1, len(loop) - 1), 2):
            if leg(first - 1, last) + leg(first, last + 1) < leg(first - 1, first) + leg(last, last + 1) - 1:
                loop[first : last + 1], is_shortened = loop[first : last + 1][::-1], True
    return loop[1:-1]
