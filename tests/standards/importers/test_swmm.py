"""What a SWMM model becomes: each input is read, or makes a named gap."""

import json
from io import BytesIO, StringIO
from random import Random

import numpy as np
import pytest
from django.core.management import call_command

from standards.choices import Stage
from standards.hydrology.network import Network, destinations, points_reached
from standards.hydrology.ponds import PondTable
from standards.importers.swmm.model import read_model
from standards.importers.swmm.placing import place
from standards.problems import PlanRefused
from tests.support import DATA

POND = {
    "OPTIONS": "FLOW_ROUTING DYNWAVE",
    "JUNCTIONS": "",
    "OUTFALLS": "Out 95 FREE",
    "STORAGE": "Pond 100 4 0 FUNCTIONAL 0 0 5000",
    "CONDUITS": "",
    "ORIFICES": "Low Pond Out SIDE 0 0.6",
    "WEIRS": "",
    "OUTLETS": "",
    "XSECTIONS": "Low CIRCULAR 0.5 0 0 0",
}
RISER = {
    "JUNCTIONS": "Box 99 9",
    "ORIFICES": "Low Pond Box SIDE 0 0.6",
    "WEIRS": "High Pond Box TRANSVERSE 2 3.3",
    "CONDUITS": "Barrel Box Out 80 0.013 0 3",
    "XSECTIONS": "Low CIRCULAR 0.5 0 0 0|High RECT_OPEN 2 12 0 0|Barrel CIRCULAR 1 0 0 0",
}
TWO_OUTFALLS = "Out 95 FREE|Road 95 FREE"
LAND = {"SUBCATCHMENTS": "Lot Rain Pond 2 50 100 1 0"}


def text_of(**sections):
    """Return a pond with one orifice, with these sections in place of its own. A bar ends a line."""
    return "".join(f"[{name}]\n{lines}\n" for name, lines in (POND | sections).items()).replace("|", "\n")


def read(stage=Stage.POST, before=None, **sections):
    return place(read_model(BytesIO(text_of(**sections).encode())), stage, before)


def sample(name):
    return place(read_model(BytesIO((DATA / "swmm" / f"{name}.inp").read_bytes())), Stage.POST)


def cfs_at(pond, depth_ft):
    table = PondTable(pond)
    return np.interp(depth_ft, table.depths, table.outflow)


def gaps_of(plan):
    return {node.name: node.unread for node in (*plan.ponds, *plan.junctions) if node.unread}


def unchecked_points(plan):
    """Return the discharge points that the plan's gaps leave unchecked, once its land is complete."""
    land = [part.model_copy(update={"tc_min": 10, "covers": part.covers[:1]}) for part in plan.subcatchments]
    network = Network(plan.model_copy(update={"subcatchments": land}), Stage.POST)
    return network.blocked & set(network.points)


@pytest.mark.parametrize(
    ("name", "deep_ft", "stored_cf"),
    [("max-depth-under-curve", 3, 16_500), ("max-depth-over-curve", 6, 48_000)],
)
def test_a_pond_ends_at_its_max_depth(name, deep_ft, stored_cf):
    (pond,) = sample(name).plan.ponds
    assert (pond.top_ft, pond.storage[0].whole_cf, pond.unread) == (900 + deep_ft, stored_cf, "")


def test_a_conduit_is_held_to_its_flow_limit():
    (pond,) = sample("conduit-max-flow").plan.ponds
    assert not pond.unread
    assert 0 < cfs_at(pond, 0.1) < 0.2
    assert [cfs_at(pond, depth) for depth in (1, 4, 9)] == pytest.approx([0.75] * 3)


def test_an_outfall_that_runs_onto_land_is_no_discharge_point():
    plan, _, assumed = sample("outfall-routes-onto-land")
    reached = points_reached(plan, Stage.POST)
    assert [point.name for point in plan.discharge_points] == ["Creek"]
    assert [list(reached[land.name]) for land in plan.subcatchments] == [["Creek"], ["Creek"]]
    assert sum(cover.acres for land in plan.subcatchments for cover in land.covers) == 3
    assert any("Spreader runs onto a subcatchment" in note for note in assumed)


def test_a_no_break_space_is_part_of_a_name():
    (land,) = sample("no-break-space").plan.subcatchments
    assert (land.name, land.drains_to) == ("Lot\N{NO-BREAK SPACE}A", "12")
    assert [(cover.acres, cover.cn) for cover in land.covers] == [(1, 98), (1.5, 70)]


