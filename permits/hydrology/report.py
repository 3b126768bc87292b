"""A plan's recomputed hydrology, arranged for its page and for the review memorandum."""

from collections.abc import Iterator
from typing import Any

from django.core.paginator import Paginator

from permits.hydrology.charts import Mark, hydrograph_chart, pond_chart
from permits.hydrology.diagram import diagram
from permits.hydrology.models import Recomputation
from standards.choices import Stage
from standards.drainage import DischargePoint, Outlet, Pond
from standards.findings import figure
from standards.hydrology.network import destinations, kind_of, nodes_of, title_of
from standards.hydrology.results import Hydrology, Result
from standards.plan import DESIGN_STORMS, Plan
from standards.rules.recomputed import PEAK, VOLUME, Measure, suspect

CHARTED_TOGETHER = 12
UNDRAINED_ACFT = 0.01


def report(plan: Plan, run: Recomputation | None, page: str | None = None) -> dict[str, Any]:
    if run is None or (hydrology := run.hydrology) is None:
        return {"run": run}
    ponds = [pond for pond in plan.ponds or [] if pond.stage and _storms(hydrology, pond.name, pond.stage)]
    points = [
        point
        for point in plan.discharge_points or []
        if any(_storms(hydrology, point.name, stage) for stage in Stage)
    ]
    shown = Paginator([*points, *ponds], CHARTED_TOGETHER).get_page(page)
    return {
        "run": run,
        "method": plan.method,
        "gaps": hydrology.gaps,
        "page": shown,
        "points": [_point(each, hydrology) for each in shown if isinstance(each, DischargePoint)],
        "ponds": [_pond(each, hydrology) for each in shown if isinstance(each, Pond)],
        "networks": list(_networks(plan, hydrology)),
    }


def _storms(hydrology: Hydrology, node: str, stage: Stage) -> list[Result]:
    return [result for storm in DESIGN_STORMS if (result := hydrology.at(node, stage, storm))]


def _compared(
    point: DischargePoint, stage: Stage, storm: str, measure: Measure, hydrology: Hydrology
) -> dict[str, str]:
    result = hydrology.at(point.name, stage, storm)
    return {
        "label": f"{measure.words.capitalize()} {'before' if stage is Stage.PRE else 'after'}, "
        f"{measure.unit}",
        "claimed": figure(getattr(point.claim(stage, storm), measure.field)),
        "recomputed": f"{getattr(result, measure.field):,.{measure.places}f}" if result else "Could not be",
        "suspect": suspect(point, result, measure) if result else "",
    }


def _point(point: DischargePoint, hydrology: Hydrology) -> dict[str, Any]:
    storms = []
    for storm in DESIGN_STORMS:
        if results := [result for stage in Stage if (result := hydrology.at(point.name, stage, storm))]:
            rows = [
                _compared(point, stage, storm, measure, hydrology)
                for measure in (PEAK, VOLUME)
                for stage in Stage
            ]
            chart = hydrograph_chart(results, max(result.peak_cfs for result in results))
            storms.append({"storm": storm, "rows": rows, "results": results, "chart": chart})
    return {"name": point.name, "storms": storms}


def _outlet(outlet: Outlet) -> str:
    size = ""
    if outlet.diameter_in is not None or outlet.length_ft is not None:
        size = (
            figure(outlet.diameter_in, "in") if outlet.length_ft is None else figure(outlet.length_ft, "ft")
        )
    return f"{outlet.type.label if outlet.type else 'Outlet'}{size and ', '}{size}"


def _pond(pond: Pond, hydrology: Hydrology) -> dict[str, Any]:
    assert pond.stage is not None
    results = _storms(hydrology, pond.name, pond.stage)
    elevations = [float(stage.elevation_ft or 0) for stage in pond.stages or []]
    outlets = [
        Mark(_outlet(each), float(each.invert_ft))
        for each in pond.outlets or []
        if each.invert_ft is not None
    ]
    fixtures = [Mark("Top stage", elevations[-1]), *sorted(outlets, key=lambda mark: -mark.elevation_ft)]
    levels = [Mark(f"{result.storm}-yr", result.peak_elevation_ft or 0) for result in results]
    held = max(results, key=lambda result: result.held_acft or 0)
    return {
        "title": title_of(pond),
        "fixtures": fixtures,
        "rows": [
            {"result": result, "below_top": round(elevations[-1] - level.elevation_ft, 3)}
            for result, level in zip(results, levels, strict=True)
        ],
        "undrained": held if (held.held_acft or 0) > UNDRAINED_ACFT else None,
        "chart": pond_chart(elevations[0], fixtures, levels),
    }


def _networks(plan: Plan, hydrology: Hydrology) -> Iterator[dict[str, Any]]:
    for stage in Stage:
        if nodes := [node for node in nodes_of(plan) if node.stage is stage]:
            kinds: dict[str, str] = {point.name: "discharge point" for point in plan.discharge_points or []}
            kinds |= {node.name: kind_of(node) for node in nodes}
            drains = {node.name: [to for to in destinations(node) if to and to in kinds] for node in nodes}
            rows = [
                {
                    "name": name,
                    "kind": kinds[name],
                    "to": below,
                    "results": [hydrology.at(name, stage, storm) for storm in DESIGN_STORMS],
                }
                for name, below in drains.items()
            ]
            yield {"stage": stage, "rows": rows, "diagram": diagram(kinds, drains)}
