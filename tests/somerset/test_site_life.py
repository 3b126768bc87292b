"""One site in a browser, from its permit to a maintenance inspection three years on."""

import pytest

from casework.deadlines.sweep import sweep
from tests.people import Person
from tests.support import link_in, mail_to

pytestmark = pytest.mark.django_db(transaction=True)


def answer_checklist(person, first):
    for number, line in enumerate(person.page.locator(".clause").all()):
        line.get_by_text("Satisfactory" if number else first, exact=True).click()
    return person


def test_from_issue_to_a_maintenance_inspection(browser, live_server, new_draft, as_, at, settings):
    settings.SESSION_COOKIE_AGE = 5 * 365 * 86_400
    story = (
        new_draft()
        .meet()
        .fill_in(agreement=False)
        .draft_agreement()
        .file()
        .pay()
        .guarantee("10000", "0")
        .permit()
    )
    case = story.application.case.get_absolute_url()
    permittee, inspector, engineer = (
        Person(browser, live_server.url, as_(handle)) for handle in ("applicant", "inspector", "engineer")
    )
    pdf = {"name": "As built.pdf", "mimeType": "application/pdf", "buffer": b"%PDF"}

    permittee.open(case).follow("Give notice that work starts").fill({"Day the work": "2027-03-08"}).press(
        "Give notice"
    )
    at("2027-03-10")
    inspector.open("/office/rain/").fill({"Rain, in": "1.2", "Time it ended": "06:00"}).press("Save").sees(
        "1 site under construction"
    )
    permittee.open("/mine/").sees("after the rain of March 10, 2027, by 6:00 a.m.").open(case).follow(
        "Make an erosion log entry"
    )
    permittee.fill({"Who inspected": "Foreman", "Phase": "Grading", "What did you find": "Sound"}).press(
        "Save"
    ).sees("Weekly, due March 17")

    at("2027-03-16")
    permittee.open(case).tab("Construction").follow("Give notice of completion").press("Give notice").tab(
        "Overview"
    ).follow("Send the as-built plans")
    permittee.choose_file(pdf).fill({"Engineer who": "Independent", "license": "E-7"}).press("Send")
    answer_checklist(
        inspector.open(case).tab("Construction").follow("Record an inspection"), "Needs corrective action"
    )
    inspector.fill({"What must be corrected": "Clear the outlet"}).press("Record it").tab(
        "Construction"
    ).sees("Corrective action needed")
    permittee.open(case).follow("Report a corrective action as done").fill(
        {"What was done": "Cleared"}
    ).press("Report")
    inspector.open(case).follow("Check this corrective action").tick("It is corrected").fill(
        {"How do you know": "Seen"}
    ).press("Record")
    answer_checklist(inspector.follow("Record an inspection"), "Satisfactory").press("Record it")
    engineer.open("/").follow("Hardware store").follow("Give notice that the practices passed").press(
        "Give notice"
    ).sees("Passed final inspection")

    inspector.tab("Maintenance").follow("Open the practices").follow("Record that it is signed").press(
        "Record"
    ).follow("Enter it")
    inspector.fill({"document number": "1100234", "Day it was recorded": "2027-03-01"}).press("Enter").sees(
        "Document 1100234"
    )
    inspector.open(case).tab("Money").follow("Release some or all").fill({"What has been": "All"}).press(
        "Record"
    ).sees("releases $10,000.00")

    at("2030-03-01")
    sweep()
    answer_checklist(
        inspector.open("/").follow("Hardware store").follow("Make the Village's maintenance inspection"),
        "Needs corrective action",
    )
    inspector.fill({"What must be corrected": "Remove the willows"}).press("Record it").tab("Deadlines").sees(
        "Mar 1, 2033"
    )
    owner = Person(browser, live_server.url).open(link_in(mail_to("maintainer", "Report of maintenance")[0]))
    owner.follow("Report it as done").fill({"What was done": "Cut"}).press("Send").sees(
        "You reported it done"
    )
