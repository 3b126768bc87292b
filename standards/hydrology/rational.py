"""Storm sewers by the Rational Method, as in chapter 7 of FHWA's HEC-22. Each pipe flows by gravity alone."""

from collections import defaultdict
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from math import pi

import numpy as np

from standards.hydrology.gaps import CannotCompute, Unknown, known, number, positive
from standards.hydrology.sections import MANNING
from standards.sewers import Pipe, StormSewers

# A round pipe's flow and velocity as shares of those when it is full, up to the depth at which it carries as
# much.
_ANGLE = np.linspace(0.01, 4.53, 200)
_AREA = (_ANGLE - np.sin(_ANGLE)) / (2 * pi)
_VELOCITY = (1 - np.sin(_ANGLE) / _ANGLE) ** (2 / 3)


@dataclass(frozen=True)
class Run:
    """One pipe, with its flow and its capacity as recomputed."""

    pipe: Pipe
    acres: float
    runoff_acres: float  # the sum of each area times its coefficient
    time_min: float  # of concentration, at its upper end
    in_per_h: float
    flow_cfs: float
    capacity_cfs: float
    full_fps: float
    fps: float  # at its design flow
    above: tuple[Pipe, ...]

    @property
    def travel_min(self) -> float:
        return float(self.pipe.length_ft or 0) / self.fps / 60 if self.fps else 0


def _intensity(sewers: StormSewers, minutes: float) -> float:
    """Return the rain's intensity for a duration. One under the table's shortest takes that row."""
    rows = known(sewers.intensities or None, "the design storm's intensities")
    durations = [number(row.duration_min, "each intensity's duration") for row in rows]
    if minutes > durations[-1]:
        raise Unknown(f"the intensity for a duration of {minutes:,.0f} minutes or more")
    return float(
        np.interp(minutes, durations, [number(row.in_per_h, "each duration's intensity") for row in rows])
    )


def _run(sewers: StormSewers, pipe: Pipe, above: list[Run]) -> Run:
    acres = number(pipe.acres, "the area that enters it, even if that is 0")
    inlet_runoff_acres = acres and acres * number(pipe.runoff_coefficient, "its runoff coefficient")
    inlet_min = acres and number(pipe.inlet_time_min, "its inlet time")
    time_min = max([inlet_min, *(run.time_min + run.travel_min for run in above if run.flow_cfs)])
    runoff_acres = inlet_runoff_acres + sum(run.runoff_acres for run in above)
    in_per_h = _intensity(sewers, time_min)
    # A longer time can give less flow from more land. A pipe must still carry what reaches it.
    flow = max(
        [
            runoff_acres * in_per_h,
            inlet_runoff_acres * _intensity(sewers, inlet_min),
            *(run.flow_cfs for run in above),
        ]
    )
    known(pipe.length_ft, "its length")
    feet = positive(pipe.diameter_in, "its diameter") / 12
    full_fps = (
        MANNING
        / positive(pipe.n, "its roughness")
        * (feet / 4) ** (2 / 3)
        * number(pipe.slope, "its slope") ** 0.5
    )
    area_sf = pi * feet**2 / 4
    capacity = full_fps * area_sf
    fps = (
        flow / area_sf
        if flow >= capacity
        else full_fps * float(np.interp(flow / capacity, _AREA * _VELOCITY, _VELOCITY))
    )
    total = acres + sum(run.acres for run in above)
    return Run(
        pipe,
        total,
        runoff_acres,
        time_min,
        in_per_h,
        flow,
        capacity,
        full_fps,
        fps,
        tuple(run.pipe for run in above),
    )


def recompute_sewers(sewers: StormSewers) -> tuple[list[Run], list[tuple[Pipe, CannotCompute]]]:
    """Return the pipes' runs from upstream down, and each pipe that cannot be computed, with the reason.

    A pipe below one that cannot be computed is in neither list.
    """
    pipes = sewers.pipes or []
    into: dict[str, list[int]] = defaultdict(list)
    out_of: dict[str, int] = defaultdict(int)
    for at, pipe in enumerate(pipes):
        into[pipe.lower_end.casefold()].append(at)
        out_of[pipe.upper_end.casefold()] += 1
    above = {at: into[pipe.upper_end.casefold()] for at, pipe in enumerate(pipes)}
    order, runs, gaps = TopologicalSorter(above), dict[int, Run](), list[tuple[Pipe, CannotCompute]]()
    try:
        order.prepare()
    except CycleError as loop:  # the pipes above the loop can still be computed
        gaps.append(
            (pipes[loop.args[1][0]], CannotCompute("Its water would run in a loop. Check each pipe's ends."))
        )
    while ready := order.get_ready():
        for at in sorted(ready):
            try:
                if out_of[pipes[at].upper_end.casefold()] > 1:
                    raise CannotCompute(
                        f"More than one pipe leaves {pipes[at].upper_end}, and the portal does not divide a "
                        "flow."
                    )
                runs[at] = _run(sewers, pipes[at], [runs[index] for index in above[at]])
                order.done(at)
            except CannotCompute as why:
                gaps.append((pipes[at], why))
    return list(runs.values()), gaps
