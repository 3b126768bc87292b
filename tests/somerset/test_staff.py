"""The staff's work list, digest, calendar feed, map and reports."""

import io
import json
import re
from datetime import date
from decimal import Decimal

import pytest
from django.test import Client
from icalendar import Calendar
from openpyxl import load_workbook

from casework.accounts.models import User
from casework.cases.acts.office import assign
from casework.cases.models import Case
from casework.deadlines.sweep import sweep
from permits.decisions.acts.decisions import disapprove
from permits.land.acts.locations import place_on_map
from permits.maintenance.acts.transfers import split_parcel
from permits.review.acts.requests import request_information
from somerset.demo.dispute_story import AppealStory, ViolationStory, complain
from somerset.reports.tables import REPORTS
from somerset.work_lists.digest import send_digests
from tests.people import Person
from tests.support import act_url, body_of, mail_to, submit, text_in_pdf, text_of


def home(client, query=""):
    return {
        key: [(item.case.number, item.text[:18]) for item in page]
        for key, _, page in client.get(f"/work/{query}").context["sections"]
        if page
    }


def test_the_inspector_keeps_the_deadline_while_the_engineer_has_the_case(story, as_, at):
    at("2027-07-01")
    assert home(as_("inspector")) == {
        "legal": [("SW-2027-0001", "Decide the applica")],
        "others": [("SW-2027-0001", "Review the plan an")],
    }
    assert list(home(as_("engineer"))) == ["overdue", "others"]  # past their own target
    assert home(as_("commission")) == {}


def test_one_home_page_spans_every_kind_of_case(permitted, people, as_, at):
    complain("Pit Road", "Mud.")
    ViolationStory(people, "Mud.", permit_number="SW-2027-0001")
    AppealStory(people, permitted.application.case)
    at("2027-03-09")
    sections = home(as_("inspector"))
    assert [[number for number, _ in sections[key]] for key in ("awaited", "undated")] == [
        ["C-2027-0001"],
        ["V-2027-0001"],
    ]
    assert home(as_("clerk"))["legal"] == home(as_("commission"))["legal"]
    assert home(as_("commission")) == {
        "overdue": [("A-2027-0001", "Set the hearing, i")],
        "legal": [("A-2027-0001", "Hold the hearing, ")],
    }


def test_what_is_due_today_comes_before_what_is_overdue(new_draft, as_, at):
    for on in ("2027-03-01", "2027-03-08"):
        at(on)
        new_draft(title=f"Asked on {on}").ask_to_meet()
    at("2027-03-15")
    sections = as_("inspector").get("/work/").context["sections"]
    assert {key: page[0].case.title for key, _, page in sections if page} == {
        "today": "Asked on 2027-03-08",
        "overdue": "Asked on 2027-03-01",
    }
    assert list(home(as_("inspector"))) == ["today", "overdue"]


def test_on_a_full_page_what_is_not_pressing_is_a_link(story, as_, monkeypatch):
    monkeypatch.setattr("somerset.work_lists.views.ROOM_IN_ROWS", 0)
    assert list(home(as_("inspector"))) == ["legal"]
    assert '<a href="?only=others">Waiting on others</a>' in as_("inspector").get("/work/").content.decode()
    assert list(home(as_("inspector"), "?only=others")) == ["others"]


def test_assignment_tells_the_assignee_and_hides_nothing(story, as_):
    assign(story.application, story.clerk, to=story.engineer)
    assert mail_to("engineer", "Assigned to you")
    assert (
        bool(home(as_("inspector"))),
        list(home(as_("inspector"), "?assigned=1")),
        bool(home(as_("engineer"), "?assigned=1")),
    ) == (True, ["legal"], True)


def test_the_digest_goes_once_on_a_business_morning(story, at):
    for moment, sent in (
        ("2027-06-01 08:00", 0),
        ("2027-07-01 06:59", 0),
        ("2027-07-01 07:00", 1),
        ("2027-07-01 09:00", 1),
        ("2027-07-03 09:00", 1),
    ):
        at(moment)
        send_digests()
        assert len(mail_to("inspector", "Your storm water work")) == sent, moment
    assert "July 7, 2027, SW-2027-0001" in mail_to("inspector", "Your storm water work")[0].body


def test_the_calendar_feed_is_private(story, as_):
    Case.objects.update(title="Store\r\nEND:VEVENT")
    old, new = (
        re.search(r"/calendar/\S+ics", text_of(as_("inspector").post("/account/feed/")))[0] for _ in range(2)
    )
    (event,) = Calendar.from_ical(Client().get(new).content).events
    assert (event.start.isoformat(), Client().get(old).status_code) == ("2027-07-07", 404)
    User.objects.update(is_inspector=False)
    assert Client().get(new).status_code == 404


