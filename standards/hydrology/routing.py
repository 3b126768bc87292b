"""Level-pool routing by storage indication (FHWA HEC-22 chapter 8)."""

from bisect import bisect
from collections.abc import Iterator, Sequence

import numpy as np

from standards.hydrology.timeline import Phase, Series, Timeline


class LevelPool:
    """A pond as a table: storage in cubic feet and outflow in cfs at each level. Both start at 0 and never
    fall."""

    def __init__(self, levels: Series, storage: Series, outflow: Series, timeline: Timeline) -> None:
        self.levels, self.outflow, self.timeline = levels, outflow, timeline
        # Where outflow rises faster than a step can follow, the method would overshoot. Such a row is given
        # the storage of half a step's flow, which conserves water and delays it by seconds.
        half_step, self._more_out = timeline.spans[0][0].step_s / 2, outflow[1:] - outflow[:-1]
        least = self._more_out * half_step
        self._more_stored = np.maximum(storage[1:] - storage[:-1], least) + 1e-9
        self.storage: Series = np.concatenate([[0], self._more_stored.cumsum()])

    def route(self, inflow: Series, start_level: float) -> Series:
        """The water level at each time."""
        levels = np.empty_like(inflow)
        levels[0] = start_level
        for phase, span in self.timeline.spans:
            levels[span] = self._through(phase, phase.volumes(inflow[span]), levels[span.start])
        return levels

    def _through(self, phase: Phase, arriving: Series, level: float) -> Series:
        held_s = phase.weight * phase.step_s
        rise = self._more_stored + held_s * self._more_out
        indicator = np.concatenate([[0], rise.cumsum()])
        # Within a row of the table, one step is: indicator * kept + shift + what arrives.
        slope = phase.step_s * self._more_out / rise
        kept, shift = 1 - slope, slope * indicator[:-1] - phase.step_s * self.outflow[:-1]
        start = float(np.interp(level, self.levels, indicator))
        steps = _steps(start, arriving.data, indicator.data, kept.data, shift.data)
        return np.interp(np.fromiter(steps, float, phase.steps + 1), indicator, self.levels)


def _steps(
    value: float,
    arriving: Sequence[float],
    rows: Sequence[float],
    kept: Sequence[float],
    shift: Sequence[float],
) -> Iterator[float]:
    """Most of a pond's time is spent here: plain floats, and a search only on leaving a row."""
    last = len(kept)
    low = high = factor = term = 0.0
    yield value
    for added in arriving:
        if value < low or value >= high:
            row = bisect(rows, value, 1, last) - 1
            low, high, factor, term = rows[row], rows[row + 1], kept[row], shift[row]
        value = value * factor + term + added
        yield value
