"""NR 151 on suspended solids, peak flow, curve numbers and infiltration."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from ordinance.edition import Edition
from standards.choices import CoverType, Development, LandUse, SoilGroup, Stage
from standards.curve_numbers import good_condition
from standards.design.checks import Outcome
from standards.design.limits import Limit, Limits
from standards.design.measures import rounded
from standards.design.shapes import Site
from standards.design.state.base import StateTest, Stricter, outcome_of
from standards.drainage import DischargePoint, Subcatchment
from standards.findings import figure, listed
from standards.hydrology.timeline import SQ_FT_AN_ACRE
from standards.plan import Plan
from standards.practices import devices_of
from standards.rules.land import acres_of, covers_of, impervious_acres, subcatchments_of
from standards.rules.unknowns import ZERO

PEAK_STORMS = ("1", "2")
STATE_COVERS = {
    CoverType.WOODS: "woodland",
    CoverType.MEADOW: "grassland",
    CoverType.PASTURE: "grassland",
    CoverType.LAWN: "grassland",
    CoverType.CROPLAND: "cropland",
}
UNLIMITED_COVERS = (CoverType.IMPERVIOUS, CoverType.WATER)
MOST_NAMED = 4


def _own_land(plan: Plan, stage: Stage) -> list[Subcatchment]:
    return [area for area in subcatchments_of(plan, stage) or [] if not area.off_site]


def imperviousness(plan: Plan) -> tuple[Decimal, Decimal] | None:
    """Return the site's impervious acres after development, and their percentage of it."""
    land = _own_land(plan, Stage.POST)
    impervious, whole = impervious_acres(land), acres_of(covers_of(land))
    if impervious is None or not whole:
        return None
    return impervious, rounded(100 * impervious / whole, 1, ROUND_CEILING)


def _against(
    least: Decimal, most: Decimal, claimed: Decimal | None, estimates: list[float | None]
) -> tuple[Outcome, str]:
    """Set the claim and the estimate against a share that is from `least` to `most`, and give them in words.

    The estimate is a range where the portal cannot model a practice or confirm its credit.
    """
    results, words = [], []
    for source, figures in (("as claimed", [claimed]), ("by the portal's estimate", estimates)):
        if shares := sorted(rounded(share, 1, ROUND_FLOOR) for share in figures if share is not None):
            results.append(shares[0] >= most or (None if shares[-1] >= least else False))
            ends = dict.fromkeys(figure(share, "%") for share in (shares[0], shares[-1]))
            words.append(f"{' to '.join(ends)} {source}")
    return outcome_of(results), ", and ".join(words)


def _first_few(parts: list[str]) -> str:
    others = len(parts) - MOST_NAMED
    return "; ".join([*parts[:MOST_NAMED], f"and {others:,} more"] if others > 0 else parts)


def solids(site: Site, edition: Edition, limits: Limits) -> StateTest:
    plan, new, old = site.plan, limits["state_solids_new"], limits["state_solids_redevelopment"]
    areas = plan.water_quality.areas or []
    kinds = {area.development or plan.site.development for area in areas} or {plan.site.development}
    load_lb = sum((area.load_lb or ZERO for area in areas), ZERO)
    claimed = None
    if load_lb and all(None not in (area.load_lb, area.discharged_lb) for area in areas):
        claimed = 100 - 100 * sum(area.discharged_lb or ZERO for area in areas) / load_lb
    year = site.hydrology and site.hydrology.average_year
    estimates = [year.surely_removed_pct, year.removed_pct, year.at_most.removed_pct] if year else []
    outcome, provided = _against(new.figure, new.figure, claimed, estimates)
    sides = []  # the Chapter's words, the State's, and how much more the State asks
    if kinds != {Development.REDEVELOPMENT}:
        chapter = edition.new_solids_pct
        words = f"{figure(chapter, '%')} from new development", f"{new} from new development"
        sides.append((*words, new.figure - chapter))
    if is_mixed := bool(kinds & {Development.REDEVELOPMENT, None}):
        chapter = edition.redevelopment_solids_pct
        words = f"{figure(chapter, '%')} from redevelopment", f"{old} from redevelopment's parking and roads"
        sides.append((*words, old.figure - chapter))
        provided = provided and f"{provided}, of the whole site. The plan data does not part out its pavement"
    return StateTest(
        "Suspended solids removed",
        "NR 151.122",
        "; ".join(side[0] for side in sides),
        "; ".join(side[1] for side in sides),
        Stricter.of(side[2] for side in sides),
        (new, old),
        provided,
        Outcome.UNKNOWN if is_mixed else outcome,
    )


