"""The inventory, and what the Village may claim over a pond that has no permit."""

from datetime import date
from decimal import Decimal
from io import BytesIO
from itertools import permutations
from math import dist
from random import Random

import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.base import ContentFile
from django.test import Client
from django.urls import reverse
from openpyxl import Workbook

from casework.acts.wrong_entries import strike_photograph
from casework.cases.models import Case, Site
from casework.deadlines.sweep import sweep
from casework.exceptions import Refused
from casework.localtime import today
from casework.people.entering import add_person
from casework.people.models import Details
from casework.village.models import Village
from enforcement.acts.bills import bill_costs
from enforcement.acts.compliance import record_reinspection
from enforcement.acts.costs import add_cost, record_work
from enforcement.acts.court import record_judgment, refer_to_attorney
from enforcement.acts.orders import issue_notice, stop_work
from enforcement.acts.service import record_service
from enforcement.acts.sites import link_complaint
from enforcement.acts.tax_roll import record_board_action
from enforcement.acts.violations import create_violation
from enforcement.models import SPENT, Complaint, TaxRollItem
from maps.distances import VILLAGE, driving_order, in_feet
from permits.inspections.acts.corrective_actions import close_correction
from permits.inspections.acts.record_inspection import record_inspection
from permits.inspections.checklists import ChecklistAnswer, checklist_for
from permits.inspections.rounds import make_round
from permits.maintenance import reminder_letters
from permits.maintenance.acts import reminders
from permits.maintenance.acts.listing import correct_listing, open_listing, record_authority
from permits.maintenance.acts.practices import save_practice
from permits.maintenance.models import InventoryLine
from permits.maintenance.reply_links import reply_link, report_link
from somerset.demo.site_story import sample_photograph
from somerset.reports.board import practice_counts
from tests.county import feature, outline, place_in
from tests.map_files import geojson, written
from tests.support import answers_on, body_of, letter_text, on_case, owed, strike, submit, text_of, work_text

THREATS = ("15-8-10", "15-8-13", "15-8-8", "tax roll", "you must", "forfeiture", "warrant")


@pytest.fixture
def pond(people, at):
    at("2027-05-03")
    owner = {"owner": "Pat Owner", "owner_address": "9 Elm Street"}
    return open_listing(people["clerk"], name="Mill pond", kind="wet_pond", address="9 Elm Street", **owner)


def inspect(pond, people, *faults, **more):
    checklist = [
        ChecklistAnswer(what, *(("correct", "Fix it") if any(word in what for word in faults) else ("ok",)))
        for what in checklist_for(pond)
    ]
    return record_inspection(
        pond,
        people["inspector"],
        kind="maintenance",
        done_on=date(2027, 5, 3),
        checklist=checklist,
        correct_by=date(2027, 6, 1),
        **more,
    )


def violation_at(pond, people):
    return create_violation(
        people["inspector"], permit_number=pond.case.number, nature="Blocked", began_on=date(2027, 5, 3)
    )


def listed(client, only):
    return [line.name for line in client.get("/ponds/", {"only": only}).context["page"]]


@pytest.mark.parametrize(
    ("faults", "condition"),
    [((), "good"), (("trash",), "fair"), (("outlet",), "poor"), (("trash", "inlets", "vegetation"), "poor")],
)
def test_the_checklist_gives_a_condition_and_striking_takes_it_back(pond, people, faults, condition):
    inspect(pond, people, *faults)
    assert InventoryLine.objects.get().condition == condition
    strike(pond, people["inspector"], "record_inspection")
    assert InventoryLine.objects.get().condition == ""


def test_with_no_authority_the_village_only_asks(pond, people, at):
    inspect(pond, people, "outlet")
    letters = [letter_text(pond.case, "inspection_report")]
    inspect(pond, people, refused=True)
    letters.append(letter_text(pond.case, "inspection_report"))
    for letter in letters:
        assert "This is a request, and not an order" in letter
        assert [phrase for phrase in (*THREATS, "right of appeal") if phrase in letter] == []
    assert set(owed(pond.case)) == {"follow_up_request", "maintenance_inspection"}
    with pytest.raises(Refused, match="can only ask"):
        violation_at(pond, people)
    at("2029-01-01")
    sweep()
    assert pond.case.letters.count() == 2


