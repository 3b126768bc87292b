"""The engine against published results, and against EPA SWMM."""

import csv
from decimal import Decimal

import numpy as np
import pytest

from scripts.swmm_ponds import OWN_TIMELINE, built_trial, by_portal, by_swmm, random_trial, with_swmm_orifice
from somerset.demo.story import sample_plan
from standards.choices import Distribution, Stage
from standards.drainage import FlowSegment
from standards.hydrology.engine import recompute
from standards.hydrology.outlets import capacity
from standards.hydrology.ponds import PondTable
from standards.hydrology.routing import LevelPool
from standards.hydrology.runoff import runoff_in
from standards.hydrology.storms import fraction_fallen
from standards.hydrology.timeline import Phase, Timeline
from standards.hydrology.travel_time import travel_time_h
from standards.outlets import Outlet
from tests.support import DATA, ROOT, cases


def columns(path):
    with path.open() as file:
        return np.array(list(csv.reader(file))[1:], dtype=float).T


def test_tr55_table_2_1():
    table = columns(DATA / "runoff_depth.csv").T
    off = [
        (rain, cn) for rain, cn, printed in table if abs(runoff_in(np.array(rain), cn) - printed) > 0.00501
    ]
    assert (len(table), off) == (286, [(7.0, 50)])  # printed as 1.68, where the equation gives 1.667


def test_tr55_example_3_1():
    path = [
        {"type": "sheet", "n": 0.24, "length_ft": 100, "slope": 0.01},
        {"type": "shallow", "paved": False, "length_ft": 1400, "slope": 0.01},
        {
            "type": "channel",
            "n": 0.05,
            "area_sf": 27,
            "wetted_perimeter_ft": 28.2,
            "slope": 0.005,
            "length_ft": 7300,
        },
    ]
    hours = [travel_time_h(FlowSegment(**segment), Decimal("3.6")) for segment in path]
    assert [round(time_h, 2) for time_h in (*hours, sum(hours))] == [0.30, 0.24, 0.99, 1.53]


def test_hec22_example_8_9():
    stages, outflow, storage = columns(DATA / "routing_example_pond.csv")
    _, inflow, printed = columns(DATA / "routing_example_flows.csv")
    levels = (
        LevelPool(stages, storage, outflow, Timeline(Phase(0.057, len(inflow) - 1)))
        .route(inflow, stages[0])
        .of(stages)
    )
    assert np.interp(levels, stages, outflow) == pytest.approx(printed, abs=0.1)
    assert levels.max() == pytest.approx(37.58, abs=0.01)


@pytest.mark.parametrize(("column", "name"), [(1, "type_ii"), (2, "mse3"), (3, "mse4")])
def test_a_storm_passes_through_its_table_and_never_falls(column, name):
    fallen = fraction_fallen(Distribution(name))
    assert fallen[::5] == pytest.approx(columns(ROOT / "standards/hydrology/storms.csv")[column])
    assert np.diff(fallen).min() > 0


@pytest.mark.parametrize(
    "case", [case for case in cases("hydrology") if "computed" in case], ids=lambda case: case["name"]
)
def test_published_model_results(case):
    expected = case["computed"]
    routed = recompute(sample_plan(case["set"])).at(
        expected["node"], Stage(expected["stage"]), expected["storm"]
    )
    for name, (share, amount) in {
        "peak_cfs": (0.045, 0.015),
        "volume_acft": (0.01, 0.0015),
        "peak_elevation_ft": (0, 0.1),
    }.items():
        if name in expected:
            assert abs(getattr(routed, name) - expected[name]) <= share * expected[name] + amount


@pytest.mark.parametrize("case", cases("ponds"), ids=lambda case: case["name"])
def test_published_ponds(case):
    expected = case["computed"]
    routed = recompute(sample_plan(case["set"])).at("Pond", Stage.POST, expected["storm"])
    assert routed.peak_cfs == pytest.approx(expected["peak_cfs"], rel=0.02, abs=0.02)
    assert routed.peak_elevation_ft == pytest.approx(expected["peak_elevation_ft"], abs=0.03)


GRATE = {"type": "riser", "width_in": 2, "height_in": 2, "count": 36, "frame_perimeter_ft": 8}
BARREL = {
    "type": "culvert",
    "diameter_in": 12,
    "length_ft": 50,
    "outlet_invert_ft": -0.25,
    "n": 0.013,
    "entrance_loss": 0.5,
}


