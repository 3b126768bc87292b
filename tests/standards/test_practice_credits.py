"""What each kind of practice earns in the average year, and the doubts on its kind."""

import pytest

from somerset.demo.story import sample_plan
from standards.average_year.settings import Settings
from standards.choices import PracticeKind
from tests.standards.test_average_year import findings_by_key, year_of

STAGES = [{"elevation_ft": 0, "area_sf": 4000}, {"elevation_ft": 4, "area_sf": 5000}]
SPILLWAY = {"type": "weir", "invert_ft": 1, "length_ft": 20}
ORIFICE = {"type": "orifice", "invert_ft": 0, "diameter_in": 4}
SOAKS = {"type": "exfiltration", "rate_in_per_h": 0.3}
FILTERS = {"type": "exfiltration", "rate_in_per_h": 3.6, "filtered": True}
CHANNEL = {"length_ft": 300, "slope": 0.01, "n": 0.1, "bottom_width_ft": 4, "side_slope": 3, "depth_ft": 3}
AS_BUILT = {
    "wet_pond": {"outlets": [ORIFICE, SPILLWAY], "permanent_pool_cf": 9000},
    "dry_pond": {"outlets": [ORIFICE, SPILLWAY]},
    "infiltration_basin": {"outlets": [SOAKS, SPILLWAY]},
    "infiltration_trench": {"outlets": [SOAKS, SPILLWAY]},
    "bioretention": {"outlets": [SOAKS, FILTERS, SPILLWAY]},
    "rain_garden": {"outlets": [SOAKS, SPILLWAY]},
    "permeable_pavement": {"outlets": [FILTERS, SPILLWAY]},
    "underground": {"outlets": [ORIFICE, SPILLWAY]},
    "separator": {"stages": None, "stated_removal_pct": 30},
    "structure": {"outlets": [ORIFICE, SPILLWAY]},
    "swale": {"reach": CHANNEL},
}


def practice(kind, name="It", drains_to="North ditch", **fields):
    node = {"name": name, "stage": "post", "kind": kind, "drains_to": drains_to}
    return node | ({} if kind == "swale" else {"stages": STAGES}) | AS_BUILT.get(kind, {}) | fields


def site_through(*nodes, more_land=()):
    """Return the changes that send all of the sample's developed land to the first node."""
    before, after = sample_plan().as_data()["subcatchments"][:2], sample_plan().as_data()["subcatchments"][2:]
    return {
        "subcatchments": [*before, *(land | {"drains_to": nodes[0]["name"]} for land in after), *more_land],
        "ponds": [node for node in nodes if node["kind"] != "swale"],
        "junctions": [node for node in nodes if node["kind"] == "swale"],
        "infiltration_devices": [],
    }


def year_through(*nodes, settings=None, **changes):
    return year_of(sample_plan(site_through(*nodes) | changes), settings)


@pytest.mark.parametrize("off_site_acres", [0, 10])
@pytest.mark.parametrize("kind", list(PracticeKind))
def test_water_and_solids_balance_for_every_kind(kind, off_site_acres):
    covers = [{"acres": off_site_acres, "cn": 90}]
    field = {"name": "F", "stage": "post", "off_site": True, "drains_to": "It", "tc_min": 9, "covers": covers}
    nodes = practice(kind, drains_to="Last"), practice("infiltration_basin", "Last")
    year = year_of(sample_plan(site_through(*nodes, more_land=[field])))
    site = year.post
    assert (year.gaps, site.rain_cf) == ([], pytest.approx(26.52 * 3630 * 6))
    assert site.soaked_cf + site.held_cf + site.discharged_cf == pytest.approx(site.runoff_cf, rel=0.005)
    taken_lb = site.settled_lb + site.soaked_lb + site.caught_lb + site.held_lb
    assert taken_lb + site.discharged_lb == pytest.approx(site.load_lb, rel=0.005)
    assert min(site.soaked_cf, site.discharged_cf, site.discharged_lb) > 0


