"""Level-pool routing by storage indication (FHWA HEC-22 chapter 8)."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from math import expm1, log1p

import numpy as np

from standards.hydrology.timeline import Phase, Series, Timeline

LEAST_SHARE = 1e-15


class LevelPool:
    """A pond as a table of storage in cubic feet and outflow in cfs at each level.

    Both start at 0 and never fall.
    """

    def __init__(self, levels: Series, storage: Series, outflow: Series, timeline: Timeline) -> None:
        self.levels, self.outflow, self.timeline = levels, outflow, timeline
        # Where outflow rises faster than a step can follow, the method would overshoot. Such a row is given
        # the storage of half a step's flow, which conserves water and delays it by seconds.
        half_step, self._more_out = timeline.spans[0][0].step_s / 2, outflow[1:] - outflow[:-1]
        least = self._more_out * half_step
        self._more_stored = np.maximum(storage[1:] - storage[:-1], least) + 1e-9
        self.storage: Series = np.concatenate([[0], self._more_stored.cumsum()])

    def route(self, inflow: Series, start_level: float) -> Series:
        """Return the water level at each time."""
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
        slope = np.minimum(phase.step_s * self._more_out / rise, 1)
        kept, shift = 1 - slope, slope * indicator[:-1] - phase.step_s * self.outflow[:-1]
        values = np.zeros(phase.steps + 1)
        values[0] = np.interp(level, self.levels, indicator)
        # An empty pond waits for its first water, and after the last it only drains.
        wet = arriving.nonzero()[0]
        first = wet[0] if len(wet) and not values[0] else 0
        last = wet[-1] + 1 if len(wet) else 0
        steps = _steps(float(values[first]), arriving[first:last].data, indicator.data, kept.data, shift.data)
        values[first : last + 1] = np.fromiter(steps, float, last + 1 - first)
        if last < phase.steps and values[last] > 0:
            values[last + 1 :] = _draining(
                float(values[last]), phase.steps - int(last), indicator, slope, shift
            )
        return np.interp(values, indicator, self.levels)


def _draining(value: float, steps: int, rows: Series, slope: Series, shift: Series) -> Series:
    """Return the storage indicator after each of these steps, in which nothing arrives.

    The steps within a row are then a geometric series, so each row is one sum.
    """
    runs, bounds, slopes, shifts = [], rows.data, slope.data, shift.data
    while steps:
        row = bisect(bounds, value, 1, len(slopes)) - 1
        lost = slopes[row] * (1 - 2 * LEAST_SHARE) + LEAST_SHARE  # never quite 0 or 1
        fall, room = slopes[row] * value - shifts[row], value - bounds[row]
        decay, whole_fall = log1p(-lost), fall / lost
        count = min(int(log1p(-room / whole_fall) / decay) + 1, steps) if whole_fall > room >= 0 else steps
        runs.append((count, value, whole_fall, decay))
        value += whole_fall * expm1(decay * count)
        steps -= count
    counts, *figures = np.array(runs).T
    lengths = counts.astype(int)
    start, whole, rate, before = np.repeat([*figures, counts.cumsum() - counts], lengths, axis=1)
    return start + whole * np.expm1(rate * (np.arange(1, len(start) + 1) - before))


def _steps(
    value: float,
    arriving: Sequence[float],
    rows: Sequence[float],
    kept: Sequence[float],
    shift: Sequence[float],
) -> Iterator[float]:
    """Yield the storage indicator at the start and after each step.

    Most of a pond's time is spent here, so it uses plain floats and searches only on leaving a row.
    """
    last = len(kept)
    low = high = factor = term = 0.0
    yield value
    for added in arriving:
        if value >= high or value < low:
            row = bisect(rows, value, 1, last) - 1
            low, high, factor, term = rows[row], rows[row + 1], kept[row], shift[row]
        value = value * factor + term + added
        yield value
