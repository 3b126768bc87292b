"""The average year's physics, its findings and its rain files."""

import tracemalloc
from dataclasses import replace
from datetime import datetime, timedelta
from io import BytesIO

import numpy as np
import pytest

from scripts.swmm_year import Design, by_portal, by_swmm
from somerset.demo.story import sample_plan
from standards.average_year.estimate import AS_SET, estimate
from standards.average_year.layout import Layout
from standards.average_year.settings import RainRecord, Settings, usual_record
from standards.average_year.site import SiteRun
from standards.average_year.tank import Flow, Tank
from standards.average_year.weather import weather_in
from standards.check import check_plan
from standards.choices import Stage
from standards.hydrology.engine import recompute
from standards.hydrology.network import Network
from standards.hydrology.ponds import PondTable
from standards.hydrology.results import Hydrology
from standards.importers.rain import read_rain
from standards.problems import PlanRefused


def year_of(plan, settings=None):
    return estimate(
        plan, [Network(plan, stage) for stage in Stage], settings or Settings(), variations=AS_SET
    )


def findings_by_key(changes):
    return {(finding.rule, finding.subject): finding for finding in check_plan(sample_plan(changes))}


@pytest.mark.parametrize("seed", range(12))
def test_water_and_solids_balance(seed):
    plan = Design.seeded(seed).as_plan(permanent_pool_cf=seed * 900) if seed else sample_plan()
    site = year_of(plan).post
    assert site.rain_cf == pytest.approx(26.52 * 3630 * (Design.seeded(seed).acres if seed else 6))
    assert (
        site.into_ground_cf + site.dried_cf + site.soaked_cf + site.held_cf + site.discharged_cf
        == pytest.approx(site.rain_cf, rel=0.005)
    )
    assert site.settled_lb + site.soaked_lb + site.held_lb + site.discharged_lb == pytest.approx(
        site.load_lb, rel=0.005
    )


@pytest.mark.parametrize("seed", range(12))
def test_more_pool_or_more_floor_never_removes_less(seed):
    design = Design.seeded(seed)
    by_pool = [
        year_of(design.as_plan(permanent_pool_cf=pool_cf)).removed_pct for pool_cf in (0, 2000, 20_000)
    ]
    by_floor = [
        year_of(design._replace(floor_sf=design.floor_sf * factor).as_plan()).removed_pct
        for factor in (1, 2, 4)
    ]
    assert (by_pool, by_floor) == (sorted(by_pool), sorted(by_floor))


AT_THE_FLOOR = {"type": "orifice", "invert_ft": 0, "diameter_in": 3}
RAISED = AT_THE_FLOOR | {"invert_ft": 2}


@pytest.mark.parametrize(
    ("pond", "is_dry"),
    [
        ({"outlets": [AT_THE_FLOOR]}, True),
        ({"outlets": [AT_THE_FLOOR | {"invert_ft": -1}, RAISED]}, True),
        ({"outlets": [AT_THE_FLOOR], "tailwater_ft": 1}, True),
        ({"outlets": [{"type": "v_notch", "invert_ft": 0, "angle_deg": 20}]}, True),
        ({"outlets": [AT_THE_FLOOR], "permanent_pool_cf": 5000}, False),
        ({"outlets": [RAISED]}, False),
        ({"outlets": [RAISED, AT_THE_FLOOR | {"count": 0}]}, False),
        ({"outlets": [AT_THE_FLOOR | {"name": "Barrel"}, RAISED | {"through": "Barrel"}]}, False),
    ],
)
def test_a_dry_pond_earns_nothing_by_settling(pond, is_dry):
    year = year_of(Design(3, 5000, 700, 0, 3, 0).as_plan(**pond))
    site = year.post
    assert year.dry_ponds == ["Pond"] * is_dry
    assert year.removed_pct == pytest.approx(0, abs=1e-6) if is_dry else year.removed_pct > 60
    assert site.settled_lb + site.held_lb + site.discharged_lb == pytest.approx(site.load_lb)


def test_what_soaks_away_from_a_dry_pond_still_counts():
    site = year_of(Design(3, 5000, 700, 0, 3, 0.5).as_plan()).post
    assert site.settled_lb == 0
    assert site.removed_pct == pytest.approx(
        100 * site.soaked_cf / (site.soaked_cf + site.discharged_cf), abs=1
    )
    assert site.soaked_lb + site.held_lb + site.discharged_lb == pytest.approx(site.load_lb)


def test_the_finding_names_a_dry_pond_and_asks_for_its_pool():
    solids = ("recomputed_average_year", "Suspended solids")
    assert "dry pond" not in findings_by_key({})[solids].message
    message = findings_by_key({"ponds.0.permanent_pool_cf": None})[solids].message
    assert 'no settling in "Wet pond".' in message
    assert "permanent pool, state its volume" in message


