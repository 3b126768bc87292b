"""The estimate for a whole plan, with what it leaves out and how far it could move."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from standards.average_year.results import AverageYear, YearGap
from standards.average_year.settings import Settings
from standards.average_year.site import PAVED, SiteRun, surface_of
from standards.average_year.weather import weather_in
from standards.choices import CoverType, OutletType, Stage
from standards.hydrology.network import Network, drainage
from standards.plan import Plan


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


def _unmodeled(plan: Plan) -> Iterator[YearGap]:
    """Yield a gap for each infiltration device that no pond of the same name models."""
    soaking = {pond.name for pond in plan.ponds or [] if pond.stage is Stage.POST and pond.soaks is not False}
    for device in plan.infiltration_devices or []:
        if device.name not in soaking:
            yield YearGap(
                device.name,
                "Enter this device as a pond of the same name too, with its exfiltration, so that the "
                "portal knows what drains to it.",
                True,
            )


def _filters(plan: Plan) -> list[str]:
    """Return the names of the ponds after development whose exfiltration is carried on as discharge."""
    return [
        pond.name
        for pond in plan.ponds or []
        if pond.stage is Stage.POST
        and any(
            outlet.type is OutletType.EXFILTRATION and not outlet.soaks_away for outlet in pond.outlets or []
        )
    ]


def _with_downstream(plan: Plan, names: list[str]) -> set[str]:
    """Return these nodes' names, with those of all that their water reaches."""
    drains, reached, waiting = drainage(plan, Stage.POST), set[str](), list(names)
    while waiting:
        if (name := waiting.pop()) not in reached:
            reached.add(name)
            waiting += drains.get(name, [])
    return reached


def _notes(plan: Plan) -> Iterator[str]:
    covers = [
        cover
        for subcatchment in plan.subcatchments or []
        if subcatchment.stage is Stage.POST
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
    if plan.infiltration.annual.reused_cf:
        yield "Runoff that is reused is not modeled."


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

    A stage with any gap gets no totals. Its ponds above the gap still get their own figures.
    """
    runs = [[SiteRun(network, variation.of(settings)) for network in networks] for variation in variations]
    work, done = settings.record.days * 24 * sum(len(run.tanks) for pair in runs for run in pair), 0.0

    def routed(hours: float) -> None:
        nonlocal done
        done += hours
        progress(min(done / work, 1))

    for weather in weather_in(settings.record):
        for variation, pair in zip(variations, runs, strict=True):
            for run in pair:
                run.run(weather.times(variation.rain), partial(routed, float(weather.hours.sum())))

    unmodeled, filters = list(_unmodeled(plan)), _filters(plan)
    has_gap = [bool(network.gaps or (network.stage is Stage.POST and unmodeled)) for network in networks]
    years = []
    for pair in runs:
        pre, post = (None if lacks else run.totals() for run, lacks in zip(pair, has_gap, strict=True))
        rain_in = settings.record.inches / settings.record.years
        years.append(AverageYear(rain_in, settings.in_words(), pre, post, has_solids=not filters))
    filtered = _with_downstream(plan, filters)
    gaps = [YearGap(gap.subject, gap.reason, gap.unknown) for network in networks for gap in network.gaps]
    gaps += [
        *unmodeled,
        *(
            YearGap(name, "The portal has no figure for the solids that a filter removes.", False)
            for name in filters
        ),
    ]
    return replace(
        years[0],
        practices=[
            replace(practice, in_lb=None, settled_lb=None, soaked_lb=None, out_lb=None)
            if practice.name in filtered
            else practice
            for practice in runs[0][-1].practices()
        ],
        gaps=list(dict.fromkeys(gaps)),
        notes=list(_notes(plan)),
        dry_ponds=[name for name in runs[0][-1].dry_ponds() if name not in filters],
        removed_range_pct=_range([year.removed_pct for year in years]),
        kept_range_pct=_range([year.kept_pct for year in years]),
    )
