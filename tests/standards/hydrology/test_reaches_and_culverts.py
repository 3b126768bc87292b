"""Pipes, channels and culverts of every shape."""

import json
from math import isfinite, pi

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scripts.swmm_reaches import APART, SEEDS, compared
from somerset.demo.story import sample_plan
from standards.choices import CulvertShape, Distribution, Stage
from standards.drainage import Reach, Subcatchment
from standards.hydrology.culverts import culvert, inlet_control
from standards.hydrology.engine import design_storms
from standards.hydrology.network import Network
from standards.hydrology.openings import FREE
from standards.hydrology.reaches import ReachTable
from standards.hydrology.results import Hydrology
from standards.hydrology.routing import LevelPool
from standards.hydrology.runoff import Runoff
from standards.hydrology.sections import barrel_of
from standards.hydrology.storms import fraction_fallen
from standards.hydrology.timeline import Phase, Timeline
from standards.outlets import Outlet
from standards.problems import PlanRefused

HEADS = np.linspace(0, 12, 2401)
PIPE = {"length_ft": 1475, "slope": 0.0169, "n": 0.013, "diameter_in": 30}
LAND = [(20, 71, 91.9), (43.5, 55, 31.1), (27, 55, 24.8), (12, 60, 25)]  # above the published pipe
CHANNEL = {"length_ft": 600, "slope": 0.01, "n": 0.035, "bottom_width_ft": 4, "side_slope": 3, "depth_ft": 2}


def through(reach, land=((10, 85, 10),)):
    subcatchments = [
        {
            "name": f"S{at}",
            "stage": "post",
            "drains_to": "R",
            "tc_min": tc,
            "covers": [{"acres": acres, "cn": cn}],
        }
        for at, (acres, cn, tc) in enumerate(land)
    ]
    plan = sample_plan(
        {
            "method.rainfall_in": {"2": 4.3},
            "discharge_points": [{"name": "Out"}],
            "subcatchments": subcatchments,
            "ponds": [],
            "junctions": [{"name": "R", "stage": "post", "drains_to": "Out", "reach": reach}],
        }
    )
    return design_storms(plan, [Network(plan, Stage.POST)])


def at(hydrology, node):
    return hydrology.at(node, Stage.POST, "2")


@pytest.mark.parametrize(("span_ft", "printed_ft", "by_equation_ft"), [(6, 7.9, 7.95), (5, 9.6, 9.71)])
def test_the_box_culvert_of_hds_5_design_guideline_1(span_ft, printed_ft, by_equation_ft):
    box = Outlet.model_validate(
        {"type": "culvert", "shape": "box", "width_in": 12 * span_ft, "height_in": 60}
    )
    # Plan data without a barrel has no slope. HDS-5 takes off half the slope, 0.02, times the rise.
    headwater_ft = np.interp(300, culvert(box, HEADS, FREE), HEADS) - 0.5 * 0.02 * 5
    assert headwater_ft == pytest.approx(by_equation_ft, abs=0.01)
    assert headwater_ft == pytest.approx(printed_ft, rel=0.015)


@pytest.mark.parametrize(("span_ft", "headwater_ft"), [(6, 6.8), (5, 8.7)])
def test_a_box_with_its_barrel_has_the_round_culverts_inlet_equation(span_ft, headwater_ft):
    barrel = {"invert_ft": 4, "outlet_invert_ft": 0, "length_ft": 200, "n": 0.012, "entrance_loss": 0.5}
    box = {"type": "culvert", "shape": "box", "width_in": 12 * span_ft, "height_in": 60} | barrel
    flows = culvert(Outlet.model_validate(box), HEADS, FREE)
    assert np.interp(300, flows, HEADS) == pytest.approx(headwater_ft, abs=0.02)


