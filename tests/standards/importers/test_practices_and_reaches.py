"""Culverts of every shape, reaches, and what an import proposes about kinds and a neighbor's land."""

from dataclasses import replace
from decimal import Decimal
from io import BytesIO

import pytest

from somerset.demo.subdivision_plan import REPORT, subdivision_plan
from standards.choices import PracticeKind, Stage
from standards.drainage import Pond
from standards.importers.hydrocad.placing import ReportImport
from standards.importers.hydrocad.report import read_report
from standards.importers.hydrocad.suggestions import suggested_parts
from standards.importers.proposals import proposals_for
from standards.kinds import proposed_kind
from tests.standards.importers.test_reports import imported
from tests.standards.importers.test_swmm import RISER, gaps_of, read

WHOLE = REPORT.read_text("utf-8")
TEXT = WHOLE[: WHOLE.index("Proposed" + " " * 36 + "Type II 24-hr  10-Year")]  # one storm is read sooner
BOX = '48.0" W x 24.0" H  Box Culvert'
SWALE = {"length_ft": 420, "slope": 0.012, "n": 0.05, "bottom_width_ft": 6, "side_slope": 4, "depth_ft": 2}
PIPE = {"length_ft": 260, "slope": 0.01, "n": 0.013, "diameter_in": 21}
PROJECT = "[HydroCAD]\nName=Proposed\n[NODE]\nNumber=1\nName=It\nType={}\n"
PROFILE = "Length=420|n=0.05|InletInvert=909|OutletInvert=903.96"


def node(data, name):
    return next(row for row in (*data.get("ponds", []), *data["junctions"]) if row["name"].startswith(name))


def of_project(kind, keys):
    data, skipped = imported((PROJECT.format(kind) + keys).replace("|", "\n"))
    return (data.get("ponds") or data.get("junctions") or [{}])[0], skipped


def test_the_sample_subdivision_is_read_with_nothing_skipped():
    data, skipped = imported(WHOLE)
    assert (node(data, "Grass swale")["reach"], node(data, "Storm sewer")["reach"], skipped) == (
        SWALE,
        PIPE,
        "",
    )


@pytest.mark.parametrize(
    ("words", "area", "size"),
    [
        (BOX, "8.00", ("box", 48, 24)),
        ('48.0" W x 24.0" H Arch Culvert', "6.28", ("arch", 48, 24)),
        ('28.5" W x 18.0" H, R=14.6"/40.6"  Pipe Arch RCP_Arch 29x18', "2.80", ("arch", 28.5, 18)),
        ('30.0" W x 19.0" H, R=20.0"  Elliptical Culvert', "3.30", ("ellipse", 30, 19)),
    ],
)
def test_a_reports_culvert_keeps_its_shape(words, area, size):
    pond = node(imported(TEXT.replace(BOX, words).replace("= 8.00 sf", f"= {area} sf"))[0], "Box culvert")
    (culvert,) = pond["outlets"]
    assert (culvert["shape"], culvert["width_in"], culvert["height_in"]) == size
    assert (culvert["entrance_loss"], culvert["length_ft"], pond.get("unread")) == (0.4, 60, None)


def test_a_channel_with_two_side_slopes_has_their_mean():
    data, _ = imported(TEXT.replace("Z-value= 4.0", "Z-value= 3.0  5.0"))
    assert node(data, "Grass swale")["reach"] == SWALE


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("deep channel", "deep Parabolic Channel"),
        ("Side Slope Z-value= 4.0 '/'", ""),
        ("Slope= 0.0120", "Slope= 0.0000"),
        ("Inlet Invert= 909.00'", "A factor of 2.00 has been applied\nInlet Invert= 909.00'"),
    ],
)
def test_a_reach_that_is_not_understood_is_not_routed_and_is_named(old, new):
    data, skipped = imported(TEXT.replace(old, new))
    assert "reach" not in node(data, "Grass swale")
    assert "(Grass swale): its routing" in skipped


def test_a_reach_that_leaves_the_site_is_still_routed():
    reach, _ = of_project("Reach", f"{PROFILE}|BotWidth=6|Depth=2|SideZ=3 5")
    assert (reach["reach"], reach["drains_to"]) == (SWALE, "It")


def test_a_project_files_pipe_and_box_are_read_and_any_other_key_is_named():
    assert of_project("Reach", f"{PROFILE}|Diam=2.5")[0]["reach"]["diameter_in"] == 30
    parabola, skipped = of_project("Reach", f"{PROFILE}|TopWidth=10|Depth=2")
    assert ("reach" in parabola, '"TopWidth=10"' in skipped) == (False, True)
    culvert = "[DEVICE]|Type=Culvert|Invert=5|Width=4|Height=2"
    assert of_project("Pond", f"{culvert}|Shape=Box")[0]["outlets"] == [
        {"type": "culvert", "shape": "box", "invert_ft": 5, "width_in": 48, "height_in": 24}
    ]
    assert "shape of outlet 1" in of_project("Pond", culvert)[0]["unread"]


@pytest.mark.parametrize(
    ("section", "shape", "loss"),
    [
        ("RECT_CLOSED 2 4 0 0 1 9", "box", 0.4),
        ("ARCH 2 4 0 0 1 38", "arch", 0.9),
        ("HORIZ_ELLIPSE 2 4", "ellipse", 0),
    ],
)
def test_a_swmm_barrel_keeps_its_shape_and_is_no_reach_as_well(section, shape, loss):
    plan = read(**RISER | {"XSECTIONS": f"{RISER['XSECTIONS']}|Barrel {section}"}).plan
    barrel = plan.ponds[0].outlets[-1]
    assert (barrel.shape, barrel.width_in, barrel.height_in) == (shape, 48, 24)
    assert (float(barrel.entrance_loss), plan.junctions[0].reach) == (loss, None)


