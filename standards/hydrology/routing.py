"""Level-pool routing by storage indication (FHWA HEC-22 chapter 8)."""

from bisect import bisect
from math import inf, log2
from struct import Struct

import numpy as np

from standards.hydrology.timeline import Phase, Series, Timeline

LEAST_SHARE = 1e-9  # that a step loses, and that it keeps, so that every row has a level of rest


class Course:
    """A pond's storage indicator through a storm, from which any column of its table can be read."""

    def __init__(self, phases: list[tuple[Series, Series]]) -> None:
        self._phases = phases  # the indicator at each time, and at each row of the table

    def of(self, column: Series) -> Series:
        """Return the column's figure at each time."""
        first, *later = [np.interp(values, rows, column) for values, rows in self._phases]
        return np.concatenate([first, *(figures[1:] for figures in later)]) if later else first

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
        self._more_out = outflow[1:] - outflow[:-1]
        least = self._more_out * (timeline.spans[0][0].step_s / 2)
        self._more_stored = np.maximum(storage[1:] - storage[:-1], least) + 1e-9

    @property
    def storage(self) -> Series:
        return _running_total(self._more_stored)

    def route(self, inflow: Series, start_level: float) -> Course:
        phases: list[tuple[Series, Series]] = []
        for phase, span in self.timeline.spans:
            level = Course(phases).last(self.levels) if phases else start_level
            phases.append(self._through(phase, inflow[span], level))
        return Course(phases)

    def _through(self, phase: Phase, inflow: Series, level: float) -> tuple[Series, Series]:
        """Return the storage indicator at each of the phase's times, and at each row of the table."""
        step_s = phase.step_s
        rise = self._more_stored + self._more_out * (phase.weight * step_s)
        indicator = _running_total(rise)
        lost = self._more_out / rise * (step_s * (1 - 2 * LEAST_SHARE)) + LEAST_SHARE
        walk = _Walk(indicator, 1.0 - lost, indicator[:-1] - step_s * self.outflow[:-1] / lost)
        value = float(np.interp(level, self.levels, indicator)) if level else 0.0
        # An empty pond waits for its first water, and after the last it only drains.
        wet = (inflow != 0.0).tobytes()
        first, last = 0 if value else max(wet.find(1) - 1, 0), min(wet.rfind(1) + 1, phase.steps)
        values = np.zeros(phase.steps + 1)
        value = walk.fill(value, phase.volumes(inflow[first : last + 1]), values[first : last + 1])
        if last < phase.steps and value > 0:
            walk.drain(value, values[last + 1 :])
        return values, indicator


def _running_total(rises: Series) -> Series:
    total = np.zeros(len(rises) + 1)
    np.add.accumulate(rises, out=total[1:])
    return total


class _Walk:
    """The storage indicator's steps through the rows of a table.

    Within a row outflow is linear, so the indicator sinks toward a level of rest. Each step keeps a fixed
    share of its height above that level, and adds what arrives.
    """

    def __init__(self, indicator: Series, kept: Series, rests: Series) -> None:
        self._bounds: list[float] = indicator.tolist()
        self._bounds[0], self._bounds[-1] = -inf, inf
        self._kept, self._rests = kept.data, rests.data

    def fill(self, value: float, arriving: Series, into: Series) -> float:
        """Write the indicator at the start and after each step, and return the last.

        Most of a pond's time is spent here, so it uses plain floats and reads the table only between rows.
        """
        bounds, kept, rests = self._bounds, self._kept, self._rests
        low = high = factor = rest = 0.0
        row, height, heights = 0, value, [value]
        run_rests, run_starts = [rest], [0]
        for added in arriving.data:
            if height >= high or height < low:
                value = height + rest
                while value >= bounds[row + 1]:
                    row += 1
                while value < bounds[row]:
                    row -= 1
                factor, rest = kept[row], rests[row]
                low, height, high = bounds[row] - rest, value - rest, bounds[row + 1] - rest
                run_rests.append(rest)
                run_starts.append(len(heights))
            heights.append(height := height * factor + added)
        run_starts.append(len(heights))
        packed = Struct(f"{len(heights)}d").pack(*heights)  # twice as quick as numpy's own copy
        starts = np.fromiter(run_starts, int)
        np.add(
            np.frombuffer(packed), np.fromiter(run_rests, float).repeat(starts[1:] - starts[:-1]), out=into
        )
        return height + rest

    def drain(self, value: float, into: Series) -> None:
        """Write the indicator after each step in which nothing arrives. Each row is a geometric series."""
        bounds, kept, rests = self._bounds, self._kept, self._rests
        runs: list[float] = []
        counts: list[int] = []
        row, left, height = bisect(bounds, value) - 1, len(into), 1.0
        while left:
            while value < bounds[row]:
                row -= 1
            factor, rest, count = kept[row], rests[row], left
            above, floor = value - rest, bounds[row] - rest
            if floor > 0 and (within := log2(floor / above) / log2(factor)) < left:
                count = int(within) + 1
            # A run's first step also rescales the series, from the last level of rest to this one.
            runs += factor * above / height, rest, factor, rest
            counts += 1, count - 1
            height = above * factor**count
            value, left = rest + height, left - count
        series = np.fromiter(runs, float).reshape(-1, 2).T.repeat(counts, axis=1)
        np.multiply.accumulate(series[0], out=into)
        into += series[1]
