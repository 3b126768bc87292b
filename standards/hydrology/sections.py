"""The cross sections of pipes, culverts and channels, in feet."""

from dataclasses import dataclass
from functools import cached_property
from math import pi
from typing import NamedTuple

import numpy as np

from standards.choices import CulvertShape
from standards.hydrology.timeline import Series

MANNING = 1.486  # the factor of his equation, in feet
ARCH_WIDEST_AT = 0.3  # of its rise, about as in the standard sizes of pipe arch
AROUND = np.linspace(0, pi, 65)


class Wet(NamedTuple):
    """The part of a cross section that is under water, at each depth."""

    area: Series
    perimeter: Series
    width: Series  # of the surface


@dataclass(frozen=True)
class Oval:
    """Two half ellipses that meet where the section is widest: a circle, an ellipse or a pipe arch."""

    span: float
    rise: float
    widest_at: float = 0.5

    @cached_property
    def _perimeters(self) -> Series:
        middle = (AROUND[1:] + AROUND[:-1]) / 2
        height = self.rise * np.where(middle < pi / 2, self.widest_at, 1 - self.widest_at)
        lengths = np.hypot(self.span / 2 * np.cos(middle), height * np.sin(middle)) * AROUND[1]
        return np.concatenate([[0], 2 * lengths.cumsum()])

    def _angles(self, depth: Series) -> tuple[Series, Series | float]:
        """Return the angle from the invert to the water's edge, and the height of the half that it is in.

        No depth is over the rise.
        """
        lower = self.rise * self.widest_at
        upper = self.rise - lower
        height = lower if lower == upper else np.where(depth < lower, lower, upper)
        return np.arccos((lower - depth) / height), height

    def area(self, depth: Series) -> Series:
        angle, height = self._angles(depth)
        twice = angle + angle
        area = (twice - np.sin(twice)) * (self.span / 4 * height)
        if self.widest_at != 0.5:  # the lower half is not the upper one's mirror
            area += self.span * pi / 4 * (self.rise * self.widest_at - height)
        return area

    def wet(self, depth: Series) -> Wet:
        angle, _ = self._angles(depth)
        return Wet(self.area(depth), np.interp(angle, AROUND, self._perimeters), self.span * np.sin(angle))


@dataclass(frozen=True)
class Box:
    span: float
    rise: float

    def area(self, depth: Series) -> Series:
        return self.span * depth

    def wet(self, depth: Series) -> Wet:
        perimeter = self.span + 2 * depth + self.span * (depth >= self.rise)
        return Wet(self.area(depth), perimeter, np.full_like(depth, self.span))


@dataclass(frozen=True)
class Trapezoid:
    bottom: float
    side_slope: float
    rise: float

    def wet(self, depth: Series) -> Wet:
        spread = self.side_slope * depth
        perimeter = self.bottom + 2 * np.hypot(spread, depth)
        return Wet((self.bottom + spread) * depth, perimeter, self.bottom + 2 * spread)


def barrel_of(shape: CulvertShape, span: float, rise: float) -> Oval | Box:
    if shape is CulvertShape.BOX:
        return Box(span, rise)
    return Oval(span, rise, ARCH_WIDEST_AT) if shape is CulvertShape.ARCH else Oval(span, rise)
