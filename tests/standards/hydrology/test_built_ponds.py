"""Ponds as engineers build them: volumes, real outlets, and figures that cannot be."""

from decimal import Decimal
from io import BytesIO
from math import pi

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from somerset.demo.story import sample_plan
from standards.choices import SoakedArea, Stage
from standards.comparison import changes
from standards.drainage import Pond
from standards.hydrology.engine import recompute
from standards.hydrology.ponds import SOAKS_AWAY, PondTable
from standards.hydrology.storage import Storage
from standards.importers.workbook import read_workbook
from standards.importers.workbook_writer import write_workbook
from standards.problems import PlanRefused
from tests.standards.hydrology.test_networks import STAGES, WEIR, between, chain, results

BED = {"name": "Bed", "type": "prismatoid", "invert_ft": 0, "width_ft": 40, "length_ft": 100, "height_ft": 4}
STONE = BED | {"voids_pct": 40}
CHAMBERS = {
    "type": "chamber",
    "invert_ft": 0.5,
    "height_in": 30,
    "storage_cf": 46,
    "count": 100,
    "inside": "Bed",
}
PIPE = {"type": "pipe", "invert_ft": 0, "diameter_in": 24, "length_ft": 100}
CONE = {
    "shape": "conic",
    "stages": [{"elevation_ft": 0, "area_sf": 100}, {"elevation_ft": 3, "area_sf": 400}],
}
LAYERS = {
    "stages": [
        {"elevation_ft": at, "area_sf": 1000, "voids_pct": voids}
        for at, voids in ((0, 0), (1, 40), (3, 25), (4, 100))
    ]
}
CULVERT = {
    "type": "culvert",
    "invert_ft": 0,
    "diameter_in": 15,
    "length_ft": 50,
    "outlet_invert_ft": -0.5,
    "n": 0.013,
    "entrance_loss": 0.5,
}
GRATE = {"type": "riser", "invert_ft": 2, "width_in": 2, "height_in": 2, "count": 36, "frame_perimeter_ft": 8}
SOAKS = {"type": "exfiltration", "rate_in_per_h": 1}
VOLUMES = {
    "stone": [STONE],
    "chambers in stone": [STONE, CHAMBERS | {"outside_cf": 50}],
    "pipes in stone": [STONE, PIPE | {"inside": "Bed", "count": 8, "slope": 0.005}],
    "pipe": [PIPE],
    "prismatoid": [BED | {"side_slope": 3}],
    "cylinders": [{"type": "cylinder", "invert_ft": 0, "diameter_ft": 10, "height_ft": 5, "count": 3}],
    "conic and a forebay": [CONE, BED | {"invert_ft": 2}],
    "layers": [LAYERS],
    "catch basin": [],
}
OUTLETS = {
    "rectangles": {"type": "orifice", "invert_ft": 0.5, "width_in": 6, "height_in": 4, "count": 2},
    "grate": GRATE,
    "grate into a culvert": GRATE | {"through": "Pipe"},
    "broad crest": WEIR | {"breadth_ft": 8, "side_slope": 3},
    "sharp crest": WEIR | {"end_contractions": 2, "crest_height_ft": 1, "rise_ft": 0.5},
    "trapezoid": {"type": "v_notch", "invert_ft": 1, "angle_deg": 60, "length_ft": 2},
    "conductivity": SOAKS | {"groundwater_ft": -5, "phase_in_ft": 0.01},
    "above an invert": SOAKS | {"invert_ft": 1, "max_elevation_ft": 2, "over": "horizontal"},
    "underdrain": SOAKS | {"filtered": True},
    "constant flow": {"type": "exfiltration", "flow_cfs": 0.2},
}


def pond(volumes, outlets=(), **more):
    return Pond.model_validate(
        {"name": "P", "drains_to": "Out", "volumes": volumes, "outlets": list(outlets), **more}
    )


@pytest.mark.parametrize(
    ("volumes", "depth", "cubic_feet"),
    [
        ([STONE], 4, 6400),
        ([STONE, CHAMBERS], 4, (16_000 - 4600) * 0.4 + 4600),
        ([STONE, CHAMBERS | {"outside_cf": 50}], 4, (16_000 - 5000) * 0.4 + 4600),
        ([STONE, CHAMBERS], 1.75, 7000 * 0.4 + 0.6 * 4600 * (1 - 0.5**1.5)),
        ([BED | {"side_slope": 3}], 2, 8000 + 140 * 3 * 4 + 4 * 9 * 8 / 3),
        ([PIPE], 1, pi / 2 * 100),
        (VOLUMES["cylinders"], 2, 3 * pi * 25 * 2),
        ([CONE], 3, 700),
        ([CONE, BED | {"invert_ft": 2}], 4, 700 + 8000),
        ([LAYERS], 3.5, 400 + 500 + 500),
    ],
)
def test_storage_is_what_the_geometry_gives(volumes, depth, cubic_feet):
    assert Storage(pond(volumes)).stored(np.array([depth], float))[0] == pytest.approx(cubic_feet, rel=0.003)


@pytest.mark.parametrize(
    ("outlet", "square_feet"),
    [
        ({}, 4000),
        ({"over": SoakedArea.WETTED}, 4000 + 280 * 2),
        ({"over": SoakedArea.WETTED, "invert_ft": 1}, 280),
        ({"groundwater_ft": -4}, 4000 * 6 / 4),
        ({"phase_in_ft": 4}, 2000),
    ],
)
def test_only_the_bed_soaks(outlet, square_feet):
    table = PondTable(pond([STONE, CHAMBERS], [SOAKS | outlet]))
    assert np.interp(2, table.depths, table.flows[SOAKS_AWAY]) == pytest.approx(
        square_feet / 43_200, rel=0.005
    )


