"""Whole networks: what must always hold, and plans that are odd or unfinished."""

import json
from math import isfinite

import pytest
from hypothesis import given
from hypothesis import strategies as st

from somerset.demo.story import sample_plan
from standards.check import check_plan
from standards.choices import Stage
from standards.findings import Status, worst
from standards.hydrology.engine import design_storms, recompute
from standards.hydrology.network import Network
from standards.hydrology.results import Hydrology

POST = Stage.POST


def between(low, high):
    return st.integers(round(low * 100), round(high * 100)).map(lambda hundredths: hundredths / 100)


def outlets(size):
    def of(kind, **fields):
        return st.fixed_dictionaries({"type": st.just(kind), **fields})

    crest = between(0, 5)
    flows = st.lists(size, min_size=1, max_size=4)
    return st.one_of(
        *(of(kind, invert_ft=crest, diameter_in=size) for kind in ("orifice", "riser", "culvert")),
        of("weir", invert_ft=crest, length_ft=size),
        of("v_notch", invert_ft=crest, angle_deg=between(1, 179)),
        of("exfiltration", rate_in_per_h=size),
        of(
            "rating",
            points=flows.map(
                lambda flows: [{"elevation_ft": at, "flow_cfs": cfs} for at, cfs in enumerate(flows)]
            ),
        ),
    )


def ponds(size, area):
    stages = st.lists(area, min_size=2, max_size=4).map(
        lambda areas: [{"elevation_ft": 2 * at, "area_sf": sf} for at, sf in enumerate(areas)]
    )
    return st.fixed_dictionaries({"stages": stages, "outlets": st.lists(outlets(size), max_size=3)})


def chain(*links, acres=10, cn=85, tc=10, rain=4.12):
    names = [f"Pond {number}" for number in range(len(links))] + ["Out"]
    return sample_plan(
        {
            "method.rainfall_in": {"2": rain},
            "discharge_points": [{"name": "Out"}],
            "subcatchments": [
                {
                    "name": "S",
                    "stage": "post",
                    "drains_to": names[0],
                    "tc_min": tc,
                    "covers": [{"acres": acres, "cn": cn}],
                }
            ],
            "ponds": [
                {"name": names[at], "stage": "post", "drains_to": names[at + 1]} | link
                for at, link in enumerate(links)
            ],
        }
    )


def results(plan):
    storms = design_storms(plan, [Network(plan, stage) for stage in Stage])
    return {result.node: result for result in storms.results}


@given(
    st.lists(ponds(between(0, 60), between(1, 50_000)), min_size=1, max_size=3),
    between(0.5, 100),
    st.integers(60, 100),
    between(0, 300),
)
def test_water_is_conserved_and_routing_never_raises_a_peak(links, acres, cn, tc):
    by_node = results(chain(*links, acres=acres, cn=cn, tc=tc))
    retention = 1000 / cn - 10
    fell = acres * (4.12 - 0.2 * retention) ** 2 / (4.12 + 0.8 * retention) / 12
    routed = [by_node[f"Pond {number}"] for number in range(len(links))]
    retained = sum(pond.soaked_acft + pond.held_acft for pond in routed)
    assert by_node["Out"].volume_acft + retained == pytest.approx(fell, rel=0.005)
    peaks = [result.peak_cfs for result in (by_node["S"], *routed)]
    assert peaks == sorted(peaks, reverse=True)


EXTREME = st.sampled_from([0, 1e-300, 1e-9, 0.01, 1, 500, 1e12])


@given(ponds(EXTREME, EXTREME), EXTREME, st.sampled_from([1, 100]), EXTREME, EXTREME)
def test_no_figures_give_a_nan_or_a_negative_flow(link, acres, cn, tc, rain):
    hydrology = recompute(chain(link, acres=acres, cn=cn, tc=tc, rain=rain))
    assert all(
        isfinite(result.peak_cfs) and result.peak_cfs >= 0 and result.volume_acft >= 0
        for result in hydrology.results
    )
    assert Hydrology.from_data(json.loads(json.dumps(hydrology.as_data(), allow_nan=False))) == hydrology


STAGES = [{"elevation_ft": 0, "area_sf": 10_000}, {"elevation_ft": 10, "area_sf": 10_000}]
WEIR = {"type": "weir", "invert_ft": 1, "length_ft": 20}


def test_an_outlet_passes_no_more_than_the_culvert_that_it_flows_through():
    culvert = {"type": "culvert", "name": "Pipe", "invert_ft": 0, "diameter_in": 12}
    free, held = (
        results(chain({"stages": STAGES, "outlets": fitted}))["Out"]
        for fitted in ([WEIR], [WEIR | {"through": "Pipe"}, culvert])
    )
    assert held.peak_cfs < 8 < 30 < free.peak_cfs
    # The pipe draws nothing below the weir.
    assert held.volume_acft == pytest.approx(free.volume_acft, rel=0.001)


