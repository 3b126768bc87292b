"""The rules take every figure from the edition that they are given."""

import re
from dataclasses import replace
from decimal import Decimal
from io import BytesIO

import pytest
from openpyxl import load_workbook

from ordinance.edition import FIGURES, FIRST_EDITION
from somerset.demo.story import sample_plan
from standards.importers.workbook import read_workbook
from standards.importers.workbook_writer import write_workbook
from standards.screening import screen
from standards.village import Village
from tests.editions import ALL_CHANGED, ALL_DIFFERENT, WITH_25_YEAR
from tests.support import findings_on
from tests.typed_figures import in_text

WATERS = "outstanding_or_exceptional stream lake highly_susceptible_wetland channel"
# A plan on which each figure of the standards bears.
REACHING_ALL = {
    "site.land_use": None,
    "water_quality.areas": [{"name": "Site", "load_lb": 900}],
    "subcatchments.0.covers": [{"cover": "cropland", "soil": soil, "acres": 1, "cn": 60} for soil in "ABCD"],
    "protective_areas": [
        *({"name": kind, "kinds": [kind], "drainage_acres": 200} for kind in WATERS.split()),
        {"name": "Small channel", "kinds": ["channel"], "drainage_acres": 128},
        *(
            {"name": f"Marsh {feet}", "kinds": ["less_susceptible_wetland"], "average_width_ft": feet}
            for feet in (1, 170, 900)
        ),
    ],
}
STANDARDS = [name for name in FIGURES if FIGURES[name].cites.startswith(("7(", "5(a)(56)"))]


def judged(changes, edition, rule=None):
    findings = findings_on(sample_plan(changes), Village(edition))
    return [finding for finding in findings if rule in (None, finding.rule)]


@pytest.mark.parametrize("name", STANDARDS)
def test_each_figure_of_the_standards_changes_a_finding(name):
    edition = replace(FIRST_EDITION, **{name: FIGURES[name].parse(ALL_CHANGED[name])})
    assert judged(REACHING_ALL, edition) != judged(REACHING_ALL, FIRST_EDITION)


def test_no_finding_under_another_edition_names_a_figure_of_the_first():
    findings = judged(REACHING_ALL, ALL_DIFFERENT) + judged({"infiltration.two_year": None}, ALL_DIFFERENT)
    words = " | ".join(f"{finding.subject} | {finding.required} | {finding.message}" for finding in findings)
    assert set(in_text(words)) == set()
    assert set(re.findall(r"\d+-year", words)) == {"1-year", "25-year", "50-year"}


def test_an_added_storm_is_asked_for_then_recomputed_and_judged():
    def on_the_storm(changes):
        findings = judged(changes, WITH_25_YEAR)
        subjects = ("25-year storm", "North ditch, 25-year")
        return {finding.rule: finding for finding in findings if finding.subject in subjects}

    assert {rule: finding.status for rule, finding in on_the_storm({}).items()} == dict.fromkeys(
        ("peak_flow", "rainfall_depth", "recomputed_hydrology"), "missing"
    )
    findings = on_the_storm(
        {
            "method.rainfall_in.25": 4.9,
            "discharge_points.0.pre.25": {"peak_cfs": 0.1, "volume_acft": 0.1},
            "discharge_points.0.post.25": {"peak_cfs": 0.2, "volume_acft": 0.1},
        }
    )
    assert findings["peak_flow"].status == "fail"
    assert findings["rainfall_depth"].required == "5.1 in, or at most 0.1 in less"
    assert "under the recomputed" in findings["recomputed_hydrology"].message


def test_a_dropped_storm_is_not_judged():
    edition = FIRST_EDITION.amended({"design_storms": [{"years": 2}, {"years": 100}]})
    findings = judged({"discharge_points.0.post.10.peak_cfs": 99}, edition)
    assert [finding for finding in findings if finding.status.needs_attention] == []


def test_an_unknown_load_is_judged_where_all_solids_must_be_removed():
    edition = FIRST_EDITION.amended({"new_solids_pct": 100})
    areas = {"water_quality.areas": [{"name": "Site", "development": "new", "discharged_lb": 5}]}
    assert [finding.status for finding in judged(areas, edition, "tss_reduction")] == ["fail"]


def test_the_workbook_asks_for_the_editions_storms_and_reads_its_own_questions():
    plan = sample_plan()
    content = write_workbook(plan.as_data(), ALL_DIFFERENT)
    book = load_workbook(BytesIO(content))
    assert [int(cell.value) for cell in book["Rainfall"]["A"][1:]] == [1, 2, 10, 25, 50, 100]
    assert "1-year runoff infiltrated (cu ft)" in [cell.value for cell in book["General"]["A"]]
    assert read_workbook(BytesIO(content), ALL_DIFFERENT) == (plan, [])
    # One storm's runoff is never taken for another's.
    other = read_workbook(BytesIO(content), FIRST_EDITION)
    assert not other.plan.infiltration.two_year.is_given
    assert "does not know its question" in other.skipped[0]


def test_screening_uses_and_names_the_editions_thresholds():
    answers = {"in_village": "yes", "work": "home_change", "zoned_home": "yes", "acres": Decimal(1)}
    answers |= {"disturbed_sf": Decimal(2400), "impervious_sf": Decimal(1100)}
    outcome = screen(answers, [], ALL_DIFFERENT)
    assert (screen(answers, [], FIRST_EDITION).verdict, outcome.verdict) == ("permit", "excluded")
    assert "less than 2,450 square feet and adds less than 1,150 square feet" in outcome.reason
