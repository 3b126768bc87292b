"""A pipe or a channel, routed as a level pool at normal depth and then delayed by its travel time."""

from typing import NamedTuple

import numpy as np

from standards.drainage import Reach
from standards.hydrology.gaps import CannotCompute, Unknown, number, positive
from standards.hydrology.routing import LevelPool
from standards.hydrology.sections import MANNING, Oval, Trapezoid
from standards.hydrology.timeline import Series, Timeline

SMALLEST_FT, WIDEST_FT, LONGEST_FT = 0.01, 1000, 100_000
SMOOTHEST = 0.001  # Manning's n
# Shares of the full depth. The rows lie closest near the bed, where flow curves most.
WITHIN = np.concatenate([[0], np.geomspace(0.001, 0.1, 24, endpoint=False), np.linspace(0.1, 1, 46)])
ABOVE = np.concatenate([np.geomspace(0.02, 100, 40), np.geomspace(1e3, 1e30, 10)])


class Routed(NamedTuple):
    outflow: Series
    peak_depth_ft: float
    peak_fps: float
    held_cf: float


def _section(reach: Reach) -> Oval | Trapezoid:
    section: Oval | Trapezoid
    if reach.diameter_in is not None:
        span = float(reach.diameter_in) / 12
        section = Oval(span, span)
    elif reach.is_channel:
        section = Trapezoid(
            number(reach.bottom_width_ft, "its bottom width"),
            number(reach.side_slope, "the slope of its sides"),
            number(reach.depth_ft, "its depth"),
        )
        span = section.bottom + 2 * section.side_slope * section.rise
    else:
        raise Unknown("its diameter if it is a pipe, or else its bottom width, side slope and depth")
    if min(span, section.rise) < SMALLEST_FT:
        raise CannotCompute("It has no room for water. Check its width and depth, or its diameter.")
    if max(span, section.rise) > WIDEST_FT:
        raise CannotCompute(f"It is over {WIDEST_FT:,} ft wide or deep. Check its cross section.")
    return section


class ReachTable:
    """A reach's storage and Manning's flow at each depth.

    Above its banks a channel has vertical walls. A full pipe passes no more, and the rest waits its turn.
    """

    def __init__(self, reach: Reach) -> None:
        section = _section(reach)
        self.length_ft, self.full_ft = number(reach.length_ft, "its length"), section.rise
        slope, roughness = positive(reach.slope, "its slope"), number(reach.n, "its Manning's n")
        if not SMALLEST_FT <= self.length_ft <= LONGEST_FT:
            raise CannotCompute(f"Its length must be more than zero, and at most {LONGEST_FT:,} ft.")
        if roughness < SMOOTHEST:
            raise CannotCompute(f"Its Manning's n must be at least {SMOOTHEST}.")
        self.is_pipe = isinstance(section, Oval)
        self.depths: Series = section.rise * np.append(WITHIN, 1 + ABOVE)
        area, perimeter, self.widths = section.wet(np.minimum(self.depths, section.rise))
        waiting = self.widths.max() * np.maximum(self.depths - section.rise, 0)
        self.storage: Series = (area + waiting) * self.length_ft
        flowing = area if self.is_pipe else area + waiting
        self.speeds: Series = (
            MANNING / roughness * slope**0.5 * (flowing / np.maximum(perimeter, 1e-9)) ** (2 / 3)
        )
        flows = flowing * self.speeds
        self.capacity_cfs = float(flows[len(WITHIN) - 1])
        self.outflow: Series = np.maximum.accumulate(flows)  # a pipe carries most just short of full

    def route(self, inflow: Series, timeline: Timeline) -> Routed:
        """Route a storm. What takes less than a step is left out, since that would only blunt the peak."""
        peak_cfs, step = float(inflow.max()), timeline.spans[0][0]
        stored_cf = np.interp(peak_cfs, self.outflow, self.storage)
        if peak_cfs <= self.capacity_cfs and stored_cf <= peak_cfs * step.step_s / 2:
            outflow, deepest = inflow, float(np.interp(peak_cfs, self.outflow, self.depths))
        else:
            course = LevelPool(self.depths, self.storage, self.outflow, timeline).route(inflow, 0)
            outflow, deepest = course.of(self.outflow), course.highest(self.depths)
        fastest = float(np.interp(deepest, self.depths, np.maximum.accumulate(self.speeds)))
        if fastest and (steps := round(self.length_ft / fastest / step.step_s)):
            outflow = timeline.delayed(outflow, steps * step.step_h)
        held_cf = max(timeline.cubic_feet(inflow - outflow), 0)
        return Routed(outflow, min(deepest, self.full_ft) if self.is_pipe else deepest, fastest, held_cf)
