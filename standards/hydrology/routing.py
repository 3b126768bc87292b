"""Level-pool routing by storage indication (FHWA HEC-22 chapter 8)."""

from bisect import bisect
from collections.abc import Sequence
from math import inf, log1p
from struct import Struct

import numpy as np

from standards.hydrology.timeline import Phase, Series, Timeline

LEAST_SHARE = 1e-9  # of the indicator's height in a row, that a step loses or keeps


class Course:
    """A pond's storage indicator through a storm, from which any column of its table can be read."""

    def __init__(self, phases: list[tuple[Series, Series]]) -> None:
        self._phases = phases  # the indicator at each time, and at each row of the table

    def of(self, column: Series) -> Series:
        """Return the column's figure at each time."""
        figures = [np.interp(values, rows, column) for values, rows in self._phases]
        return np.concatenate([figures[0], *(later[1:] for later in figures[1:])]) if figures[1:] else figures[0]

    def highest(self, column: Series) -> float:
        """Return the column's figure when the water is highest."""
        return float(max([np.interp(values[values.argmax()], rows, column) for values, rows in self._phases]))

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
        least = (outflow[1:] - outflow[:-1]) * (timeline.spans[0][0].step_s / 2)
        self._more_stored = np.maximum(storage[1:] - storage[:-1], least) + 1e-9
        self.storage = np.zeros(len(storage))
        np.add.accumulate(self._more_stored, out=self.storage[1:])

    def route(self, inflow: Series, start_level: float) -> Course:
        phases: list[tuple[Series, Series]] = []
        for phase, span in self.timeline.spans:
            level = Course(phases).last(self.levels) if phases else start_level
            phases.append(self._through(phase, inflow[span], level))
        return Course(phases)

    def _through(self, phase: Phase, inflow: Series, level: float) -> tuple[Series, Series]:
        """Return the storage indicator at each of the phase's times, and at each row of the table."""
        leaving = phase.step_s * self.outflow
        indicator = self.storage + phase.weight * leaving
        # Within a row of the table, one step is: indicator * (1 - lost) + shift + what arrives.
        passed = leaving[1:] - leaving[:-1]
        lost = np.minimum(passed / (self._more_stored + phase.weight * passed), 1.0)
        shift = lost * indicator[:-1] - leaving[:-1]
        value = float(np.interp(level, self.levels, indicator)) if level else 0.0
        # An empty pond waits for its first water, and after the last it only drains.
        wet = (inflow != 0.0).tobytes()
        first, last = 0 if value else max(wet.find(1) - 1, 0), min(wet.rfind(1) + 1, phase.steps)
        bounds = indicator.tolist()
        bounds[0], bounds[-1] = -inf, inf
        arriving = phase.volumes(inflow[first : last + 1])
        steps = _steps(value, arriving.data, bounds, (1.0 - lost).data, shift.data)
        values = np.zeros(phase.steps + 1)
        Struct(f"{len(steps)}d").pack_into(values[first:].data, 0, *steps)  # quicker than numpy's own copy
        if last < phase.steps and steps[-1] > 0:
            _drain(steps[-1], values[last + 1 :], bounds, lost.data, shift.data)
        return values, indicator


def _drain(
    value: float, into: Series, bounds: Sequence[float], lost: Sequence[float], shift: Sequence[float]
) -> None:
    """Fill `into` with the storage indicator after each of its steps, in which nothing arrives.

    Within a row it falls toward a level of rest, and its height above that is a geometric series.
    """
    factors: list[float] = []
    rests: list[float] = []
    counts: list[int] = []
    left, height = len(into), 1.0
    while left:
        row = bisect(bounds, value) - 1
        share = lost[row] * (1 - 2 * LEAST_SHARE) + LEAST_SHARE  # never quite 0 or 1
        room, above, count = value - bounds[row], (lost[row] * value - shift[row]) / share, left
        if above > room and (within := log1p(-room / above) / log1p(-share)) < left:
            count = int(within) + 1
        # The first step of a run also rescales the series, from the last row's level of rest to this one's.
        rest, kept = value - above, 1.0 - share
        factors += kept * above / height, kept
        rests += rest, rest
        counts += 1, count - 1
        height = above * kept**count
        value, left = rest + height, left - count
    repeats = np.array(counts)
    np.multiply.accumulate(np.array(factors).repeat(repeats), out=into)
    into += np.array(rests).repeat(repeats)


def _steps(
    value: float,
    arriving: Sequence[float],
    bounds: Sequence[float],
    kept: Sequence[float],
    shift: Sequence[float],
) -> list[float]:
    """Return the storage indicator at the start and after each step.

    Most of a pond's time is spent here, so it uses plain floats and searches only on leaving a row.
    """
    low = high = factor = term = 0.0
    values = [value]
    for added in arriving:
        if value >= high or value < low:
            row = bisect(bounds, value) - 1
            low, high = bounds[row], bounds[row + 1]
            factor, term = kept[row], shift[row]
        value = value * factor + term + added
        values.append(value)
    return values