def test_the_reply_link_only_asks_too(pond, people):
    link = reply_link(pond, "inspection", inspect(pond, people, "outlet").pk)
    assert "If you can, by June 1, 2027" in text_of(Client().get(link))
    said = text_of(submit(Client(), report_link(pond), reporter="Pat", maintenance="Mowed", working="no"))
    assert "The Village has your report" in said
    assert [phrase for phrase in ("your duty", "next report") if phrase in said] == []


def test_another_authority_is_cited_and_the_chapter_is_not(pond, people):
    record_authority(
        pond, people["clerk"], basis="other", words="the easement of 1998", document_number="555"
    )
    inspect(pond, people, "outlet")
    violation = violation_at(pond, people)
    order = issue_notice(violation, people["inspector"], remedy="Clear it", comply_by=date(2027, 6, 1))
    for letter in (letter_text(pond.case, "inspection_report"), letter_text(violation.case, "notice")):
        assert "the easement of 1998, recorded as document 555" in letter
        assert [phrase for phrase in ("15-8", "tax roll", "forfeiture") if phrase in letter] == []
        assert "appeal this to the Village Plan Commission." in letter
    record_service(violation, people["inspector"], order=order, served_how="hand", served_on=date(2027, 5, 3))
    owed_by_owner = violation.case.tasks.get(role="applicant")
    assert owed_by_owner.consequence.endswith("may take the steps that its notice describes.")
    assert not stop_work.open_to(violation, {"inspector"})


def test_another_authority_is_cited_through_the_bill_and_the_referral(pond, people, as_):
    record_authority(pond, people["clerk"], basis="other", words="the easement of 1998")
    correct_listing(pond, people["clerk"], title="Mill pond", parcels=["181-1020-10-000"])
    violation, inspector, on = violation_at(pond, people), people["inspector"], date(2027, 5, 3)
    record_work(violation, inspector, why="emergency", on=on, description="Cleared it")
    add_cost(violation, inspector, kind=SPENT[0], description="Crew", amount=Decimal(90), on=on)
    bill_costs(violation, inspector)
    refer_to_attorney(violation, inspector, request="An injunction")
    for kind in ("bill", "referral"):
        assert "the easement of 1998" in (letter := letter_text(violation.case, kind))
        assert [phrase for phrase in ("Chapter 15-8", "15-8-13", "Forfeiture") if phrase in letter] == []
    board = {"resolution": "27-1", "kind": TaxRollItem.Kind.values[0], "year": 2027, "confirmed": True}
    record_board_action(violation, people["clerk"], on=on, shares={"181-1020-10-000": Decimal(90)}, **board)
    assert b"181-1020-10-000" in body_of(as_("clerk").get("/office/tax-roll/2027.csv"))
    court = {"court": "Municipal", "outcome": "A nuisance", "a_day": Decimal(500), "days": 1}
    record_judgment(violation, inspector, on=on, **court)


def test_refused_entry_at_a_pond_calls_for_a_warrant_and_bars_no_permit(pond, people):
    record_authority(pond, people["clerk"], basis="agreement")
    inspect(pond, people, refused=True)
    assert "warrant" in owed(pond.case)
    violation = violation_at(pond, people)
    record_reinspection(violation, people["inspector"], on=date(2027, 5, 3), found="refused", notes="Gate")
    assert "warrant" in violation.case.events.of("record_reinspection").get().text
    assert not pond.prerequisites.exists()


def test_a_pond_known_only_by_its_place_can_have_a_violation(people, at):
    at("2027-05-03")
    pond = open_listing(people["clerk"], name="Far pond", owner="Pat", owner_address="9 Elm", **place_in(1))
    record_authority(pond, people["clerk"], basis="earlier")
    assert violation_at(pond, people).case.title == "Violation at Far pond"