@pytest.mark.parametrize(
    ("kind", "as_set", "pct"),
    [
        ("bioretention", Settings(), 80),
        ("rain_garden", Settings(), 80),
        ("permeable_pavement", Settings(), 65),
        ("bioretention", Settings(soil_filter_pct=50), 50),
        ("permeable_pavement", Settings(pavement_filter_pct=55), 55),
    ],
)
def test_a_filter_that_takes_all_the_water_earns_its_setting(kind, as_set, pct):
    cell = practice(kind, outlets=[FILTERS | {"rate_in_per_h": 200}, SPILLWAY])
    assert year_through(cell, settings=as_set).removed_pct == pytest.approx(pct, abs=0.01)


@pytest.mark.parametrize("through_one_pipe", [False, True])
def test_what_overflows_a_filter_earns_nothing(through_one_pipe):
    apart = [FILTERS, SPILLWAY | {"drains_to": "Spill"}]
    spilled = year_through(practice("bioretention", outlets=apart), practice("dry_pond", "Spill"))
    cell, spill = spilled.practices
    outlets = [FILTERS, SPILLWAY]
    if through_one_pipe:
        pipe = {"type": "culvert", "name": "Pipe", "invert_ft": -3, "diameter_in": 48}
        outlets = [pipe, *(outlet | {"through": "Pipe"} for outlet in outlets)]
    removed_pct = year_through(practice("bioretention", outlets=outlets)).removed_pct
    assert removed_pct == pytest.approx(80 * (1 - spill.in_lb / cell.in_lb), abs=0.5)
    assert removed_pct < 78


@pytest.mark.parametrize("kind", ["dry_pond", "structure", "underground", "infiltration_basin"])
def test_these_kinds_earn_nothing_by_settling_whatever_their_shape(kind):
    assert year_through(practice(kind, outlets=[SOAKS, SPILLWAY])).post.settled_lb == 0


def test_a_separator_takes_its_share_from_the_coarsest_solids():
    assert year_through(practice("separator")).removed_pct == pytest.approx(30)
    pond = year_through(practice("wet_pond")).removed_pct
    both = year_through(practice("separator", drains_to="Pond"), practice("wet_pond", "Pond")).removed_pct
    assert pond < both < pond + 0.3 * (100 - pond) / 2


def test_a_pass_that_needs_a_separator_is_as_claimed():
    changes = site_through(practice("separator", stated_removal_pct=45, drains_to="Cell"))
    changes["ponds"].append(
        practice("permeable_pavement", "Cell", outlets=[FILTERS | {"rate_in_per_h": 200}])
    )
    findings = findings_by_key(changes)
    assert "without it the estimate is 6" in findings["recomputed_average_year", "Suspended solids"].message
    assert findings["tss_reduction", "Site"].basis == "as_claimed"


@pytest.mark.parametrize(("stated_pct", "is_doubted"), [(50, False), (50.1, True)])
def test_a_separators_high_removal_asks_for_its_test_report(stated_pct, is_doubted):
    finding = findings_by_key(site_through(practice("separator", stated_removal_pct=stated_pct))).get(
        ("solids_claim", "It")
    )
    assert (finding is not None and "test report" in finding.message) == is_doubted


def test_a_stated_removal_with_no_kind_asks_for_the_kind():
    findings = findings_by_key(site_through(practice(None, outlets=[ORIFICE], stated_removal_pct=40)))
    assert findings["practice_kind", "It"].status == "missing"


def test_a_swale_earns_more_as_it_lengthens_and_as_it_soaks():
    short, long = (
        year_through(practice("swale", reach=CHANNEL | {"length_ft": feet})) for feet in (100, 600)
    )
    assert 0 < short.removed_pct < long.removed_pct < 80
    assert long.post.soaked_cf == 0
    device = {"name": "It", "rate_in_per_h": 0.5}
    soaking = year_through(
        practice("swale", reach=CHANNEL | {"length_ft": 600}), infiltration_devices=[device]
    )
    assert soaking.removed_pct > long.removed_pct
    assert (soaking.gaps, soaking.post.soaked_cf > 10_000) == ([], True)


def test_no_swale_reaches_the_standard_by_settling_alone():
    longest = practice("swale", reach=CHANNEL | {"length_ft": 5000, "bottom_width_ft": 12})
    assert 55 < year_through(longest).removed_pct < 61
    assert findings_by_key(site_through(longest))["tss_reduction", "Site"].basis == "doubted"


def claiming_82_pct(*nodes):
    areas = [{"name": "All", "load_lb": 1000, "discharged_lb": 180}]
    return findings_by_key(site_through(*nodes) | {"water_quality.areas": areas})


