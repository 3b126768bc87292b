"""HydroCAD reports."""

from html import escape
from io import BytesIO

import pypdfium2
import pytest

from casework.letters.pdf import render_pdf
from somerset.demo.story import sample_plan
from standards.importers.hydrocad.placing import ReportImport
from standards.importers.hydrocad.report import read_report
from standards.importers.hydrocad.suggestions import suggested_parts
from standards.problems import PlanRefused
from tests.support import DATA, ROOT

REPORT = (ROOT / "somerset/demo/hydrocad-proposed.txt").read_text()


def imported(content):
    report = read_report(BytesIO(content if isinstance(content, bytes) else content.encode()))
    placed = ReportImport(report, suggested_parts(report))
    return placed.plan.as_data(), " ".join(placed.notes.skipped)


def test_the_sample_report_gives_the_sample_plan_s_figures():
    (data, skipped), sample = imported(REPORT), sample_plan().as_data()
    del sample["ponds"][0]["permanent_pool_cf"]  # the report's stages begin above it
    for pond in (*data["ponds"], *sample["ponds"]):
        for outlet in pond["outlets"]:
            outlet.pop("coefficient", None)  # the report prints none for a weir, but a breadth
            outlet.pop("breadth_ft", None)
    assert (data["ponds"], data["subcatchments"], skipped) == (
        sample["ponds"],
        sample["subcatchments"][2:],
        "",
    )
    assert data["discharge_points"] == [
        {"name": point["name"], "post": point["post"]} for point in sample["discharge_points"]
    ]
    assert data["method"] == sample["method"] | {"software": "HydroCAD"}


HEADER = "".join(REPORT.splitlines(keepends=True)[:3])


@pytest.mark.parametrize(
    "saved",
    [
        lambda: render_pdf(
            f'<html lang="en"><title>Report</title><pre style="font-size: 7pt">{escape(REPORT)}</pre>'
        ),
        lambda: REPORT.replace("\n", "\r\n").encode("cp1252"),
        lambda: REPORT.encode("utf-16"),
        lambda: REPORT.replace("    =      ", "=").replace("Volume= ", "Volume ="),
        lambda: REPORT.replace("    874.00 ", f"\f{HEADER}\n    874.00 ", 1).replace(
            "     1.600   61", f"{HEADER} * 1.600   61", 1
        ),
    ],
    ids=["PDF", "Windows", "UTF-16", "spacing", "headers inside summaries"],
)
def test_it_reads_the_same_however_it_was_saved(saved):
    assert imported(saved()) == imported(REPORT)


def test_square_feet_cubic_feet_and_other_storm_names():
    text = (
        REPORT.replace("Type II 24-hr", "MSE 24-hr 3")
        .replace("10-Year", "10 yr")
        .replace("0.221 af", "9,627 cf")
    )
    data, _ = imported(
        text.replace("Area (ac)", "Area (sf)", 1)
        .replace("2.000   98", "87,120 98", 1)
        .replace("3.800   82", "87,122 82", 1)
    )
    assert (data["method"]["distribution"], list(data["method"]["rainfall_in"])) == (
        "mse3",
        ["2", "10", "100"],
    )
    assert data["subcatchments"][0]["covers"][0]["acres"] == 2
    assert data["discharge_points"][0]["post"]["2"]["volume_acft"] == pytest.approx(0.221, abs=1e-4)


def test_a_riser_through_a_culvert():
    devices = """#1 Primary 1,872.00' 12.0" Round Culvert
        #2 Device 1 1,874.50' 24.0" Horiz. Orifice/Grate C= 0.600 Limited to weir flow"""
    start = REPORT.index("#1    Primary    872")
    data, _ = imported(REPORT[:start] + devices + REPORT[REPORT.index("\n\n", start) :])
    assert data["ponds"][0]["outlets"] == [
        {"type": "culvert", "name": "Outlet 1", "invert_ft": 1872, "diameter_in": 12},
        {"type": "riser", "invert_ft": 1874.5, "diameter_in": 24, "coefficient": 0.6, "through": "Outlet 1"},
    ]


def test_a_pond_s_discharge_leaves_out_what_soaks_away():
    report = read_report(BytesIO(REPORT.encode()))
    assert float(report.nodes["Proposed", "2P"].claims["2"]["peak_cfs"]) == 0.45


def test_two_models_in_one_file_share_their_discharge_points():
    data, _ = imported(REPORT.replace("Proposed", "Existing") + REPORT)
    assert [pond["stage"] for pond in data["ponds"]] == ["pre", "pre", "post", "post"]
    assert [sorted(point) for point in data["discharge_points"]] == [["name", "post", "pre"]] * 2


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("1.600   61", "1.600   74/98", "curve number 74/98"),
        ("1.600   61", "1.6OO   61", "do not add up"),
        ('6.0" Vert. Orifice/Grate', "Sample Vortex Valve", "not a kind that the portal routes"),
        ("100-Year", "Water quality", 'event "Water quality"'),
        ("Proposed", "Job 12", "before or after development"),
    ],
)
def test_what_is_not_understood_is_named_and_never_guessed(old, new, says):
    data, skipped = imported(REPORT.replace(old, new))
    assert says in skipped
    assert data != imported(REPORT)[0]


def blank_pdf(pages):
    pdf = pypdfium2.PdfDocument.new()
    for _ in range(pages):
        pdf.new_page(100, 100)
    pdf.save(saved := BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (lambda: blank_pdf(1), "probably a scan"),
        (lambda: blank_pdf(1001), "1,001 pages"),
        (lambda: (DATA / "encrypted.pdf").read_bytes(), "has a password"),
        (lambda: b"%PDF-1.4 cut short", "is damaged"),
        (lambda: b"Sumrnary f0r P0nd", "not a HydroCAD report"),
        (lambda: bytes(25 * 2**20 + 1), "larger than 25 MB"),
        (lambda: REPORT + REPORT.replace("2.82", "2.90"), "both 2.82 and 2.90"),
    ],
)
def test_refusals(content, says):
    with pytest.raises(PlanRefused, match=says):
        imported(content())


def test_storage_that_is_not_what_the_report_prints_is_a_gap():
    data, skipped = imported(REPORT.replace("34,000 cf  Custom", "13,600 cf  Custom"))
    assert "on page 3 comes to 34,000 cu ft as it was read, and the report gives 13,600" in skipped
    assert ["unread" in pond for pond in data["ponds"]] == [False, True]


def test_two_models_under_one_name_are_refused():
    with pytest.raises(PlanRefused, match="two different summaries of Pond 2P"):
        imported(REPORT + REPORT.replace("0.45 cfs", "9.99 cfs"))