@pytest.mark.parametrize(
    ("shape", "span", "rise", "area", "perimeter"),
    [("round", 2, 2, pi, 2 * pi), ("box", 4, 3, 12, 14), ("ellipse", 4, 2, 2 * pi, 9.6884)],
)
def test_a_full_barrels_area_and_perimeter(shape, span, rise, area, perimeter):
    wet = barrel_of(CulvertShape(shape), span, rise).wet(np.array([float(rise)]))
    assert (wet.area[0], wet.perimeter[0]) == pytest.approx((area, perimeter), rel=1e-4)


def test_an_arch_carries_more_than_an_ellipse_at_a_low_head():
    arch, ellipse = (
        inlet_control(HEADS, shape, 4, 2.5) for shape in (CulvertShape.ARCH, CulvertShape.ELLIPSE)
    )
    assert arch[200] > 1.1 * ellipse[200]
    assert (np.diff(arch) > 0).all()


def test_hydrocads_published_pipe_reach():
    pipe = at(through(PIPE, LAND), "R")
    assert pipe.capacity_cfs == pytest.approx(53.40, rel=0.002)
    assert pipe.volume_acft == pytest.approx(7.429, rel=0.01)
    assert pipe.peak_cfs == pytest.approx(37.15, rel=0.06)
    assert pipe.peak_cfs < pipe.peak_inflow_cfs
    assert (pipe.peak_depth_ft, pipe.peak_fps) == pytest.approx((1.55, 11.8), rel=0.03)
    assert not pipe.overflows


def test_the_published_pipe_reach_is_lower_only_by_its_six_minute_step():
    fine, coarse = Timeline.covering(33), Timeline(Phase(0.1, 300))
    rain_in = 4.3 * fraction_fallen(Distribution.TYPE_II)
    land = (Subcatchment(name="S", tc_min=tc, covers=[{"acres": acres, "cn": cn}]) for acres, cn, tc in LAND)
    inflow = np.interp(
        coarse.hours, fine.hours, sum(Runoff(it, None).hydrograph(rain_in, fine) for it in land)
    )
    pipe = ReachTable(Reach(**PIPE))
    outflow = LevelPool(pipe.depths, pipe.storage, pipe.outflow, coarse).route(inflow, 0).of(pipe.outflow)
    # A delay of a third of a step is read between two steps, which cuts the peak's corner.
    delayed = coarse.delayed(outflow, PIPE["length_ft"] / 11.8 / 3600)
    assert (inflow.max(), delayed.max()) == pytest.approx((38.32, 37.15), rel=0.015)


def test_a_channel_flows_at_its_normal_depth_and_delays_the_peak():
    hydrology = through(CHANNEL)
    channel = at(hydrology, "R")
    depth = channel.peak_depth_ft
    area = (4 + 3 * depth) * depth
    speed = 1.486 / 0.035 * (area / (4 + 2 * depth * 10**0.5)) ** (2 / 3) * 0.1
    assert (channel.peak_fps, channel.peak_cfs) == pytest.approx((speed, speed * area), rel=0.005)
    assert channel.peak_h - at(hydrology, "S0").peak_h > 600 / speed / 3600


def test_a_pipe_that_water_crosses_within_a_step_leaves_the_peak_whole():
    pipe = at(through(PIPE | {"length_ft": 80, "diameter_in": 36}), "R")
    assert pipe.peak_cfs == pipe.peak_inflow_cfs
    assert 1 < pipe.peak_depth_ft < 3


def test_a_full_pipe_holds_water_back_and_a_full_channel_rises():
    pipe, channel = (
        at(through(reach), "R") for reach in (PIPE | {"diameter_in": 12}, CHANNEL | {"depth_ft": 0.5})
    )
    assert (pipe.overflows, pipe.peak_depth_ft) == (True, 1)
    assert pipe.peak_cfs < 1.08 * pipe.capacity_cfs
    assert channel.overflows
    assert channel.peak_depth_ft > 0.5


