"""A standard is recomputed only if the portal's own figure meets it too."""

from datetime import date
from decimal import Decimal

import pytest

from ordinance.edition import FIRST_EDITION
from somerset.demo.story import sample_plan
from standards.hydrology.engine import recompute
from standards.measures import OF_ANNUAL
from standards.village import Determination, DeterminationKind, Village, figures_of
from tests.support import cases, findings_on

_, YEARLY_SHORT, SOLIDS_SHORT, _ = (case["set"] for case in cases("verdicts"))
SWALE = "South swale, 100-year"
# The land that drains to the swale is the same before and after, but for its acres.
SAME_LAND = {"cover": "lawn", "soil": "C", "cn": 74}


def ruling(kind, rule, limit=None, unit="", subject="", **more):
    limit = None if limit is None else Decimal(str(limit))
    day = date(2027, 3, 1)
    return Determination(kind, rule, "Someone", day, "Why.", subject, limit=limit, unit=unit, **more)


def findings_by_key(changes, *rulings):
    findings = findings_on(sample_plan(changes), Village(FIRST_EDITION, determinations=rulings))
    return {(finding.rule, finding.subject): finding for finding in findings}


@pytest.mark.parametrize("case", cases("verdicts"), ids=lambda case: case["name"])
def test_the_model_labelled_cases_hold(case):
    findings = findings_by_key(case["set"])
    assert {rule: findings[rule, "Site"].basis for rule in case["basis"]} == case["basis"]
    for rule, status in case.get("expect", {}).items():
        statuses = {finding.status for finding in findings.values() if finding.rule == rule}
        assert ("review" if "review" in statuses else statuses.pop()) == status
    for name, (least, most) in case.get("year", {}).items():
        assert least <= recompute(sample_plan(case["set"])).average_year.figures()[name] <= most


def grown(acres, share, **changes):
    """Return changes that grow the swale's land by this share, and claim the earlier figures for both."""
    land = {
        "subcatchments.1.covers": [SAME_LAND | {"acres": acres}],
        "subcatchments.4.covers": [SAME_LAND | {"acres": round(acres * (1 + share), 6)}],
        "subcatchments.4.tc_min": 18,
        "subcatchments.2.covers.1.acres": round(1.2 - acres * share, 6),
    }
    before = recompute(sample_plan(land)).at("South swale", "pre", "100")
    claim = {"peak_cfs": before.peak_cfs, "volume_acft": before.volume_acft}
    return land | {f"discharge_points.1.{stage}.100": claim for stage in ("pre", "post")} | changes


@pytest.mark.parametrize(
    ("acres", "share", "basis"),
    [(1.5, 0.019, "recomputed"), (1.5, 0.021, "doubted"), (0.1, 0.04, "recomputed"), (0.1, 0.05, "doubted")],
)
def test_a_peak_may_rise_only_within_the_accuracy_of_the_engine(acres, share, basis):
    changes = grown(acres, share, **{"site.disturbed_acres": 1})
    assert findings_by_key(changes)["peak_flow", SWALE].basis == basis


def test_a_rise_in_volume_counts_only_where_there_is_no_positive_outlet():
    slower = grown(1.5, 0.03, **{"subcatchments.4.tc_min": 25})
    assert findings_by_key(slower)["peak_flow", SWALE].basis == "recomputed"
    findings = findings_by_key(slower | {"discharge_points.1.positive_outlet": False})
    assert findings["runoff_volume", SWALE].basis == "doubted"
    assert "development raises the volume by" in findings["recomputed_hydrology", SWALE].message


def test_the_portal_s_peak_must_meet_a_lower_limit():
    claims_less = {"discharge_points.1.post.100.peak_cfs": 5}  # the portal finds 5.3
    assert findings_by_key(claims_less)["peak_flow", SWALE].basis == "recomputed"
    for limit, basis in ((5.3, "recomputed"), (5, "doubted")):
        findings = findings_by_key(
            claims_less, ruling(DeterminationKind.LOWER_LIMIT, "peak_flow", limit, subject=SWALE)
        )
        assert findings["peak_flow", SWALE].basis == basis
    assert "over the Village's lower limit of 5.00 cfs" in findings["recomputed_hydrology", SWALE].message


def test_a_doubt_that_was_settled_does_not_settle_a_later_lower_limit():
    changes = {"discharge_points.1.post.100.peak_cfs": 4}
    judged = figures_of(findings_by_key(changes)["recomputed_hydrology", SWALE])
    settled = ruling(DeterminationKind.SETTLED_MET, "recomputed_hydrology", subject=SWALE, figures=judged)
    lowered = ruling(DeterminationKind.LOWER_LIMIT, "peak_flow", 4, subject=SWALE)
    assert findings_by_key(changes, settled)["peak_flow", SWALE].basis == "as_claimed"
    assert findings_by_key(changes, settled, lowered)["peak_flow", SWALE].basis == "doubted"


