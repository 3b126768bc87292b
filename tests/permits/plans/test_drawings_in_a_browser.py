"""From a pinned comment to the stamped set, in real browsers."""

import pytest
from playwright.sync_api import expect

from permits.plans.submittal import submittal_of
from permits.review.acts.requests import answer_request, request_information
from permits.review.findings import open_points
from tests.people import Person
from tests.support import text_in_pdf


@pytest.mark.django_db(transaction=True)
def test_from_a_pin_to_the_stamped_set(browser, live_server, ready, as_, inspect):
    story = ready.draw().file().pay()
    application, case = story.application, story.application.case
    first = submittal_of(application.plan).drawings[0]
    engineer, applicant = (
        Person(browser, live_server.url, as_(handle)) for handle in ("engineer", "applicant")
    )

    engineer.open(f"/documents/{first.pk}/sheets/1/").follow("C-301")
    engineer.activate(engineer.find("button", "Pin"))
    engineer.page.locator(".sheet").click()  # at its middle
    engineer.page.locator("#new-comment textarea").fill("Show boring 5 here.")
    engineer.press("Save the comment").sees("Comment 1, pin")
    assert application.comments.get().points == [pytest.approx([1296, 864], abs=10)]

    engineer.activate(engineer.find("button", "Length"))
    sheet = engineer.page.locator(".sheet")
    for key in ("Enter", "+", "ArrowRight", "Enter"):
        sheet.press(key)
        engineer.page.wait_for_timeout(400)  # for the sheet to stop moving
    expect(engineer.page.locator("#says")).to_contain_text("ft, at 1 in = 30 ft")
    assert inspect(engineer.page.content()) == []

    story.review("request_information", "See the sheets.")
    request_information(application, story.inspector, version=1, points=open_points(application))
    applicant.open(f"/cases/{case.pk}/comments/1/place/").sees("Show boring 5 here.")
    applicant.activate(applicant.find("summary", "Answer comment 1"))
    applicant.page.locator("#comment-1 textarea").fill("It is on the new sheet.")
    applicant.press("Save the answer").sees("It is on the new sheet.")
    answer_request(story.draw(2).application, story.applicant, note="Moved.")

    engineer.open(f"/cases/{case.pk}/review/").follow("ompare").sees("New: 1")
    with engineer.page.expect_event("load"):
        engineer.page.get_by_role("row", name="C-301").get_by_text("See what changed").click()
    with engineer.page.expect_response(lambda answer: "overlay/?across=1" in answer.url) as nudged:
        engineer.activate(engineer.find("a", "Right"))
    assert nudged.value.ok
    assert inspect(engineer.page.content()) == []
    engineer.follow("Open the later sheet").sees("Carried forward").sees("It is on the new sheet.")
    engineer.press("Close")

    story.permit()
    applicant.open(f"/cases/{case.pk}/approved-set/")
    with applicant.page.expect_download() as download:
        applicant.activate(applicant.find("a", "Download it"))
    words = text_in_pdf(download.value.path().read_bytes())
    assert words.count(case.number) == 5
    assert "C-102" in words


@pytest.mark.django_db(transaction=True)
def test_a_mark_and_the_view_outlast_a_change_of_tool_and_a_save(browser, live_server, ready, as_):
    application = ready.draw().file().pay().application
    drawing = submittal_of(application.plan).drawings[0]
    engineer = Person(browser, live_server.url, as_("engineer"))
    page = engineer.open(f"/documents/{drawing.pk}/sheets/3/?turn=90").page
    page.locator(".sheet").press("+")
    page.wait_for_timeout(400)  # for the sheet to stop moving
    width = page.locator(".leaflet-image-layer").bounding_box()["width"]

    engineer.activate(engineer.find("button", "Pin"))
    page.locator(".sheet").click()
    page.locator("#new-comment textarea").fill("Show boring 5 here.")
    engineer.activate(engineer.find("button", "Move"))
    engineer.sees("It goes with the pin").press("Save the comment").sees("Comment 1, pin")
    assert application.comments.get().points == [pytest.approx([1296, 864], abs=10)]
    assert page.locator(".leaflet-image-layer").bounding_box()["width"] == pytest.approx(width, abs=2)

    engineer.activate(engineer.find("button", "Stamp"))
    engineer.activate(engineer.find("button", "Place the stamp"))
    engineer.sees("The stamp has no place yet")

    engineer.open(f"/cases/{application.case_id}/comments/1/place/")
    for part in (".number", "#comment-1 h3"):
        expect(page.locator(part)).to_be_in_viewport()
