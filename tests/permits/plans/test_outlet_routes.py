"""An outlet goes where its pond does, unless it has a route of its own."""

from io import BytesIO

import pytest
from openpyxl import load_workbook

from permits.applications.models import Application
from standards.check import check_plan
from standards.hydrology.network import destinations
from standards.importers.hydrocad.placing import ReportImport
from standards.importers.hydrocad.report import read_report
from standards.importers.hydrocad.suggestions import suggested_parts
from standards.importers.workbook import read_workbook
from standards.importers.workbook_writer import write_workbook
from standards.validation import validate_plan
from tests.permits.plans.test_plan_entry import change, page_of
from tests.standards.hydrology.test_sewers import MODEL, imported
from tests.support import DATA, ROOT, act_url, fresh

OUTFALLS = MODEL.format(units="CFS").replace("Ditch 98 FREE", "Ditch 98 FREE\nCreek 97 FREE\nRoad 99 FREE")


def goes_to(data):
    return destinations(validate_plan(data).ponds[0])


@pytest.fixture
def stored():
    """A plan whose two outlets each repeat where their pond drains."""
    data = imported(OUTFALLS).plan.as_data()
    for outlet in data["ponds"][0]["outlets"][1:]:
        outlet["drains_to"] = "Ditch"
    return data


@pytest.mark.parametrize(("weir_to", "after"), [("Ditch", ["Creek"]), ("Road", ["Creek", "Road"])])
def test_a_swmm_ponds_outlets_follow_it(weir_to, after):
    data = imported(OUTFALLS.replace("High Pond Ditch", f"High Pond {weir_to}")).plan.as_data()
    data["ponds"][0]["drains_to"] = "Creek"
    assert goes_to(data) == after


@pytest.mark.parametrize(
    "path", [ROOT / "somerset/demo/hydrocad-proposed.txt", DATA / "hydrocad-project.hcp"]
)
def test_no_hydrocad_outlet_repeats_where_its_pond_drains(path):
    report = read_report(BytesIO(path.read_bytes()))
    ponds = ReportImport(report, suggested_parts(report), None).plan.ponds
    repeats = [
        outlet.drains_to == pond.drains_to for pond in ponds if pond.drains_to for outlet in pond.outlets
    ]
    assert set(repeats) == {False}


@pytest.mark.parametrize(
    ("typed", "after"), [({}, ["Creek"]), ({"outlets-2-drains_to": "Ditch"}, ["Creek", "Ditch"])]
)
def test_a_stored_ponds_outlets_follow_it_on_its_page(ready, as_, stored, typed, after):
    Application.objects.update(working_data=stored)
    fresh(ready)
    url = act_url(ready, "save_plan_page", page_of(ready, "ponds", "Pond"))
    change(as_("applicant"), url, drains_to="Creek", **typed)
    assert goes_to(fresh(ready).working_data) == after


@pytest.mark.parametrize(
    ("cells", "after"),
    [([None, None], ["Creek"]), (["Ditch", "Ditch"], ["Creek"]), ([None, "Ditch"], ["Creek", "Ditch"])],
)
def test_they_follow_it_in_a_workbook_even_one_that_was_downloaded_with_the_repeats(stored, cells, after):
    book = load_workbook(BytesIO(write_workbook(stored)))
    book["Ponds"]["C2"] = "Creek"
    routes = next(column for column in book["Outlets"].columns if column[0].value == "Outlet drains to")
    assert [cell.value for cell in routes[2:]] == [None, None]
    routes[2].value, routes[3].value = cells
    book.save(saved := BytesIO())
    assert goes_to(read_workbook(BytesIO(saved.getvalue())).plan.as_data()) == after


@pytest.mark.parametrize(("left_behind", "status"), [(2, "review"), (1, "pass"), (0, "not_applicable")])
def test_a_pond_that_none_of_its_outlets_follow_asks_for_review(stored, left_behind, status):
    stored["ponds"][0]["drains_to"] = "Creek"
    for outlet in stored["ponds"][0]["outlets"][1 + left_behind :]:
        del outlet["drains_to"]
    (finding,) = (finding for finding in check_plan(validate_plan(stored)) if finding.rule == "outlet_routes")
    assert finding.status == status
    assert ("drain to Creek, but its outlets all drain to Ditch" in finding.message) == (status == "review")