@pytest.mark.parametrize("volumes", VOLUMES)
@settings(max_examples=3)
@given(between(0.2, 20), between(0, 60), st.sampled_from([None, 1.2]), between(2, 7))
def test_every_volume_and_outlet_holds_water(volumes, acres, tc, tailwater, rain):
    for outlet in OUTLETS.values():
        outlets = [outlet, CULVERT | {"name": "Pipe"}]
        link = {"volumes": VOLUMES[volumes], "outlets": outlets, "tailwater_ft": tailwater}
        by_node = results(chain(link, acres=acres, tc=tc, rain=rain))
        routed = by_node["Pond 0"]
        out = routed.volume_acft + routed.soaked_acft + routed.held_acft
        assert out == pytest.approx(by_node["S"].volume_acft, rel=0.005)
        assert routed.peak_cfs <= by_node["S"].peak_cfs


@pytest.mark.parametrize("volumes", [name for name in VOLUMES if VOLUMES[name]])
def test_every_volume_holds_a_years_water_with_every_outlet(volumes):
    outlets = [*OUTLETS.values(), CULVERT | {"name": "Pipe"}]
    (pond,) = recompute(chain({"volumes": VOLUMES[volumes], "outlets": outlets})).average_year.practices
    assert pond.soaked_cf + pond.out_cf == pytest.approx(pond.in_cf, rel=0.01)


def test_a_catch_basin_passes_its_inflow_and_an_underdrain_is_discharge():
    by_node = results(chain({"volumes": [], "outlets": [CULVERT]}, acres=1))
    assert by_node["Out"].peak_cfs == by_node["S"].peak_cfs
    filtered = results(chain({"stages": STAGES, "outlets": [OUTLETS["underdrain"]]}, acres=1))
    assert (filtered["Pond 0"].soaked_acft, filtered["Out"].peak_cfs) == (
        0,
        pytest.approx(10_000 / 43_200, abs=1e-3),
    )


def test_nothing_flows_under_a_fixed_tailwater():
    table = PondTable(pond([BED], [CULVERT], tailwater_ft=2))
    free = PondTable(pond([BED], [CULVERT]))
    assert np.interp(2, table.depths, table.outflow) == 0
    assert 0 < np.interp(3, table.depths, table.outflow) < np.interp(3, free.depths, free.outflow)


def test_the_curve_says_which_outlet_governs():
    outlets = [
        OUTLETS["rectangles"] | {"through": "Pipe"},
        WEIR | {"invert_ft": 3, "through": "Pipe"},
        CULVERT | {"name": "Pipe"},
    ]
    rating = recompute(chain({"stages": STAGES, "outlets": outlets}, rain=7)).rating_of("Pond 0", Stage.POST)
    assert [control.outlet for control in rating.controls] == [
        "Orifice, 2 of 6 by 4 in",
        "Weir, 20 ft",
        "Culvert, 15 in",
    ]
    assert rating.controls[0].from_ft == 0.5


@pytest.mark.parametrize(
    ("link", "path", "says"),
    [
        ({"volumes": [BED | {"inside": "Bed"}]}, "volumes.0.inside", "cannot be inside itself"),
        ({"volumes": [STONE, CHAMBERS | {"count": 400}]}, "volumes.1.inside", "does not fit inside"),
        ({"volumes": [STONE, CHAMBERS | {"height_in": 60}]}, "volumes.1.inside", "does not fit inside"),
        ({"volumes": [CHAMBERS]}, "volumes.0.inside", 'no volume named "Bed"'),
        ({"volumes": [BED | {"count": -1}]}, "volumes.0.count", "at least 0"),
        ({"volumes": [BED], "stages": STAGES}, "volumes", "not both"),
        ({"outlets": [CULVERT | {"outlet_invert_ft": 1}]}, "outlets.0.outlet_invert_ft", "would run uphill"),
        ({"outlets": [GRATE | {"count": -2}]}, "outlets.0.count", "at least 0"),
        ({"outlets": [GRATE | {"diameter_in": 2}]}, "outlets.0.width_in", "not both"),
    ],
)
def test_what_cannot_be_is_refused_by_its_path(link, path, says):
    with pytest.raises(PlanRefused) as refused:
        chain(link)
    assert (refused.value.problems[0].path, says in refused.value.problems[0].message) == (
        f"ponds.0.{path}",
        True,
    )


def test_every_volume_and_outlet_survives_the_workbook():
    outlets = [*OUTLETS.values(), CULVERT | {"name": "Pipe"}]
    plan = chain(
        *({"volumes": volumes, "outlets": outlets, "tailwater_ft": 1} for volumes in VOLUMES.values())
    )
    assert read_workbook(BytesIO(write_workbook(plan.as_data()))) == (plan, [])


def test_a_changed_dimension_is_one_change():
    before, after = (
        sample_plan({"ponds.0.stages": None, "ponds.0.volumes": [PIPE | {"length_ft": Decimal(feet)}]})
        for feet in (100, 120)
    )
    assert changes(before.as_data(), after.as_data()) == [
        ("Ponds › Wet pond (after development) › Volumes › Row 1 › Length (ft)", "100", "120")
    ]


def test_a_changed_choice_is_shown_in_words():
    (change,) = changes({"outlets": [{"type": "weir"}]}, {"outlets": [{"type": "v_notch"}]})
    assert (change.before, change.after) == ("weir", "V-notch weir")
