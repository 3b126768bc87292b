"""Rounds: a day of inspections with no signal, and their review afterward."""

from datetime import date
from time import time
from uuid import uuid4

import pytest
from django.contrib.sessions.models import Session
from django.core.files.base import ContentFile
from PIL import Image
from playwright.sync_api import expect

from casework.cases.models import Audience, FormDraft
from casework.documents.uploads import discard_unclaimed
from casework.letters.models import OutboxMessage
from casework.localtime import today
from casework.tasks import run_clocks
from permits.construction.acts.log import log_page
from permits.inspections.acts.record_inspection import record_inspection
from permits.inspections.models import Checklist, open_actions
from permits.inspections.rounds import make_round
from permits.maintenance.acts.listing import open_listing
from somerset.demo.land import load, number_of
from somerset.demo.site_story import sample_photograph
from tests.browsers import chromium_program
from tests.county import parcel, place_in
from tests.support import act_url, answers_on, letter_text, on_case, strike, text_of

NAMES = ("North pond", "Mill pond", "Park pond")


def three_ponds(people):
    owner = {"owner": "Pat Owner", "owner_address": "9 Elm Street"}
    return [
        open_listing(people["clerk"], name=name, kind="wet_pond", address=name, **owner, **place_in(lot))
        for lot, name in enumerate(NAMES)
    ]


def from_the_phone(client, user, url, answers):
    return client.post(url, answers, headers={"X-From-The-Field": "1", "X-Typed-By": str(user.pk)})


def test_a_visit_outlasts_a_changed_checklist_and_a_month_at_the_desk(people, as_, at):
    at("2027-05-03")
    pond, client = three_ponds(people)[0], as_("inspector")
    round_ = make_round(people["inspector"], [pond.case_id])
    answers = answers_on(client.get(url := on_case(pond.case, "record_inspection") + "?field=round")) | {
        "correct_by": ""
    }
    key = next(name[5:] for name, what in answers.items() if name.startswith("line-") and "outlet" in what)
    answers |= {f"answer-{key}": "correct", f"note-{key}": "Clear it"}
    Checklist.objects.create(kind="wet_pond", serious=[], others=["something else"], measured=[])
    for _ in range(2):  # the first answer never reached the phone
        picture = ContentFile(sample_photograph().file.read(), "outlet.jpg")
        assert (
            from_the_phone(
                client, people["inspector"], url, answers | {f"photographs-{key}": picture}
            ).json()["problem"]
            == ""
        )
    assert not pond.case.letters.exists()

    at("2027-06-03")
    discard_unclaimed()
    client = as_("inspector")
    review = answers_on(client.get(f"/rounds/{round_.pk}/review/"))
    for _ in range(2):
        client.post(f"/rounds/{round_.pk}/review/", review)
    inspection = pond.inspections.get()
    assert (inspection.done_on, inspection.photographs.count()) == (date(2027, 5, 3), 1)
    assert "North pond: Clear it. If you can, by July 1, 2027" in letter_text(pond.case, "inspection_report")
    from_the_phone(client, people["inspector"], url, answers)
    assert not FormDraft.objects.exists()


def test_a_visit_closes_the_corrective_action_that_it_was_made_to_check(people, as_, at):
    at("2027-05-03")
    pond, client, inspector = three_ponds(people)[0], as_("inspector"), people["inspector"]
    asked = {"others": ["Mend the gate"], "correct_by": date(2027, 6, 1)}
    record_inspection(pond, inspector, kind="maintenance", done_on=today(), **asked)
    at("2027-06-10")
    round_, client = make_round(inspector, [pond.case_id]), as_("inspector")
    page = client.get(url := on_case(pond.case, "record_inspection") + "?field=round")
    assert "This was done: Mend the gate" in text_of(page)
    answers = answers_on(page) | {f"done-{open_actions(pond).get().pk}": "on", "done_on": "2027-06-09"}
    answers |= {f"answer-{name[5:]}": "ok" for name in answers if name.startswith("line-")}
    from_the_phone(client, inspector, url, answers)
    review = client.get(f"/rounds/{round_.pk}/review/")
    assert "Now done Mend the gate" in text_of(review)
    recorded = client.post(f"/rounds/{round_.pk}/review/", answers_on(review), follow=True)
    assert "North pond Passed" in text_of(recorded)
    assert "Done since the last visit Mend the gate" in letter_text(pond.case, "inspection_report")
    assert not open_actions(pond)
    url = on_case(pond.case, "record_inspection", f"correct-{pond.inspections.last().pk}")
    answers = answers_on(client.get(url))
    client.post(url, {name: value for name, value in answers.items() if not name.startswith("done-")})
    assert open_actions(pond)
    strike(pond, inspector, "record_inspection")
    assert not open_actions(pond)
    strike(pond, inspector, "record_inspection")
    assert open_actions(pond)