def test_search_and_a_parcels_history(permitted, people, as_):
    ViolationStory(people, "Mud.", permit_number="SW-2027-0001")
    split_parcel(
        permitted.application, permitted.clerk, parcel="181-9001-00-000", lots=["181-9001-00-001 Lot 1"]
    )
    clerk = as_("clerk")
    assert clerk.get("/search/?q=sw-2027-0001").url == permitted.application.case.get_absolute_url()
    for words in ("200 main", "HARDWARE llc"):
        assert len(clerk.get("/search/", {"q": words}).context["page"]) == 2
    page = text_of(clerk.get("/search/?q=181900100001", follow=True))
    for words in ("Was part of 181-9001-00-000", "A violation was opened", "The permit was issued"):
        assert words in page


def test_a_place_must_be_in_wisconsin_and_exports_as_geojson(permitted, as_):
    assert "decimal degrees in Wisconsin" in text_of(
        submit(as_("clerk"), act_url(permitted, "place_on_map"), latitude="45.12", longitude="92.67")
    )
    for practice in (None, permitted.application.practices.first()):
        place_on_map(
            permitted.application,
            permitted.applicant,
            latitude=Decimal("45.12"),
            longitude=Decimal("-92.67"),
            practice=practice,
        )
    features = json.loads(body_of(as_("clerk").get("/map.geojson")))["features"]
    assert [(feature["properties"]["kind"], feature["geometry"]["coordinates"]) for feature in features] == [
        (kind, [-92.67, 45.12]) for kind in ("site", "practice")
    ]


@pytest.mark.django_db(transaction=True)
def test_the_map_saved_wording_and_api_reference_in_a_browser(story, as_, browser, live_server):
    submit(as_("inspector"), "/office/wording/", use="condition", text="Fence the <pond>.")
    inspector = Person(browser, live_server.url, as_("inspector")).open(act_url(story, "place_on_map"))
    inspector.page.locator(".leaflet-container").click()
    inspector.press("Save the place").sees("at latitude 45.12").open("/map/").page.locator(".pin").click()
    inspector.sees("1 on the map").open(act_url(story, "approve")).find("summary", "Reusable wording").click()
    inspector.find("button", "Add").click()
    inspector.press("Approve").tab("Decision").sees("Fence the <pond>.").open("/api/docs/").sees(
        "opening a case"
    ).check()


def test_reports_add_up_and_keep_text_as_text(story, people, as_, at):
    story.guarantee(expires_on=date(2027, 9, 1))
    at("2027-07-08")
    sweep()
    story.begin_work().complete()
    ViolationStory(people, "Mud.", location="=1+1", name="@N", address="A").stop()
    Case.objects.update(title="=1+1")
    clerk = as_("clerk")
    charts = {name: [bar[:2] for bar in clerk.get(f"/reports/{name}/").context["bars"]] for name in REPORTS}
    assert charts == {
        "review-times": [("Deemed approved", "1")],
        "permits": [("July 2027", "1")],
        "fees": [("March 2027", "$300.00")],
        "guarantees": [("Expires within 90 days", "$10,000.00")],
        "inspections": [("Due within 30 days", "1")],
        "enforcement": [("Stop work order", "1")],
        "receipts": [("Application fees", "$300.00")],
        "owed": [],
        "retention": [],
    }
    for name in filter(charts.get, REPORTS):
        cell = load_workbook(io.BytesIO(body_of(clerk.get(f"/reports/{name}/?as=xlsx")))).active["B2"]
        assert (cell.value, cell.data_type) == ("=1+1", "s")
        assert b",'=1+1," in body_of(clerk.get(f"/reports/{name}/?as=csv"))
    assert b",'=1+1," in body_of(Client().get("/register/permits.csv"))
    assert "Applications filed 1" in text_in_pdf(body_of(clerk.get("/reports/2027.pdf")))
    assert "on or after the first" in text_of(clerk.get("/reports/fees/?first=2027-02-01&last=2027-01-01"))


def test_the_first_90_days_and_a_long_silence_reach_the_home_page(story, as_, at):
    at("2027-06-01")
    request_information(story.application, story.inspector, version=1, text="Borings?")
    story.post_letters()
    at("2027-07-01")
    assert home(as_("inspector"))["legal"] == [("SW-2027-0001", "Decide the applica")]
    at("2027-09-01")
    assert home(as_("inspector"))["overdue"] == [("SW-2027-0001", "Decide the applica")]


def test_a_decision_after_an_unanswered_request_is_not_reported_as_late(story, at):
    request_information(story.application, story.inspector, version=1, text="The soil borings.")
    at("2027-08-02")
    disapprove(story.application, story.inspector, version=1, reasons="No answer.")
    assert [row[-1] for row in REPORTS["review-times"].rows(date(2027, 1, 1), date(2027, 12, 31))] == [
        "In time"
    ]


def test_a_chart_by_month_names_every_month_between():
    rows = [[None] * 6 + [month] for month in ("2027-02", "2026-12", "2027-02")]
    assert [bar[:2] for bar in REPORTS["permits"].chart_of(rows)] == [
        ("December 2026", "1"),
        ("January 2027", "0"),
        ("February 2027", "2"),
    ]