def _peaks(site: Site, point: DischargePoint, storm: str) -> tuple[bool | None, str]:
    """Compare one point's peaks in one storm: the portal's, or else those that are claimed."""
    results = [site.hydrology.at(point.name, stage, storm) if site.hydrology else None for stage in Stage]
    peaks: list[Decimal | None] = [
        Decimal(f"{result.peak_cfs:.2f}") if result else None for result in results
    ]
    basis = "recomputed"
    if None in peaks:
        peaks, basis = [point.claim(stage, storm).peak_cfs for stage in Stage], "as claimed"
    before, after = peaks
    if before is None or after is None:
        return None, ""
    return after <= before, f"{point.name}, {storm}-year: {after} cfs after and {before} before, {basis}"


def _is_exempt_from_peaks(plan: Plan, infill: Limit) -> bool:
    is_small = plan.site.acres is not None and plan.site.acres < infill.figure
    kind = plan.site.development
    return kind is Development.REDEVELOPMENT or (kind is Development.INFILL and is_small)


def peak_flow(site: Site, edition: Edition, limits: Limits) -> StateTest:
    def asks(storms: tuple[str, ...]) -> str:
        return f"No higher than before in the {listed(f'{storm}-year' for storm in storms)} storms"

    title, infill = ("Peak flow", "NR 151.123", asks(edition.storms)), limits["state_infill"]
    if _is_exempt_from_peaks(site.plan, infill):
        exempt = f"Nothing of redevelopment, or of in-fill under {infill}"
        return StateTest(*title, exempt, Stricter.CHAPTER, (infill,), outcome=None)
    points = site.plan.discharge_points or []
    by_storm = {storm: [_peaks(site, point, storm) for point in points] for storm in PEAK_STORMS}
    compared = [row for rows in by_storm.values() for row in rows]
    words = _first_few([text for _, text in sorted(compared, key=lambda row: bool(row[0])) if text])
    unknown = [f"{storm}-year" for storm, rows in by_storm.items() if not rows or (None, "") in rows]
    lacking = f"The plan data has no {listed(unknown, 'or')} peaks to compare" if unknown else ""
    margins = [
        Decimal((storm in PEAK_STORMS) - (storm in edition.storms)) for storm in PEAK_STORMS + edition.storms
    ]
    provided = ". ".join(filter(None, [words, lacking]))
    outcome = outcome_of(is_within for is_within, _ in compared)
    return StateTest(*title, asks(PEAK_STORMS), Stricter.of(margins), (infill,), provided, outcome)


def curve_numbers(site: Site, edition: Edition, limits: Limits) -> StateTest | None:
    """Compare the ceilings for the covers that this site had. They bear only on the peak flow test."""
    if _is_exempt_from_peaks(site.plan, limits["state_infill"]):
        return None
    covers = [
        cover for cover in covers_of(_own_land(site.plan, Stage.PRE)) if cover.cover not in UNLIMITED_COVERS
    ]
    results: list[bool | None] = []
    used: dict[tuple[CoverType, SoilGroup], Decimal] = {}
    for cover in covers:
        if cover.cover is None or cover.cover not in STATE_COVERS or cover.soil is None or cover.cn is None:
            results.append(None)
        else:
            used[cover.cover, cover.soil] = max(cover.cn, used.get((cover.cover, cover.soil), ZERO))
    pairs = list(used) or [(CoverType.CROPLAND, soil) for soil in SoilGroup]
    names = {(cover, soil): f"{cover.label.lower()} on soil {soil}" for cover, soil in pairs}
    state = {(cover, soil): limits[f"state_{STATE_COVERS[cover]}_{soil.lower()}"] for cover, soil in pairs}
    chapter = {(cover, soil): good_condition(edition)[cover][soil] for cover, soil in pairs}
    provided = "; ".join(f"{figure(cn)} for {names[pair]}" for pair, cn in used.items())
    if provided and results:
        provided += ". Some other covers could not be compared"
    return StateTest(
        "Curve numbers before development",
        "NR 151.123",
        "At most " + "; ".join(f"{chapter[pair]} for {names[pair]}" for pair in pairs),
        "At most " + "; ".join(f"{state[pair]} for {names[pair]}" for pair in pairs),
        Stricter.of(chapter[pair] - state[pair].figure for pair in pairs),
        tuple(dict.fromkeys(state.values())),
        provided,
        outcome_of([*results, *(cn <= state[pair].figure for pair, cn in used.items())]),
    )


