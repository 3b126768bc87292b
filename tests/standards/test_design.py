"""The design checks of each kind of practice, and NR 151 beside the Chapter."""

import random
from dataclasses import replace
from decimal import Decimal

import pytest

from ordinance.edition import FIRST_EDITION
from somerset.demo.story import sample_plan
from standards.choices import PracticeKind
from standards.design.checks import CHECKLISTS, COMMENTS, check_design
from standards.design.limits import GROUPS, LIMITS
from standards.design.state.comparison import compare_with_the_state
from standards.hydrology.engine import recompute
from standards.hydrology.results import Hydrology, Result
from standards.validation import validate_plan

RAIN = {"2": 2.82, "10": 4.12, "100": 6.89}
ORIFICE = {"type": "orifice", "invert_ft": 100, "diameter_in": 4}
WEIR = {"type": "weir", "invert_ft": 103, "length_ft": 10}


def stages(*rows):
    return [dict(zip(("elevation_ft", "area_sf", "voids_pct"), row, strict=False)) for row in rows]


def soaking(rate, **more):
    return {"type": "exfiltration", "rate_in_per_h": rate, **more}


def plan_of(kind, acres=1, device=None, rain=RAIN, **node):
    node = {"name": "It", "kind": kind, "stage": "post", "drains_to": "Out", **node}
    cover = {"cover": "impervious", "soil": "B", "acres": acres, "cn": 98}
    return {
        "format": "somerset-plan/1",
        "site": {"development": "new", "land_use": "residential"},
        "method": {"distribution": "type_ii", "duration_h": 24, "amc": 2, "rainfall_in": rain},
        "discharge_points": [{"name": "Out"}],
        "subcatchments": [{"name": "S", "stage": "post", "drains_to": "It", "tc_min": 10, "covers": [cover]}],
        "junctions" if kind == "swale" else "ponds": [node],
        "infiltration_devices": [{"name": "It", **device}] if device else [],
    }


def checks_of(data, hydrology=None, limits=LIMITS):
    [(_, checks)] = check_design(validate_plan(data), hydrology, limits)
    return {check.criterion.name: check for check in checks}


def shown(check):
    return check.outcome.value, check.provided


def routed(peak_cfs=0.1, **levels):
    """Return results with these levels, by storm, so that a test's arithmetic can be done by hand."""
    return Hydrology(
        [Result("pond", "It", "post", storm[1:], peak_cfs, 1, 12, level) for storm, level in levels.items()]
    )


def wet_pond(**changes):
    pond = {
        "stages": stages((100, 10_000), (105, 20_000)),
        "outlets": [ORIFICE, WEIR],
        "permanent_pool_cf": 30_000,
    }
    return plan_of("wet_pond", **pond | changes)


@pytest.mark.parametrize(("level", "outcome"), [(104, "within"), (104.01, "short"), (105.5, "short")])
def test_freeboard_is_met_at_exactly_its_limit(level, outcome):
    assert checks_of(wet_pond(), routed(y100=level))["freeboard"].outcome == outcome


def test_the_flood_is_the_storm_that_the_village_names():
    limits = LIMITS | {"flood_storm": replace(LIMITS["flood_storm"], figure=Decimal("10.00000000"))}
    check = checks_of(wet_pond(), routed(y10=103, y100=105), limits)["freeboard"]
    assert (check.outcome, check.required) == ("within", "at least 1 ft over the 10-year level")


def test_a_flood_elevation_under_the_top_stage_is_the_top_of_the_bank():
    check = checks_of(wet_pond(flood_elevation_ft=104.5), routed(y100=104))["freeboard"]
    assert shown(check) == ("short", "0.5 ft, from 104.00 ft to its top at 104.50 ft")


@pytest.mark.parametrize(("level", "outcome", "storm"), [(103, "within", "100"), (103.1, "short", "10")])
def test_the_spillway_names_the_first_storm_that_uses_it(level, outcome, storm):
    check = checks_of(wet_pond(), routed(y2=101, y10=level, y100=104))["spillway_use"]
    assert check.outcome == outcome
    assert check.provided.startswith(f"first used in the {storm}-year storm")


@pytest.mark.parametrize("outlets", [[ORIFICE], [WEIR], [WEIR, ORIFICE | {"invert_ft": 104}]])
def test_a_pond_with_no_weir_above_its_outlets_has_no_known_spillway(outlets):
    assert (
        checks_of(wet_pond(outlets=outlets), routed(y2=101, y10=102, y100=102))["spillway_use"].outcome
        == "unknown"
    )


