"""A plan's recomputed hydrology, arranged for its page and for the review memorandum."""

from collections.abc import Iterator
from typing import Any

from django.core.paginator import Paginator

from ordinance.edition import Edition
from permits.plans.hydrology.charts import hydrograph_chart
from permits.plans.hydrology.diagram import diagram
from permits.plans.hydrology.ponds import pond_report
from permits.plans.hydrology.reaches import reach_report
from permits.plans.hydrology.yearly import sewer_report, year_report
from permits.plans.models import Recomputation
from standards.basis import claim_key
from standards.choices import Stage
from standards.drainage import DischargePoint, Junction, Pond
from standards.findings import figure
from standards.hydrology.network import destinations, kind_of, nodes_of
from standards.hydrology.results import Hydrology
from standards.plan import Plan
from standards.rules.peak_and_volume import point_and_storm
from standards.rules.recomputed import PEAK, VOLUME, Measure, doubt_on_claim

CHARTED_TOGETHER = 8


def report(
    plan: Plan, run: Recomputation | None, edition: Edition, page: str | None = None
) -> dict[str, Any]:
    """Return the context of the hydrology's templates, with one page of its points, ponds and reaches."""
    if run is None or (hydrology := run.hydrology) is None:
        return {"plan": plan, "run": run, "edition": edition}
    storms = edition.storms
    ponds = [
        pond
        for pond in plan.ponds or []
        if pond.stage and not pond.is_in_line and hydrology.in_storms(storms, pond.name, pond.stage)
    ]
    reaches = [
        link
        for link in plan.junctions
        if link.stage and link.reach and hydrology.in_storms(storms, link.name, link.stage)
    ]
    points = [
        point
        for point in plan.discharge_points or []
        if any(hydrology.in_storms(storms, point.name, stage) for stage in Stage)
    ]
    charted = Paginator([*points, *ponds, *reaches], CHARTED_TOGETHER).get_page(page)
    return {
        "plan": plan,
        "run": run,
        "edition": edition,
        "method": plan.method,
        "storms": storms,
        "gaps": hydrology.gaps_in(storms, plan),
        "page": charted,
        "points": [_point(node, hydrology, storms) for node in charted if isinstance(node, DischargePoint)],
        "ponds": [pond_report(node, hydrology, storms) for node in charted if isinstance(node, Pond)],
        "reaches": [reach_report(node, hydrology, storms) for node in charted if isinstance(node, Junction)],
        "year": hydrology.average_year and year_report(plan, hydrology.average_year),
        "sewers": sewer_report(plan),
        "networks": list(_networks(plan, hydrology, storms)),
    }


def _compared(
    point: DischargePoint, stage: Stage, storm: str, measure: Measure, hydrology: Hydrology
) -> dict[str, Any]:
    result = hydrology.at(point.name, stage, storm)
    return {
        "label": f"{measure.words.capitalize()} {'before' if stage is Stage.PRE else 'after'}, "
        f"{measure.unit}",
        "claimed": figure(getattr(point.claim(stage, storm), measure.field)).capitalize(),
        "claim": claim_key(measure.rule, point_and_storm(point.name, storm)) if stage is Stage.POST else None,
        "recomputed": f"{getattr(result, measure.field):,.{measure.places}f}" if result else "Not recomputed",
        "suspect": doubt_on_claim(point, result, measure) if result else "",
    }


def _point(point: DischargePoint, hydrology: Hydrology, storms: tuple[str, ...]) -> dict[str, Any]:
    charted = []
    for storm in storms:
        if results := [result for stage in Stage if (result := hydrology.at(point.name, stage, storm))]:
            rows = [
                _compared(point, stage, storm, measure, hydrology)
                for measure in (PEAK, VOLUME)
                for stage in Stage
            ]
            chart = hydrograph_chart(results, max(result.peak_cfs for result in results))
            charted.append({"storm": storm, "rows": rows, "results": results, "chart": chart})
    return {"name": point.name, "storms": charted}


def _networks(plan: Plan, hydrology: Hydrology, storms: tuple[str, ...]) -> Iterator[dict[str, Any]]:
    for stage in Stage:
        if nodes := [node for node in nodes_of(plan) if node.stage is stage]:
            kinds: dict[str, str] = {point.name: "discharge point" for point in plan.discharge_points or []}
            kinds |= {node.name: kind_of(node) for node in nodes}
            nouns = {node.name: node.noun for node in nodes}
            drains = {node.name: [to for to in destinations(node) if to and to in kinds] for node in nodes}
            rows = [
                {
                    "name": name,
                    "noun": nouns[name],
                    "to": below,
                    "results": [hydrology.at(name, stage, storm) for storm in storms],
                }
                for name, below in drains.items()
            ]
            yield {"stage": stage, "rows": rows, "diagram": diagram(kinds, nouns, drains)}