def test_ponds_joined_both_ways_are_a_named_gap():
    plan, skipped, _ = sample("ponds-joined-both-ways")
    assert [(pond.name, destinations(pond)) for pond in plan.ponds] == [("East", ["Pond"]), ("Pond", ["Out"])]
    assert all("the loop through East and Pond" in pond.unread for pond in plan.ponds)
    assert "Pond: the loop through East and Pond" in skipped


def test_a_weir_follows_its_curve_of_coefficients():
    (pond,) = sample("weir-coefficient-curve").plan.ponds
    assert cfs_at(pond, 3.8) == pytest.approx(112.1, abs=0.1)


@pytest.mark.parametrize(
    ("offsets", "offset", "floor_below", "invert_ft"),
    [("ELEVATION", 0, 95, 100), ("ELEVATION", "*", 95, 100), ("DEPTH", -2, 95, 100), ("DEPTH", 0, 101, 101)],
)
def test_an_outlet_is_never_under_a_floor(offsets, offset, floor_below, invert_ft):
    plan = read(
        OPTIONS=f"LINK_OFFSETS {offsets}",
        ORIFICES=f"Low Pond Out SIDE {offset} 0.6",
        OUTFALLS=f"Out {floor_below} FREE",
    ).plan
    assert plan.ponds[0].outlets[0].invert_ft == invert_ft


@pytest.mark.parametrize(
    ("sections", "tailwater_ft", "start_ft"),
    [
        ({"OUTFALLS": "Out 95 FIXED 101.5 YES"}, 101.5, None),
        ({"OUTFALLS": "Out 95 FIXED 101.5 NO"}, 101.5, 101.5),
        ({"OUTFALLS": "Out 95 FIXED 101.5", "ORIFICES": "Low Pond Out SIDE 0 0.6 YES"}, 101.5, None),
        ({"OUTFALLS": "Out 95 FIXED 99"}, None, None),
        ({"OUTFALLS": "Out 95 FIXED 101.5", "OPTIONS": "FLOW_ROUTING KINWAVE"}, None, None),
        (RISER | {"OUTFALLS": "Out 95 FIXED 99.5"}, 99.5, None),
    ],
)
def test_a_fixed_outfall_is_a_tailwater(sections, tailwater_ft, start_ft):
    (pond,) = read(**sections).plan.ponds
    assert (pond.tailwater_ft, pond.start_elevation_ft, pond.unread) == (tailwater_ft, start_ft, "")


def test_a_rise_below_is_a_tailwater_and_a_level_beyond_a_pump_is_not():
    below = RISER | {
        "JUNCTIONS": "Box 99 9|Hole 98 9|Well 90 20",
        "CONDUITS": "Barrel Box Hole 80 0.013 0 0|Over Hole Well 80 0.013 2.5 0",
        "PUMPS": "Lift Well Out *",
    }
    (pond,) = read(**below, OUTFALLS="Out 95 FIXED 103", SUBCATCHMENTS="Lot Rain Box 2 50").plan.ponds
    assert (pond.tailwater_ft, pond.start_elevation_ft, pond.unread) == (100.5, None, "")


def test_the_barrel_behind_a_weir_holds_it_back():
    plan = read(**RISER).plan
    assert [(outlet.name, outlet.through) for outlet in plan.ponds[0].outlets] == [
        ("Low", "Barrel"),
        ("High", "Barrel"),
        ("Barrel", None),
    ]
    # By hand: 0.785 sq ft, 5 ft of head over its crown, and a loss of 1 + 2.51 for friction.
    assert cfs_at(plan.ponds[0], 4) == pytest.approx(7.5, abs=0.05)
    assert not gaps_of(plan)


def test_a_barrels_flow_limit_is_the_ponds_unless_other_water_shares_it():
    limited = RISER | {"CONDUITS": "Barrel Box Out 80 0.013 0 3 0 2"}
    plan = read(**limited).plan
    assert (cfs_at(plan.ponds[0], 4), gaps_of(plan)) == (pytest.approx(2), {})
    shared = read(**limited, SUBCATCHMENTS="Lot Rain Box 2 50").plan
    assert gaps_of(shared) == {"Box": "the flow limit of Barrel."}