def test_field_work_that_arrives_after_the_permit_ended_is_recorded(begun, as_, at):
    at("2027-03-20")
    engineer, url = as_("engineer"), act_url(begun, "record_inspection") + "?field=log"
    visit = answers_on(engineer.get(url)) | {"others": "Reset the fence", "correct_by": "2027-04-30"}
    at("2027-03-22")
    begun.complete().sign_off()
    at("2027-03-23")
    entry = {"once": uuid4(), "at": "09:00", "inspector": "Pat", "phase": "Grading", "findings": "Fine"}
    applicant, log = as_("applicant"), act_url(begun, "add_log_entry") + "?field=log"
    for who, client, address, answers, day_box in (
        (begun.engineer, as_("engineer"), url, visit, "done_on"),
        (begun.applicant, applicant, log, entry, "on"),
    ):
        assert from_the_phone(client, who, address, answers | {day_box: "2027-03-23"}).json()["problem"]
        assert not from_the_phone(client, who, address, answers | {day_box: "2027-03-20"}).json()["problem"]
    assert begun.application.inspections.get(done_on="2027-03-20").kind == "construction"
    assert "Inspect the site today" not in text_of(applicant.get(log_page(begun.application)))


def test_a_blank_visit_is_not_offered_as_one_with_nothing_to_correct(people, as_):
    pond, client = three_ponds(people)[0], as_("inspector")
    round_ = make_round(people["inspector"], [pond.case_id])
    assert "No known right of entry" in text_of(client.get(round_.get_absolute_url()))
    url = on_case(pond.case, "record_inspection") + "?field=round"
    from_the_phone(client, people["inspector"], url, answers_on(client.get(url)))
    assert "No line of its checklist was answered" in text_of(client.get(f"/rounds/{round_.pk}/review/"))


def test_a_photograph_that_cannot_be_opened_is_kept_as_it_came(people, as_, at):
    at("2027-05-03")
    pond, client = three_ponds(people)[0], as_("inspector")
    round_, whole = make_round(people["inspector"], [pond.case_id]), sample_photograph().file.read()
    url = on_case(pond.case, "record_inspection") + "?field=round"
    answers = answers_on(client.get(url)) | {"others": "Mend the gate", "correct_by": ""}
    contents = {"whole.jpg": whole, "broken.jpg": whole[:100], "empty.jpg": b""}

    def send():
        files = [ContentFile(content, name) for name, content in contents.items()]
        return from_the_phone(client, people["inspector"], url, answers | {"photographs": files}).json()

    assert send()["left_out"] == [["photographs", 1], ["photographs", 2]]
    review = client.get(f"/rounds/{round_.pk}/review/")
    assert "Not in the report: broken.jpg" in text_of(review)
    client.post(f"/rounds/{round_.pk}/review/", answers_on(review))
    assert len(send()["left_out"]) == 2  # the first answer never reached the phone
    at("2027-06-03")
    discard_unclaimed()
    document = pond.case.documents.get(name="broken.jpg")
    assert (document.file.read(), document.audience) == (whole[:100], Audience.OFFICE)
    assert pond.inspections.get().photographs.get().name == "whole.jpg"