def test_a_steady_flow_through_a_mixed_tank_matches_its_closed_form():
    tank = Tank(PondTable(Design(1, 5000, 0, 3, 6, 0).as_plan().ponds[0]), np.array([0.03, 1.5]))
    out = tank.route(np.ones(2000), Flow(np.full(2000, 1800.0), np.ones((2, 2000))))["Out"]
    assert out.lb[:, -1] == pytest.approx([1800 / (1800 + speed * 5000) for speed in (0.03, 1.5)], rel=1e-4)


@pytest.mark.parametrize("seed", [0, 1])
def test_a_year_agrees_with_swmm(seed, tmp_path):
    own, other = by_portal(Design.seeded(seed)), by_swmm(Design.seeded(seed), tmp_path, step_s=180)
    assert own.soaked_cf == pytest.approx(other.soaked_cf, rel=0.03)
    assert own.removed_pct == pytest.approx(other.removed_pct, abs=3)


def test_a_longer_record_gives_the_same_year_in_no_more_memory():
    plan, usual, peaks = Design.seeded(1).as_plan(), usual_record(), []
    for years in (4, 8):
        wet = tuple((hour + 8760 * at, inches) for at in range(years) for hour, inches in usual.wet_hours)
        tracemalloc.start()
        year = year_of(plan, Settings(replace(usual, days=365 * years, wet_hours=wet)))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        # The record ends in a storm, whose water is still in the pond unless another year follows.
        longer, single = year.post, year_of(plan).post
        assert longer.runoff_cf == pytest.approx(single.runoff_cf, rel=0.01)
        assert single.discharged_cf < longer.discharged_cf < single.discharged_cf + single.held_cf
    assert peaks[1] < 1.3 * peaks[0]


def test_a_pond_keeps_nothing_of_a_year_but_its_totals():
    plan = sample_plan()
    tracemalloc.start()
    run = SiteRun(Layout(plan, Network(plan, Stage.POST), Settings()), Settings())
    run.run(next(weather_in(usual_record())))
    retained = tracemalloc.get_traced_memory()[0]
    run.stops.clear()
    retained -= tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert retained < 200_000


def test_a_storm_of_one_inch_on_pavement_and_on_grass():
    record = RainRecord("One storm", usual_record().first_day, 90, ((10, 0.4), (12, 0.6)))
    site = year_of(sample_plan({"subcatchments.0.covers.0.cn": 80}), Settings(record)).pre
    assert site.runoff_cf == pytest.approx(3630 * (3.6 * 0.5**2 / 3 + 0.0701 + 0.5 * 0.00786), rel=0.01)
    assert year_of(Design(2, 5000, 0, 3, 6, 0).as_plan(), Settings(record)).post.runoff_cf == pytest.approx(
        2 * 0.95 * 3630
    )


def test_the_estimate_is_stored_whole():
    hydrology = recompute(sample_plan())
    assert Hydrology.from_data(hydrology.as_data()).average_year == hydrology.average_year
    low, high = hydrology.average_year.removed_range_pct
    assert low < hydrology.average_year.removed_pct < high


def test_each_claim_is_doubted_by_its_own_estimate_alone():
    findings = findings_by_key({"subcatchments.2.drains_to": "North ditch"})
    assert findings["recomputed_average_year", "Suspended solids"].status == "review"
    assert (findings["tss_reduction", "Site"].status, findings["tss_reduction", "Site"].basis) == (
        "pass",
        "doubted",
    )
    findings = findings_by_key({"infiltration": {"annual": {"pre_cf": 560_000, "post_cf": 600_000}}})
    assert [findings[rule, "Site"].basis for rule in ("tss_reduction", "infiltration_volume")] == [
        "recomputed",
        "doubted",
    ]


def test_a_pass_that_needs_reuse_is_not_called_recomputed():
    findings = findings_by_key(
        {"infiltration": {"annual": {"pre_cf": 560_000, "post_cf": 200_000, "reused_cf": 200_000}}}
    )
    assert findings["infiltration_volume", "Site"].basis == "plausible"


FILTER = {"type": "exfiltration", "rate_in_per_h": 2, "filtered": True}
PAST_THE_BASIN = {"ponds.0.drains_to": "North ditch"}