def test_a_complaint_can_be_linked_to_a_pond(pond, people):
    case = Case.objects.create(kind="complaint", site=Site.objects.create(), before_village=True)
    complaint = Complaint.objects.create(case=case, seen_on=date(2027, 5, 3), received_on=date(2027, 5, 3))
    link_complaint(complaint, people["clerk"], number=pond.case.number)
    assert complaint.about.get() == pond.case


def test_the_village_neither_writes_to_itself_nor_cites_itself(people, as_, at):
    at("2027-05-03")
    pond = open_listing(people["clerk"], name="Hall pond", kind="wet_pond", address="Hall")
    record_authority(pond, people["clerk"], basis="village")
    assert listed(as_("clerk"), "no_owner") == []
    action = inspect(pond, people, "outlet").corrective_actions.get()
    close_correction(
        pond, people["inspector"], action=action, outcome="open", note="Seen", due_on=date(2027, 7, 1)
    )
    assert not pond.case.letters.uninformed().exists()
    with pytest.raises(Refused, match="the Village's own"):
        violation_at(pond, people)


@pytest.mark.parametrize("is_the_villages", [True, False])
def test_nothing_is_left_to_pass_on_to_the_village_or_to_nobody(people, at, is_the_villages):
    at("2027-05-03")
    Village.objects.update(address="110 Spring Street")
    pond = open_listing(people["clerk"], name="Pond", kind="wet_pond", is_the_villages=is_the_villages)
    action = inspect(pond, people, "outlet").corrective_actions.get()
    for outcome in ("open", "closed"):
        close_correction(
            pond, people["inspector"], action=action, outcome=outcome, note="Seen", due_on=date(2027, 7, 1)
        )
    assert not pond.case.outbox_messages.filter(owed=True, to="").exists()


def test_a_renamed_pond_keeps_its_history_and_a_visit_that_was_under_way(pond, people, as_):
    inspect(pond, people, "trash")
    practice, clerk = pond.practices.get(), as_("clerk")
    on_the_phone = [ChecklistAnswer(what, "ok") for what in checklist_for(pond)]
    submit(clerk, on_case(pond.case, "save_practice", practice.pk), name="Old pond", schedule="Mow it.")
    assert InventoryLine.objects.get().name == "Old pond"
    assert clerk.get(practice.get_absolute_url()).context["history"][0]["faults"] == ["Fix it"]
    form = text_of(as_("inspector").get(on_case(pond.case, "record_inspection")))
    assert "Last time: needs corrective action. Still open" in form
    record_inspection(
        pond, people["inspector"], kind="maintenance", done_on=date(2027, 5, 3), checklist=on_the_phone
    )
    assert InventoryLine.objects.get().condition == "good"


def test_a_struck_photograph_leaves_the_history_and_the_checklist(pond, people, as_):
    line = ChecklistAnswer(checklist_for(pond)[0], "ok", photographs=[picture := sample_photograph()])
    record_inspection(
        pond, people["inspector"], kind="maintenance", done_on=date(2027, 5, 3), checklist=[line]
    )
    pages = (pond.practices.get().get_absolute_url(), on_case(pond.case, "record_inspection"))
    address = reverse("photograph", args=[picture.pk]).encode()
    assert all(address in as_("inspector").get(url).content for url in pages)
    strike_photograph(pond, people["inspector"], photographs=[str(picture.pk)], reason="Another pond")
    assert not any(address in as_("inspector").get(url).content for url in pages)


def test_a_pond_that_was_filled_in_is_no_longer_due(pond, people):
    save_practice(pond, people["clerk"], practice=pond.practices.get(), retired=True)
    assert owed(pond.case) == {}


def test_a_struck_listing_leaves_the_map_and_its_round(people, as_):
    pond = open_listing(people["clerk"], name="Twin pond", **place_in(1))
    made, inspector = make_round(people["inspector"], [pond.case_id]), as_("inspector")
    strike(pond, people["clerk"], "list_site")
    assert b"Twin pond" not in body_of(inspector.get("/map.geojson"))
    # A form that cannot be fetched would stop the phone from keeping the rest.
    assert b"data-field-form" not in inspector.get(made.get_absolute_url()).content


