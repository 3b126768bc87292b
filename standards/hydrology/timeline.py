"""The times at which flows are computed. Every node of a network shares them, so hydrographs simply add."""

from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Series = NDArray[np.float64]
STEP_H = 0.02
STORM_H = 24
SQ_FT_AN_ACRE = 43_560


class Phase(NamedTuple):
    step_h: float
    steps: int
    # The share of a step's flow that is taken at its end. A half is the storage-indication method, and 1
    # stays stable however long the step.
    weight: float = 0.5

    @property
    def step_s(self) -> float:
        return self.step_h * 3600

    def volumes(self, flows: Series) -> Series:
        """Return the cubic feet in each step, from the flows at this phase's times."""
        if self.weight == 0.5:
            return (flows[:-1] + flows[1:]) * (self.step_s / 2)
        return self.step_s * ((1 - self.weight) * flows[:-1] + self.weight * flows[1:])


DRAWDOWN = (Phase(0.25, 288, weight=1), Phase(3, 216, weight=1))  # 3 days, then 27 more


class Timeline:
    def __init__(self, *phases: Phase) -> None:
        self.spans: list[tuple[Phase, slice]] = []
        first = 0
        for phase in phases:
            self.spans.append((phase, slice(first, first + phase.steps + 1)))
            first += phase.steps
        steps = np.repeat([phase.step_h for phase in phases], [phase.steps for phase in phases])
        self.hours: Series = np.concatenate([[0.0], steps.cumsum()])
        self._seconds = self.zeros()  # for which the flow at each time counts
        for phase, span in self.spans:
            self._seconds[span][:-1] += phase.step_s * (1 - phase.weight)
            self._seconds[span][1:] += phase.step_s * phase.weight

    @classmethod
    def covering(cls, runoff_ends_h: float) -> "Timeline":
        """Return a timeline of short steps until the runoff ends, and then the drawdown's long ones."""
        return cls(Phase(STEP_H, ceil(runoff_ends_h / STEP_H) + 2), *DRAWDOWN)

    def zeros(self) -> Series:
        return np.zeros(len(self.hours))

    def cubic_feet(self, flows: Series) -> float:
        return float(flows @ self._seconds)

    def delayed(self, flows: Series, hours: float) -> Series:
        """Return the flows as they arrive this much later. A delay never adds water."""
        later = np.interp(self.hours - hours, self.hours, flows)
        whole, arriving = self.cubic_feet(flows), self.cubic_feet(later)
        return later * (whole / arriving) if arriving > whole else later