@pytest.mark.parametrize(
    ("change", "status", "gap"),
    [
        ({"ponds.0.outlets": [FILTER], "ponds.0.permanent_pool_cf": 0}, "not_applicable", "a filter removes"),
        (
            {"infiltration_devices.0.name": "Trench", "ponds.0.permanent_pool_cf": 0},
            "missing",
            "Trench: Enter this device as a pond",
        ),
        ({"ponds.0.outlets": None}, "missing", "State its outlets"),
        ({"ponds.0.kind": "separator"}, "missing", "State the share of solids"),
    ],
)
def test_what_cannot_be_modeled_is_a_named_gap_with_a_range(change, status, gap):
    findings = findings_by_key(change | PAST_THE_BASIN)
    finding = findings["recomputed_average_year", "Suspended solids"]
    assert finding.status == status
    assert gap in finding.message
    assert "% to " in finding.required
    assert findings["tss_reduction", "Site"].basis != "recomputed"
    year = year_of(sample_plan(change | PAST_THE_BASIN))
    assert 15 < year.removed_pct < 30
    assert year.at_most.removed_pct > 90


def test_a_range_whose_low_end_meets_the_standard_is_recomputed():
    findings = findings_by_key({"ponds.0.outlets": None})
    assert 'could not model "Wet pond"' in findings["recomputed_average_year", "Suspended solids"].message
    assert year_of(sample_plan({"ponds.0.outlets": None})).removed_pct >= 80
    assert findings["tss_reduction", "Site"].basis == "recomputed"


def test_a_range_whose_high_end_falls_short_is_a_doubt():
    findings = findings_by_key({"ponds.1.outlets": None, "subcatchments.2.drains_to": "North ditch"})
    assert findings["tss_reduction", "Site"].basis == "doubted"


def test_land_that_cannot_be_figured_leaves_no_estimate():
    finding = findings_by_key({"subcatchments.2.covers": None})["recomputed_average_year", "Suspended solids"]
    assert (finding.status, finding.provided) == ("missing", "")


START = datetime.fromisoformat("1994-10-01")
HOURS = [(START + timedelta(hours=hour), inches) for hour, inches in usual_record().wet_hours]


def as_csv(hours, heading="hour,inches"):
    return "\n".join([heading, *(f"{at:%Y-%m-%d %H:%M},{inches}" for at, inches in hours)])


def as_pcp(hours):
    days = {}
    for at, inches in hours:
        days.setdefault(at.date(), [0] * 24)[at.hour] = round(inches * 100)
    return "\r\n".join(
        ["MSP airport", *(f"{day:%y %m %d} {' '.join(map(str, depths))}" for day, depths in days.items())]
    )


@pytest.mark.parametrize(
    "content",
    [
        as_csv(HOURS).encode("utf-8-sig"),
        as_pcp(HOURS).encode(),
        "\n".join(f"726580\t{at:%Y\t%m\t%d\t%H}\t0\t{inches}" for at, inches in HOURS).encode(),
        "\r\n".join(f'"{at:%m/%d/%Y}","{at:%I:%M %p}",{inches}' for at, inches in HOURS).encode("utf-16"),
    ],
    ids=["csv", "pcp", "dat", "excel"],
)
def test_each_format_gives_the_same_record(content):
    record, doubts = read_rain(BytesIO(content), "rain")
    start = datetime.fromisoformat(record.first_day.isoformat())
    assert [(start + timedelta(hours=hour), inches) for hour, inches in record.wet_hours] == HOURS
    assert doubts == []
    assert "season" not in str(record)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (as_csv([HOURS[1], HOURS[0], *HOURS[2:]]), "Line 3 is out of order"),
        (as_csv([(at, round(inches * 25.4, 1)) for at, inches in HOURS]), r"Line \d+ has .* millimeters"),
        (as_csv(HOURS, "hour,rain (mm)"), "Line 1 says that the depths are in millimeters"),
        (as_csv([(at, inches * 3) for at, inches in HOURS]), "adds up to 80 inches"),
        (as_csv([(HOURS[0][0], "n/a"), *HOURS[1:]]), "Line 2 cannot be read"),
        (as_csv(HOURS) + "\nTotal,26.52", "Line 504 cannot be read"),
        ("", "No rain was found"),
    ],
    ids=range(7),
)
def test_a_wrong_record_is_refused_with_its_line(text, message):
    with pytest.raises(PlanRefused, match=message):
        read_rain(BytesIO(text.encode()), "rain")


def test_a_gap_is_questioned_and_a_season_is_named():
    gapped = read_rain(
        BytesIO(as_csv(hour for hour in HOURS if hour[0].month not in (4, 5, 6)).encode()), "rain"
    )
    assert "between lines" in gapped.doubts[0]
    season = read_rain(BytesIO(as_csv(hour for hour in HOURS if 3 < hour[0].month < 10).encode()), "rain")
    assert (season.doubts, season.record.years) == ([], 1)
    assert "one season" in str(season.record)
