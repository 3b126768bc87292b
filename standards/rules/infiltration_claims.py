"""Whether the infiltration that a plan claims can be believed. These never fail a plan."""

from collections.abc import Iterator
from decimal import Decimal

from ordinance.names import section
from standards.choices import CoverType, Stage
from standards.findings import Finding, Status, figure
from standards.hydrology.results import Hydrology
from standards.hydrology.timeline import SQ_FT_AN_ACRE
from standards.measures import of_storm
from standards.plan import Plan
from standards.rules.base import rule
from standards.rules.infiltration import infiltration_shortfall
from standards.rules.land import acres_of, covers_of, impervious_acres, subcatchments_of
from standards.rules.recomputed import GAP_REQUIRED, STILL_RUNNING
from standards.rules.shares import recomputed_shares
from standards.rules.unknowns import missing
from standards.village import Village

CLAIM_TOLERANCE = Decimal("0.1")
YEARLY_PRECIPITATION_IN = 32  # Wisconsin's, snow included
LEAST_ON_PERVIOUS_LAND_IN = 16
CU_FT_AN_ACRE_INCH = Decimal(SQ_FT_AN_ACRE) / 12


@rule(
    "Recomputed storm infiltration",
    cites=f"{section('7(c)(3)f')}, g",
    needs=("village", "hydrology"),
    cross_check=True,
)
def recomputed_infiltration(plan: Plan, village: Village, hydrology: Hydrology | None) -> Iterator[Finding]:
    claimed, edition = plan.infiltration.two_year, village.edition
    named = edition.in_words("infiltration_storm")
    if not claimed.is_given:
        yield Finding(Status.NOT_APPLICABLE, f"The plan gives no {named} figures.")
        return
    if hydrology is None:
        yield STILL_RUNNING
        return
    recomputed = recomputed_shares(plan, hydrology, edition)[of_storm(edition)]
    runoff_cf, soaked_cf = recomputed.whole_cf, recomputed.infiltrated_cf
    doubts = []
    if runoff_cf and claimed.runoff_cf is not None and claimed.runoff_cf < runoff_cf * (1 - CLAIM_TOLERANCE):
        doubts.append(
            f"The {named} runoff claimed, {figure(claimed.runoff_cf, 'cu ft')}, is well under the "
            f"{figure(runoff_cf, 'cu ft')} that the plan's subcatchments give."
        )
    if soaked_cf is not None and (claimed.infiltrated_cf or 0) > soaked_cf * (1 + CLAIM_TOLERANCE):
        doubts.append(
            f"The infiltration claimed, {figure(claimed.infiltrated_cf, 'cu ft')}, is well over the "
            f"{figure(soaked_cf, 'cu ft')} that soaks away from the plan's ponds."
        )
    if shortfall := infiltration_shortfall(plan, village, recomputed, of_storm(edition)):
        doubts.append(shortfall)
    required = f"claims within {CLAIM_TOLERANCE:.0%} of the recomputed " + " and ".join(
        f"{figure(cubic_feet, 'cu ft')} {what}"
        for cubic_feet, what in ((runoff_cf, "of runoff"), (soaked_cf, "soaked away"))
        if cubic_feet is not None
    )
    provided = (
        f"runoff {figure(claimed.runoff_cf, 'cu ft')}; infiltrated {figure(claimed.infiltrated_cf, 'cu ft')}"
    )
    if doubts:
        advice = (
            "Check the figures, and enter each infiltration device as a pond with an exfiltration outlet."
        )
        yield Finding(Status.REVIEW, " ".join([*doubts, advice]), required, provided)
    elif claimed.runoff_cf is None or claimed.infiltrated_cf is None:
        yield missing(f"both the {named} runoff and the volume infiltrated, or neither")
    elif runoff_cf is None or soaked_cf is None:
        message = (
            "These figures are unchecked until the developed site's subcatchments and ponds can be "
            "recomputed."
        )
        yield Finding(Status.MISSING, message, GAP_REQUIRED, provided)
    else:
        yield Finding(Status.PASS, f"The {named} figures agree with the recomputed ones.", required, provided)


def _was_mostly_pervious(plan: Plan) -> bool | None:
    before = subcatchments_of(plan, Stage.PRE)
    if before is None or (paved := impervious_acres(before)) is None:
        return None
    covers = covers_of(before)
    water = acres_of(cover for cover in covers if cover.cover is CoverType.WATER)
    return 2 * (paved + water) < acres_of(covers)


@rule("Yearly infiltration claimed", cites=f"{section('7(c)(3)f')}, g", cross_check=True)
def annual_claim(plan: Plan) -> Iterator[Finding]:
    annual, acres = plan.infiltration.annual, plan.site.acres
    if not annual.is_given:
        yield Finding(Status.NOT_APPLICABLE, "The plan gives no yearly figures.")
        return
    if acres is None:
        yield missing("the acres of the whole site")
        return
    an_inch_cf, pervious = acres * CU_FT_AN_ACRE_INCH, _was_mostly_pervious(plan)
    claims = {"before": annual.pre_cf, "after": annual.post_cf}
    if annual.reused_cf:
        claims["after"] = (annual.post_cf or 0) + annual.reused_cf
    required = (
        f"at most {YEARLY_PRECIPITATION_IN} in a year, and at least {LEAST_ON_PERVIOUS_LAND_IN} in before "
        "development on pervious land"
    )
    provided = "; ".join(
        f"{cubic_feet / an_inch_cf:,.1f} in {when}"
        for when, cubic_feet in claims.items()
        if cubic_feet is not None and an_inch_cf
    )
    too_little = annual.pre_cf is not None and annual.pre_cf < LEAST_ON_PERVIOUS_LAND_IN * an_inch_cf
    if any((cubic_feet or 0) > YEARLY_PRECIPITATION_IN * an_inch_cf for cubic_feet in claims.values()):
        message = (
            "More is said to soak in than falls on the site in a year. Check the figures and their units."
        )
        yield Finding(Status.REVIEW, message, required, provided)
    elif too_little and pervious:
        message = (
            "Pervious land soaks up more than this in a year, and a low figure makes the standard too easy. "
            "Check the figure before development."
        )
        yield Finding(Status.REVIEW, message, required, provided)
    elif None in claims.values():
        yield missing("the yearly infiltration both before and after development, or neither")
    elif too_little and pervious is None:
        yield missing("the type and acres of every cover before development")
    else:
        yield Finding(
            Status.PASS, "The yearly figures are possible on a site of this size.", required, provided
        )
