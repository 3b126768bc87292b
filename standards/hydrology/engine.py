"""Running each storm through the plan's networks."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from standards.average_year.estimate import estimate
from standards.average_year.settings import Settings
from standards.choices import Distribution, Stage, Weighting
from standards.drainage import Subcatchment
from standards.hydrology.gaps import CannotCompute, Unknown, known
from standards.hydrology.network import Network, kind_of, nodes_of
from standards.hydrology.ponds import SOAKS_AWAY, PondTable
from standards.hydrology.ratings import rating
from standards.hydrology.reaches import ReachTable
from standards.hydrology.results import EVERY_STORM, Gap, Hydrology, NodeKind, Result
from standards.hydrology.routing import LevelPool
from standards.hydrology.storms import fraction_fallen
from standards.hydrology.timeline import SQ_FT_AN_ACRE, STORM_H, Series, Timeline
from standards.plan import Method, Plan

# The parts of plan data that a recomputation reads.
INPUTS = (
    "format",
    "method",
    "discharge_points",
    "subcatchments",
    "ponds",
    "junctions",
    "infiltration_devices",
    "infiltration",
)
A_PONDS_YEAR = 100  # the work of one pond's average year, in hydrographs
# A chart needs every other step around the storm's peak, and few elsewhere.
CHART_H = np.r_[0:11:0.5, 11:11.5:0.1, 11.52:13:0.04, 13:15:0.1, 15:48:0.5, 48:800:12]


def estimated_work(plan: Plan) -> int:
    """Estimate the work of recomputing a plan, as the number of hydrographs that would take as long.

    A subcatchment's hydrograph is the unit, and a pond is worth several.
    """
    by_cover = (
        subcatchment
        for subcatchment in plan.subcatchments or []
        if subcatchment.weighting is Weighting.WEIGHTED_RUNOFF
    )
    covers = sum(len(subcatchment.covers or []) for subcatchment in by_cover)
    ponds = sum(6 + len(pond.outlets or []) + len(pond.volumes or []) for pond in plan.ponds or [])
    reaches = 5 * sum(link.reach is not None for link in plan.junctions)
    a_storm = len(nodes_of(plan)) + 2 * len(plan.discharge_points or []) + ponds + reaches + covers // 4
    practices = len(plan.ponds or []) + sum(link.kind is not None for link in plan.junctions)
    return a_storm * len(plan.method.rainfall_in or {}) + A_PONDS_YEAR * practices


def recompute(
    plan: Plan, progress: Callable[[float], None] = lambda share: None, year: Settings | None = None
) -> Hydrology:
    """Compute the plan's design storms and its average year. `progress` is told the share that is done."""
    networks = [Network(plan, stage) for stage in Stage]
    storms = design_storms(plan, networks, lambda share: progress(share / 5))
    average_year = estimate(plan, networks, year or Settings(), lambda share: progress((1 + 4 * share) / 5))
    progress(1)
    return replace(storms, average_year=average_year)


def design_storms(
    plan: Plan, networks: list[Network], progress: Callable[[float], None] = lambda share: None
) -> Hydrology:
    """Run each storm for which the plan gives a depth through each network."""
    try:
        fallen = _storm(plan.method)
    except CannotCompute as why:
        return Hydrology(gaps=[Gap(EVERY_STORM, str(why), isinstance(why, Unknown))])
    rainfall = dict(sorted((plan.method.rainfall_in or {}).items(), key=lambda storm: float(storm[0])))
    total = len(rainfall) * sum(len(network.nodes) + len(network.points) for network in networks)
    results: list[Result] = []
    for network in networks:
        run = _Run(network)
        for storm, depth in rainfall.items():
            for result in run.storm(storm, fallen * float(depth)):
                results.append(result)
                progress(len(results) / total)
    gaps = {(gap.subject, gap.reason): gap for network in networks for gap in network.gaps}
    highest: dict[tuple[str, Stage], float] = {}
    for result in results:
        if (level := result.peak_elevation_ft) is not None:
            highest[result.node, result.stage] = max(level, highest.get((result.node, result.stage), level))
    ratings = [
        rating(table, network.stage, highest[name, network.stage])
        for network in networks
        for name, table in network.ponds.items()
        if (name, network.stage) in highest
    ]
    return Hydrology(results, list(gaps.values()), ratings=ratings)


def _storm(method: Method) -> Series:
    """Return the share of the storm that has fallen by each step, or raise CannotCompute."""
    if (
        method.distribution is Distribution.OTHER
        or method.duration_h not in (STORM_H, None)
        or method.amc not in (2, None)
    ):
        raise CannotCompute("The portal recomputes only a 24-hour Type II, MSE3 or MSE4 storm with AMC 2.")
    distribution = known(method.distribution, "the rainfall distribution")
    known(method.duration_h, "the storm's duration")
    known(method.amc, "the antecedent moisture condition")
    return fraction_fallen(distribution)


