"""How much must infiltrate, and with what pretreatment: 15-8-7(c)(3)e to h."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from ordinance.edition import Edition
from ordinance.names import section
from standards.basis import ANNUAL, ANNUAL_WITH_REUSE, TWO_YEAR, TWO_YEAR_WITH_REUSE
from standards.choices import LandUse, Source
from standards.findings import Finding, Status, figure
from standards.hydrology.results import Hydrology
from standards.measures import OF_ANNUAL, measured, of_storm
from standards.plan import InfiltrationDevice, Plan
from standards.rules.base import rule
from standards.rules.devices import by_land_use, each_device, land_use, sources
from standards.rules.shares import Share, claimed_shares, recomputed_shares
from standards.rules.unknowns import amount, judge, missing
from standards.village import Village


@rule("Infiltration device details", cites=section("7(c)(3)e"))
@each_device
def infiltration_data(plan: Plan, device: InfiltrationDevice) -> Finding:
    details = {
        "its location": device.location or None,
        "its surface area": device.area_sf,
        "its depth": device.depth_ft,
        "its soil group": device.soil,
        "its infiltration rate": device.rate_in_per_h,
    }
    if unknown := [label for label, value in details.items() if value is None]:
        return missing(*unknown)
    provided = (
        f"{figure(device.area_sf, 'sq ft')}, {figure(device.depth_ft, 'ft')} deep, "
        f"soil {device.soil}, {figure(device.rate_in_per_h, 'in/h')}"
    )
    return Finding(Status.PASS, "The device is described.", "location, area, depth, soil and rate", provided)


def _least_pcts(use: LandUse | None, edition: Edition) -> dict[str, Decimal]:
    """Return what each test asks of this land use. One that is unknown could be the stricter."""
    residential = (edition.residential_annual_pct, edition.residential_storm_pct)
    other = (edition.nonresidential_annual_pct, edition.nonresidential_storm_pct)
    least = residential if use is LandUse.RESIDENTIAL else other if use else map(max, residential, other)
    return dict(zip((OF_ANNUAL, of_storm(edition)), least, strict=True))


def _claim(unit: str, with_reuse: bool) -> str:
    if unit == OF_ANNUAL:
        return ANNUAL_WITH_REUSE if with_reuse else ANNUAL
    return TWO_YEAR_WITH_REUSE if with_reuse else TWO_YEAR


@rule("Infiltration volume", cites=f"{section('7(c)(3)f')}, g, k", needs=("hydrology", "edition"))
def infiltration_volume(plan: Plan, hydrology: Hydrology | None, edition: Edition) -> Iterator[Finding]:
    """Check that the site infiltrates enough.

    Either test suffices, and reused runoff counts as infiltrated.
    """
    claimed, recomputed = claimed_shares(plan, edition), recomputed_shares(plan, hydrology, edition)

    def claim_of(unit: str, least_pct: Decimal) -> str:
        """Name the claim. It rests on reuse if the plan's figure, or the portal's, is short without it."""
        is_unaided = claimed[unit].reaches(least_pct, with_reuse=False) and (
            recomputed[unit].reaches(least_pct, with_reuse=False) is not False
        )
        return _claim(unit, bool(claimed[unit].reused_cf) and not is_unaided)

    def clause(use: LandUse) -> Finding:
        least = _least_pcts(use, edition)
        required = " or ".join(f"{pct}{unit}" for unit, pct in least.items())
        met = {unit: claimed[unit].reaches(pct) for unit, pct in least.items()}
        if rests_on := tuple(claim_of(unit, pct) for unit, pct in least.items() if met[unit]):
            return Finding(Status.PASS, "The site infiltrates enough runoff.", required, rests_on=rests_on)
        if False not in met.values():
            message = f"Give the annual or the {edition.in_words('infiltration_storm')} infiltration figures."
            return Finding(Status.MISSING, message, required)
        if plan.infiltration.explanation:
            message = "The Village must judge whether the plan infiltrates as much as is practicable."
            return Finding(Status.REVIEW, message, required)
        if None in met.values():
            message = "One test falls short. Give the figures for the other, or infiltrate more."
            return Finding(Status.MISSING, message, required)
        message = "Infiltrate or reuse more runoff, or explain in writing why this site cannot."
        return Finding(Status.FAIL, message, required)

    provided = "; ".join(filter(None, (share.in_words(unit) for unit, share in claimed.items())))
    yield replace(
        judge(clause, land_use(plan), provided=provided),
        measures=tuple((unit, share.pct) for unit, share in claimed.items() if share.pct is not None),
        claims=tuple((unit, _claim(unit, bool(share.reused_cf))) for unit, share in claimed.items()),
    )


def infiltration_shortfall(plan: Plan, village: Village, recomputed: Share, unit: str) -> str:
    """Say how the portal's figure falls short of a test that the plan's own figures meet, if it does."""
    chapter_pct = _least_pcts(plan.site.land_use, village.edition)[unit]
    least_pct = min([chapter_pct, *village.variance_limits("infiltration_volume", "Site", unit)])
    claimed = claimed_shares(plan, village.edition)[unit]
    if not claimed.reaches(least_pct) or recomputed.reaches(least_pct) is not False:
        return ""
    reuse = ", even with the reuse that is claimed" if recomputed.reused_cf else ""
    source = "this test requires" if least_pct == chapter_pct else "the variance requires"
    return (
        f"The portal's own figure is {recomputed.in_words(unit)}{reuse}. That is short of the "
        f"{figure(least_pct, '%')} that {source}."
    )


@rule("Pretreatment", cites=section("7(c)(3)h"), needs=("edition",))
@each_device
def pretreatment(plan: Plan, device: InfiltrationDevice, edition: Edition) -> Finding:
    @by_land_use
    def clause(business: bool, drained: set[Source], removed_pct: Decimal) -> Finding:
        roads = business and drained & {Source.ROAD, Source.RESIDENTIAL_ARTERIAL}
        if not (Source.PARKING in drained or roads):
            return Finding(Status.NOT_APPLICABLE, "None of its runoff needs pretreatment.")
        required = f"at least {edition.pretreatment_solids_pct}% of suspended solids removed"
        if removed_pct >= edition.pretreatment_solids_pct:
            return Finding(Status.PASS, "Runoff from pavement is pretreated.", required)
        return Finding(Status.FAIL, "Add pretreatment, such as a forebay or a filter strip.", required)

    removed = device.pretreatment_tss_pct
    finding = judge(
        clause,
        land_use(plan),
        sources(device),
        amount(removed, "the share of suspended solids that pretreatment removes"),
        provided=figure(removed, "%"),
    )
    return replace(finding, measures=measured("%", removed))
