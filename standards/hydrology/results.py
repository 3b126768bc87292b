"""What a recomputation found, in a form that can be stored."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from pydantic import TypeAdapter

from standards.average_year.results import AverageYear
from standards.choices import Stage
from standards.plan import Plan

ENGINE_VERSION = "4"  # raise it with any change that moves a result
FIRST_ENGINE_TO_TEST_STANDARDS = 3  # before it, a claim was only compared with the engine's figure
EVERY_STORM = "Design storm"  # the subject of a gap that stops them all
NO_DEPTH = "State its rainfall depth."
NodeKind = Literal["subcatchment", "pond", "reach", "junction", "discharge point"]


@dataclass(frozen=True, slots=True)
class Result:
    """One node in one storm. A pond's flow is its surface discharge."""

    kind: NodeKind
    node: str
    stage: Stage
    storm: str
    peak_cfs: float
    volume_acft: float
    peak_h: float
    peak_elevation_ft: float | None = None
    soaked_acft: float | None = None
    held_acft: float | None = None  # of the storm's water, at the end of the drawdown
    hydrograph: list[tuple[float, float]] | None = None  # hours and cfs, thinned for a chart
    off_site_share: float | None = None  # of the water that reaches it, where any is a neighbor's
    # Only a reach has these.
    peak_inflow_cfs: float | None = None
    peak_depth_ft: float | None = None
    peak_fps: float | None = None
    capacity_cfs: float | None = None  # flowing full, or level with its banks

    @property
    def overflows(self) -> bool:
        """Return whether it is a reach that carries more than its capacity."""
        return self.capacity_cfs is not None and self.peak_cfs > self.capacity_cfs

    @property
    def own_soaked_acft(self) -> float:
        """Return what soaks away of the site's own runoff."""
        return (self.soaked_acft or 0) * (1 - (self.off_site_share or 0))


@dataclass(frozen=True, slots=True)
class Control:
    """The levels between which one outlet governs a pond's discharge."""

    outlet: str
    from_ft: float
    to_ft: float
    to_cfs: float


@dataclass(frozen=True, slots=True)
class Rating:
    """A pond's stage-discharge curve, kept with the results so that a later engine never redraws it."""

    node: str
    stage: Stage
    points: list[tuple[float, float]]  # feet and cfs, thinned for a chart
    controls: list[Control]


@dataclass(frozen=True)
class Gap:
    """A part of the plan that was not computed, and why."""

    subject: str
    reason: str
    unknown: bool  # the applicant can close it by stating something
    blocks: tuple[str, ...] = ()  # the discharge points that it leaves uncomputed


@dataclass(frozen=True)
class Hydrology:
    results: list[Result] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    engine: str = ENGINE_VERSION
    ratings: list[Rating] = field(default_factory=list)
    average_year: AverageYear | None = None  # None in what was stored before the portal estimated it

    @cached_property
    def _by_node(self) -> dict[tuple[str, Stage, str], Result]:
        return {(result.node, result.stage, result.storm): result for result in self.results}

    def at(self, node: str, stage: Stage, storm: str) -> Result | None:
        return self._by_node.get((node, stage, storm))

    def in_storms(self, storms: Iterable[str], node: str, stage: Stage) -> list[Result]:
        return [result for storm in storms if (result := self.at(node, stage, storm))]

    def gaps_in(self, storms: Iterable[str], plan: Plan) -> list[Gap]:
        """Return the gaps, after one for each of these design storms that the plan gives no depth.

        The engine runs the plan's own storms, so that one run serves any edition of the Chapter.
        """
        if any(gap.subject == EVERY_STORM for gap in self.gaps):
            return self.gaps
        depths = plan.method.rainfall_in or {}
        no_depth = [Gap(f"{storm}-year storm", NO_DEPTH, True) for storm in storms if storm not in depths]
        return no_depth + [gap for gap in self.gaps if gap.reason != NO_DEPTH]  # older results hold them

    def rating_of(self, pond: str, stage: Stage) -> Rating | None:
        return next((rating for rating in self.ratings if (rating.node, rating.stage) == (pond, stage)), None)

    def rows(self) -> list[dict[str, Any]]:
        """Return the results as `check_plan --json` prints them."""
        names: tuple[str, ...] = ("node", "stage", "storm", "peak_cfs", "volume_acft", "peak_elevation_ft")
        names += ("peak_depth_ft", "peak_fps", "capacity_cfs")
        return [
            {name: value for name in names if (value := getattr(result, name)) is not None}
            for result in self.results
            if result.kind != "junction"
        ]

    def as_data(self) -> dict[str, Any]:
        return _STORED.dump_python(self, mode="json", exclude_none=True)

    @staticmethod
    def from_data(data: dict[str, Any]) -> "Hydrology":
        return _STORED.validate_python(data)


_STORED = TypeAdapter(Hydrology)