def test_the_office_is_told_of_a_round_that_has_not_come_back(people, as_, at):
    def told_on(day):
        at(day)
        OutboxMessage.objects.filter(subject__startswith="Not back").delete()
        run_clocks()
        return {
            notice.to: notice.body for notice in OutboxMessage.objects.filter(subject__startswith="Not back")
        }

    at("2027-05-03")
    ponds, engineer = three_ponds(people), people["engineer"]
    round_, client = make_round(engineer, [pond.case_id for pond in ponds]), as_("engineer")
    url = on_case(ponds[0].case, "record_inspection") + "?field=round"
    from_the_phone(client, engineer, url, answers_on(client.get(url)))
    record_inspection(ponds[1], engineer, kind="maintenance", done_on=today(), refused=True)
    assert not told_on("2027-05-05")
    assert "not back" not in text_of(as_("clerk").get("/rounds/"))

    told = told_on("2027-05-06")
    assert set(told) == {people[handle].email for handle in ("engineer", "inspector", "clerk")}
    assert "no visit for 1 stop of it" in told[engineer.email]
    assert "1 not back" in text_of(as_("clerk").get("/rounds/"))
    assert not told_on("2027-05-07")

    as_("engineer").post(f"/rounds/{round_.pk}/taken/")  # it is only now taken to the field
    assert told_on("2027-05-10")
    as_("engineer").post(f"/rounds/{round_.pk}/taken/")
    as_("engineer").post(round_.get_absolute_url(), {"drop": ponds[2].case_id})
    assert not told_on("2027-05-13")
    assert "no visit for" not in text_of(as_("clerk").get(round_.get_absolute_url()))


def test_a_log_entry_is_recorded_once_or_else_kept(begun, as_, at):
    at("2027-03-20")
    client, url = as_("applicant"), act_url(begun, "add_log_entry") + "?field=log"
    entry = {
        "once": uuid4(),
        "on": "2027-03-18",
        "at": "09:00",
        "inspector": "Pat",
        "phase": "Grading",
        "findings": "Fence down",
    }
    assert from_the_phone(client, begun.clerk, url, entry).status_code == 409
    for _ in range(2):
        from_the_phone(client, begun.applicant, url, entry)
    assert begun.application.log_entries.get().inspected_at.date() == date(2027, 3, 18)
    refused = from_the_phone(
        client, begun.applicant, url, entry | {"once": uuid4(), "on": "2027-01-18"}
    ).json()
    assert "Work started" in refused["problem"]
    assert "Fence down" in text_of(client.get(refused["url"]))


@pytest.mark.django_db(transaction=True)
def test_a_parcel_that_is_taken_off_takes_its_acres_along(browser, live_server, people, as_, settings):
    load(people["clerk"], "parcels", [parcel(1), parcel(2)])
    name = settings.SESSION_COOKIE_NAME
    with browser.new_context(base_url=live_server.url) as context:
        context.add_cookies(
            [{"name": name, "value": as_("clerk").cookies[name].value, "url": live_server.url}]
        )
        (page := context.new_page()).goto("/applications/paper/")
        page.get_by_text("Find a parcel").click()
        for lot in (1, 2, 1):
            page.fill("#parcel-words", number_of(lot))
            page.get_by_role("button", name=number_of(lot)).click()
        expect(page.locator("[name=parcels]")).to_have_value(number_of(2))
        expect(page.locator("[name=acres]")).to_have_value("6")
        page.fill("[name=parcels]", "")
        page.locator("[name=parcels]").blur()
        expect(page.locator("[name=acres]")).to_have_value("")
        page.fill("#parcel-words", number_of(1))
        page.get_by_role("button", name=number_of(1)).click()
        expect(page.locator("[name=applicant_name]")).to_have_value("SAMPLE OWNER 1")
        expect(page.locator("[name=address]")).to_have_value("102 SAMPLE AVE")


