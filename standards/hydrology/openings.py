"""What an orifice or a grate passes at a head, in cfs. `tail` is the tailwater's height above the invert."""

from math import inf, sqrt

import numpy as np

from standards.hydrology.sections import Box, Oval
from standards.hydrology.timeline import Series
from standards.hydrology.weirs import SHARP_CREST, drowned

GRAVITY = 32.2
ORIFICE_COEFFICIENT = 0.6  # where the plan gives none
FREE = -inf  # no tailwater
CLOSED_FT = 1e-6


def velocity(head: Series) -> Series:
    return np.sqrt(2 * GRAVITY * np.maximum(head, 0))


def through_opening(head: Series, section: Oval | Box, coefficient: float, tail: float = FREE) -> Series:
    """Return the flow through an upright opening, whose wet part acts at half its depth."""
    wet = np.minimum(head, section.rise)
    acting = head - wet * 0.5 if tail <= 0 else np.maximum(head - np.maximum(wet * 0.5, tail), 0)
    return coefficient * sqrt(2 * GRAVITY) * section.area(wet) * np.sqrt(acting)


def rectangle(head: Series, width: float, height: float, coefficient: float, tail: float = FREE) -> Series:
    """Return the flow through an upright rectangular opening."""
    over = np.maximum(head - height, 0.0)
    free = 2 / 3 * sqrt(2 * GRAVITY) * (head * np.sqrt(head) - over * np.sqrt(over))
    if tail > 0:
        free = np.minimum(free, np.minimum(head, height) * velocity(head - tail))
    return coefficient * width * free


def grate(head: Series, area: float, perimeter: float, coefficient: float, tail: float = FREE) -> Series:
    """Return the flow into a horizontal opening.

    It is a weir around its rim, until the opening itself holds the water back.
    """
    over_the_rim = SHARP_CREST * perimeter * drowned(head, tail) * head * np.sqrt(head)
    return np.minimum(over_the_rim, coefficient * area * velocity(head - max(tail, 0)))