def test_an_outlet_can_drain_somewhere_else():
    by_node = results(
        chain({"stages": STAGES, "outlets": [WEIR | {"drains_to": "Out"}]}, {"stages": STAGES, "outlets": []})
    )
    assert (by_node["Pond 1"].held_acft, by_node["Out"].peak_cfs) == (0, by_node["Pond 0"].peak_cfs)


def test_storage_and_areas_describe_the_same_pond():
    stored = [{"elevation_ft": 0, "storage_cf": 500}, {"elevation_ft": 10, "storage_cf": 100_500}]
    by_area, by_storage = (
        results(chain({"stages": stages, "outlets": [WEIR]}))["Out"] for stages in (STAGES, stored)
    )
    assert by_area.peak_cfs == pytest.approx(by_storage.peak_cfs)


def test_a_pond_that_starts_full_to_its_weir_keeps_nothing():
    by_node = results(chain({"stages": STAGES, "outlets": [WEIR], "start_elevation_ft": 1}))
    assert by_node["Out"].volume_acft == pytest.approx(by_node["S"].volume_acft, rel=0.001)


def test_a_pond_with_no_outlet_rises_behind_vertical_walls():
    by_node = results(chain({"stages": STAGES, "outlets": []}, cn=100, rain=6))
    assert (by_node["Out"].peak_cfs, by_node["Pond 0"].peak_elevation_ft) == (0, pytest.approx(21.78))


def test_hydrographs_add_in_time_and_not_by_their_peaks():
    hydrology = recompute(
        sample_plan({"subcatchments.1.drains_to": "North ditch", "subcatchments.1.tc_min": 120})
    )
    one, other, both = (hydrology.at(name, Stage.PRE, "100") for name in ("E1", "E2", "North ditch"))
    assert one.peak_cfs < both.peak_cfs < one.peak_cfs + 0.5 * other.peak_cfs


def test_weighting_the_runoff_gives_more_than_weighting_the_curve_number():
    volumes = [
        recompute(sample_plan({"subcatchments.2.weighting": way})).at("P1", POST, "2").volume_acft
        for way in ("weighted_cn", "weighted_runoff")
    ]
    assert volumes == pytest.approx([0.392, 0.514], abs=0.001)


def findings(changes):
    return {
        finding.subject: finding
        for finding in check_plan(sample_plan(changes))
        if finding.rule == "recomputed_hydrology"
    }


N = "discharge_points.0."


@pytest.mark.parametrize(
    ("changes", "status", "says"),
    [
        ({}, "pass", ""),
        ({N + "post.100.peak_cfs": 3.34}, "pass", ""),
        (
            {N + "post.100.peak_cfs": 3.33},
            "review",
            "3.33 cfs, is 0.37 cfs (10%) under the recomputed 3.70 cfs",
        ),
        ({N + "post.2.peak_cfs": 0.38}, "pass", ""),
        ({N + "post.2.peak_cfs": 0.36}, "review", "0.11 cfs (24%) under"),
        ({N + "post.100.peak_cfs": 14}, "pass", ""),
        ({N + "pre.100.peak_cfs": 15.79}, "pass", ""),
        ({N + "pre.100.peak_cfs": 15.81}, "review", "over the recomputed 14.36"),
        ({N + "post.100.volume_acft": 1.556}, "pass", ""),
        ({N + "post.100.volume_acft": 1.555}, "review", "0.082 acre-ft (5%) under"),
        ({N + "post.100.volume_acft": None}, "missing", "State the volume after development"),
        ({"subcatchments.3.drains_to": "South swale"}, "review", "development raises the peak by"),
        (
            {
                "ponds.0.stages": [
                    {"elevation_ft": 872, "area_sf": 8700},
                    {"elevation_ft": 874, "area_sf": 11400},
                ]
            },
            "review",
            "above the top stage in the 100-year storm",
        ),
        ({"method.distribution": "other"}, "review", "only a 24-hour"),
        ({"ponds.0.outlets.0.invert_ft": 87.2}, "review", "far below its floor"),
        ({"method.amc": 3}, "review", "only a 24-hour"),
        ({"method.duration_h": None}, "missing", "duration"),
        ({"subcatchments.4.tc_min": 7 * 24 * 60}, "review", "168.0 hours, is longer than the storm"),
        ({"subcatchments.4.drains_to": None}, "missing", "State where it drains"),
        ({"ponds.0.stage": None}, "missing", "before or after development"),
    ],
)
def test_the_cross_check(changes, status, says):
    reported = findings(changes).values()
    assert worst(finding.status for finding in reported) == status
    assert says in " ".join(finding.message for finding in reported)


def test_a_gap_is_named_and_the_rest_is_still_computed():
    changes = {"ponds.0.outlets.0.diameter_in": None}
    reported = findings(changes)
    assert (
        "State the diameter of its orifice. Until then the flow at North ditch"
        in reported["Wet pond (after development)"].message
    )
    assert reported["South swale, 2-year"].status is Status.PASS
    after = {row["node"] for row in recompute(sample_plan(changes)).rows() if row["stage"] == "post"}
    assert after == {"P1", "P2", "P3", "South swale"}