@pytest.mark.parametrize(
    ("sections", "node", "says"),
    [
        ({"CONTROLS": "RULE Shut|IF NODE Pond DEPTH < 2|THEN ORIFICE low SETTING = 0"}, "Pond", "rule Shut"),
        (
            RISER | {"CONTROLS": "RULE A|IF NODE Box DEPTH > 1|THEN CONDUIT Barrel STATUS = CLOSED"},
            "Pond",
            "held back by Barrel",
        ),
        (RISER | {"XSECTIONS": RISER["XSECTIONS"] + "|Barrel EGG 1 2"}, "Pond", "shape of Barrel"),
        (RISER | {"LOSSES": "Barrel 0.5 1 3"}, "Pond", "losses along"),
        ({"OUTFALLS": "Out 95 TIMESERIES River"}, "Pond", "changing water level at the outfall Out"),
        ({"OUTFALLS": "Out 95 FIXED 105"}, "Pond", "fill it over its top"),
        (
            {
                "OUTFALLS": "Out 95 FREE|Lake 95 FIXED 103 YES",
                "WEIRS": "High Pond Lake TRANSVERSE 2 3.3",
                "XSECTIONS": RISER["XSECTIONS"],
            },
            "Pond",
            "only some of its outlets",
        ),
        (
            {
                "STORAGE": POND["STORAGE"] + "|Lower 98 3 0 CYLINDRICAL 9 9 0",
                "ORIFICES": "Low Pond Lower SIDE 0 1",
            },
            "Pond",
            "the water in Lower, which can rise over Low",
        ),
        ({"ORIFICES": "Low Out Pond SIDE 5 0.6"}, "Pond", "drawn from the outfall Out"),
        ({"ORIFICES": "Low Pond Pond SIDE 0 0.6"}, "Pond", "the loop through Pond"),
        (LAND | {"OUTFALLS": "Out 95 FREE NO Lot"}, "Out", "the loop through"),
        ({"INFLOWS": "Pond FLOW Upstream"}, "Pond", "[INFLOWS]"),
        ({"GROUNDWATER": "Lot Sand Pond 100"}, "Pond", "[GROUNDWATER]"),
        ({"STORAGE": "Pond 100 4 0 TABULAR Shape"}, "Pond", 'the curve "SHAPE", which is not in the file'),
        ({"STORAGE": "Pond 100 4 0 TABULAR C", "CURVES": "C Storage 2 9 1 9"}, "Pond", "out of order"),
        ({"STORAGE": "Pond 100 0 0 FUNCTIONAL 0 0 9"}, "Pond", "no depth"),
        ({"ORIFICES": "Low Pond Out SIDE 0 -1"}, "Pond", "a figure of Low, on line 12"),
    ],
)
def test_what_the_plan_data_cannot_describe_is_a_named_gap(sections, node, says):
    plan, skipped, _ = read(**sections)
    assert says in gaps_of(plan)[node]
    assert any(note.startswith(f"{node}: ") and says in note for note in skipped)


def test_a_watched_link_and_a_pollutants_inflow_make_no_gap():
    rule = "RULE A|IF NODE Pond DEPTH > 1|AND LINK Low FLOW > 1|THEN WEIR Elsewhere SETTING = 0"
    assert not gaps_of(read(CONTROLS=rule, INFLOWS="Pond TSS Load").plan)


@pytest.mark.parametrize(
    ("sections", "unchecked"),
    [
        ({}, set()),
        ({"PUMPS": "Lift Pond Road *"}, {"Out", "Road"}),
        ({"ORIFICES": "", "PUMPS": "Lift Pond Road *"}, {"Road"}),
        (RISER | {"CONDUITS": "Barrel Box Out 80 0.013 0 0|Over Box Road 80 0.013 2 0"}, {"Out", "Road"}),
    ],
)
def test_a_gap_leaves_unchecked_every_point_that_its_water_reaches(sections, unchecked):
    assert unchecked_points(read(**LAND, OUTFALLS=TWO_OUTFALLS, **sections).plan) == unchecked


def test_a_street_inlet_is_a_gap_at_both_its_ends():
    plan = read(
        JUNCTIONS="Curb 110|Sewer 105",
        CONDUITS="Street Curb Out 300 0.016 0 0|Pipe Sewer Pond 50 0.013 0 0",
        INLET_USAGE="Street Grate Sewer",
    ).plan
    assert list(gaps_of(plan)) == ["Curb", "Sewer"]
    assert [pipe.acres for pipe in plan.storm_sewers.pipes] == [0, None]


