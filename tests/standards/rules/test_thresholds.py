"""Each threshold of the Chapter, from both sides."""

import pytest

from somerset.demo.story import sample_plan
from standards.check import check_plan
from standards.findings import worst
from standards.problems import PlanRefused
from standards.rules import RULES
from tests.support import cases, findings_on

D, A, Q = "infiltration_devices.0.", "protective_areas.0.", "water_quality.areas"
HOMES = {"site.land_use": "residential"}


def status(rule, changes):
    return worst(finding.status for finding in findings_on(sample_plan(changes)) if finding.rule == rule)


def solids(development):
    return lambda lb: {
        "site.development": development,
        Q: [{"name": "All", "load_lb": 1000, "discharged_lb": lb}],
    }


def infiltrates(annual=0, two_year=0):
    return {
        "infiltration": {
            "annual": {"pre_cf": 1000, "post_cf": annual},
            "two_year": {"runoff_cf": 1000, "infiltrated_cf": two_year},
        }
    }


def layer(thickness, fines):
    return {D + "soil_layers": [{"thickness_ft": thickness, "fines_pct": fines}]}


def setback(kind, **more):
    return lambda ft: {
        "protective_areas": [{"name": "Water", "kinds": [kind], "impervious_setback_ft": ft, **more}]
    }


# rule, the plan for a value, the last value that passes, the first that does not, and its status
THRESHOLDS = [
    ("hydrology_method", lambda h: {"method.duration_h": h}, 24, 23.9, "fail"),
    ("hydrology_method", lambda amc: {"method.amc": amc}, 2, 1, "fail"),
    ("tss_reduction", solids("new"), 200, 200.01, "fail"),
    ("tss_reduction", solids("infill"), 200, 200.01, "fail"),
    ("tss_reduction", solids("redevelopment"), 600, 600.01, "fail"),
    *(
        (
            "peak_flow",
            lambda cfs, storm=storm: {f"discharge_points.0.post.{storm}.peak_cfs": cfs},
            pre,
            pre + 0.001,
            "fail",
        )
        for storm, pre in (("2", 1.69), ("10", 5.06), ("100", 14.4))
    ),
    (
        "runoff_volume",
        lambda v: {"discharge_points.1.positive_outlet": False, "discharge_points.1.post.10.volume_acft": v},
        0.229,
        0.2291,
        "fail",
    ),
    *(
        (
            "pre_development_cn",
            lambda cn, cover=cover, soil=soil: {
                "subcatchments.0.covers": [{"cover": cover, "soil": soil, "acres": 1, "cn": cn}]
            },
            ceiling,
            ceiling + 0.1,
            "fail",
        )
        for cover, ceilings in {
            "cropland": (56, 70, 79, 83),
            "meadow": (30, 58, 71, 78),
            "pasture": (39, 61, 74, 80),
            "lawn": (39, 61, 74, 80),
            "brush": (30, 48, 65, 73),
            "woods": (30, 55, 70, 77),
            "woods_grass": (32, 58, 72, 79),
            "farmstead": (59, 74, 82, 86),
        }.items()
        for soil, ceiling in zip("ABCD", ceilings, strict=True)
    ),
    ("infiltration_volume", lambda cf: infiltrates(annual=cf), 600, 599.9, "fail"),
    ("infiltration_volume", lambda cf: infiltrates(two_year=cf), 100, 99.9, "fail"),
    ("infiltration_volume", lambda cf: infiltrates(annual=cf) | HOMES, 900, 899.9, "fail"),
    ("infiltration_volume", lambda cf: infiltrates(two_year=cf) | HOMES, 250, 249.9, "fail"),
    ("pretreatment", lambda pct: {D + "pretreatment_tss_pct": pct}, 80, 79.99, "fail"),
    (
        "karst_setback",
        lambda ft: {D + "karst": [{"position": "upgradient", "distance_ft": ft}]},
        1000.1,
        1000,
        "fail",
    ),
    (
        "karst_setback",
        lambda ft: {D + "karst": [{"position": "downgradient", "distance_ft": ft}]},
        100.1,
        100,
        "fail",
    ),
    ("groundwater_separation", lambda ft: {D + "separation_ft": ft}, 5, 4.99, "fail"),
    ("groundwater_separation", lambda ft: {D + "separation_ft": ft} | HOMES, 3, 2.99, "fail"),
    (
        "groundwater_separation",
        lambda ft: {D + "separation_ft": ft, D + "sources": ["residential_arterial"]} | HOMES,
        5,
        4.99,
        "fail",
    ),
    (
        "well_setback",
        lambda ft: {D + "wells": [{"kind": "community", "distance_ft": ft}]},
        1200.1,
        1200,
        "fail",
    ),
    ("well_setback", lambda ft: {D + "wells": [{"kind": "private", "distance_ft": ft}]}, 100.1, 100, "fail"),
    ("soil_filter", lambda ft: layer(ft, 20), 3, 2.99, "fail"),
    ("soil_filter", lambda pct: layer(3, pct), 20, 19.99, "fail"),
    ("soil_filter", lambda ft: layer(ft, 10), 5, 4.99, "fail"),
    ("soil_filter", lambda pct: layer(5, pct), 10, 9.99, "fail"),
    ("soil_filter", lambda ft: layer(9, 10) | {D + "separation_ft": ft}, 5, 4.99, "fail"),
    *(
        ("protective_width", setback(kind), 75, 74.9, "fail")
        for kind in ("outstanding_or_exceptional", "special_interest_wetland")
    ),
    *(
        ("protective_width", setback(kind), 50, 49.9, "fail")
        for kind in ("stream", "lake", "highly_susceptible_wetland")
    ),
    *(
        (
            "protective_width",
            setback("less_susceptible_wetland", average_width_ft=width),
            ft,
            ft - 0.1,
            "fail",
        )
        for width, ft in ((50, 10), (200, 20), (900, 30))
    ),
    ("protective_width", setback("channel", drainage_acres=130.1), 10, 9.9, "fail"),
    ("protective_width", setback("other_wetland"), 50, 49.9, "review"),
    ("area_balance", lambda acres: {"subcatchments.4.covers.0.acres": acres}, 0.66, 0.661, "review"),
    ("area_balance", lambda acres: {"subcatchments.4.covers.0.acres": acres}, 0.54, 0.539, "review"),
    ("area_balance", lambda acres: {"site.disturbed_acres": acres}, 6, 6.01, "review"),
    ("curve_numbers", lambda cn: {"subcatchments.2.covers.0.cn": cn}, 98, 97.9, "review"),
    ("curve_numbers", lambda cn: {"subcatchments.2.covers.1.cn": cn}, 61, 60.9, "review"),
    ("drawdown", lambda ft: {D + "depth_ft": ft, D + "rate_in_per_h": 0.5}, 3, 3.01, "review"),
    ("device_model", lambda rate: {D + "rate_in_per_h": rate, D + "soil": "B"}, 1.63, 1.64, "review"),
    ("device_model", lambda rate: {"ponds.1.outlets.0.rate_in_per_h": rate}, 0.5, 0.51, "review"),
    ("device_model", lambda sf: {D + "area_sf": sf}, 3000, 2999, "review"),
    ("annual_claim", lambda cf: {"infiltration.annual.post_cf": cf}, 696_960, 696_961, "review"),
    ("annual_claim", lambda cf: {"infiltration.annual.pre_cf": cf}, 348_480, 348_479, "review"),
    ("infiltration_claim", lambda cf: infiltrates(two_year=cf), 1000, 1000.1, "review"),
    *(
        (
            "rainfall_depth",
            lambda depth, storm=storm: {f"method.rainfall_in.{storm}": depth},
            least,
            least - 0.01,
            "review",
        )
        for storm, least in (("2", 2.72), ("10", 4.02), ("100", 6.79))
    ),
]
YES_OR_NO = [
    ("emergency_overflow", "measures.emergency_overland_flow", True, "fail"),
    ("easements", "measures.rate_control_in_easements", True, "fail"),
    ("water_quality_facility", "measures.water_quality_facility", True, "fail"),
    ("sediment_controls", "measures.sediment_controls", True, "review"),
    ("contaminated_soil", D + "contaminated_soil", False, "fail"),
]


