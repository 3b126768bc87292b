"""The stages of a volume that is given by its dimensions. Lengths are in feet."""

from math import hypot, pi
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.float64]
SLICES = 16
EVENLY = np.linspace(0, 1, SLICES + 1)
CLOSER_AT_THE_ENDS = (1 - np.cos(pi * EVENLY)) / 2  # where a round section changes fastest


class Profile(NamedTuple):
    """A volume's surface area and wetted area at each depth."""

    depths: Column
    areas: Column
    wetted: Column


def _scaled_to(cubic_feet: float, depths: Column, areas: Column, wetted: Column) -> Profile:
    """Return a profile whose areas are scaled to the true volume.

    Straight lines between stages cut a curve's corners.
    """
    sliced = np.trapezoid(areas, depths)
    return Profile(depths, areas * (cubic_feet / sliced if sliced else 1), wetted)


def _depths(height: float, side_slope: float) -> Column:
    return height * (EVENLY if side_slope else EVENLY[[0, -1]])


def prismatoid(width: float, length: float, height: float, side_slope: float) -> Profile:
    depths = _depths(height, side_slope)
    spread = 2 * side_slope * depths
    sides = 2 * (width + length + spread) * depths * hypot(1, side_slope)
    return Profile(depths, (width + spread) * (length + spread), width * length + sides)


def cylinder(diameter: float, height: float, side_slope: float) -> Profile:
    depths, floor_radius = _depths(height, side_slope), diameter / 2
    radii = floor_radius + side_slope * depths
    sides = pi * (floor_radius + radii) * depths * hypot(1, side_slope)
    return Profile(depths, pi * radii**2, pi * floor_radius**2 + sides)


def pipe(diameter: float, length: float, slope: float) -> Profile:
    """Return the profile of a round pipe, from the invert of its low end.

    A sloping pipe is taken as many short level ones.
    """
    fall = slope * length
    depths = (diameter + fall) * CLOSER_AT_THE_ENDS
    inverts = fall * (np.arange(100) + 0.5) / 100
    filled = np.clip((depths[:, None] - inverts) / diameter, 0, 1)
    widths, arcs = 2 * diameter * np.sqrt(filled * (1 - filled)), diameter * np.arccos(1 - 2 * filled)
    whole = pi / 4 * diameter**2 * length
    return _scaled_to(whole, depths, length * widths.mean(axis=1), length * arcs.mean(axis=1))


def chamber(height: float, cubic_feet: float) -> Profile:
    """Return the profile of a chamber with an open floor.

    It is taken as a parabolic arch of the stated volume, since only its maker has the true section.
    """
    areas = 1.5 * cubic_feet / height * np.sqrt(1 - CLOSER_AT_THE_ENDS)
    return _scaled_to(cubic_feet, height * CLOSER_AT_THE_ENDS, areas, np.full_like(areas, areas[0]))
