"""Whether the removal of suspended solids that a plan claims can be believed. It never fails a plan."""

from collections.abc import Iterator
from decimal import Decimal
from graphlib import TopologicalSorter

from ordinance.names import section
from standards.choices import Stage
from standards.drainage import Subcatchment
from standards.findings import Finding, Status, figure, listed, percent
from standards.hydrology.network import destinations, drainage, nodes_of
from standards.plan import Plan
from standards.practices import practices_of
from standards.rules.base import rule
from standards.rules.land import impervious_acres, subcatchments_of
from standards.rules.unknowns import ZERO, missing

LEAST_LB_AN_IMPERVIOUS_ACRE = 50  # in a year
MOST_NAMED = 5
MOST_UNTESTED_REMOVAL_PCT = 50


def _through_a_pond(plan: Plan, land: list[Subcatchment]) -> list[Subcatchment] | None:
    """Return the land that drains through a pond, or None while the plan does not say where all water goes.

    A swale or a separator counts as a pond. A structure that treats nothing does not.
    """
    nodes = [node for node in nodes_of(plan) if node.stage is not Stage.PRE]
    if plan.ponds is None or not all(node.stage and all(destinations(node)) for node in nodes):
        return None
    drains = drainage(plan, Stage.POST)
    treated = {practice.name for practice in practices_of(plan) if practice.pond or practice.swale}
    for name in TopologicalSorter(drains).static_order():
        if not treated.isdisjoint(drains.get(name, ())):
            treated.add(name)
    return [subcatchment for subcatchment in land if subcatchment.name in treated]


def _doubts_on_totals(
    load: Decimal, removed: Decimal, paved: Decimal, treated: Decimal | None
) -> Iterator[str]:
    if load < LEAST_LB_AN_IMPERVIOUS_ACRE * paved:
        yield (
            f"A load of {figure(load, 'lb')} a year is too little for {figure(paved, 'impervious acres')}. "
            "Check that the model covers the whole site."
        )
    if treated is not None and removed * paved > treated * load:
        yield (
            f"The plan removes {percent(removed, load)} of the solids, but only {percent(treated, paved)} of "
            "its impervious acres drain through a pond. Show what treats the rest."
        )


@rule("Solids removal claimed", cites=section("7(c)(2)"), cross_check=True)
def solids_claim(plan: Plan) -> Iterator[Finding]:
    areas, land = plan.water_quality.areas or [], subcatchments_of(plan, Stage.POST)
    required = (
        f"at least {LEAST_LB_AN_IMPERVIOUS_ACRE} lb an impervious acre, and no greater share removed than "
        "drains through a pond"
    )
    doubts, unknown, provided = [], [], ""
    if spotless := [f'"{area.name}"' for area in areas if area.load_lb and area.discharged_lb == 0]:
        doubts.append(
            f"No solids at all are said to leave {listed(spotless[:MOST_NAMED])}. Show that no water leaves, "
            "or check the figure."
        )
    paved = None if land is None else impervious_acres(land)
    if not areas or any(area.load_lb is None or area.discharged_lb is None for area in areas):
        unknown.append("each water quality area's load before and after controls")
    elif land is None or paved is None:
        unknown.append("the type and acres of every cover after development")
    else:
        load = sum((area.load_lb or ZERO for area in areas), ZERO)
        removed = load - sum((area.discharged_lb or ZERO for area in areas), ZERO)
        served = _through_a_pond(plan, land)
        treated = None if served is None else impervious_acres(served)
        doubts += _doubts_on_totals(load, removed, paved, treated)
        provided = (
            f"{figure(removed)} of {figure(load, 'lb')} removed, from {figure(paved, 'impervious acres')}"
        )
        if treated is None:
            unknown.append("the ponds, and where each part of the developed site drains")
        else:
            provided += f", of which {figure(treated)} drain through a pond"
    if doubts:
        yield Finding(Status.REVIEW, " ".join(doubts), required, provided)
    elif unknown:
        yield missing(*unknown)
    else:
        yield Finding(Status.PASS, "The removal claimed is possible.", required, provided)
    yield from _separators(plan)


def _separators(plan: Plan) -> Iterator[Finding]:
    """Yield a doubt on each separator that is said to remove more than separators usually do."""
    for pond in plan.ponds or []:
        if pond.stage is not Stage.PRE and (pond.stated_removal_pct or 0) > MOST_UNTESTED_REMOVAL_PCT:
            yield Finding(
                Status.REVIEW,
                "Few separators remove so much. Send its test report, with the particles and flows tested.",
                f"a test report for a removal over {MOST_UNTESTED_REMOVAL_PCT}%",
                figure(pond.stated_removal_pct, "%"),
                pond.name,
            )
