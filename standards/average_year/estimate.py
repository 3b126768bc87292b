"""The estimate for a whole plan, with what it leaves out and how far it could move."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from standards.average_year.layout import Layout
from standards.average_year.results import AverageYear, Practice, Totals
from standards.average_year.settings import RainRecord, Settings
from standards.average_year.site import PAVED, SiteRun, surface_of
from standards.average_year.treatment import Outlook
from standards.average_year.weather import weather_in
from standards.choices import CoverType, Stage
from standards.hydrology.network import Network
from standards.plan import Plan
from standards.practices import MAY_BE_LINED


class Variation(NamedTuple):
    """Factors on the estimate's least certain inputs, which show how far it could move."""

    rain: float = 1
    settling: float = 1
    held_on_pavement: float = 1

    def of(self, settings: Settings) -> Settings:
        """Return the settings with these factors applied. The rain's factor is applied to the weather."""
        particles = tuple(
            replace(particle, settles_ft_per_h=particle.settles_ft_per_h * self.settling)
            for particle in settings.particles
        )
        return replace(
            settings,
            particles=particles,
            held_on_pavement_in=settings.held_on_pavement_in * self.held_on_pavement,
        )


AS_SET = (Variation(),)
WITH_ITS_RANGE = (Variation(), Variation(1.2, 0.5, 0.5), Variation(0.8, 2, 2))
RANGE_IN_WORDS = (
    "20% more or less rain, and half or twice the settling speeds and the rain that pavement holds"
)


def _notes(plan: Plan, practices: list[Practice]) -> Iterator[str]:
    covers = [
        cover
        for subcatchment in plan.subcatchments or []
        if subcatchment.stage is Stage.POST and not subcatchment.off_site
        for cover in subcatchment.covers or []
    ]
    if any(
        cover.cover in (CoverType.OTHER, CoverType.FARMSTEAD, None) and surface_of(cover) != PAVED
        for cover in covers
    ):
        yield (
            "Some covers are of no stated type, and count as wholly pervious. If they include pavement, "
            "infiltration is overstated: list it apart."
        )
    leaking = {practice.name for practice in practices if practice.out_lb and not practice.credit}
    for pond in plan.ponds or []:
        if pond.kind in MAY_BE_LINED and pond.stage is Stage.POST and pond.name in leaking:
            yield (
                f'"{pond.name}" earns only what soaks away. If an underdrain returns water that has passed '
                "through its soil or pavement, add that as exfiltration and say so."
            )
    if plan.infiltration.annual.reused_cf:
        yield "Runoff that is reused is not modeled."
    if any(subcatchment.off_site for subcatchment in plan.subcatchments or []):
        yield (
            "Off-site water is routed through the practices, and makes them less efficient. Its land, runoff "
            "and solids are in none of the site's figures."
        )


def _range(figures: list[float | None]) -> list[float]:
    known = [figure for figure in figures if figure is not None]
    return [min(known), max(known)] if len(known) > 1 else []


def estimate(
    plan: Plan,
    networks: list[Network],
    settings: Settings,
    progress: Callable[[float], None] = lambda share: None,
    variations: tuple[Variation, ...] = WITH_ITS_RANGE,
) -> AverageYear:
    """Estimate the plan's average year, before and after development.

    A stage whose land has a gap gets no totals. A practice that cannot be modeled makes them a range.
    """
    before, after = (Layout(plan, network, settings) for network in networks)
    pairs = [[SiteRun(layout, varied.of(settings)) for layout in (before, after)] for varied in variations]
    unsure = [name for name, stop in after.stops.items() if not stop.credit.is_sure]
    others = {
        outlook: SiteRun(after, settings, outlook)
        for outlook, is_needed in ((Outlook.AT_MOST, after.unmodeled), (Outlook.SURE, unsure))
        if is_needed and after.has_all_land
    }
    runs = [(varied.rain, run) for varied, pair in zip(variations, pairs, strict=True) for run in pair]
    _through_the_record([*runs, *((1, run) for run in others.values())], settings.record, progress)
    years = [
        AverageYear(
            settings.record.inches / settings.record.years,
            settings.in_words(),
            pre.totals() if before.has_all_land and not before.unmodeled else None,
            post.totals() if after.has_all_land else None,
        )
        for pre, post in pairs
    ]
    totals = {outlook: run.totals() for outlook, run in others.items()}
    at_most, sure = totals.get(Outlook.AT_MOST), totals.get(Outlook.SURE)
    practices = pairs[0][1].practices()
    return replace(
        years[0],
        practices=practices,
        gaps=list(dict.fromkeys([*before.gaps, *after.gaps])),
        notes=list(_notes(plan, practices)),
        dry_ponds=pairs[0][1].dry_ponds(),
        removed_range_pct=_range([year.removed_pct for year in years]),
        kept_range_pct=_range([year.kept_pct for year in years]),
        unmodeled=list(dict.fromkeys(after.unmodeled)),
        post_at_most=_all_soaked(at_most) if at_most and after.unplaced else at_most,
        unsure=unsure,
        surely_removed_pct=sure.removed_pct if sure else None,
    )


def _through_the_record(
    runs: list[tuple[float, SiteRun]], record: RainRecord, progress: Callable[[float], None]
) -> None:
    """Give each run the whole record, with its rain times the run's factor."""
    work, done = record.days * 24 * sum(len(run.stops) for _, run in runs), 0.0

    def routed(hours: float) -> None:
        nonlocal done
        done += hours
        progress(min(done / work, 1))

    for weather in weather_in(record):
        for rain, run in runs:
            run.run(weather.times(rain), partial(routed, float(weather.hours.sum())))


def _all_soaked(totals: Totals) -> Totals:
    """Return the totals if nothing left the site, since anything could drain to a device that has no pond."""
    return replace(
        totals,
        soaked_cf=totals.soaked_cf + totals.discharged_cf,
        soaked_lb=totals.soaked_lb + totals.discharged_lb,
        discharged_cf=0,
        discharged_lb=0,
        untreated_lb=0,
    )
