"""Level-pool routing by storage indication (FHWA HEC-22 chapter 8)."""

from bisect import bisect
from collections.abc import Sequence
from math import expm1, log1p
from struct import pack_into

import numpy as np

from standards.hydrology.timeline import Phase, Series, Timeline

LEAST_SHARE = 1e-15


class Course:
    """A pond's storage indicator through a storm, from which any column of its table can be read."""

    def __init__(self, phases: list[tuple[Series, Series]]) -> None:
        self._phases = phases  # the indicator at each time, and at each row of the table

    def of(self, column: Series) -> Series:
        """Return the column's figure at each time."""
        first, *later = (np.interp(values, rows, column) for values, rows in self._phases)
        return np.concatenate([first, *(figures[1:] for figures in later)]) if later else first

    def highest(self, column: Series) -> float:
        """Return the column's figure when the water is highest."""
        return max(float(np.interp(values.max(), rows, column)) for values, rows in self._phases)

    def last(self, column: Series) -> float:
        values, rows = self._phases[-1]
        return float(np.interp(values[-1], rows, column))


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

    @property
    def storage(self) -> Series:
        return _running_total(self._more_stored)

    def route(self, inflow: Series, start_level: float) -> Course:
        phases: list[tuple[Series, Series]] = []
        for phase, span in self.timeline.spans:
            level = Course(phases).last(self.levels) if phases else start_level
            phases.append(self._through(phase, phase.volumes(inflow[span]), level))
        return Course(phases)

    def _through(self, phase: Phase, arriving: Series, level: float) -> tuple[Series, Series]:
        """Return the storage indicator at each of the phase's times, and at each row of the table."""
        passed = phase.step_s * self._more_out
        rise = self._more_stored + phase.weight * passed
        indicator = _running_total(rise)
        # Within a row of the table, one step is: indicator * kept + shift + what arrives.
        slope = np.minimum(passed / rise, 1)
        kept, shift = 1 - slope, slope * indicator[:-1] - phase.step_s * self.outflow[:-1]
        values = np.zeros(phase.steps + 1)
        value = float(np.interp(level, self.levels, indicator)) if level else 0.0
        # An empty pond waits for its first water, and after the last it only drains.
        wet = (arriving != 0).tobytes()
        first, last = 0 if value else max(wet.find(1), 0), wet.rfind(1) + 1
        rows = indicator.tolist()
        steps = _steps(value, arriving[first:last].data, rows, kept.data, shift.data)
        pack_into(f"{len(steps)}d", values[first:].data, 0, *steps)  # twice as quick as numpy's own copy
        if last < phase.steps and steps[-1] > 0:
            _drain(steps[-1], values[last + 1 :], rows, slope, shift)
        return values, indicator


def _running_total(rises: Series) -> Series:
    total = np.zeros(len(rises) + 1)
    np.add.accumulate(rises, out=total[1:])
    return total


def _drain(value: float, into: Series, bounds: list[float], slope: Series, shift: Series) -> None:
    """Fill `into` with the storage indicator after each of its steps, in which nothing arrives.

    The steps within a row are then a geometric series, so each row is one sum.
    """
    lost = slope * (1 - 2 * LEAST_SHARE) + LEAST_SHARE  # never quite 0 or 1
    falls, shifts, decays = (slope / lost).data, (shift / lost).data, np.log1p(-lost).data
    runs: list[float] = []
    counts, done, steps = [], 0, len(into)
    row = bisect(bounds, value, 1, len(falls)) - 1
    while done < steps:
        while (room := value - bounds[row]) < 0 and row:
            row -= 1
        decay, whole_fall = decays[row], falls[row] * value - shifts[row]
        count = steps - done
        if whole_fall > room >= 0 and (within := log1p(-room / whole_fall) / decay) < count:
            count = int(within) + 1
        runs += value, whole_fall, decay, done
        counts.append(count)
        value += whole_fall * expm1(decay * count)
        done += count
    start, whole, rate, before = np.fromiter(runs, float).reshape(-1, 4).repeat(counts, axis=0).T
    np.subtract(np.arange(1.0, steps + 1), before, out=into)
    into *= rate
    np.expm1(into, out=into)
    into *= whole
    into += start


def _steps(
    value: float,
    arriving: Sequence[float],
    rows: Sequence[float],
    kept: Sequence[float],
    shift: Sequence[float],
) -> list[float]:
    """Return the storage indicator at the start and after each step.

    Most of a pond's time is spent here, so it uses plain floats and searches only on leaving a row.
    """
    last = len(kept)
    low = high = factor = term = 0.0
    values = [value]
    for added in arriving:
        if value >= high or value < low:
            row = bisect(rows, value, 1, last) - 1
            low, high, factor, term = rows[row], rows[row + 1], kept[row], shift[row]
        value = value * factor + term + added
        values.append(value)
    return values