def test_an_agreement_under_the_chapter_brings_its_duties(pond, people):
    record_authority(pond, people["clerk"], basis="agreement", report_months=12)
    inspect(pond, people, "outlet")
    assert "tax roll" in letter_text(pond.case, "inspection_report")
    assert owed(pond.case) == {
        "corrective_action": "2027-06-01",
        "owners_report": "2028-05-03",
        "maintenance_inspection": "2030-05-03",
    }
    assert violation_at(pond, people).basis == "agreement"


def test_the_list_answers_at_a_glance(pond, people, as_, at):
    open_listing(people["clerk"], name="Stray swale", address="Oak Street")
    open_listing(people["clerk"], name="Hall garden", address="Hall", is_the_villages=True)
    inspect(pond, people, "outlet")
    at("2027-06-02")
    clerk = as_("clerk")
    assert {only: listed(clerk, only) for only in ("poor", "overdue", "no_owner", "no_agreement")} == {
        "poor": ["Mill pond"],
        "overdue": ["Mill pond"],
        "no_owner": ["Stray swale"],
        "no_agreement": ["Mill pond", "Stray swale"],
    }
    assert practice_counts(2027)["Practices inspected"] == 1
    assert as_("applicant").get(pond.practices.get().get_absolute_url()).status_code == 404


def test_a_listing_is_no_application_or_permit(pond, api):
    assert api("clerk").get("/api/v1/applications/").json()["results"] == []
    assert api("clerk").get("/api/v1/practices/").json()["results"][0]["owner"] == "Pat Owner"
    assert Client().get(f"/permits/{pond.case.number}/").status_code == 404
    assert pond.case.number.encode() not in body_of(Client().get("/register/permits.csv"))


def test_a_permitted_sites_practices_are_in_it_too(permitted, as_):
    submit(as_("inspector"), on_case(permitted.application.case, "start_inventory"))
    assert set(InventoryLine.objects.values_list("kind", "is_built")) == {
        ("wet_pond", False),
        ("infiltration_basin", False),
    }


def test_one_action_sends_the_years_reminders_once(pond, people, as_):
    open_listing(people["clerk"], name="Stray swale", address="Oak Street")
    assert "written for 1 site" in text_of(submit(as_("clerk"), "/ponds/reminders/"))
    submit(as_("clerk"), "/ponds/reminders/")
    assert pond.case.letters.count() == 1
    assert "This is a request" in letter_text(pond.case, "upkeep_reminder")


