"""A plan's yearly claims, against the portal's own estimate. It never fails a plan."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from ordinance.names import section
from standards.average_year.results import AverageYear, YearGap
from standards.basis import YEARLY_INFILTRATION, YEARLY_SOLIDS
from standards.findings import Basis, Finding, Status, figure, percent
from standards.hydrology.results import Hydrology
from standards.measures import OF_ANNUAL
from standards.plan import Plan
from standards.rules.base import rule
from standards.rules.infiltration import infiltration_shortfall
from standards.rules.recomputed import STILL_RUNNING
from standards.rules.shares import recomputed_shares
from standards.rules.suspended_solids import required_removal_pct
from standards.rules.unknowns import ZERO, missing
from standards.village import Village

MOST_POINTS_BETTER = 10


def claimed_removal_pct(plan: Plan) -> Decimal | None:
    """Return the percentage of solids that the plan claims to remove, if it gives every load."""
    areas = plan.water_quality.areas or []
    if any(None in (area.load_lb, area.discharged_lb) for area in areas) or not (
        load := sum(area.load_lb or ZERO for area in areas)
    ):
        return None
    return 100 * (load - sum((area.discharged_lb or ZERO for area in areas), ZERO)) / load


def claimed_kept_pct(plan: Plan) -> Decimal | None:
    """Return the yearly infiltration claimed after development, as a percentage of that before."""
    annual = plan.infiltration.annual
    return 100 * annual.post_cf / annual.pre_cf if annual.pre_cf and annual.post_cf is not None else None


def _first_gap(gaps: list[YearGap]) -> YearGap:
    """Return the first gap that the applicant can close, or else the first."""
    return min(gaps, key=lambda gap: not gap.unknown)


def _not_estimated(year: AverageYear, subject: str) -> Finding:
    gap = _first_gap(year.gaps) if year.gaps else None
    why = f"{gap.subject}: {gap.reason}" if gap else "The site has none to compare with."
    status = Status.MISSING if gap and gap.unknown else Status.NOT_APPLICABLE
    return Finding(status, f"The portal could not estimate it. {why}", subject=subject)


class End(NamedTuple):
    """One end of the estimate's range. Both are the same where every practice was modeled."""

    pct: float
    shortfall: str  # how it falls short of a standard that the claim meets, if it does


def _compared(
    year: AverageYear, subject: str, claimed: Decimal, ends: list[End], of: str, advice: str
) -> Finding:
    """Judge a claim against the estimate. A range supports it only if its low end meets the standard."""
    low, high = ends[0], ends[-1]
    estimate = " to ".join(dict.fromkeys(f"{end.pct:.0f}%" for end in ends))
    required = f"within {MOST_POINTS_BETTER} points of the portal's estimate, {estimate} {of}"
    figures = (required, f"{claimed:.0f}% claimed", subject)
    doubts = [high.shortfall] if high.shortfall else []
    if float(claimed) - high.pct > MOST_POINTS_BETTER:
        doubts.insert(0, "The claim is well above the portal's estimate.")
    if doubts:
        return Finding(
            Status.REVIEW, " ".join(filter(None, [*doubts, advice, year.range_in_words])), *figures
        )
    if low.shortfall:
        gap = _first_gap([gap for gap in year.gaps if gap.subject in year.unmodeled])
        message = f"{year.range_in_words} The low end is short of the standard. {gap.subject}: {gap.reason}"
        return Finding(Status.MISSING if gap.unknown else Status.NOT_APPLICABLE, message, *figures)
    return Finding(
        Status.PASS, f"The portal's estimate supports the claim. {year.range_in_words}".strip(), *figures
    )


def _solids_shortfall(plan: Plan, village: Village, claimed_pct: Decimal, estimated_pct: float) -> str:
    """Say how the estimate falls short of a standard that the claim meets, if it does."""
    chapter_pct = required_removal_pct(plan, village.edition)
    least_pct = min([chapter_pct, *village.variance_limits("tss_reduction", "Site", "%")])
    if not estimated_pct < least_pct <= claimed_pct:
        return ""
    source = "the standard requires" if least_pct == chapter_pct else "the variance requires"
    return (
        f"The portal's own figure is {percent(Decimal(str(estimated_pct)), Decimal(100))} removed. That is "
        f"short of the {figure(round(least_pct, 2), '%')} that {source}."
    )


def _solids(plan: Plan, village: Village, year: AverageYear) -> Finding:
    if year.removed_pct is None:
        return _not_estimated(year, YEARLY_SOLIDS)
    if (claimed := claimed_removal_pct(plan)) is None:
        return missing("each water quality area's load before and after controls", subject=YEARLY_SOLIDS)
    ends = [
        End(pct, _solids_shortfall(plan, village, claimed, pct))
        for pct in (year.removed_pct, year.at_most.removed_pct or 0)
    ]
    advice = "Show what removes the rest, or check the water quality model against the ponds."
    finding = _compared(year, YEARLY_SOLIDS, claimed, ends, "removed", advice)
    sure = year.surely_removed_pct
    if finding.status is Status.PASS and sure is not None and _solids_shortfall(plan, village, claimed, sure):
        message = f"{finding.message} But the standard is met only as claimed. {year.unsure_in_words}"
        finding = replace(finding, message=message, basis=Basis.AS_CLAIMED)
    return replace(finding, message=f"{finding.message} {year.dry_ponds_in_words}".strip())


def _infiltration(plan: Plan, village: Village, hydrology: Hydrology, year: AverageYear) -> Finding:
    if year.kept_pct is None:
        return _not_estimated(year, YEARLY_INFILTRATION)
    if (claimed := claimed_kept_pct(plan)) is None:
        return missing("the yearly infiltration before and after development", subject=YEARLY_INFILTRATION)
    ends = []
    for end in (year, year.at_most):
        share = recomputed_shares(plan, replace(hydrology, average_year=end), village.edition)[OF_ANNUAL]
        ends.append(End(end.kept_pct or 0, infiltration_shortfall(plan, village, share, OF_ANNUAL)))
    advice = "Show where the rest soaks in, or check the model against the plan's land and ponds."
    of = "of that before development"
    return _compared(year, YEARLY_INFILTRATION, claimed, ends, of, advice)


@rule(
    "Average year, estimated",
    cites=f"{section('7(c)(2)')}, (3)f, g",
    needs=("village", "hydrology"),
    cross_check=True,
)
def recomputed_average_year(plan: Plan, village: Village, hydrology: Hydrology | None) -> Iterator[Finding]:
    if hydrology is None:
        yield STILL_RUNNING
        return
    if (year := hydrology.average_year) is None:
        yield Finding(Status.NOT_APPLICABLE, "The portal made no estimate for this version.")
        return
    yield _solids(plan, village, year)
    if plan.infiltration.annual.is_given:
        yield _infiltration(plan, village, hydrology, year)
