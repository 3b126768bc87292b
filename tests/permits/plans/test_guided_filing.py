"""Filing the sample site in a browser, with no plan file."""

import re

import pytest
from playwright.sync_api import expect

from casework.cases.models import FormDraft
from permits.plans.required_documents import ITEMS
from somerset.demo.papers import model_pages
from somerset.demo.story import sample_plan
from standards.check import check_plan
from standards.importers.workbook_writer import write_workbook
from tests.people import Person, Typist
from tests.permits.plans.entering import enter_plan
from tests.support import DATA, act_url, fresh

pytestmark = pytest.mark.django_db(transaction=True)
SAMPLE = sample_plan({"ponds.0.kind": "wet_pond", "ponds.1.kind": "infiltration_basin"})


def enter_by_forms(person):
    enter_plan(person, SAMPLE.as_data())


def enter_by_workbook(person):
    workbook = {
        "name": "Plan.xlsx",
        "mimeType": "application/octet-stream",
        "buffer": write_workbook(SAMPLE.as_data()),
    }
    person.follow("Upload a workbook").choose_file(workbook).press("Upload")


@pytest.mark.parametrize(
    ("kind", "scripts", "enter"),
    [(Typist, True, enter_by_forms), (Person, False, enter_by_forms), (Person, True, enter_by_workbook)],
    ids=["forms by keyboard", "forms without JavaScript", "workbook"],
)
def test_each_way_in_gives_the_findings_of_the_plan_file(
    browser, live_server, ready, as_, kind, scripts, enter
):
    application = ready.application
    type(application).objects.update(working_data=None)
    person = kind(browser, live_server.url, as_("applicant"), java_script_enabled=scripts)
    enter(person.open(application.case.get_absolute_url()).follow("Enter the plan data"))
    person.sees("No finding needs attention").follow("Continue").follow("Check your answers").tick(
        "I am the applicant"
    ).press("File the application")
    assert set(fresh(ready).plan.findings) == set(check_plan(SAMPLE))


def test_typing_survives_a_sign_out_and_two_tabs_keep_apart(browser, live_server, ready, as_):
    first, second = (Person(browser, live_server.url, as_("applicant")) for _ in range(2))
    first.open(act_url(ready, "save_plan_page", "ponds-new")).fill({"Name": "Half typed"})
    first.select(first.page.get_by_label("Kind of practice"), "structure")
    first.activate(first.find("button", "Add a new outlet"))
    first.select(first.page.get_by_label("Type of outlet"), "weir")
    expect(first.page.get_by_label("Diameter")).to_be_hidden()
    with first.page.expect_response(lambda response: "length_ft=12" in (response.request.post_data or "")):
        first.fill({"Length": "12"})
    second.open(act_url(ready, "save_site")).fill({"Site address": "Elsewhere"}).sees(
        "What you have typed is kept"
    )
    first.page.get_by_role("button", name="Sign out").click()

    back = Person(browser, live_server.url, as_("applicant")).open(ready.application.case.get_absolute_url())
    back.follow("New practice").sees("We kept what you typed").press("Save")
    assert fresh(ready).working_data["ponds"][-1] == {
        "name": "Half typed",
        "kind": "structure",
        "stage": "post",
        "outlets": [{"type": "weir", "length_ft": 12}],
    }
    assert (
        ready.application.case.site.address,
        FormDraft.objects.filter(path__contains="save_site").count(),
    ) == ("200 Main Street", 1)


def test_several_files_upload_with_progress_and_one_bad_file_costs_no_other(
    browser, live_server, new_draft, as_
):
    draft = new_draft()
    files = [
        {"name": name, "mimeType": "text/plain", "buffer": b"1"}
        for name in ("maps.pdf", "virus.exe", "soils.pdf")
    ]
    person = (
        Person(browser, live_server.url, as_("applicant"))
        .open(act_url(draft, "upload_files"))
        .choose_file(files)
    )
    person.activate(person.find("button", "Upload"))
    person.sees("virus.exe is not a kind of file").sees("soils.pdf is uploaded")
    assert person.page.get_by_role("progressbar", name="maps.pdf").evaluate("(bar) => bar.value") == 1
    person.follow("Go on").follow("Say what it contains: soils.pdf").tick(ITEMS["soils"].title)
    person.fill({"Engineer who": "An engineer", "license": "E-1"}).press("Save")
    assert {(row.item, row.document.name) for row in draft.application.plan_documents.all()} == {
        ("other", "maps.pdf"),
        ("soils", "soils.pdf"),
    }


def test_a_report_with_stone_a_grate_and_a_culvert_reaches_a_permit_with_no_figure_retyped(
    browser, live_server, ready, as_
):
    report, chambers = "".join(model_pages("proposed")), (DATA / "hydrocad-chambers.txt").read_text()
    built = chambers[chambers.index("Volume    Invert") : chambers.index("Discarded OutFlow")]
    built = re.sub(r"  #6 .*\n.*\n", "", built)  # its exfiltration would need a device of its own
    report = re.sub(r"(?s)Volume    Invert(?=.{40,60}872.00').*?(?=Summary for)", lambda _: built, report)
    page = ready.application.case.get_absolute_url()
    applicant, engineer, inspector = (
        Person(browser, live_server.url, as_(handle)) for handle in ("applicant", "engineer", "inspector")
    )
    applicant.open(act_url(ready, "import_report"))
    applicant.choose_file({"name": "Report.txt", "mimeType": "text/plain", "buffer": report.encode()})
    applicant.press("Read the report").sees("Pond 1P (Wet pond) drains to Pond 2P").press(
        "Show what will change"
    )
    applicant.press("Use this plan data").open(page).follow("Check your answers")
    applicant.tick("I am the applicant").press("File the application")
    inspector.open(page).follow("Record a payment").fill({"Check or confirmation": "1001"}).press("Record")
    engineer.open(page).follow("Review the plan").sees("Meets (recomputed)").follow(
        "See the recomputed hydrology"
    )
    engineer.sees("V1. Field A (#1): box or prismatoid, 40% voids").sees("Grate: at 874.50 ft")
    engineer.sees("Which outlet governs Wet pond").sees("Culvert, 15 in")
    engineer.open(page).follow("Review the plan").press("Accept all").follow("Open the checklist").tick(
        "Met"
    ).press("Save")
    engineer.follow("Make a recommendation").tick("Approve").press("Make")
    inspector.open(page).follow("Approve").press("Approve")
    applicant.open(page).sees("Permit issued")
    assert len(fresh(ready).plan.data["ponds"][0]["volumes"]) == 5
