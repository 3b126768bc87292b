"""Reports and project files in the layouts of real designs. Nothing in them is dropped without a word."""

import re
from html import escape
from io import BytesIO

import pytest

from casework.letters.pdf import render_pdf
from standards.check import check_plan
from standards.hydrology.engine import recompute
from standards.importers.hydrocad.report import read_report
from standards.importers.hydrocad.suggestions import doubts, suggested_parts
from standards.problems import PlanRefused
from standards.validation import validate_plan
from tests.standards.importers.test_reports import REPORT, imported
from tests.support import DATA

CHAMBERS = (DATA / "hydrocad-chambers.txt").read_text()
PROJECT = (DATA / "hydrocad-project.hcp").read_text()
OLDER = re.sub(r".*Routed to.*\n", "", REPORT)


def pond_of(content):
    data, skipped = imported(content)
    return data["ponds"][0], skipped


def test_a_pond_of_stone_chambers_a_grate_and_a_culvert_is_read_whole():
    pond, skipped = pond_of(CHAMBERS)
    for volume in pond["volumes"][:4]:
        del volume["stages"], volume["name"]
    assert pond["volumes"][:4] == [
        {
            "type": "prismatoid",
            "voids_pct": 40,
            "invert_ft": 870,
            "width_ft": 40,
            "length_ft": 100,
            "height_ft": 3.5,
        },
        {
            "type": "chamber",
            "count": 100,
            "inside": "Field A (#1)",
            "invert_ft": 870.5,
            "height_in": 30,
            "storage_cf": 45.9,
        },
        {"type": "cylinder", "invert_ft": 870, "height_ft": 6, "diameter_ft": 4},
        {"type": "pipe", "count": 2, "invert_ft": 871, "length_ft": 100, "diameter_in": 24, "slope": 0.005},
    ]
    assert (pond["volumes"][4]["shape"], pond["volumes"][4]["stages"][1]["perimeter_ft"]) == ("conic", 185)
    assert [outlet.pop("through", None) for outlet in pond["outlets"]] == [
        None,
        *["Outlet 1"] * 3,
        None,
        None,
        "Outlet 1",
    ]
    assert pond["outlets"] == [
        {"type": "culvert", "name": "Outlet 1", "invert_ft": 869.5, "diameter_in": 15, "length_ft": 50}
        | {"outlet_invert_ft": 869, "n": 0.013, "entrance_loss": 0.5, "contraction": 0.9},
        {"type": "orifice", "count": 2, "invert_ft": 871, "width_in": 6, "height_in": 4, "coefficient": 0.6},
        {"type": "riser", "count": 36, "invert_ft": 874.5, "width_in": 2, "height_in": 2}
        | {"frame_perimeter_ft": 8, "coefficient": 0.6},
        {
            "type": "weir",
            "invert_ft": 873,
            "length_ft": 4,
            "end_contractions": 2,
            "crest_height_ft": 3,
            "rise_ft": 0.5,
        },
        {"type": "weir", "invert_ft": 875.5, "length_ft": 10, "breadth_ft": 8},
        {
            "type": "exfiltration",
            "rate_in_per_h": 0.5,
            "over": "wetted",
            "groundwater_ft": 860,
            "phase_in_ft": 0.01,
        },
        {"type": "v_notch", "invert_ft": 872, "length_ft": 1, "angle_deg": 90, "coefficient": 2.5}
        | {"crest_coefficient": 3.13, "rise_ft": 1},
    ]
    assert [pond.get(key) for key in ("start_elevation_ft", "tailwater_ft", "unread")] == [
        870.1,
        870.25,
        None,
    ]
    assert 'its note "Under the east lot" on page 7' in skipped


@pytest.mark.parametrize(
    "saved",
    [
        lambda: render_pdf(
            f'<html lang="en"><title>R</title><pre style="font-size: 6pt">{escape(CHAMBERS)}</pre>'
        ),
        lambda: re.sub(r"(Culvert|Weir|Grate|Storage)\s+(?=L=|Head|C=|Cv=)", r"\1", CHAMBERS),
        lambda: CHAMBERS.replace(" square edge", "\nsquare edge").replace("x 40.0%", "x\n40.0%"),
    ],
    ids=["PDF", "spaces lost", "wrapped anywhere"],
)
def test_it_reads_the_same_however_its_rows_were_broken(saved):
    content, (data, skipped) = saved(), imported(CHAMBERS)
    page = "page 1" if isinstance(content, bytes) else "page 7"  # a PDF's own, and not the one printed on it
    assert imported(content) == (data, skipped.replace("page 7", page))


