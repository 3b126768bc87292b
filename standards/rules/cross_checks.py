"""Whether the plan's claims can be believed. These ask for review, and never fail a plan."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial

from ordinance.edition import Edition
from ordinance.names import section
from standards.choices import CoverType, Development, SoilGroup, Stage
from standards.curve_numbers import IMPERVIOUS_CN, SEALED, good_condition
from standards.drainage import Cover
from standards.findings import Finding, Status, figure
from standards.off_site_land import AREA_TOLERANCE
from standards.plan import Plan
from standards.practices import devices_of
from standards.rules.base import rule
from standards.rules.covers import each_cover, judge_curve_number
from standards.rules.land import acres_of, covers_of, off_site_covers, subcatchments_of
from standards.rules.unknowns import Fact, amount, judge, missing
from standards.village import Village

CN_ROUNDING = Decimal("0.5")
RAINFALL_TOLERANCE_IN = Decimal("0.1")


@rule("Modeled acres", cites=section("9(a)(4)d"), cross_check=True)
def area_balance(plan: Plan) -> Iterator[Finding]:
    pre, post = (_acres(plan, stage) for stage in Stage)
    off_before, off_after = (acres_of(off_site_covers(plan, stage)) for stage in Stage)
    disturbed = plan.site.disturbed_acres
    required = f"the same acres before and after, within {AREA_TOLERANCE:.0%}, covering all disturbed land"
    provided = f"before: {figure(pre)}; after: {figure(post)}; disturbed: {figure(disturbed)}"
    if pre is not None and post is not None and abs(post - pre) > pre * AREA_TOLERANCE:
        message = f"Account for the {figure(abs(post - pre), 'acres')} that only one of the models covers."
        yield Finding(Status.REVIEW, message, required, provided)
    elif pre is not None and abs(off_after - off_before) > (pre + off_before) * AREA_TOLERANCE:
        message = "Model the same off-site land before and after development."
        provided += f"; off site: {figure(off_before)} before and {figure(off_after)} after"
        yield Finding(Status.REVIEW, message, required, provided)
    elif post is not None and disturbed is not None and post < disturbed:
        message = f"Account for the {figure(disturbed - post, 'disturbed acres')} that the model leaves out."
        yield Finding(Status.REVIEW, message, required, provided)
    elif pre is None or post is None:
        yield missing("the acres of every cover, before and after development")
    elif disturbed is None:
        yield missing("the acres disturbed")
    else:
        yield Finding(Status.PASS, "Both models cover the same land.", required, provided)


def _acres(plan: Plan, stage: Stage) -> Decimal | None:
    subcatchments = subcatchments_of(plan, stage)
    return None if subcatchments is None else acres_of(covers_of(subcatchments))


@rule("Curve numbers after development", cites=section("7(c)(1)f"), needs=("edition",), cross_check=True)
def curve_numbers(plan: Plan, edition: Edition) -> Iterator[Finding]:
    usual = good_condition(edition)

    def after(cover: CoverType, soil: SoilGroup, cn: Decimal) -> Finding:
        if cover in (CoverType.CROPLAND, CoverType.OTHER):
            return Finding(Status.PASS, "This cover has no usual lowest curve number.")
        least = IMPERVIOUS_CN if cover in SEALED else usual[cover][soil]
        required = f"at least CN {least}"
        if cn >= least:
            return Finding(Status.PASS, "The curve number is usual for this cover.", required)
        return Finding(Status.REVIEW, "Raise the curve number, or justify so little runoff.", required)

    def before(development: Development, cover: CoverType) -> Finding:
        if development is Development.NEW and cover is CoverType.IMPERVIOUS:
            message = "Show that this surface exists today. New development starts from undeveloped land."
            return Finding(Status.REVIEW, message, "no impervious cover before new development")
        return Finding(Status.PASS, "The cover fits the kind of development.")

    def cover_before(cover: Cover) -> Finding:
        return judge(
            before,
            Fact(plan.site.development, "the kind of development", list(Development)),
            Fact(cover.cover, "the cover type", list(CoverType)),
            provided=figure(cover.acres, "acres"),
        )

    yield from each_cover(plan, Stage.POST, partial(judge_curve_number, after))
    yield from _off_site_curve_number(plan)
    if plan.site.development in (Development.NEW, None):
        yield from (
            finding
            for finding in each_cover(plan, Stage.PRE, cover_before)
            if finding.status is not Status.PASS
        )


def _off_site_curve_number(plan: Plan) -> Iterator[Finding]:
    """Yield a doubt if a neighbor's land is said to shed less water once the site is developed."""
    before, after = (_weighted_cn(off_site_covers(plan, stage)) for stage in Stage)
    if before is not None and after is not None and after < before - CN_ROUNDING:
        message = "Development does not change a neighbor's land. Use the same covers before and after."
        yield Finding(Status.REVIEW, message, f"at least CN {before:.1f}", f"CN {after:.1f}", "Off-site land")


def _weighted_cn(covers: list[Cover]) -> Decimal | None:
    if not (acres := acres_of(covers)) or any(cover.cn is None for cover in covers):
        return None
    return sum((cover.cn or 0) * (cover.acres or 0) for cover in covers) / acres


@rule("Infiltration claimed", cites=section("7(c)(3)e"), needs=("edition",), cross_check=True)
def infiltration_claim(plan: Plan, edition: Edition) -> Iterator[Finding]:
    named = edition.in_words("infiltration_storm")
    storm, devices = plan.infiltration.two_year, devices_of(plan)
    if not storm.is_given:
        yield Finding(Status.NOT_APPLICABLE, f"The plan gives no {named} figures.")
        return

    def clause(runoff_cf: Decimal, infiltrated_cf: Decimal, has_device: bool) -> Finding:
        required = f"no more than the {named} runoff, through a device"
        if infiltrated_cf + storm.reused_cf > runoff_cf:
            return Finding(Status.REVIEW, "Recheck the figures: more is taken up than runs off.", required)
        if infiltrated_cf and not has_device:
            return Finding(Status.REVIEW, "Describe the device that infiltrates this runoff.", required)
        return Finding(Status.PASS, f"The {named} infiltration claimed is possible.", required)

    provided = ""
    if storm.infiltrated_cf is not None and storm.runoff_cf is not None:
        provided = f"{figure(storm.infiltrated_cf + storm.reused_cf)} of {figure(storm.runoff_cf, 'cu ft')}"
    yield judge(
        clause,
        amount(storm.runoff_cf, f"the {named} runoff volume"),
        amount(storm.infiltrated_cf, f"the {named} volume infiltrated"),
        Fact(None if devices is None else bool(devices), "the infiltration devices"),
        provided=provided,
    )


@rule("Rainfall depth", cites=section("7(c)(1)g"), needs=("village",), cross_check=True)
def rainfall_depth(plan: Plan, village: Village) -> Iterator[Finding]:
    def clause(village_in: Decimal, depth_in: Decimal) -> Finding:
        required = f"{figure(village_in, 'in')}, or at most {RAINFALL_TOLERANCE_IN} in less"
        if depth_in < village_in - RAINFALL_TOLERANCE_IN:
            return Finding(
                Status.REVIEW, "Use the Village's depth, or give the source of this one.", required
            )
        return Finding(Status.PASS, "The depth agrees with the Village's.", required)

    for storm in village.edition.design_storms:
        depth = (plan.method.rainfall_in or {}).get(storm.years)
        yield judge(
            partial(clause, village.depth_in(storm)),
            amount(depth, "the rainfall depth"),
            subject=f"{storm} storm",
            provided=figure(depth, "in"),
        )
