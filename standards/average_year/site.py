"""One stage of a site through the year: its land, and then its ponds from upstream down."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import fields
from functools import cache

import numpy as np

from standards.average_year.results import Practice, Totals
from standards.average_year.settings import Settings
from standards.average_year.tank import Flow, Tank
from standards.average_year.weather import Weather
from standards.choices import CoverType
from standards.curve_numbers import IMPERVIOUS_CN
from standards.drainage import Cover, Subcatchment
from standards.hydrology.network import Network
from standards.hydrology.timeline import Series

CF_AN_ACRE_INCH, LB_A_CF_AT_1_MG_PER_L = 3630, 6.2428e-5
PAVED, WATER = -1.0, -2.0  # surfaces. That of pervious ground is its curve number


def surface_of(cover: Cover) -> float:
    """Return PAVED, WATER or, for pervious ground, the cover's curve number."""
    if cover.cover is CoverType.WATER:
        return WATER
    is_paved = cover.cover is CoverType.IMPERVIOUS or (cover.cn or 0) >= IMPERVIOUS_CN
    return PAVED if is_paved else float(cover.cn or 0)


class SiteRun:
    """The running totals of one stage through a rain record. Only computable nodes take part."""

    def __init__(self, network: Network, settings: Settings) -> None:
        self.settings, self.nodes = settings, list(network.computable())
        self.shares = np.array([particle.share_pct / 100 for particle in settings.particles])[:, None]
        settles = [particle.settles_ft_per_h for particle in settings.particles]
        self.tanks = {
            node.name: Tank(network.ponds[node.name], settles)
            for node in self.nodes
            if node.name in network.ponds
        }
        self.receivers = [node for node in self.nodes if not isinstance(node, Subcatchment)]
        # Junctions pass their inflow on unchanged, so land is gathered at the first pond or point below it.
        self.below = {point: point for point in network.points}
        for node in reversed(self.receivers):
            self.below[node.name] = (
                node.name if node.name in self.tanks else self.below.get(node.drains_to or "", "")
            )
        self.land: dict[str, dict[float, float]] = defaultdict(lambda: defaultdict(float))
        for node in self.nodes:
            for cover in (node.covers or []) if isinstance(node, Subcatchment) else []:
                self.land[self.below.get(node.drains_to or "", "")][surface_of(cover)] += float(
                    cover.acres or 0
                )
        self.sums: dict[str, float] = defaultdict(float)

    def _runoff(self, place: str, weather: Weather, runoff_from: Callable[[float], Series]) -> Flow:
        """Return the flow from the land that drains to this pond or point, and add it to the totals."""
        cf, lb, fell_in = np.zeros_like(weather.hours), np.zeros_like(weather.hours), weather.rain_in.sum()
        for surface, acres in self.land.get(place, {}).items():
            runoff_cf = runoff_from(surface) * (acres * CF_AN_ACRE_INCH)
            mg_per_l = {PAVED: self.settings.impervious_mg_per_l, WATER: 0}.get(
                surface, self.settings.pervious_mg_per_l
            )
            cf += runoff_cf
            lb += runoff_cf * (mg_per_l * LB_A_CF_AT_1_MG_PER_L)
            self.sums["rain_cf"] += fell_in * acres * CF_AN_ACRE_INCH
            self.sums["dried_cf" if surface == PAVED else "into_ground_cf"] += (
                fell_in * acres * CF_AN_ACRE_INCH - runoff_cf.sum()
            )
        self.sums["runoff_cf"] += cf.sum()
        self.sums["load_lb"] += lb.sum()
        return Flow(cf, self.shares * lb)

    def _discharge(self, flow: Flow) -> None:
        self.sums["discharged_cf"] += flow.cf.sum()
        self.sums["discharged_lb"] += flow.lb.sum()

    def run(self, weather: Weather, after_each_pond: Callable[[], None] = lambda: None) -> None:
        """Route one part of the rain record over the land and through the ponds."""

        @cache
        def off(surface: float) -> Series:
            if surface in (PAVED, WATER):
                return weather.off_pavement_in(self.settings.held_on_pavement_in * (surface == PAVED))
            return weather.off_ground_in(surface)

        waiting: dict[str, Flow] = {}
        for place in sorted(self.land.keys() - self.tanks.keys()):
            self._discharge(untreated := self._runoff(place, weather, off))
            self.sums["untreated_lb"] += untreated.lb.sum()
        for name, tank in self.tanks.items():
            inflow = _joined(self._runoff(name, weather, off), waiting.pop(name, None))
            for to, flow in tank.route(weather.hours, inflow).items():
                if (place := self.below.get(to, "")) in self.tanks:
                    waiting[place] = _joined(flow, waiting.get(place))
                else:
                    self._discharge(flow)
            after_each_pond()

    def totals(self) -> Totals:
        sums = defaultdict(float, self.sums)
        for tank in self.tanks.values():
            for name in ("soaked_cf", "settled_lb", "soaked_lb"):
                sums[name] += getattr(tank, name)
            sums["held_cf"] += tank.held_cf - tank.first_cf
            sums["held_lb"] += tank.held_lb.sum()
        # Solids that are still passing through a dry pond when the record ends fare as the rest did.
        passing_lb = sum(tank.held_lb.sum() for tank in self.tanks.values() if not tank.can_settle)
        if passing_lb:
            gone_lb = sums["load_lb"] - passing_lb
            leaving_lb = passing_lb * (min(sums["discharged_lb"] / gone_lb, 1) if gone_lb > 0 else 1)
            sums["held_lb"] -= leaving_lb
            sums["discharged_lb"] += leaving_lb
        return Totals(
            **{field.name: float(sums[field.name]) / self.settings.record.years for field in fields(Totals)}
        )

    def dry_ponds(self) -> list[str]:
        """Return the names of the ponds that solids reach, and in which none settle."""
        return [
            name
            for name, tank in self.tanks.items()
            if tank.in_lb and not (tank.can_settle or tank.table.pond.is_catch_basin)
        ]

    def practices(self) -> list[Practice]:
        figures = [field.name for field in fields(Practice)][1:]
        return [
            Practice(name, *(float(getattr(tank, figure)) / self.settings.record.years for figure in figures))
            for name, tank in self.tanks.items()
            if not tank.table.pond.is_catch_basin
        ]


def _joined(one: Flow, other: Flow | None) -> Flow:
    return Flow(one.cf + other.cf, one.lb + other.lb) if other else one
