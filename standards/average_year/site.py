"""One stage of a site through the year: its land, and then its stops from upstream down."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import fields
from functools import cache
from typing import NamedTuple

import numpy as np

from standards.average_year.layout import OFF_THE_SITE, Layout
from standards.average_year.results import Practice, Totals
from standards.average_year.settings import Settings
from standards.average_year.tank import Flow
from standards.average_year.treatment import Outlook, Treatment
from standards.average_year.weather import Weather
from standards.choices import CoverType
from standards.curve_numbers import IMPERVIOUS_CN
from standards.drainage import Cover
from standards.hydrology.timeline import Series

CF_AN_ACRE_INCH, LB_A_CF_AT_1_MG_PER_L = 3630, 6.2428e-5
PAVED, WATER = -1.0, -2.0  # surfaces. That of pervious ground is its curve number
FIGURES = [field.name for field in fields(Practice) if field.name.endswith(("_cf", "_lb"))]


class Ground(NamedTuple):
    surface: float
    off_site: bool


def surface_of(cover: Cover) -> float:
    """Return PAVED, WATER or, for pervious ground, the cover's curve number."""
    if cover.cover is CoverType.WATER:
        return WATER
    is_paved = cover.cover is CoverType.IMPERVIOUS or (cover.cn or 0) >= IMPERVIOUS_CN
    return PAVED if is_paved else float(cover.cn or 0)


class SiteRun:
    """The running totals of one stage through a rain record.

    Off-site water fills and flushes the practices, but none of it, and none of its solids, is in the totals.
    """

    def __init__(self, layout: Layout, settings: Settings, outlook: Outlook = Outlook.AT_LEAST) -> None:
        self.layout, self.settings = layout, settings
        self.shares = np.array([particle.share_pct / 100 for particle in settings.particles])[:, None]
        settles = [particle.settles_ft_per_h for particle in settings.particles]
        self.stops = {name: Treatment(stop, settles, outlook) for name, stop in layout.stops.items()}
        self.land: dict[str, dict[Ground, float]] = defaultdict(lambda: defaultdict(float))
        for land in layout.land:
            for cover in land.covers or []:
                ground = Ground(surface_of(cover), land.off_site)
                self.land[layout.stop_below(land.drains_to)][ground] += float(cover.acres or 0)
        self.sums: dict[str, float] = defaultdict(float)

    def _runoff(self, place: str, weather: Weather, runoff_from: Callable[[float], Series]) -> Flow:
        """Return the flow from the land that drains to this stop, and add the site's own to the totals."""
        cf, lb, fell_in = np.zeros_like(weather.hours), np.zeros_like(weather.hours), weather.rain_in.sum()
        off_site_cf = []
        for (surface, off_site), acres in self.land.get(place, {}).items():
            runoff_cf = runoff_from(surface) * (acres * CF_AN_ACRE_INCH)
            cf += runoff_cf
            if off_site:
                off_site_cf.append(runoff_cf)
                continue
            mg_per_l = {PAVED: self.settings.impervious_mg_per_l, WATER: 0}.get(
                surface, self.settings.pervious_mg_per_l
            )
            lb += runoff_cf * (mg_per_l * LB_A_CF_AT_1_MG_PER_L)
            fell_cf, ran_cf = fell_in * acres * CF_AN_ACRE_INCH, runoff_cf.sum()
            self.sums["rain_cf"] += fell_cf
            self.sums["runoff_cf"] += ran_cf
            self.sums["dried_cf" if surface == PAVED else "into_ground_cf"] += fell_cf - ran_cf
        self.sums["load_lb"] += lb.sum()
        return Flow(cf, self.shares * lb, np.sum(off_site_cf, axis=0) if off_site_cf else None)

    def _discharge(self, flow: Flow) -> None:
        self.sums["discharged_cf"] += flow.own_cf
        self.sums["discharged_lb"] += flow.lb.sum()

    def run(self, weather: Weather, after_each_stop: Callable[[], None] = lambda: None) -> None:
        """Route one part of the rain record over the land and through the stops."""

        @cache
        def off(surface: float) -> Series:
            if surface in (PAVED, WATER):
                return weather.off_pavement_in(self.settings.held_on_pavement_in * (surface == PAVED))
            return weather.off_ground_in(surface)

        waiting: dict[str, Flow] = {}
        self._discharge(untreated := self._runoff(OFF_THE_SITE, weather, off))
        self.sums["untreated_lb"] += untreated.lb.sum()
        for name, stop in self.stops.items():
            inflow = self._runoff(name, weather, off).joined(waiting.pop(name, None))
            for to, flow in stop.route(weather.hours, inflow).items():
                if (place := self.layout.stop_below(to)) == OFF_THE_SITE:
                    self._discharge(flow)
                else:
                    waiting[place] = flow.joined(waiting.get(place))
            after_each_stop()

    def totals(self) -> Totals:
        sums, passing_lb = defaultdict(float, self.sums), 0.0
        for stop in self.stops.values():
            sums["soaked_cf"] += stop.sums["own_soaked_cf"]
            sums["soaked_lb"] += stop.sums["soaked_lb"]
            sums["caught_lb"] += stop.sums["caught_lb"]
            if tank := stop.tank:
                sums["settled_lb"] += tank.settled_lb
                sums["held_cf"] += tank.held_cf - tank.first_cf - tank.held_off_site_cf
                sums["held_lb"] += tank.held_lb.sum()
                passing_lb += 0 if tank.settles.any() else tank.held_lb.sum()
        # Solids that are still passing through a dry pond when the record ends fare as the rest did.
        if passing_lb:
            gone_lb = sums["load_lb"] - passing_lb
            leaving_lb = passing_lb * (min(sums["discharged_lb"] / gone_lb, 1) if gone_lb > 0 else 1)
            sums["held_lb"] -= leaving_lb
            sums["discharged_lb"] += leaving_lb
        return Totals(
            **{field.name: float(sums[field.name]) / self.settings.record.years for field in fields(Totals)}
        )

    def dry_ponds(self) -> list[str]:
        """Return the names of the dry ponds that solids reach."""
        return [name for name, stop in self.stops.items() if stop.sums["in_lb"] and stop.stop.is_dry_pond]

    def practices(self) -> list[Practice]:
        """Return the figures of each practice that was modeled."""
        practices = []
        for name, treatment in self.stops.items():
            stop, tank, sums = treatment.stop, treatment.tank, treatment.sums
            if stop.is_practice and stop.is_modeled:
                sums |= {"overflow_cf": tank.overflow_cf, "settled_lb": tank.settled_lb} if tank else {}
                yearly = {figure: float(sums[figure]) / self.settings.record.years for figure in FIGURES}
                practices.append(Practice(name, **yearly, credit=stop.credit.in_words))
        return practices
