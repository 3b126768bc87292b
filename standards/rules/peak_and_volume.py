"""Peak discharge rate and volume, 15-8-7(c)(3)a to c."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial

from ordinance.edition import Edition
from ordinance.names import section
from standards.choices import CoverType, SoilGroup, Stage
from standards.curve_numbers import SEALED, good_condition
from standards.findings import Finding, Status, figure
from standards.measures import measured
from standards.plan import Plan
from standards.rules.base import rule
from standards.rules.covers import each_cover, judge_curve_number
from standards.rules.unknowns import amount, judge, missing
from standards.village import Village

MEASURES = {"peak_flow": ("peak flow", "cfs"), "runoff_volume": ("runoff volume", "acre-ft")}


def point_and_storm(point: str, storm: str) -> str:
    """Return the subject of a finding on one discharge point in one storm."""
    return f"{point}, {storm}-year"


@rule("Peak flow", cites=section("7(c)(3)a"), needs=("village",))
def peak_flow(plan: Plan, village: Village) -> Iterator[Finding]:
    if not plan.discharge_points:
        yield missing("each point where runoff leaves the site")
    for point in plan.discharge_points or []:
        for storm in village.edition.storms:
            pre, post = (point.claim(stage, storm).peak_cfs for stage in Stage)
            yield _no_increase("peak_flow", point_and_storm(point.name, storm), pre, post, village)


@rule("Runoff volume", cites=section("7(c)(3)b"), needs=("village",))
def runoff_volume(plan: Plan, village: Village) -> Iterator[Finding]:
    """Check that the volume does not grow where the water ends in a depression with no positive outlet."""
    if not plan.discharge_points:
        yield missing("each point where runoff leaves the site")
    for point in plan.discharge_points or []:
        if point.positive_outlet is None:
            yield missing("whether it has a positive drainage outlet", subject=point.name)
        elif point.positive_outlet:
            yield Finding(Status.NOT_APPLICABLE, "The runoff has a positive outlet.", subject=point.name)
        else:
            for storm in village.edition.storms:
                pre, post = (point.claim(stage, storm).volume_acft for stage in Stage)
                yield _no_increase("runoff_volume", point_and_storm(point.name, storm), pre, post, village)


def _no_increase(
    name: str, subject: str, pre: Decimal | None, post: Decimal | None, village: Village
) -> Finding:
    measure, unit = MEASURES[name]
    lowered = village.lower_limit(name, subject)
    limits = [lowered.limit] if lowered and lowered.limit is not None else []

    def clause(before: Decimal, after: Decimal) -> Finding:
        if after <= min([before, *limits]):
            return Finding(Status.PASS, f"The {measure} after development is within the limit.")
        return Finding(Status.FAIL, f"Hold back more water, so that the {measure} is within the limit.")

    finding = judge(
        clause,
        amount(pre, f"the {measure} before development"),
        amount(post, f"the {measure} after development"),
        subject=subject,
        provided=figure(post, unit),
    )
    known = limits if pre is None else [pre, *limits]
    return replace(
        finding,
        required=f"at most {figure(min(known), unit)}" if known else "no more than before development",
        determinations=(str(lowered),) if lowered else (),
        measures=measured(unit, post),
    )


@rule("Curve numbers before development", cites=section("7(c)(3)c"), needs=("edition",))
def pre_development_cn(plan: Plan, edition: Edition) -> Iterator[Finding]:
    """Check that land before development is taken to be in good condition.

    Otherwise its runoff would be overstated.
    """
    ceilings = good_condition(edition)

    def clause(cover: CoverType, soil: SoilGroup, cn: Decimal) -> Finding:
        if cover in SEALED:
            return Finding(Status.PASS, "The Chapter sets no ceiling for pavement, roofs or water.")
        if cover is CoverType.OTHER:
            return Finding(Status.REVIEW, "The Village must confirm that this assumes good condition.")
        ceiling = ceilings[cover][soil]
        required = f"at most CN {ceiling}"
        if cn <= ceiling:
            return Finding(Status.PASS, "The curve number assumes good condition.", required)
        return Finding(Status.FAIL, "Lower the curve number to the ceiling and rerun the model.", required)

    yield from each_cover(plan, Stage.PRE, partial(judge_curve_number, clause))