@pytest.mark.parametrize("first", list(Stage))
def test_one_stages_outfall_may_have_the_name_of_the_others_junction(first):
    (second,) = set(Stage) - {first}
    models = {Stage.PRE: {"OUTFALLS": "Box 99 FREE", "ORIFICES": RISER["ORIFICES"]}, Stage.POST: RISER}
    plan, _, assumed = read(second, read(first, **models[first]).plan.as_data(), **models[second])
    assert (len(plan.discharge_points), len(plan.junctions)) == (2, 1)
    assert any("since its name is taken" in note for note in assumed)
    assert read(second, plan.as_data(), **models[second]).plan.as_data() == plan.as_data()


def test_a_section_is_known_by_its_first_letters():
    short = text_of(**RISER).replace("[JUNCTIONS]", "[Junc]").replace("[WEIRS]", "[weir]") + "\x1a"
    assert place(read_model(BytesIO(short.encode())), Stage.POST) == read(**RISER)


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"JUNCTIONS": "POND 99"}, r'Line 8, under \[STORAGE\]: "Pond" is already the name on line 4'),
        ({"SUBCATCHMENTS": "Lot Rain Pond -2 50"}, "Line 20.*cannot be negative"),
        ({"OUTFALLS": "Out\N{NO-BREAK SPACE}95 FREE"}, "Line 6.*too few items"),
        ({"STORAGE": "Pond 100 4 0 TABULAR \x1b[0m"}, "Line 8.*control character"),
        ({"OPTIONS": "LINK_OFFSETS FEET"}, "DEPTH or ELEVATION"),
        ({"JUNCTIONS": "|".join(f"J{number} 1" for number in range(2001))}, "2,001 junctions"),
    ],
)
def test_a_refusal_says_what_to_mend(sections, message):
    with pytest.raises(PlanRefused, match=message):
        read(**sections)


@pytest.mark.parametrize("seed", range(60))
def test_no_tangle_of_links_is_refused(seed):
    pick, nodes = Random(seed), ["A", "B", "C", "P", "Q", "Out", "Lawn"]
    kinds = {"CONDUITS": "50 0.013 0 0 0 1", "ORIFICES": "SIDE 1 0.6", "PUMPS": "*"}
    links = [
        (f"L{number}", pick.choice(list(kinds)), *pick.choices(nodes, k=2)) for number in range(seed % 12)
    ]
    plan = read(
        SUBCATCHMENTS=f"Lot Rain {pick.choice(nodes)} 2 50",
        JUNCTIONS="A 99|B 98|C 101",
        STORAGE="P 100 4 0 FUNCTIONAL 0 0 900|Q 93 4 0 FUNCTIONAL 0 0 900",
        OUTFALLS="Out 90 FIXED 95|Lawn 97 FREE NO Lot",
        XSECTIONS="|".join(f"{name} CIRCULAR {pick.choice([1, 2])}" for name, *_ in links),
        **{
            kind: "|".join(f"{name} {upper} {lower} {rest}" for name, of, upper, lower in links if of == kind)
            for kind, rest in kinds.items()
        },
    ).plan
    placed = {node.name: node for node in (*plan.ponds, *plan.junctions)}
    for _, _, upper, lower in links:
        if upper not in ("Out", "Lawn"):
            assert placed[upper].unread or lower in destinations(placed[upper])
    assert Network(plan, Stage.POST).nodes.keys() == {*placed, "Lot"}


@pytest.mark.parametrize(
    ("name", "options", "stage"),
    [("site.inp", [], None), ("SITE.INP", ["--stage=pre"], "pre"), ("Proposed site.Inp", [], "post")],
)
def test_the_command_reads_a_model_whatever_the_case_of_its_name(tmp_path, name, options, stage):
    (path := tmp_path / name).write_text(text_of(**RISER))
    call_command("import_report", "--json", *options, path, stdout=(printed := StringIO()))
    (pond,) = json.loads(printed.getvalue())["plan"]["ponds"]
    assert (pond["name"], pond.get("stage"), len(pond["outlets"])) == ("Pond", stage, 3)
    call_command("import_report", *options, path, stdout=(printed := StringIO()))
    assert "Assumed: Pond: the culvert Barrel has no entrance loss" in printed.getvalue()
