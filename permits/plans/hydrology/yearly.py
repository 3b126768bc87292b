"""The average year and the storm sewers, arranged for a page."""

from collections.abc import Iterator
from decimal import Decimal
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
BEFORE, AFTER = "Infiltration before, cu ft", "Infiltration after, cu ft"
LOAD, DISCHARGED = "Solids with no controls, lb", "Solids discharged, lb"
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
        "Soaks away from practices": totals.soaked_cf,
        "Dries off pavement": totals.dried_cf,
        "Stays in ponds": totals.held_cf,
        "Leaves the site": totals.discharged_cf,
    }
    return _bars(f"Where the rain goes, {stage} development", "cu ft", parts)


def _solids(totals: Totals) -> dict[str, Any]:
    parts = {
        "Settle in ponds and swales": totals.settled_lb + totals.held_lb,
        "Are caught by filters and separators": totals.caught_lb,
        "Go with the water that soaks away": totals.soaked_lb,
        "Pass through the practices": totals.discharged_lb - totals.untreated_lb,
        "Bypass every practice": totals.untreated_lb,
    }
    return _bars("Where the solids go, after development", "lb", parts)


def _estimates(year: AverageYear) -> dict[str, float | None]:
    """Return the figures for the whole site, by the words of their rows."""
    pre, post = year.pre, year.post
    solids = post if year.has_solids else None
    return {
        BEFORE: pre.infiltration_cf if pre else None,
        AFTER: post.infiltration_cf if post else None,
        KEPT: year.kept_pct,
        LOAD: solids.load_lb if solids else None,
        DISCHARGED: solids.discharged_lb if solids else None,
        REMOVED: year.removed_pct,
        "Runoff before, cu ft": pre.runoff_cf if pre else None,
        "Runoff after, before any practice, cu ft": post.runoff_cf if post else None,
    }


def _compared(plan: Plan, year: AverageYear) -> Iterator[tuple[str, str, str, tuple[str, str] | None]]:
    """Yield each row's words, its claim, the estimate or its range, and the claim's key."""
    annual, areas, removed = (
        plan.infiltration.annual,
        plan.water_quality.areas or [],
        claimed_removal_pct(plan),
    )
    claimed = {BEFORE: annual.pre_cf, AFTER: annual.post_cf, KEPT: claimed_kept_pct(plan), REMOVED: removed}
    if removed is not None:
        claimed[LOAD] = sum((area.load_lb for area in areas if area.load_lb), Decimal(0))
        claimed[DISCHARGED] = sum((area.discharged_lb for area in areas if area.discharged_lb), Decimal(0))
    at_most = _estimates(year.at_most)
    for words, at_least in _estimates(year).items():
        unit = "%" * (words in CLAIMS)
        ends = sorted(end for end in (at_least, at_most[words]) if end is not None)
        estimate = " to ".join(dict.fromkeys(_whole(end, unit=unit) for end in ends)) or NONE
        yield words, _whole(claimed.get(words), NOT_GIVEN.capitalize(), unit), estimate, CLAIMS.get(words)


def year_report(plan: Plan, year: AverageYear) -> dict[str, Any]:
    pre, post = year.pre, year.post
    solids = post if year.has_solids else None
    charts = [pre and _water("before", pre), post and _water("after", post), solids and _solids(solids)]
    return {
        "estimate": year,
        "compared": list(_compared(plan, year)),
        "charts": [chart for chart in charts if chart and chart["rows"]],
        "practices": [
            (
                practice.name,
                practice.credit,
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
