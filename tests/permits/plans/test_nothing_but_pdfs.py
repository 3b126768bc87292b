"""An application that is nothing but PDFs, from the counter to its permit, in real browsers."""

import pytest

from casework.jobs.queue import run_jobs
from permits.applications.models import Application
from somerset.demo.papers import report_pages
from tests.people import Person
from tests.plan_files import drawings, stamped, typed


def pdfs(**files):
    return [
        {"name": f"{name}.pdf", "mimeType": "application/pdf", "buffer": file} for name, file in files.items()
    ]


@pytest.mark.django_db(transaction=True)
def test_from_the_counter_to_the_stamped_set(browser, live_server, as_, at, inspect):
    at("2027-03-01")
    clerk, engineer, inspector = (
        Person(browser, live_server.url, as_(handle)) for handle in ("clerk", "engineer", "inspector")
    )
    arrived = ("application form arrived", "management plan arrived", "agreement arrived", "fee arrived")
    clerk.open("/applications/paper/").fill(dict.fromkeys(arrived, "2027-03-01")).tick("Cash")
    clerk.page.locator("[name=applicant_name]").fill("Sample Store LLC")
    clerk.page.locator("[name=applicant_address]").fill("1 Sample Street")
    clerk.fill({"Project name": "Store", "What will be built": "A store", "Site address": "200 Main Street"})
    clerk.fill({"Area of the whole site": "6", "Legal description": "Lot 1", "Amount paid": "300"})
    files = pdfs(
        one=typed("Application for a storm water permit"),
        two=typed(*report_pages()),
        three=drawings("A", "C-101", "C-301", "C-501"),
        four=typed("Maintenance and monitoring agreement"),
    )
    clerk.choose_file(files).press("Enter the application").sees("Confirm what each file is")
    proposed = [box.input_value() for box in clerk.page.get_by_label("What is it?").all()]
    assert proposed == ["form", "report", "drawings", "agreement"]
    assert inspect(clerk.page.content()) == []
    clerk.press("Enter the application").sees("was entered as SW-2027-0001")
    case = Application.objects.get().case

    engineer.open(f"/cases/{case.pk}/review/").sees("looking for a model")
    run_jobs()
    engineer.sees("This report has a HydroCAD model on pages 5 to 7 and 9 to 17.").follow("Check it")
    assert inspect(engineer.page.content()) == []
    engineer.press("Show what will change").sees("Nothing was skipped.").press("Use this plan data")
    engineer.follow("Enter its headline figures")
    assert inspect(engineer.page.content()) == []
    engineer.activate(engineer.find("button", "Previous page"))
    assert engineer.page.locator(".report-page img").get_attribute("src").endswith("/17/picture/")
    engineer.press("Show what will change").press("Use this plan data")
    engineer.follow("Use it for the review").press("Use these figures for the review")
    engineer.sees("Review of plan version 2")
    findings = case.application.plan.findings
    assert [finding.basis for finding in findings if finding.rule == "peak_flow"] == ["recomputed"] * 6

    inspector.open(f"/cases/{case.pk}/acts/request_information/").fill({"Anything else": "Regrade the pond."})
    inspector.press("Send the request")
    at("2027-03-08")
    files = pdfs(letter=typed("Dear Building Inspector"), revised=drawings("B", "C-301", "C-302"))
    clerk.open(f"/cases/{case.pk}/acts/record_paper_answer/").choose_file(files).press("Record an answer")
    clerk.sees("It has a new issue of C-301.").press("Record an answer").sees("due by April 19, 2027")
    engineer.open(f"/cases/{case.pk}/review/").follow("Compare the sheets").sees("Changed: 1").sees("New: 1")

    inspector.open(f"/cases/{case.pk}/acts/approve/").sees("Sheets that approval stamps: 4")
    assert inspect(inspector.page.content()) == []
    inspector.tick("Leave out C-101").fill({"Your ground": "The rest was checked on paper."})
    inspector.press("Approve and send the letter").sees("approved")
    application = Application.objects.get()
    assert application.permit.allows_work
    assert stamped(as_("inspector"), application) == ["C-301 issue B", "C-501 issue A", "C-302 issue B"]
