"""Model output inside an engineer's whole report."""

import json
import re
from io import BytesIO

from somerset.demo.drafting import as_one_file
from somerset.demo.papers import WINSLAMM, model_pages, report_pages, typed_page
from somerset.demo.plan_set import sheet
from somerset.demo.story import sample_plan
from standards.importers.headlines import likely_pages, proposed_figures
from standards.importers.hydrocad.placing import ReportImport
from standards.importers.hydrocad.report import read_pages, read_report
from standards.importers.hydrocad.suggestions import suggested_parts
from standards.importers.survey import Survey, pages_in_words, survey_pages

HYDRAFLOW = """Hydrograph Summary Report
Hyd. No. Hydrograph type (origin) Peak flow (cfs) Time interval (min) Time to Peak (min) Hyd. volume (cuft)
1 SCS Runoff 5.060 2 728 19,907 ------ ------ ------ Existing north
2 SCS Runoff 14.21 2 718 30,100 ------ ------ ------ Proposed north
3 Reservoir 1.050 2 760 27,878 2 874.12 15,400 Wet pond
Site.gpw Return Period: 10 Year Friday, 12 / 4 / 2026"""
P8 = """Device: POND Variable: TSS
09 Total Inflow 6.1 2400.0 144.7
10 Surface Outflow 6.0 240.0 14.7
Device: OVERALL Variable: TP
09 Total Inflow 6.7 7.9 0.4
Device: OVERALL Variable: TSS
09 Total Inflow 6.7 2,500.0 137.2
10 Surface Outflow 1.7 340.0 73.6"""


def placed(report):
    return ReportImport(report, suggested_parts(report))


def claims(plan):
    return [(point.name, point.pre, point.post) for point in plan.discharge_points]


def test_both_models_are_read_from_among_narrative_and_drawings():
    contents = "Contents\nSummary for Pond 1P: Wet pond\nHydroCAD 10 output . . . 5"
    pages = [typed_page(contents), *map(typed_page, report_pages()), sheet("C-301", 1)]
    read = placed(read_report(BytesIO(as_one_file(pages))))
    assert claims(read.plan) == claims(sample_plan())
    assert read.notes.skipped == []
    assert read.pages()[
        "Discharge points › South swale › Before development › 10-year storm › Peak (cfs)"
    ] == (
        "3.23",
        7,
    )
    assert read.pages()["Ponds › Wet pond (after development) › Drains to"][1] == 11


def test_two_models_under_one_name_are_told_apart_and_staged_by_their_dividers():
    pages = [re.sub(r"\A(Existing|Proposed)", "Store", page) for page in report_pages()]
    report = read_pages(pages)
    assert {project for project, _ in report.nodes} == {"Store", "Store (from page 9)"}
    assert claims(placed(report).plan) == claims(sample_plan())


def test_storms_that_were_printed_one_at_a_time_are_one_model():
    pages = [re.sub(r"Page \d+", "Page 1", page) for page in model_pages("existing")]
    assert [len(node.claims) for node in read_pages(pages).nodes.values()] == [3] * 4


def test_a_model_comes_back_from_the_sandbox_as_it_was_read():
    pages = report_pages()
    survey = Survey.from_data(json.loads(json.dumps(survey_pages(pages))))
    assert survey.report == read_pages(pages)
    assert survey.model_pages_in_words == "pages 5 to 7 and 9 to 17"
    assert survey.likely == [(18, "WinSLAMM's totals")]


def test_a_scan_and_a_partly_scanned_report_say_so():
    assert Survey(**survey_pages(["", " \r\n", None])).is_scan
    partly = Survey(**survey_pages(["A narrative", "", "", None]))
    assert (partly.is_scan, partly.scanned_in_words) == (False, "pages 2 to 3")
    assert pages_in_words([1, 3, 5, 7, 9]) == "5 pages from 1 to 9"


def proposals(*pages):
    return {proposal.figure: (proposal.value, proposal.page) for proposal in proposed_figures(pages)}


def test_other_programs_figures_are_proposed():
    assert proposals("Narrative", HYDRAFLOW) == {"pre_10": ("5.060", 2), "post_10": ("1.050", 2)}
    assert proposals(WINSLAMM) == {"load_lb": ("2500", 1), "discharged_lb": ("340.0", 1)}
    assert proposals(WINSLAMM.replace("  -", "")) == proposals(WINSLAMM)
    assert proposals(P8) == {"load_lb": ("2500.0", 1), "discharged_lb": ("340.0", 1)}


def test_between_two_candidates_nothing_is_proposed_but_both_pages_are_named():
    pages = WINSLAMM, WINSLAMM.replace("340.0", "410.0")
    assert proposals(*pages) == {"load_lb": ("2500", 1)}
    assert [likely.page for likely in likely_pages(pages)] == [1, 2]


def test_a_pool_that_was_entered_outlasts_a_new_import():
    report = read_pages(report_pages())
    read = ReportImport(report, suggested_parts(report), sample_plan().as_data())
    assert [pond.permanent_pool_cf for pond in read.plan.ponds] == [26000, 0]
    assert not any("pool" in place for place in read.pages())