@pytest.mark.django_db(transaction=True)
def test_a_round_of_three_ponds_with_no_signal(browser, live_server, people, as_, tmp_path, settings):
    ponds = three_ponds(people)
    round_ = make_round(people["inspector"], [pond.case_id for pond in ponds])
    Image.new("RGB", (400, 300), "green").save(photograph := tmp_path / "outlet.jpg")

    def phone(*, has_signal):
        """With no signal, no name resolves, for its service worker too."""
        rules = [] if has_signal else ["--host-resolver-rules=MAP * ~NOTFOUND"]
        context = browser.browser_type.launch_persistent_context(
            tmp_path / "phone",
            executable_path=chromium_program(),
            args=["--no-sandbox", *rules],
            base_url=live_server.url,
            viewport={"width": 360, "height": 740},
        )
        context.set_default_timeout(15_000)
        return context

    def sign_in(context):
        name = settings.SESSION_COOKIE_NAME
        context.add_cookies(
            [
                {
                    "name": name,
                    "value": as_("inspector").cookies[name].value,
                    "url": live_server.url,
                    "expires": time() + 9999,
                }
            ]
        )

    def open_stop(page, name):
        page.get_by_role("link", name=name, exact=True).click()
        page.wait_for_selector("form[data-ready]")
        return page.locator(".clause", has_text="The outlet")

    with phone(has_signal=True) as context:
        sign_in(context)
        (page := context.new_page()).goto(round_.get_absolute_url())
        expect(page.locator("#kept-offline")).to_contain_text("work with no signal", timeout=30_000)

    with phone(has_signal=False) as context:
        (page := context.new_page()).goto("/")
        for name in NAMES:
            line = open_stop(page, name)
            page.get_by_role("button", name="Finish this stop").click()  # which it will not, while blank
            line.get_by_text("Needs corrective action").click()
            line.get_by_label("What must be corrected?").fill(f"Clear the outlet of {name}")
            line.locator("[type=file]").set_input_files(photograph)
            line.get_by_role("button", name="Remove it").click()
            line.locator("[type=file]").set_input_files(photograph)
            expect(line.get_by_role("button", name="Remove it")).to_be_visible()
            expect(page.get_by_text("It is kept on this phone.")).to_be_visible()
            if name != NAMES[-1]:
                page.get_by_role("button", name="Finish this stop").click()
                expect(page.locator("#field-work")).to_contain_text(name)
        page.wait_for_timeout(500)

    Session.objects.all().delete()
    with phone(has_signal=False) as context:
        (page := context.new_page()).goto(round_.get_absolute_url())
        expect(page.locator("[data-awaited]", has_text="Not yet sent")).to_have_count(2)
        page.locator("#field-work").get_by_role("link", name=NAMES[-1]).click()
        page.wait_for_selector("form[data-ready]")
        page.get_by_role("button", name="Finish this stop").click()
        expect(page.locator("[data-awaited]", has_text="Not yet sent")).to_have_count(3)
        page.once("dialog", lambda dialog: (warnings.append(dialog.message), dialog.dismiss()))
        warnings = []
        with page.expect_event("dialog"):
            page.get_by_role("button", name="Sign out").click()
        assert "has not reached the portal" in warnings[0]
        page.on("dialog", lambda dialog: (warnings.append(dialog.message), dialog.accept()))
        with page.expect_event("dialog", lambda dialog: dialog.type == "alert"):
            page.get_by_role("button", name="Sign out").click()
        assert "Nothing was erased" in warnings[-1]

    with phone(has_signal=True) as context:
        (page := context.new_page()).goto(round_.get_absolute_url())
        expect(page.locator("#field-work")).to_contain_text("Sign in to send it")
        sign_in(context)
        page.reload()
        expect(
            page.locator("[data-awaited]", has_text="Sent").or_(page.get_by_text("To review"))
        ).to_have_count(3)
        expect(page.locator("#field-work")).to_be_empty()
        page.get_by_role("link", name="Review it").click()
        page.get_by_role("button", name="Record 3 inspections").click()
        expect(page.locator("#main")).to_contain_text("3 inspections recorded", timeout=30_000)
        with page.expect_navigation():
            page.get_by_role("button", name="Sign out").click()
        assert page.evaluate("caches.keys()") == []

    for pond, name in zip(ponds, NAMES, strict=True):
        inspection = pond.inspections.get()
        assert (inspection.done_on, inspection.photographs.count()) == (today(), 1)
        assert f"Clear the outlet of {name}" in letter_text(pond.case, "inspection_report")
