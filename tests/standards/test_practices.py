"""A practice's kind gives its rules, and its stages and outlets give its figures."""

from decimal import Decimal

import pytest

from somerset.demo.story import sample_plan
from standards.check import check_plan
from standards.practices import devices_of, practices_of

SOAKS = {"type": "exfiltration", "rate_in_per_h": 0.5}
UNDERDRAIN = SOAKS | {"filtered": True}
WEIR = {"type": "weir", "invert_ft": 869.5, "length_ft": 10}
UNSTATED = {f"infiltration_devices.0.{field}": None for field in ("area_sf", "depth_ft", "rate_in_per_h")}
KINDS = {"ponds.0.kind": "wet_pond", "ponds.1.kind": "infiltration_basin"}
NO_KINDS = dict.fromkeys(KINDS)


def statuses(changes, rule):
    return [finding.status.value for finding in check_plan(sample_plan(changes)) if finding.rule == rule]


@pytest.mark.parametrize(
    ("kind", "outlets", "rows", "status"),
    [
        ("infiltration_basin", [WEIR], [], "missing"),
        ("infiltration_trench", None, None, "missing"),
        ("bioretention", [WEIR], [], "missing"),
        ("bioretention", [UNDERDRAIN, SOAKS, WEIR], [], "missing"),
        ("bioretention", [UNDERDRAIN, WEIR], None, "not_applicable"),
        ("rain_garden", [SOAKS | {"rate_in_per_h": 0}, WEIR], None, "not_applicable"),
        ("permeable_pavement", [SOAKS], [], "missing"),
        ("wet_pond", None, None, "not_applicable"),
        ("wet_pond", [SOAKS, WEIR], [], "missing"),
        ("separator", [WEIR], None, "not_applicable"),
        ("dry_pond", None, None, "missing"),
        ("dry_pond", [WEIR], None, "not_applicable"),
        (None, [WEIR], None, "missing"),
        (None, [SOAKS, WEIR], [], "not_applicable"),
    ],
)
def test_the_kind_says_whether_the_rules_on_devices_apply(kind, outlets, rows, status):
    changes = KINDS | {"ponds.1.kind": kind, "ponds.1.outlets": outlets, "infiltration_devices": rows}
    assert statuses(changes, "karst_setback") == [status]


def test_a_basin_that_states_no_figure_twice_has_the_findings_of_one_that_does():
    assert set(check_plan(sample_plan(KINDS | UNSTATED))) == set(check_plan(sample_plan(KINDS)))


def test_a_pond_of_no_kind_lends_its_device_nothing():
    assert statuses(NO_KINDS | UNSTATED, "infiltration_data") == ["missing"]


def test_a_stated_figure_stands_and_is_still_doubted():
    assert "review" in statuses(KINDS | {"infiltration_devices.0.rate_in_per_h": 0.3}, "device_model")


STONE = {
    "type": "prismatoid",
    "invert_ft": 868,
    "width_ft": 10,
    "length_ft": 50,
    "height_ft": 4,
    "voids_pct": 40,
}
PIPE = {"type": "culvert", "name": "Pipe", "invert_ft": 866, "diameter_in": 12}
RATED = [{"elevation_ft": level, "flow_cfs": flow} for level, flow in ((868, 0), (870, 0), (871, 3))]


@pytest.mark.parametrize(
    ("changes", "figures"),
    [
        ({"outlets": [SOAKS, PIPE, WEIR | {"through": "Pipe"}]}, ("6000", "1.5", "0.5")),
        ({"outlets": [SOAKS, {"type": "rating", "points": RATED}]}, ("6000", "2", "0.5")),
        ({"outlets": [SOAKS, {"type": "weir"}]}, ("6000", None, "0.5")),
        ({"outlets": [UNDERDRAIN, {"type": "exfiltration", "flow_cfs": 0.1}]}, ("6000", "4", "0.72")),
        ({"outlets": [{"type": "exfiltration"}, WEIR]}, ("6000", "1.5", None)),
        ({"stages": None, "volumes": [STONE], "outlets": [SOAKS]}, ("500", "1.6", "0.5")),
        ({"stages": None}, (None, None, "0.5")),
    ],
)
def test_area_depth_and_rate_come_from_the_stages_and_outlets(changes, figures):
    [device] = devices_of(sample_plan(KINDS | UNSTATED | {f"ponds.1.{at}": to for at, to in changes.items()}))
    expected = tuple(figure and Decimal(figure) for figure in figures)
    assert (device.area_sf, device.depth_ft, device.rate_in_per_h) == expected


def test_a_device_spelled_in_another_case_is_the_same_practice():
    practices = practices_of(sample_plan(KINDS | {"infiltration_devices.0.name": "infiltration  BASIN"}))
    assert [(practice.name, bool(practice.device)) for practice in practices] == [
        ("Wet pond", False),
        ("Infiltration basin", True),
    ]