@pytest.mark.parametrize("trouble", [RuntimeError("Broken."), PermissionDenied(), Refused("Not now.")])
def test_a_pond_that_cannot_be_written_to_is_named_and_stops_none(pond, people, as_, monkeypatch, trouble):
    owner = {"owner": "Lee Owner", "owner_address": "2 Oak Street"}
    later = open_listing(people["clerk"], name="Oak pond", address="Oak Street", **owner)
    write_notice = reminder_letters.write_notice

    def fail_for_one(ctx, *arguments, **options):
        if ctx.case == pond.case:
            raise trouble
        return write_notice(ctx, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(reminder_letters, "write_notice", fail_for_one)
        submit(as_("clerk"), "/ponds/reminders/")
        page = text_of(submit(as_("clerk"), "/ponds/reminders/"))
    assert (pond.case.letters.count(), later.case.letters.count()) == (0, 1)
    assert f"until it has one. {pond.case}" in page
    assert pond.case.events.of(reminders.NOT_WRITTEN).count() == 1
    assert "reminder, which could not be written" in work_text(people["clerk"])
    assert "written for 1 site" in text_of(submit(as_("clerk"), "/ponds/reminders/"))
    assert "could not be written" not in work_text(people["clerk"])


def test_an_owner_with_no_address_is_named_and_not_passed_over(pond, people, as_):
    pond.responsibilities.create(person=add_person(Details("Lee Owner")), since=today())
    assert "No address is on record" in text_of(submit(as_("clerk"), "/ponds/reminders/"))
    assert "Find an address for whoever maintains" in work_text(people["clerk"])


def test_the_office_edits_a_checklist(pond, as_):
    submit(as_("inspector"), "/office/checklists/", serious="the fence is whole")
    assert checklist_for(pond) == ["Mill pond: the fence is whole", "Mill pond: maintained and working"]


def bring_in(client, name, content):
    preview = client.post("/ponds/load/", {"file": ContentFile(content, name)})
    if b'name="load"' not in preview.content:
        return text_of(preview)
    return text_of(
        client.post("/ponds/load/", answers_on(preview) | {"load": preview.context["shown"]}, follow=True)
    )


ROWS = [
    ["Pond name", "Type", "Owner", "Year", "Address", "Last inspected", "Condition", "Depth"],
    ["Mill pond", "Wet detention", "O’Neil", 1998, "9 Elm St", "5/6/2021", "Poor", 6],
]


def workbook(_):
    book = Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(file := BytesIO())
    return "ponds.xlsx", file.getvalue()


SHAPES = [feature(outline(1), Name="Mill pond", Type="Wet detention", Owner="O’Neil", Year=1998, Depth=6)]


@pytest.mark.parametrize(
    "make",
    [
        workbook,
        lambda _: ("ponds.csv", "\r\n".join(";".join(map(str, row)) for row in ROWS).encode("cp1252")),
        lambda _: ("ponds.geojson", geojson(SHAPES)),
        lambda folder: written(folder, "ponds.shp", SHAPES),
        lambda folder: written(folder, "ponds.kml", SHAPES, crs="EPSG:4326"),
    ],
)
def test_an_inventory_loads_from_each_format_and_only_once(as_, tmp_path, make):
    name, content = make(tmp_path)
    assert "Added 1 practice" in bring_in(as_("clerk"), name, content)
    assert "1 that the portal already has" in bring_in(as_("clerk"), name, content)
    line = InventoryLine.objects.get()
    assert (line.name, line.kind, line.owner, line.practice.year_built) == (
        "Mill pond",
        "wet_pond",
        "O’Neil",
        1998,
    )
    assert line.practice.design == "Depth: 6"
    assert line.condition == "poor" if name.endswith((".csv", ".xlsx")) else len(line.practice.outline) == 4


@pytest.mark.parametrize("inspected", ["2021-05-06T09:30:00", "2021-05-06T14:30:00"])
def test_a_map_may_give_the_time_of_the_last_inspection(as_, inspected):
    shapes = [feature(outline(1), Name="Mill pond", Inspected=inspected, Condition="Good")]
    assert "Added 1 practice" in bring_in(as_("clerk"), "ponds.geojson", geojson(shapes))
    assert InventoryLine.objects.get().inspected_on == date(2021, 5, 6)


def test_the_portals_own_download_adds_nothing(people, as_):
    open_listing(people["clerk"], name="Far pond", kind="wet_pond", **place_in(1))
    download = body_of(as_("clerk").get("/ponds/", {"as": "xlsx"}))
    assert "1 that the portal already has" in bring_in(as_("clerk"), "ponds.xlsx", download)


def test_one_bad_row_loads_nothing(as_):
    said = bring_in(as_("clerk"), "p.csv", b"Name,Lat,Long\nA,45.12,-92.67\nB,-92.67,45.12\n")
    assert "Row 3. Its latitude and longitude are swapped" in said
    assert not InventoryLine.objects.exists()


@pytest.mark.parametrize("seed", range(10))
def test_the_driving_order_is_near_the_shortest(seed):
    chance = Random(seed)
    places = [
        (VILLAGE[0] + chance.uniform(-0.02, 0.02), VILLAGE[1] + chance.uniform(-0.02, 0.02)) for _ in range(6)
    ]

    def feet(order):
        loop = [in_feet(place) for place in (VILLAGE, *(places[at] for at in order), VILLAGE)]
        return sum(map(dist, loop, loop[1:]))

    assert sorted(order := driving_order(places)) == list(range(6))
    assert feet(order) <= 1.1 * min(map(feet, permutations(range(6))))