@pytest.mark.parametrize(("allowed", "basis"), [(8, "recomputed"), (7.5, "doubted")])
def test_the_portal_s_peak_is_held_to_a_variance_and_not_to_the_chapter(allowed, basis):
    changes = grown(1.5, 0.1, **{"discharge_points.1.post.100": {"peak_cfs": 7.5, "volume_acft": 1}})
    variance = ruling(DeterminationKind.VARIANCE, "peak_flow", allowed, "cfs", SWALE)
    assert findings_by_key(changes)["peak_flow", SWALE].status == "fail"
    assert findings_by_key(changes, variance)["peak_flow", SWALE].basis == basis


DRY_POND = {
    "name": "Dry pond",
    "stage": "post",
    "drains_to": "South swale",
    "stages": [{"elevation_ft": 870, "area_sf": 5000}, {"elevation_ft": 875, "area_sf": 9000}],
    "outlets": [{"type": "orifice", "invert_ft": 870, "diameter_in": 12}],
}
# All its pavement drains through some pond, so that nothing but the estimate can doubt a claim.
THROUGH_PONDS = SOLIDS_SHORT | {
    "ponds": [*sample_plan().as_data()["ponds"], DRY_POND],
    "subcatchments.4.drains_to": "Dry pond",
}


def removing(pct, **changes):
    """Return changes that claim this removal, on a site where the portal estimates 73.6%."""
    areas = [{"name": "Site", "load_lb": 2500, "discharged_lb": 25 * (100 - pct)}]
    return THROUGH_PONDS | {"water_quality.areas": areas} | changes


def mixed(new_lb):
    loads = {"new": new_lb, "redevelopment": 2500 - new_lb}
    areas = [
        {"name": kind, "development": kind, "load_lb": load, "discharged_lb": load / 5}
        for kind, load in loads.items()
    ]
    return THROUGH_PONDS | {"water_quality.areas": areas}


@pytest.mark.parametrize(
    ("changes", "variance_pct", "basis"),
    [
        (removing(80), None, "doubted"),
        (removing(80, **{"site.development": "redevelopment"}), None, "recomputed"),
        (removing(80, **{"site.development": None}), None, "doubted"),
        (mixed(2000), None, "recomputed"),  # 72% is required
        (mixed(2200), None, "doubted"),  # 75.2%
        (removing(76), 73, "recomputed"),
        (removing(76), 75, "doubted"),
    ],
)
def test_the_estimate_of_solids_must_reach_what_this_site_owes(changes, variance_pct, basis):
    rulings = [ruling(DeterminationKind.VARIANCE, "tss_reduction", variance_pct, "%")] if variance_pct else []
    assert findings_by_key(changes, *rulings)["tss_reduction", "Site"].basis == basis


def test_a_claim_that_fails_is_not_doubted_for_an_estimate_that_fails_too():
    findings = findings_by_key(removing(76))
    assert findings["tss_reduction", "Site"].status == "fail"
    assert findings["recomputed_average_year", "Suspended solids"].status == "pass"


def annual(post_cf, reused_cf=0):
    """Return a yearly claim for homes, which must keep 90%, where the portal finds 80.3% of 571,085 cu ft."""
    return YEARLY_SHORT | {
        "infiltration": {"annual": {"pre_cf": 560_000, "post_cf": post_cf, "reused_cf": reused_cf}}
    }


def two_year(infiltrated_cf, reused_cf=0):
    """Return a claim for homes, which must soak away 25%. The portal finds about 23.5% of 25,822 cu ft."""
    figures = {"runoff_cf": 25_822, "infiltrated_cf": infiltrated_cf, "reused_cf": reused_cf}
    return YEARLY_SHORT | {"ponds.1.outlets.0.rate_in_per_h": 0.15, "infiltration": {"two_year": figures}}


@pytest.mark.parametrize(
    ("changes", "variance", "basis"),
    [
        (annual(505_000), None, "doubted"),
        (annual(450_000, 54_000), None, "doubted"),
        (annual(450_000, 56_000), None, "plausible"),
        (annual(505_000, 56_000), None, "plausible"),  # the portal's figure needs the reuse
        (annual(470_000), (80, OF_ANNUAL), "recomputed"),
        (annual(470_000), (83, OF_ANNUAL), "doubted"),
        (annual(450_000, 20_000), (83, OF_ANNUAL), "plausible"),
        (two_year(6460), None, "doubted"),
        (two_year(6400, 60), None, "doubted"),
        (two_year(6000, 1000), None, "plausible"),
        (two_year(6300), (20, "% of the 2-year runoff"), "recomputed"),
        (two_year(6300), (24.3, "% of the 2-year runoff"), "doubted"),
    ],
)
def test_the_portal_s_infiltration_must_reach_the_test_that_is_claimed(changes, variance, basis):
    rulings = [ruling(DeterminationKind.VARIANCE, "infiltration_volume", *variance)] if variance else []
    assert findings_by_key(changes, *rulings)["infiltration_volume", "Site"].basis == basis


def test_either_test_that_is_borne_out_suffices():
    both = annual(505_000) | {"ponds.1.outlets.1.invert_ft": 868.7}
    both["infiltration"] |= {"two_year": {"runoff_cf": 25_822, "infiltrated_cf": 6500}}
    findings = findings_by_key(both)
    assert findings["recomputed_average_year", "Yearly infiltration"].status == "review"
    assert findings["infiltration_volume", "Site"].basis == "recomputed"