@pytest.mark.parametrize(("rule", "plan", "passes", "beyond", "then"), THRESHOLDS)
def test_a_threshold_passes_on_one_side_only(rule, plan, passes, beyond, then):
    assert (status(rule, plan(passes)), status(rule, plan(beyond))) == ("pass", then)


@pytest.mark.parametrize(("rule", "path", "good", "otherwise"), YES_OR_NO)
def test_a_yes_or_no_rule_is_missing_until_it_is_answered(rule, path, good, otherwise):
    assert [status(rule, {path: answer}) for answer in (good, not good, None)] == [
        "pass",
        otherwise,
        "missing",
    ]


def test_a_channel_draining_exactly_130_acres_is_not_protected():
    assert status("protective_width", setback("channel", drainage_acres=130)(0)) == "not_applicable"


def test_an_unknown_is_missing_only_if_it_could_change_the_status():
    unknown_use = {"site.land_use": None}
    assert status("groundwater_separation", unknown_use | {D + "separation_ft": 5}) == "pass"
    assert status("groundwater_separation", unknown_use | {D + "separation_ft": 4}) == "missing"
    assert status("groundwater_separation", unknown_use | {D + "separation_ft": 2}) == "fail"


def test_every_rule_reports_on_an_empty_plan():
    empty = sample_plan().model_validate({"format": "somerset-plan/1"})
    assert {finding.rule for finding in check_plan(empty)} == set(RULES)
    assert sum(not rule.cross_check for rule in RULES.values()) == 23


@pytest.mark.parametrize("case", cases("rules") + cases("claims"), ids=lambda case: case["name"])
def test_the_model_labelled_cases_hold(case):
    if "refused" in case:
        with pytest.raises(PlanRefused) as refusal:
            sample_plan(case["set"])
        assert any(case["refused"] in problem.path for problem in refusal.value.problems)
    else:
        assert {rule: status(rule, case["set"]) for rule in case["expect"]} == case["expect"]