@pytest.mark.parametrize(
    ("outlet", "head", "cfs"),
    [
        ({"type": "orifice", "diameter_in": 12}, 20.5, 0.6 * 0.7854 * (64.35 * 20) ** 0.5),
        # Half full: the wet half acts at half its depth.
        ({"type": "orifice", "diameter_in": 12}, 0.5, 0.6 * 0.3927 * (64.4 * 0.25) ** 0.5),
        (
            {"type": "orifice", "width_in": 24, "height_in": 12, "count": 3},
            4,
            3 * 0.4 * 2 * 8.025 * (8 - 3**1.5),
        ),
        (GRATE, 0.01, 3.27 * 8 * 0.001),
        (GRATE, 1, 0.6 * 1 * 8.025),
        *((BARREL, head, cfs) for head, cfs in ((0.5, 0.702), (1, 2.175), (3, 5.401))),
        *((BARREL | {"outlet_invert_ft": -20}, head, cfs) for head, cfs in ((0.5, 0.945), (3, 5.979))),
        ({"type": "weir", "length_ft": 10, "breadth_ft": 2}, 1, 2.66 * 10),
        ({"type": "weir", "length_ft": 10, "end_contractions": 2, "crest_height_ft": 2}, 1, 3.47 * 9.8),
        ({"type": "weir", "length_ft": 1, "end_contractions": 0, "rise_ft": 3}, 4, 3.27 * (8 - 1)),
        ({"type": "v_notch", "angle_deg": 90, "length_ft": 2}, 1, 2.5 + 3.27 * 2),
        ({"type": "riser", "diameter_in": 24}, 0.2, 3.27 * 6.283 * 0.2**1.5),
        ({"type": "riser", "diameter_in": 24}, 3, 0.6 * 3.1416 * (64.35 * 3) ** 0.5),
        ({"type": "weir", "length_ft": 10}, 4, 2.6 * 10 * 8),
        ({"type": "v_notch", "angle_deg": 90}, 4, 2.5 * 32),
        # Submerged, at Q / (A √D) = 5: the headwater is (0.0398 * 25 + 0.67) D.
        ({"type": "culvert", "diameter_in": 24}, 3.33, 5 * 3.1416 * 2**0.5),
        # Open, at a critical depth of half the diameter: depth, velocity head and entrance loss.
        ({"type": "culvert", "diameter_in": 12}, 0.5 + 0.1963 + 0.0310, (32.174 * 0.3927**3) ** 0.5),
    ],
)
def test_outlet_equations(outlet, head, cfs):
    depths = np.array([head])
    assert capacity(Outlet(**outlet, invert_ft=0), depths, depths, Decimal(0))[0] == pytest.approx(
        cfs, rel=0.005
    )


def test_fifty_random_ponds_agree_with_swmm_but_for_its_part_full_orifice(tmp_path):
    as_built, like_for_like = [], []
    for trial in map(random_trial, range(50)):
        peak = by_swmm(trial, tmp_path).peak_cfs
        as_built.append(abs(by_portal(trial, OWN_TIMELINE).peak_cfs / peak - 1))
        like_for_like.append(abs(by_portal(with_swmm_orifice(trial), OWN_TIMELINE).peak_cfs / peak - 1))
    assert max(like_for_like) < 0.03
    assert sum(difference > 0.03 for difference in as_built) <= 3


def test_ponds_of_volumes_grates_and_exfiltration_agree_with_swmm(tmp_path):
    for trial in map(built_trial, range(24)):
        portal, swmm = by_portal(trial, OWN_TIMELINE), by_swmm(trial, tmp_path)
        assert portal.peak_cfs == pytest.approx(swmm.peak_cfs, rel=0.04)
        assert portal.peak_depth_ft == pytest.approx(swmm.peak_depth_ft, abs=0.05)


@pytest.mark.parametrize("seed", range(6))
def test_draining_by_whole_rows_is_the_same_as_by_steps(seed):
    trial = built_trial(seed)
    table = PondTable(trial.pond)
    pool = LevelPool(table.depths, table.storage, table.outflow, OWN_TIMELINE)
    inflow = np.interp(OWN_TIMELINE.hours, trial.hours, trial.inflow_cfs)
    # A trickle leaves no step dry, so each is taken singly.
    by_rows, by_steps = (pool.route(flows, 1).of(table.depths) for flows in (inflow, inflow + 1e-30))
    assert by_rows == pytest.approx(by_steps, abs=1e-6)