def test_no_line_can_be_added_to_a_summary_without_a_word():
    for report in (CHAMBERS, REPORT[: REPORT.index("10-Year")].rpartition("\n")[0]):
        lines = report.splitlines()
        for at in range(5, len(lines)):
            _, skipped = imported("\n".join([*lines[:at], "Seepage factor= 3", *lines[at:]]))
            assert re.search(r'Seepage factor= 3[^"]*" on page \d', skipped), lines[at - 1]


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("Round Culvert", 'Round Culvert w/ 6.0" inside fill', "inside fill"),
        (
            '15.0"  Round Culvert',
            '36.0" W x 24.0" H Box Culvert',
            "not a kind that the portal routes",
        ),
        ("2.43  2.54", "3.10  3.10", "not a kind that the portal routes"),
        ("869.50' / 869.00'", "869.50' / 869.90'", "would run uphill"),
        ("Orifice/Grate X 2.00", "Orifice/Grate X 0.50", "whole number"),
        ("#5    Secondary", "#5    Discarded", "only exfiltration can soak away"),
        ("(Fixed TW Elev= 870.25')", "(Dynamic Tailwater)", "moves with the storm"),
        ("Cone/Cylinder", "Cone/Cylinder -Impervious", "keeps volume 3 from soaking"),
        ("rise Weir wall", "rise x 1.0' high Weir wall", "1.0' high"),
        ("smooth interior,", "smooth interior, half blocked,", "half blocked"),
        ("Flow Area= 1.23", "Flow Area= 0.60", "not a kind that the portal routes"),
        ("(Fixed TW Elev= 870.25')", "", "moves with the storm"),
        ("x 100  Inside", "x 1000  Inside", "not a shape"),
        ("  #6 ", "Link 2: see plan\n  #6 ", "Link 2: see plan"),
        ("Inside #1", "Inside #2", "cannot be inside itself"),
        ("Volume=     16,700 cf\n", "Volume= 16,700 cf, Incl. 0.10 cfs Base Flow\n", "Base Flow"),
    ],
)
def test_a_pond_with_an_input_that_was_not_understood_is_a_gap(old, new, says):
    data, skipped = imported(CHAMBERS.replace(old, new))
    assert says in skipped
    assert says in data["ponds"][0]["unread"]
    assert "did not understand" in " ".join(gap.reason for gap in recompute(validate_plan(data)).gaps)


@pytest.mark.parametrize(
    ("row", "outlets"),
    [
        (
            """Primary 872.00' 2.0" Vert. Holes X 4.00 columns X 2 rows with 6.0" cc spacing C= 0.600""",
            [
                {"type": "orifice", "count": 4, "invert_ft": at, "diameter_in": 2, "coefficient": 0.6}
                for at in (872, 872.5)
            ],
        ),
        (
            "Primary 872.00' 2.000 in/hr Filter X 0.50 over Surface area from 872.50' - 874.00' Excluded "
            "Surface area = 9 sf",
            [
                {
                    "type": "exfiltration",
                    "invert_ft": 872.5,
                    "rate_in_per_h": 1,
                    "max_elevation_ft": 874,
                    "filtered": True,
                }
            ],
        ),
        (
            "Discarded 872.00' 0.10 cfs Exfiltration at all elevations",
            [{"type": "exfiltration", "flow_cfs": 0.1}],
        ),
        (
            "Primary 872.00' Special & User-Defined Head (feet) 0.00 1.00 Disch. (cfs) 0.000 2.000",
            [
                {
                    "type": "rating",
                    "points": [{"elevation_ft": 872, "flow_cfs": 0}, {"elevation_ft": 873, "flow_cfs": 2}],
                }
            ],
        ),
    ],
)
def test_other_rows_of_outlets(row, outlets):
    pond, skipped = pond_of(re.sub(r"Primary +872.00'.*", row, REPORT))
    assert (pond["outlets"][:-1], skipped) == (outlets, "")


def test_a_catch_basin_and_a_tailwater_that_rises_only_in_the_larger_storm():
    basin = re.sub(
        r"(?s)Surf.Area= 9,846.*?(?=Device  Routing)", "\n", REPORT[: REPORT.index("Summary for Pond 2P")]
    )
    assert pond_of(basin)[0]["volumes"] == []
    levels = iter(("0.00", "871.00", "873.00"))
    outflow = "\nPrimary OutFlow Max=1.00 cfs @ 12.00 hrs HW=874.00' TW={}' (Dynamic Tailwater)"
    text = re.sub(
        "Sharp-Crested Rectangular Weir", lambda weir: weir[0] + outflow.format(next(levels)), REPORT
    )
    assert "TW=873.00'" in pond_of(text)[0]["unread"]


def test_a_link_that_multiplies_its_inflow_leaves_its_point_unchecked():
    data, skipped = imported(REPORT.replace("outflow = Inflow,", "outflow = Inflow x 0.50,", 1))
    assert re.search(r'Link 1L .*"Primary outflow = Inflow x 0.50.*" on page 3', skipped)
    assert "North ditch" not in {row["node"] for row in recompute(validate_plan(data)).rows()}


def with_inflow_areas(text, acres):
    return re.sub(
        r"(Summary for \w+ (\d[PL]):.*\n)", lambda node: f"{node[1]}Inflow Area = {acres[node[2]]} ac\n", text
    )


def test_an_older_report_s_routes_are_proposed_from_its_inflows():
    text = with_inflow_areas(OLDER, {"1P": "3.800", "2P": "4.900", "1L": "4.900", "2L": "1.100"})
    assert imported(text) == imported(OLDER) == imported(REPORT)
    assert doubts(read_report(BytesIO(text.encode()))) == {}