def test_a_pool_is_the_same_whether_it_is_stated_or_in_the_stages():
    in_stages = wet_pond(permanent_pool_cf=0, stages=stages((96, 5000), (100, 10_000), (105, 20_000)))
    for data in (wet_pond(), in_stages):
        assert shown(checks_of(data)["pool_depth"]) == ("within", "3 ft, from 30,000 cu ft over 10,000 sq ft")
    assert checks_of(wet_pond(permanent_pool_cf=29_990))["pool_depth"].outcome == "short"
    assert checks_of(wet_pond(permanent_pool_cf=0))["pool_depth"].outcome == "short"


def test_pool_area_reproduces_the_dnr_example():
    limits = LIMITS | {"settling_new": replace(LIMITS["settling_new"], figure=Decimal("7.3e-5"))}
    check = checks_of(wet_pond(rain={"1": 2.4}), routed(0.61, y1=101), limits)["pool_area"]
    assert shown(check) == ("short", "10,000 sq ft, where the 1-year outflow of 0.61 cfs needs 10,027")


@pytest.mark.parametrize(("peak_cfs", "outcome"), [(0.15, "within"), (0.17, "unknown")])
def test_the_2_year_outflow_can_clear_a_pool_but_never_fault_it(peak_cfs, outcome):
    assert checks_of(wet_pond(), routed(peak_cfs, y2=101))["pool_area"].outcome == outcome


def test_side_slopes_are_met_only_where_the_outline_is_known():
    def slopes(**shape):
        return shown(checks_of(plan_of("dry_pond", outlets=[ORIFICE], **shape))["side_slopes"])

    box = {"type": "prismatoid", "invert_ft": 100, "width_ft": 40, "length_ft": 80, "height_ft": 4}
    assert slopes(volumes=[box | {"side_slope": 3}]) == ("within", "3 to 1 at the steepest stage")
    assert slopes(volumes=[box | {"side_slope": 2}])[0] == "short"
    # A circle that grows from a radius of 50 ft to 54, or to 58, in 2 ft.
    assert slopes(stages=stages((100, 7854), (102, 9161))) == ("short", "2 to 1 at best, by its areas")
    assert slopes(stages=stages((100, 7854), (102, 10_568)))[0] == "unknown"
    square = [
        {"elevation_ft": 100 + up, "area_sf": side**2, "perimeter_ft": 4 * side}
        for up, side in ((0, 50), (2, 66))
    ]
    assert slopes(stages=square) == ("within", "4 to 1 at the steepest stage")


@pytest.mark.parametrize(
    ("rate", "hours"),
    [(0.5, ("within", "24 hours")), (0.49, ("short", "24.5 hours")), (0, ("short", "no outlet drains it"))],
)
def test_a_basin_draws_down_in_its_depth_over_its_rate(rate, hours):
    outlets = [soaking(rate), WEIR | {"invert_ft": 101}]
    checks = checks_of(
        plan_of("infiltration_basin", stages=stages((100, 3000), (103, 6000)), outlets=outlets)
    )
    assert (shown(checks["drawdown"]), shown(checks["ponding"])) == (hours, ("within", "12 in"))


def test_a_cell_ponds_above_its_soil_and_an_underdrain_is_no_overflow():
    layers = stages((97, 1000), (100, 1000, 30), (102, 1000, 100))
    outlets = [soaking(0.5), ORIFICE | {"invert_ft": 99.9, "diameter_in": 0.01}, WEIR | {"invert_ft": 101.5}]
    checks = checks_of(plan_of("bioretention", acres=2.01, stages=layers, outlets=outlets))
    assert [shown(checks[name]) for name in ("ponding", "drawdown", "land")] == [
        ("short", "18 in"),
        ("short", "36 hours"),
        ("short", "2.01 acres"),
    ]
    hours = float(checks["empties"].provided.split()[0])
    assert hours == pytest.approx((18 + 0.3 * 36) / 0.5, abs=0.5)


def test_a_cell_whose_model_has_no_soil_is_not_said_to_empty():
    data = plan_of("bioretention", stages=stages((100, 1000), (101, 1000)), outlets=[soaking(3.6)])
    assert checks_of(data)["empties"].outcome == "unknown"