@pytest.mark.parametrize(
    "seed", [seed if seed < 5 else pytest.param(seed, marks=pytest.mark.walk) for seed in range(SEEDS)]
)
def test_a_peak_agrees_with_swmm_unless_a_long_channel_is_one_pool(seed, tmp_path):
    comparison = compared(seed, tmp_path)
    if abs(comparison.apart) > APART:
        assert comparison.what.startswith("channel")
        assert -0.1 < comparison.apart < 0
        assert comparison.in_segments_cfs == pytest.approx(comparison.swmm_cfs, rel=APART)


def reaches(size, slope, n):
    along = {"length_ft": size.map(lambda feet: min(100 * feet, 1e12)), "slope": slope, "n": n}
    channel = {"bottom_width_ft": size, "side_slope": size, "depth_ft": size}
    return st.fixed_dictionaries(along | {"diameter_in": size}) | st.fixed_dictionaries(along | channel)


@given(reaches(st.integers(1, 22), st.sampled_from([0.001, 0.01, 0.2]), st.sampled_from([0.01, 0.03, 0.24])))
def test_a_reach_conserves_water_and_never_raises_a_peak(reach):
    hydrology = through(reach)
    inflow, routed = at(hydrology, "S0"), at(hydrology, "R")
    assert routed.volume_acft + routed.held_acft == pytest.approx(inflow.volume_acft, rel=0.005)
    assert routed.peak_cfs <= inflow.peak_cfs
    if routed.capacity_cfs > 1:
        assert routed.held_acft < 0.005 * inflow.volume_acft


SMALL = st.sampled_from([0, 1e-300, 1e-9, 0.01, 0.99])


@given(reaches(SMALL | st.sampled_from([500, 1e12]), SMALL, SMALL))
def test_no_reach_gives_a_nan_or_a_negative_flow(reach):
    hydrology = through(reach)
    assert all(isfinite(result.peak_cfs) and result.volume_acft >= 0 for result in hydrology.results)
    assert Hydrology.from_data(json.loads(json.dumps(hydrology.as_data(), allow_nan=False))) == hydrology


@pytest.mark.parametrize(
    ("reach", "reason"),
    [
        ({}, "State its diameter if it is a pipe, or else"),
        (CHANNEL | {"depth_ft": None}, "State its depth."),
        (PIPE | {"slope": 0}, "its slope is zero"),
        (CHANNEL | {"bottom_width_ft": 0, "side_slope": 0}, "no room for water"),
    ],
)
def test_a_reach_that_cannot_be_routed_is_a_named_gap(reach, reason):
    hydrology = through(reach)
    assert reason in hydrology.gaps[-1].reason
    assert at(hydrology, "Out") is None


def as_reach(reach):
    return {"junctions": [{"name": "R", "stage": "post", "drains_to": "North ditch", "reach": reach}]}


def as_culvert(**fields):
    return {"ponds.0.outlets": [{"type": "culvert", **fields}]}


@pytest.mark.parametrize(
    ("change", "path", "words"),
    [
        (as_reach(PIPE | {"depth_ft": 2}), "junctions.0.reach.depth_ft", "a pipe or a channel"),
        (as_reach(PIPE | {"slope": 2}), "junctions.0.reach.slope", "0.02 for 2%"),
        (as_culvert(width_in=48), "ponds.0.outlets.0.width_in", "A round culvert has a diameter"),
        (as_culvert(shape="box", diameter_in=48), "ponds.0.outlets.0.diameter_in", "width and height"),
        ({"ponds.0.outlets.0.shape": "box"}, "ponds.0.outlets.0.shape", "no such field"),
        (
            {"ponds.0.kind": "wet_pond", "ponds.0.stated_removal_pct": 9},
            "ponds.0.stated_removal_pct",
            "separator",
        ),
    ],
)
def test_fields_that_contradict_each_other_are_refused_by_path(change, path, words):
    with pytest.raises(PlanRefused) as refusal:
        sample_plan(change)
    (problem,) = refusal.value.problems
    assert problem.path == path
    assert words in problem.message