def _tiers(impervious_pct: Decimal | None, limits: Limits) -> list[Limit]:
    """Return each share that NR 151 could ask, least first. Plan data does not say how much of the
    impervious area is connected, and the less that is, the more it asks."""
    kept = [limits[f"state_kept_{tier}"] for tier in ("high", "moderate", "low")]
    if impervious_pct is None:
        return kept
    return kept[sum(impervious_pct <= limits[f"state_{tier}_share"].figure for tier in ("moderate", "low")) :]


def _way_out(plan: Plan, cap: Limit, slow: Limit) -> str:
    """Say why a site that keeps too little might satisfy NR 151 all the same."""
    devices, acres = devices_of(plan) or [], plan.site.acres
    area_sf = sum((device.area_sf or ZERO for device in devices), ZERO)
    if acres and (share := 100 * area_sf / (acres * Decimal(SQ_FT_AN_ACRE))) >= cap.figure:
        covered = figure(rounded(share, 1, ROUND_FLOOR), "%")
        return f"Its devices cover {covered} of the site, and NR 151 may ask no more than {cap}"
    if devices and all(device.rate_in_per_h and device.rate_in_per_h < slow.figure for device in devices):
        return f"Its soil is slower than {slow}, where NR 151 may make infiltration optional"
    return ""


def infiltration(site: Site, edition: Edition, limits: Limits) -> StateTest:
    plan, storm = site.plan, edition.in_words("infiltration_storm")
    by_use = {
        "a residential site": (edition.residential_annual_pct, edition.residential_storm_pct),
        "any other": (edition.nonresidential_annual_pct, edition.nonresidential_storm_pct),
    }
    if use := plan.site.land_use:
        by_use = {"": by_use["a residential site" if use is LandUse.RESIDENTIAL else "any other"]}
    chapter = "; ".join(
        f"{figure(yearly, '%')} of the yearly infiltration before development, or {figure(once, '%')} of the "
        f"{storm} runoff{where and f', on {where}'}"
        for where, (yearly, once) in by_use.items()
    )
    title = ("Infiltration", "NR 151.124", chapter)
    if plan.site.development is Development.REDEVELOPMENT:
        return StateTest(*title, "Nothing of redevelopment", Stricter.CHAPTER, outcome=None)
    impervious = imperviousness(plan)
    tiers = _tiers(impervious and impervious[1], limits)
    least, most = tiers[0], tiers[-1]
    if impervious is None:
        state = f"{listed(map(str, reversed(tiers)), 'or')} of the yearly infiltration, by imperviousness"
    else:
        state = (
            f"{least} of the yearly infiltration, for a site that is {figure(impervious[1], '%')} impervious"
        )
        state += f", and up to {most} if less of that is connected" if least != most else ""
    annual, year = plan.infiltration.annual, site.hydrology and site.hydrology.average_year
    claimed = 100 * annual.post_cf / annual.pre_cf if annual.pre_cf and annual.post_cf is not None else None
    estimates = [year.kept_pct, year.at_most.kept_pct] if year else []
    outcome, provided = _against(least.figure, most.figure, claimed, estimates)
    cap, slow = limits["state_cap_low" if len(tiers) == 1 else "state_cap_other"], limits["state_slow_soil"]
    if provided and outcome is not Outcome.WITHIN and (way_out := _way_out(plan, cap, slow)):
        outcome, provided = Outcome.UNKNOWN, f"{provided}. {way_out}"
    # With no test by one storm, NR 151 is the stricter even at the same share.
    asks_as_much = {tier.figure >= yearly for tier in tiers for yearly, _ in by_use.values()}
    stricter = (
        Stricter.STATE if all(asks_as_much) else Stricter.UNKNOWN if any(asks_as_much) else Stricter.EACH
    )
    used = (*tiers, limits["state_low_share"], limits["state_moderate_share"], cap, slow)
    return StateTest(
        *title, f"{state}. One storm's runoff is no alternative", stricter, used, provided, outcome
    )