class _Run:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.timeline = Timeline.covering(
            max((runoff.ends_h for runoff in network.runoff.values()), default=STORM_H)
        )

    def storm(self, storm: str, rain_in: Series) -> Iterator[Result]:
        """Yield each node's result in one storm, from upstream down.

        A node's inflow is dropped once it has been passed on, so memory follows the network's width.
        """
        network = self.network
        inflows: dict[str, Series] = defaultdict(self.timeline.zeros)
        off_site_cf: dict[str, float] = defaultdict(float)
        for node in network.computable():
            inflow = inflows.pop(node.name) if node.name in inflows else self.timeline.zeros()
            details: dict[str, float] = {}
            if node.name in network.runoff:
                inflow = network.runoff[node.name].hydrograph(rain_in, self.timeline)
            outflows = {node.drains_to or "": inflow}
            if node.name in network.ponds:
                outflows, details = self._pond(network.ponds[node.name], inflow)
            elif node.name in network.reaches:
                outflows[node.drains_to or ""], details = self._reach(network.reaches[node.name], inflow)
            share = float(isinstance(node, Subcatchment) and node.off_site)
            if from_off_site := off_site_cf.get(node.name):
                share = min(from_off_site / self.timeline.cubic_feet(inflow), 1)
            for destination, flows in outflows.items():
                inflows[destination] += flows
                if share:
                    off_site_cf[destination] += share * self.timeline.cubic_feet(flows)
            if share:
                details["off_site_share"] = round(share, 5)
            yield self._result(
                kind_of(node), node.name, storm, sum(outflows.values(), self.timeline.zeros()), **details
            )
        for point in network.points:
            if point not in network.blocked:
                flows = inflows[point]
                result = self._result("discharge point", point, storm, flows)
                yield replace(result, hydrograph=self._thinned(flows))
                del inflows[point]

    def _pond(self, table: PondTable, inflow: Series) -> tuple[dict[str, Series], dict[str, float]]:
        """Route a pond, and return its outflow to each destination and the figures that only ponds have."""
        if table.pond.is_catch_basin and inflow.max() < table.outflow[-1]:
            depths = np.interp(inflow, table.outflow, table.depths)
            outflows = {to: np.interp(depths, table.depths, flows) for to, flows in table.flows.items()}
            deepest, held_cf = float(depths.max()), 0.0
        else:
            pool = LevelPool(table.depths, table.storage, table.outflow, self.timeline)
            course, stored = pool.route(inflow, table.start_depth), pool.storage
            outflows = {to: course.of(flows) for to, flows in table.flows.items()}
            deepest = course.highest(table.depths)
            held_cf = max(course.last(stored) - float(np.interp(table.start_depth, table.depths, stored)), 0)
        return outflows, {
            "peak_elevation_ft": round(float(table.bottom) + deepest, 3),
            "soaked_acft": self._acre_feet(outflows.pop(SOAKS_AWAY)) if SOAKS_AWAY in outflows else 0,
            "held_acft": round(held_cf / SQ_FT_AN_ACRE, 5),
        }

    def _reach(self, table: ReachTable, inflow: Series) -> tuple[Series, dict[str, float]]:
        """Route a reach, and return its outflow and the figures that only reaches have."""
        routed = table.route(inflow, self.timeline)
        return routed.outflow, {
            "peak_inflow_cfs": round(float(inflow.max()), 4),
            "peak_depth_ft": round(routed.peak_depth_ft, 3),
            "peak_fps": round(routed.peak_fps, 3),
            "capacity_cfs": round(table.capacity_cfs, 4),
            "held_acft": round(routed.held_cf / SQ_FT_AN_ACRE, 5),
        }

    def _acre_feet(self, flows: Series) -> float:
        return round(self.timeline.cubic_feet(flows) / SQ_FT_AN_ACRE, 5)

    def _result(self, kind: NodeKind, node: str, storm: str, flows: Series, **details: Any) -> Result:
        peak = flows.argmax()
        peak_cfs, peak_h = round(float(flows[peak]), 4), round(float(self.timeline.hours[peak]), 2)
        return Result(
            kind, node, self.network.stage, storm, peak_cfs, self._acre_feet(flows), peak_h, **details
        )

    def _thinned(self, flows: Series) -> list[tuple[float, float]]:
        peak_h = self.timeline.hours[flows.argmax()]
        hours = np.unique(np.append(CHART_H[max(STORM_H, 1.5 * peak_h) >= CHART_H], peak_h).round(2))
        return list(
            zip(hours.tolist(), np.interp(hours, self.timeline.hours, flows).round(3).tolist(), strict=True)
        )