def test_an_inflow_that_nothing_explains_is_left_to_the_applicant():
    text = with_inflow_areas(OLDER, {"1P": "3.800", "2P": "4.900", "1L": "4.900", "2L": "0.700"})
    report = read_report(BytesIO(text.encode()))
    assert doubts(report) == {("Proposed", "2L"): "No nodes add up to its inflow"}
    assert suggested_parts(report)["Proposed", "3S"] == ("post", "", None)


@pytest.mark.parametrize(
    ("project", "stage"), [("Proposed", "post"), ("Lot_4_POST", "post"), ("Job 12", None)]
)
def test_a_node_s_stage_is_its_model_s(project, stage):
    data, _ = imported(
        REPORT.replace("Proposed", project)
        .replace("Wet pond", "Existing Ditch")
        .replace(": P1", ": Existing lot")
    )
    assert {node.get("stage") for node in (*data["ponds"], *data["subcatchments"])} == {stage}


@pytest.mark.parametrize("header", [r"\2\1", r"\2  \1", r"\2\n\1", r"\1\n\2"])
def test_two_models_whose_headers_begin_with_the_storm_stay_two(header):
    both = REPORT.replace("Proposed", "17 Existing") + REPORT.replace("Proposed", "17 Proposed")
    assert imported(re.sub(r"(17 \w+) +(Type II.*)", header, both)) == imported(both)


@pytest.mark.parametrize("storm", ["Atlas 14 24-hr S0", "WI-St Croix Co 24-hr S1"])
def test_a_storm_that_is_not_recomputed_keeps_its_routes(storm):
    data, skipped = imported(REPORT.replace("Type II 24-hr", storm))
    assert (data["ponds"], data["method"]["distribution"]) == (imported(REPORT)[0]["ponds"], "other")
    assert f'The storm "{storm}" is not recomputed' in skipped


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["Étang Müller", "O’Brien’s pond – east", "Peña"])
def test_names_keep_their_letters(encoding, name):
    for text in (REPORT.replace("Wet pond", name), PROJECT.replace("Basin", name)):
        assert pond_of(text.encode(encoding))[0]["name"] == name


def test_a_project_file_gives_its_inputs_and_says_that_the_claims_are_still_to_be_entered():
    data, skipped = imported(PROJECT.replace("\n", "\r\n"))
    assert data["method"]["rainfall_in"] == {"2": 2.82, "100": 6.89}
    # The first is held to the project's least time. The second is TR-55's example 3-1 without its channel.
    assert [(land["stage"], land["tc_min"]) for land in data["subcatchments"]] == [
        ("post", 6),
        ("post", 32.21),
    ]
    assert data["ponds"][0]["outlets"][1:] == [
        {"type": "orifice", "invert_ft": 870, "diameter_in": 4, "coefficient": 0.6, "through": "Outlet 1"},
        {"type": "weir", "invert_ft": 874, "length_ft": 10, "breadth_ft": 5},
    ]
    assert data["discharge_points"] == [{"name": "Existing Ditch"}]
    assert skipped.startswith("A project file holds no results")
    assert "Private" not in f"{data} {skipped}"
    assert "missing" in {
        finding.status for finding in check_plan(validate_plan(data)) if finding.rule == "peak_flow"
    }


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("Area=5000", "Area=5000\nVoids=0.4", '"Voids=0.4" on line'),
        ("Type=BCRWeir", "Type=Exfiltration", 'outlet 3, "Exfiltration" on line'),
        ("Ke=0.5", "Ke=half", '"Ke=half" on line'),
        ("Name=Basin", "Name=Basin\n[CHAMBERS]", "the section [CHAMBERS]"),
    ],
)
def test_a_key_that_is_not_understood_makes_its_pond_a_gap(old, new, says):
    pond, skipped = pond_of(PROJECT.replace(old, new))
    assert says in skipped
    assert "unread" in pond


def test_a_metric_project_file_is_refused():
    with pytest.raises(PlanRefused, match='in "Metric" units'):
        imported(PROJECT.replace("English", "Metric"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"Volume +Invert.*\n.*\n", ""),
        (
            "    874.00 .*\n",
            r"\g<0>Elevation Surf.Area Inc.Store Cum.Store\n(feet) (sq-ft) (cubic-feet) (cubic-feet)\n",
        ),
        ("Summary for Pond 1P.*\n", r"\g<0>Pond A: east basin\nRate = 0.5 in/hr by boring B-2\n"),
        ("872.00'  6.0", "872.00'\n6.0"),
    ],
    ids=["no row for the table", "a heading twice", "notes", "a break before the description"],
)
def test_what_changes_no_input_changes_no_pond(old, new):
    assert pond_of(re.sub(old, new, REPORT))[0] == pond_of(REPORT)[0]


def test_a_project_s_moisture_condition_is_not_assumed_over():
    assert imported(PROJECT.replace("UH=SCS", "UH=SCS\nAMC=3"))[0]["method"]["amc"] == 3