def test_a_swale_agrees_with_manning():
    reach = {"length_ft": 300, "slope": 0.05, "n": 0.03, "bottom_width_ft": 4, "side_slope": 2, "depth_ft": 2}
    data = plan_of("swale", acres=3, reach=reach)
    checks = checks_of(data, recompute(validate_plan(data)))
    velocity, depth = (float(checks[name].provided.split()[0]) for name in ("velocity", "flow_depth"))
    depth /= 12
    radius = (4 + 2 * depth) * depth / (4 + 2 * depth * 5**0.5)
    assert velocity == pytest.approx(1.486 / 0.03 * radius ** (2 / 3) * 0.05**0.5, rel=0.03)
    assert {name for name, check in checks.items() if check.outcome == "short"} == {
        "velocity",
        "side_slopes",
        "grade",
    }
    data = plan_of("swale", acres=3, reach=reach | {"depth_ft": 0.2})
    assert checks_of(data, recompute(validate_plan(data)))["capacity"].outcome == "short"


@pytest.mark.parametrize(
    ("acres", "sources", "outcome"),
    [
        (0.3, ["road"], "within"),
        (0.35, ["road"], "unknown"),
        (0.45, ["road"], "short"),
        (0.45, ["roof"], "within"),
        (0.45, None, "unknown"),
        (0.7, None, "short"),
    ],
)
def test_run_on_depends_on_its_source(acres, sources, outcome):
    bed = {"voids_pct": 35, "stages": stages((100, 4356), (101, 4356))}
    data = plan_of("permeable_pavement", acres, {"sources": sources}, volumes=[bed], outlets=[soaking(0.5)])
    checks = checks_of(data)
    assert (checks["run_on"].outcome, shown(checks["stone"])) == (outcome, ("within", "12 in"))


@pytest.mark.parametrize(("area_sf", "outcome"), [(1100, "within"), (500, "unknown"), (250, "short")])
def test_a_rain_garden_is_sized_by_its_soil_and_depth(area_sf, outcome):
    shape = {"stages": stages((100, area_sf), (100.5, area_sf)), "outlets": [soaking(0.5)]}
    assert checks_of(plan_of("rain_garden", 0.1, {"soil": "B"}, **shape))["garden_area"].outcome == outcome


@pytest.mark.parametrize("kind", [*CHECKLISTS, None])
def test_a_practice_with_only_a_name_meets_nothing(kind):
    node = {"name": "It", "kind": kind, "stage": "post"}
    data = {"format": "somerset-plan/1", "junctions" if kind == "swale" else "ponds": [node]}
    for hydrology in (None, Hydrology()):
        assert {check.outcome.value for check in checks_of(data, hydrology).values()} <= {
            "unknown",
            "on_the_drawings",
        }


def _without_some(data, chance):
    if isinstance(data, list):
        return [_without_some(row, chance) for row in data]
    if not isinstance(data, dict):
        return data
    kept = {key: value for key, value in data.items() if key in ("format", "name") or chance.random() > 0.12}
    return {key: _without_some(value, chance) for key, value in kept.items()}


def test_every_kind_copes_with_any_gaps_in_a_draft():
    whole = sample_plan()
    hydrology, kinds = recompute(whole), [kind for kind in CHECKLISTS if kind != "swale"]
    outcomes = set()
    for seed in range(90):
        data = _without_some(whole.as_data(), random.Random(seed))
        data.setdefault("discharge_points", whole.as_data()["discharge_points"])
        for pond in data.setdefault("ponds", whole.as_data()["ponds"]):
            pond["kind"] = kinds[seed % len(kinds)].value
        plan = validate_plan(data)
        outcomes |= {check.outcome.value for _, checks in check_design(plan, hydrology) for check in checks}
        tests = compare_with_the_state(plan, hydrology, FIRST_EDITION).tests
        assert not any(test.outcome == "within" and not test.provided for test in tests)
    assert len(outcomes) == 4


def test_every_kind_has_a_checklist_and_every_limit_a_use_and_a_source():
    assert set(PracticeKind) - set(CHECKLISTS) == {PracticeKind.STRUCTURE}
    criteria = [criterion for checklist in CHECKLISTS.values() for criterion in checklist]
    used = {name for criterion in criteria for name in criterion.limits}
    assert used == {name for name in LIMITS if not name.startswith("state_")}
    assert all(limit.source and limit.group in GROUPS for limit in LIMITS.values())
    assert all(COMMENTS[criterion.name] == criterion.comment for criterion in criteria)


def state_tests(changes=None, edition=FIRST_EDITION, hydrology=None):
    return {
        test.title: test for test in compare_with_the_state(sample_plan(changes), hydrology, edition).tests
    }