def test_a_swmm_size_code_is_a_gap():
    plan = read(**RISER | {"XSECTIONS": f"{RISER['XSECTIONS']}|Barrel ARCH 5 0 0 0"}).plan
    assert "size code" in gaps_of(plan)["Pond"]


@pytest.mark.parametrize(
    ("section", "routing", "reach"),
    [
        ("TRAPEZOIDAL 2 6 3 5", "KINWAVE", SWALE),
        ("TRIANGULAR 2 16", "DYNWAVE", SWALE | {"bottom_width_ft": 0}),
        ("RECT_OPEN 2 6", "DYNWAVE", SWALE | {"side_slope": 0}),
        ("CIRCULAR 1.75", "DYNWAVE", PIPE | {"length_ft": 420, "slope": 0.012, "n": 0.05}),
        ("PARABOLIC 2 6", "DYNWAVE", None),
        ("TRAPEZOIDAL 2 6 3 5", "STEADY", None),
    ],
)
def test_the_conduit_below_a_swmm_junction_is_its_reach(section, routing, reach):
    plan = read(
        OPTIONS=f"FLOW_ROUTING {routing}",
        JUNCTIONS="Swale 105.04 3",
        CONDUITS="C1 Swale Pond 420 0.05 0 0",
        XSECTIONS=f"Low CIRCULAR 0.5|C1 {section}",
    ).plan
    assert plan.as_data()["junctions"][0].get("reach") == reach


OPEN = [{"elevation_ft": 0, "area_sf": 900}, {"elevation_ft": 5, "area_sf": 2000}]
SOAKS = {"type": "exfiltration", "rate_in_per_h": 1}


@pytest.mark.parametrize(
    ("pond", "kind"),
    [
        ({"stages": OPEN, "outlets": [{"type": "orifice", "invert_ft": 3}]}, "wet_pond"),
        ({"stages": OPEN, "outlets": [{"type": "orifice", "invert_ft": 0}]}, "dry_pond"),
        ({"stages": OPEN, "outlets": [SOAKS]}, "infiltration_basin"),
        ({"stages": OPEN, "outlets": [SOAKS, SOAKS | {"filtered": True}]}, "bioretention"),
        ({"volumes": [{"stages": OPEN, "voids_pct": 40}], "outlets": [SOAKS]}, None),
        ({"volumes": [{"type": "chamber"}], "outlets": [SOAKS]}, "underground"),
        ({"stages": OPEN}, None),
        ({"volumes": [], "name": "Wet pond outlet"}, "structure"),
        ({"volumes": [], "name": "HDS-1"}, "separator"),
        ({"stages": OPEN, "outlets": [SOAKS], "name": "Swale 2"}, None),
    ],
)
def test_a_pond_whose_name_does_not_tell_is_judged_by_its_shape(pond, kind):
    assert proposed_kind(Pond.model_validate({"name": "1P"} | pond)) == kind


def placed(before=None, text=TEXT, site_acres=Decimal(10)):
    report = read_report(BytesIO(text.encode()))
    plan = ReportImport(report, suggested_parts(report), before).plan
    return plan, proposals_for(plan, before, list(Stage), site_acres)


def neighbors(proposals):
    return [name for (_, name), is_so in proposals.off_site.items() if is_so]


def test_a_neighbors_land_is_proposed_by_its_acres_or_else_its_name():
    assert neighbors(placed(text=TEXT.replace("Neighbor's field", "B7"))[1]) == ["B7"] * 2
    assert neighbors(placed(site_acres=None)[1]) == ["Neighbor's field"] * 2
    assert neighbors(placed(site_acres=Decimal(24))[1]) == []


def test_a_second_import_keeps_what_was_confirmed_even_a_no():
    plan, proposed = placed(subdivision_plan().as_data())
    confirmed = replace(
        proposed,
        kinds=proposed.kinds | {(Stage.POST, "Bioretention cell"): PracticeKind.RAIN_GARDEN},
        swales=dict.fromkeys(proposed.swales, False),
        off_site={key: key[1] == "Outlot 1" for key in proposed.off_site},
    )
    first = confirmed.applied_to(plan).as_data()
    again, proposed = placed(first)
    assert (proposed, proposed.applied_to(again).as_data()) == (confirmed, first)
    assert node(first, "Separator")["stated_removal_pct"] == 30


def test_a_practices_ground_follows_it_to_a_new_name_or_out_of_the_model():
    before = subdivision_plan().as_data()
    text = TEXT.replace("Bioretention cell", "BR-1").replace("Permeable pavers", "Lot 7")
    report = read_report(BytesIO(text.replace("908.00       6,000", "907.99       6,000").encode()))
    read_again = ReportImport(report, suggested_parts(report), before)
    data = read_again.plan.as_data()
    assert (node(data, "BR-1")["kind"], "kind" in node(data, "Lot 7")) == ("bioretention", False)
    assert data["infiltration_devices"] == [before["infiltration_devices"][0] | {"name": "BR-1"}]
    assert "Permeable pavers: it has left the plan" in " ".join(read_again.notes.assumed)