def test_a_pass_that_needs_a_swales_settling_is_as_claimed():
    swale = practice("swale", drains_to="Pavers", reach=CHANNEL | {"length_ft": 900})
    findings = claiming_82_pct(swale, practice("permeable_pavement", "Pavers", outlets=[FILTERS]))
    assert findings["tss_reduction", "Site"].basis == "as_claimed"
    assert 'credit for "It"' in findings["recomputed_average_year", "Suspended solids"].message


@pytest.mark.parametrize(("invert_ft", "basis"), [(0.1, "as_claimed"), (2, "recomputed")])
def test_a_pass_that_needs_a_pool_of_a_few_inches_is_as_claimed(invert_ft, basis):
    stages = [stage | {"area_sf": 12_000} for stage in STAGES]
    pond = practice(None, stages=stages, outlets=[ORIFICE | {"invert_ft": invert_ft}])
    assert claiming_82_pct(pond)["tss_reduction", "Site"].basis == basis


@pytest.mark.parametrize("area_sf", [9000, 11_000, 15_000])
def test_a_cell_that_filters_all_its_water_just_meets_the_standard(area_sf):
    cell = practice("bioretention", stages=[stage | {"area_sf": area_sf} for stage in STAGES])
    findings = claiming_82_pct(cell | {"outlets": [FILTERS, SPILLWAY]})
    assert findings["tss_reduction", "Site"].basis == "recomputed"


def test_pavers_whose_underdrain_is_only_a_pipe_are_told_how_to_earn_their_credit():
    piped = year_through(practice("permeable_pavement", outlets=[SOAKS, ORIFICE]))
    assert any("If an underdrain returns" in note for note in piped.notes)
    assert year_through(practice("permeable_pavement")).notes == []


@pytest.mark.parametrize("field", CHANNEL)
def test_no_size_of_swale_stops_the_estimate(field):
    for size in (0, 1e-300, 0.01, *([0.99] if field in ("n", "slope") else [160, 1e12])):
        year = year_through(practice("swale", reach=CHANNEL | {field: size}))
        assert 0 <= year.removed_pct <= year.at_most.removed_pct <= 100


def test_a_swale_counts_as_treating_what_drains_through_it():
    assert findings_by_key(site_through(practice("swale")))["solids_claim", "Site"].status == "pass"
    assert findings_by_key(site_through(practice("structure")))["solids_claim", "Site"].status == "review"


def test_a_crossing_that_cannot_be_routed_leaves_the_estimate_whole():
    year = year_through(practice("wet_pond", drains_to="Box"), practice("structure", "Box", stages=None))
    assert (year.removed_pct, year.post_at_most) == (year_through(practice("wet_pond")).removed_pct, None)


def test_each_kind_as_it_is_built_raises_no_question():
    findings = findings_by_key(site_through(*(practice(kind, kind) for kind in AS_BUILT)))
    assert {findings["practice_kind", kind].status for kind in AS_BUILT} == {"pass"}


@pytest.mark.parametrize(
    ("kind", "fields", "words"),
    [
        ("wet_pond", {"permanent_pool_cf": 0}, "no pool"),
        ("dry_pond", {"permanent_pool_cf": 900}, "a permanent pool"),
        ("dry_pond", {"outlets": [SPILLWAY]}, "never drains"),
        ("bioretention", {"outlets": [ORIFICE]}, "no soil"),
        ("infiltration_basin", {"outlets": [FILTERS]}, "nothing soaking"),
        ("underground", {"stages": None, "volumes": []}, "no storage"),
        ("structure", {"outlets": [SOAKS]}, "soaking away"),
        ("swale", {"reach": {"diameter_in": 12}}, "a pipe"),
    ],
)
def test_a_kind_that_its_shape_contradicts_is_questioned(kind, fields, words):
    findings = findings_by_key(site_through(practice(kind, **fields)))
    assert findings["practice_kind", "It"].status == "review"
    assert words in findings["practice_kind", "It"].message
    assert findings["tss_reduction", "Site"].basis == "doubted"


def test_usual_filter_credits_leave_the_stored_settings_as_they_were():
    assert "soil_filter_pct" not in Settings().as_data()
    assert Settings.from_data(Settings(soil_filter_pct=70).as_data()) == Settings(soil_filter_pct=70)