@pytest.mark.parametrize(("acres", "applies"), [(1, True), (0.99, False), (None, False)])
def test_nr_151_is_shown_from_one_acre_disturbed(acres, applies):
    assert bool(state_tests({"site.disturbed_acres": acres})) == applies


@pytest.mark.parametrize(
    ("post_cf", "outcome"), [(504_000, "within"), (470_000, "unknown"), (400_000, "short")]
)
def test_nr_151_asks_more_infiltration_of_a_store_than_the_chapter_does(post_cf, outcome):
    test = state_tests(
        {
            "infiltration.annual.post_cf": post_cf,
            "infiltration_devices.0.area_sf": 4000,
            "infiltration_devices.0.rate_in_per_h": 0.6,
        }
    )["Infiltration"]
    assert (test.stricter, test.outcome) == ("state", outcome)
    assert test.chapter_asks.startswith("60% of the yearly")
    assert test.state_asks.startswith("75% of the yearly infiltration, for a site that is 45% impervious")


def test_a_site_that_gives_enough_land_to_infiltration_is_not_said_to_fall_short():
    test = state_tests({"infiltration.annual.post_cf": 400_000})["Infiltration"]
    assert (test.outcome, "cover 2.2% of the site" in test.provided) == ("unknown", True)


def test_the_chapters_side_comes_from_the_edition():
    first, amended = (
        state_tests(),
        state_tests(edition=replace(FIRST_EDITION, new_solids_pct=Decimal(90), stream_ft=Decimal(40))),
    )
    titles = ("Suspended solids removed", "Protective area: Creek on the north line")
    assert [first[title].stricter for title in titles] == ["neither", "neither"]
    assert [(amended[title].stricter, amended[title].chapter_asks) for title in titles] == [
        ("chapter", "90% from new development"),
        ("state", "At least 40 ft"),
    ]


def test_nr_151_is_stricter_on_cropland_susceptible_wetlands_and_wells_by_homes():
    tests = state_tests(
        {
            "site.land_use": "residential",
            "infiltration_devices.0.wells.0.distance_ft": 300,
            "protective_areas": [
                {"name": "Fen", "kinds": ["highly_susceptible_wetland"], "impervious_setback_ft": 60}
            ],
        }
    )
    for title in (
        "Curve numbers before development",
        "Protective area: Fen",
        "Infiltration near a community well",
    ):
        assert (tests[title].stricter, tests[title].outcome) == ("state", "short")


def test_peaks_are_unknown_without_the_1_year_storm_and_redevelopment_is_exempt():
    assert state_tests()["Peak flow"].outcome == "unknown"
    changes = {"method.rainfall_in.1": 2.4}
    test = state_tests(changes, hydrology=recompute(sample_plan(changes)))["Peak flow"]
    assert (test.outcome, "North ditch, 1-year" in test.provided) == ("within", True)
    tests = state_tests({"site.development": "redevelopment"})
    assert [tests[title].outcome for title in ("Peak flow", "Infiltration")] == [None, None]
    assert tests["Suspended solids removed"].outcome == "unknown"


def test_a_neighbors_land_is_no_part_of_the_sites_imperviousness():
    field = {"name": "Field", "stage": "post", "off_site": True, "covers": [{"cover": "meadow", "acres": 50}]}
    land = [*sample_plan().as_data()["subcatchments"], field]
    assert "45% impervious" in state_tests({"subcatchments": land})["Infiltration"].state_asks


def test_a_pond_of_no_stated_kind_is_checked_as_a_wet_one_if_its_stages_hold_a_pool():
    pond = {"stages": stages((96, 10_000), (105, 10_000)), "outlets": [ORIFICE, WEIR]}
    assert checks_of(plan_of(None, **pond))["pool_depth"].provided.startswith("4 ft")
    dry = checks_of(plan_of(None, **pond | {"stages": stages((100, 10_000), (105, 10_000))}))
    assert ("pool_depth" in dry, "spillway_use" in dry) == (False, True)


def test_nr_151_is_not_said_to_fall_short_on_the_low_end_of_a_range():
    cell = {"stage": "post", "kind": "bioretention", "drains_to": "North ditch"}
    plan = sample_plan({"ponds": [cell | {"name": "Wet pond"}, cell | {"name": "Infiltration basin"}]})
    solids = compare_with_the_state(plan, recompute(plan), FIRST_EDITION).tests[0]
    assert (solids.outcome, " 0% to " in solids.provided) == ("unknown", True)
