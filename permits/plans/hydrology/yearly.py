"""The average year and the storm sewers, arranged for a page."""

from typing import Any

from standards.average_year.estimate import RANGE_IN_WORDS
from standards.average_year.results import AverageYear, Totals
from standards.basis import ANNUAL, claim_key
from standards.findings import NOT_GIVEN
from standards.hydrology.rational import recompute_sewers
from standards.plan import Plan
from standards.rules.average_year import claimed_kept_pct, claimed_removal_pct
from standards.rules.sewers import doubts_on

NONE = "No figure"
KEPT, REMOVED = "After, as a share of before", "Share of solids removed"
CLAIMS = {KEPT: claim_key(ANNUAL, "Site"), REMOVED: claim_key("tss_reduction", "Site")}


def _whole(value: Any, otherwise: str = NONE, unit: str = "") -> str:
    return otherwise if value is None else f"{value:,.0f}{unit}"


def _bars(caption: str, unit: str, parts: dict[str, float]) -> dict[str, Any]:
    whole = sum(parts.values()) or 1
    return {
        "caption": caption,
        "rows": [
            (words, f"{part:,.0f} {unit}", round(100 * part / whole))
            for words, part in parts.items()
            if round(part) > 0
        ],
    }


def _water(stage: str, totals: Totals) -> dict[str, Any]:
    parts = {
        "Soaks in where it falls": totals.into_ground_cf,
        "Soaks away from ponds": totals.soaked_cf,
        "Dries off pavement": totals.dried_cf,
        "Stays in ponds": totals.held_cf,
        "Leaves the site": totals.discharged_cf,
    }
    return _bars(f"Where the rain goes, {stage} development", "cu ft", parts)


def _solids(totals: Totals) -> dict[str, Any]:
    parts = {
        "Settle in ponds": totals.settled_lb + totals.held_lb,
        "Go with the water that soaks away": totals.soaked_lb,
        "Pass through the ponds": totals.discharged_lb - totals.untreated_lb,
        "Bypass every pond": totals.untreated_lb,
    }
    return _bars("Where the solids go, after development", "lb", parts)


def year_report(plan: Plan, year: AverageYear) -> dict[str, Any]:
    pre, post, annual, areas = year.pre, year.post, plan.infiltration.annual, plan.water_quality.areas or []
    solids = post if year.has_solids else None

    def claimed(name: str) -> Any:
        return sum(getattr(area, name) for area in areas) if claimed_removal_pct(plan) is not None else None

    compared = [
        ("Infiltration before, cu ft", annual.pre_cf, pre and pre.infiltration_cf, ""),
        ("Infiltration after, cu ft", annual.post_cf, post and post.infiltration_cf, ""),
        (KEPT, claimed_kept_pct(plan), year.kept_pct, "%"),
        ("Solids with no controls, lb", claimed("load_lb"), solids and solids.load_lb, ""),
        ("Solids discharged, lb", claimed("discharged_lb"), solids and solids.discharged_lb, ""),
        (REMOVED, claimed_removal_pct(plan), year.removed_pct, "%"),
        ("Runoff before, cu ft", None, pre and pre.runoff_cf, ""),
        ("Runoff after, before any pond, cu ft", None, post and post.runoff_cf, ""),
    ]
    charts = [pre and _water("before", pre), post and _water("after", post), solids and _solids(solids)]
    return {
        "estimate": year,
        "compared": [
            (
                words,
                _whole(claim, NOT_GIVEN.capitalize(), unit),
                _whole(estimate, NONE, unit),
                CLAIMS.get(words),
            )
            for words, claim, estimate, unit in compared
        ],
        "charts": [chart for chart in charts if chart and chart["rows"]],
        "practices": [
            (
                practice.name,
                [
                    *map(
                        _whole,
                        (
                            practice.in_cf,
                            practice.soaked_cf,
                            practice.out_cf,
                            practice.in_lb,
                            practice.out_lb,
                        ),
                    )
                ],
                _whole(practice.overflow_cf or None, ""),
            )
            for practice in year.practices
        ],
        "range": RANGE_IN_WORDS,
    }


def sewer_report(plan: Plan) -> dict[str, Any] | None:
    if not plan.storm_sewers.pipes:
        return None
    runs, _ = recompute_sewers(plan.storm_sewers)
    return {
        "years": plan.storm_sewers.storm_years,
        "runs": [(run, any(doubts_on(run))) for run in runs],
        "left_out": len(plan.storm_sewers.pipes) - len(runs),
    }
