import csv
import io
from datetime import date
from decimal import Decimal
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from casework.deadlines.sweep import sweep
from casework.exceptions import Refused
from casework.letters.models import OutboxMessage
from casework.localtime import today
from enforcement.acts import compliance, court, orders
from enforcement.acts.bills import bill_costs
from enforcement.acts.guarantees import take_from_guarantee
from enforcement.acts.service import record_service
from enforcement.acts.tax_roll import record_board_action
from enforcement.forms.costs import equal_shares
from enforcement.models import Complaint, Violation
from permits.guarantees.ledger import drawable
from somerset.demo.dispute_story import ViolationStory, complain
from somerset.demo.site_story import sample_photograph
from tests.support import (
    answers_on,
    body_of,
    fresh,
    hidden_fields,
    letter_text,
    on_case,
    owed,
    page_text,
    submit,
    text_in_pdf,
    text_of,
)


@pytest.fixture
def grading(people, at):
    at("2027-03-01")
    return ViolationStory(
        people,
        "Grading with no permit.",
        location="7 Pit Road",
        parcels=["181-1000-00-001", "181-1000-00-002"],
        name="=Digger <b>LLC</b>",
        address="PO Box 1",
        email="digger@example.org",
    )


@pytest.fixture
def on_permit(permitted, people):
    return ViolationStory(people, "No pond.", permit_number=permitted.application.case.number)


def public_page(story):
    return text_of(Client().get(reverse("permit_status", args=[story.application.case.number])))


def test_a_complaint_is_anonymous_tracked_and_made_once(people, as_):
    visitor = Client()
    photograph = SimpleUploadedFile("mud.jpg", sample_photograph().file.read())
    sent = hidden_fields(visitor.get("/complaints/new/")) | {
        "location": "Pit Road",
        "problem": "Mud",
        "seen_on": today(),
    }
    link = visitor.post("/complaints/new/", sent | {"photographs": photograph}).url
    assert visitor.post("/complaints/new/", sent).url == link
    complaint = Complaint.objects.get()
    assert complaint.photographs.count() == 1
    submit(
        as_("inspector"),
        on_case(complaint.case, "dispose_of_complaint"),
        disposition="unfounded",
        explanation="A garden.",
    )
    assert "found no violation of Chapter 15-8 A garden." in text_of(visitor.get(link))
    assert owed(complaint.case) == {}


def test_complaints_are_rate_limited(people, settings):
    settings.ACCOUNT_RATE_LIMITS = {"public_form": "2/h/ip"}
    assert [Client().post("/complaints/new/").status_code for _ in range(3)] == [200, 200, 429]


def test_the_sites_parties_never_learn_who_complained(permitted, people, as_):
    complaint = complain(
        "200 Main Street",
        "Mud.",
        name="Secret Neighbor",
        email="secret@example.org",
        photographs=[sample_photograph()],
    )
    url = f"/violations/new/?complaint={complaint.pk}"
    form = answers_on(as_("inspector").get(url))
    assert (form["nature"], form["location"]) == ("Mud.", "200 Main Street")
    form["permit_number"] = permitted.application.case.number
    assert "complainant's own words" in text_of(as_("inspector").post(url, form))
    as_("inspector").post(url, form | {"nature": "Mud. On the road."})
    violation = Violation.objects.get()
    orders.issue_notice(violation, people["inspector"], remedy="Sweep.", comply_by=today())
    party = as_("applicant")
    seen = [
        text_of(party.get(case.get_absolute_url())) for case in (violation.case, permitted.application.case)
    ]
    seen += [message.body for message in OutboxMessage.objects.filter(to="applicant@example.org")]
    assert "Mud." in seen[0]
    assert not [text for text in seen if "secret" in text.lower() or complaint.case.number in text]
    assert party.get(complaint.case.get_absolute_url()).status_code == 404
    assert violation.photographs.count() == 1
    assert Complaint.objects.get().disposition == "violation"


def test_a_violation_opens_from_an_inspection_without_retyping(permitted, as_):
    inspection = permitted.inspect("construction", "Reset the silt fence.")
    url = f"/violations/new/?inspection={inspection.pk}"
    as_("inspector").post(url, answers_on(as_("inspector").get(url)))
    violation = Violation.objects.get()
    assert (violation.basis, violation.name) == ("permit", "Hardware store LLC")
    assert "Reset the silt fence." in violation.nature


def test_a_deemed_approval_and_an_agreement_are_enforced_too(story, people, at):
    at("2027-07-08")
    sweep()
    number = story.application.case.number
    assert ViolationStory(people, "No pond.", permit_number=number).violation.basis == "deemed"
    story.begin_work().complete().sign_off()
    assert ViolationStory(people, "Not mowed.", permit_number=number).violation.basis == "agreement"


def test_the_notice_has_its_four_parts_and_binds_only_once_served(grading):
    case = grading.violation.case
    order = orders.issue_notice(
        grading.violation, grading.inspector, remedy="Seed it.", comply_by=date(2027, 3, 9)
    )
    text = letter_text(case, "notice")
    for part in (
        "Grading with no permit.",
        "Seed it.",
        "All of it by March 9, 2027",
        "special charge",
        "=Digger <b>LLC</b>",
    ):
        assert part in text
    assert owed(case) == {"serve": "2027-03-02"}
    with pytest.raises(Refused, match="tracking number"):
        record_service(
            grading.violation, grading.inspector, order=order, served_how="certified", served_on=today()
        )
    grading.serve(order)
    assert owed(case) == {"comply": "2027-03-09"}


def test_a_stop_work_order_says_what_it_lacks_and_runs_from_the_later_step(grading, at, as_):
    violation, order = grading.violation, grading.stop()
    record_service(violation, grading.inspector, order=order, posted_on=today())
    assert "Still lacks certified mail, a copy to the Village Attorney" in page_text(
        as_("clerk"), violation.case
    )
    assert "ten_days" not in owed(violation.case)
    at("2027-03-03")
    with pytest.raises(Refused, match="must go by certified mail"):
        record_service(violation, grading.inspector, order=order, served_how="hand", served_on=today())
    record_service(
        violation, grading.inspector, order=order, served_how="certified", tracking="1", served_on=today()
    )
    assert owed(violation.case) == {"serve": "2027-03-02", "ten_days": "2027-03-13"}
    assert "STOP WORK" in text_in_pdf(
        body_of(as_("inspector").get(reverse("poster", args=[violation.case_id])))
    )


def test_a_cease_and_desist_order_runs_from_service(grading, at):
    order = grading.stop("cease")
    at("2027-03-05")
    grading.serve(order)
    assert owed(grading.violation.case) == {"ten_days": "2027-03-15"}


def test_suspension_needs_served_notice_and_shows_at_once(on_permit, permitted):
    violation, inspector = on_permit.violation, on_permit.inspector
    with pytest.raises(Refused, match="first have written notice"):
        orders.suspend_permit(violation, inspector, reasons="No pond.")
    on_permit.notice()
    order = orders.suspend_permit(violation, inspector, reasons="No pond.")
    assert "Permit suspended" in public_page(permitted)
    assert fresh(permitted).case.status == "Permit suspended"
    with pytest.raises(Refused, match="Retract this first"):
        compliance.close_violation(violation, inspector, reason="Done.")
    orders.retract_order(violation, inspector, order=order, reasons="Built.")
    assert "Work may go on under this permit through August 28, 2027" in public_page(permitted)


@pytest.mark.parametrize(("fixture", "says"), [("grading", "may not go ahead"), ("on_permit", "warrant")])
def test_refused_entry(request, fixture, says):
    story = request.getfixturevalue(fixture)
    compliance.record_reinspection(
        story.violation, story.inspector, on=today(), found="refused", notes="Gate locked."
    )
    assert says in story.violation.case.events.last().text


def test_costs_come_from_the_guarantee_and_then_a_bill(story, people):
    story.guarantee("1000", "100").permit()
    cited = ViolationStory(people, "No pond.", permit_number=story.application.case.number).village_work(
        "2400"
    )
    with pytest.raises(Refused, match="guarantee must be used first"):
        bill_costs(cited.violation, cited.inspector)
    take_from_guarantee(cited.violation, cited.inspector)
    bill_costs(cited.violation, cited.inspector)
    assert [drawable(story.application, portion) for portion in ("construction", "maintenance")] == [0, 0]
    assert "You owe the Village $900.00" in letter_text(cited.violation.case, "bill")


def test_the_tax_roll_takes_the_whole_bill_and_keeps_text_as_text(grading, people, as_, at):
    violation, shares = (
        grading.village_work("100.01").violation,
        {"181-1000-00-001": Decimal(50), "181-1000-00-002": Decimal(50)},
    )
    board = {"on": date(2027, 4, 5), "resolution": "@Res. 1", "kind": "charge", "year": 2027}
    with pytest.raises(Refused, match="no longer called for"):
        record_board_action(violation, people["clerk"], shares=shares, **board)
    bill_costs(violation, grading.inspector)
    at("2027-04-05")
    with pytest.raises(Refused, match=r"add up to \$100.00"):
        record_board_action(violation, people["clerk"], shares=shares, **board)
    url = on_case(violation.case, "record_board_action")
    as_("clerk").post(url, answers_on(as_("clerk").get(url)) | board)
    file = body_of(as_("clerk").get("/office/tax-roll/2027.csv"))
    read_back = csv.DictReader(io.TextIOWrapper(io.BytesIO(file), "utf-8-sig", newline=""))
    assert {row["Parcel"]: Decimal(row["Amount"]) for row in read_back} == {
        "181-1000-00-001": Decimal("50.01"),
        "181-1000-00-002": Decimal("50.00"),
    }
    rows = file.decode().splitlines()
    assert rows[1].startswith("181-1000-00-001,50.01,Special charge (Wis. Stat. 66.0627),2027,'=Digger")
    assert ",'@Res. 1," in rows[2]
    assert violation.owed == 0


@given(st.integers(0, 10**9), st.integers(1, 200))
def test_a_division_loses_no_cent(cents, parts):
    shares = equal_shares(Decimal(cents) / 100, parts)
    assert sum(shares) * 100 == cents
    assert max(shares) - min(shares) <= Decimal("0.01")


def test_forfeitures_count_both_ends_and_stay_in_range(grading, at):
    violation, order = grading.violation, grading.serve(grading.stop())
    at("2027-03-10")
    assert violation.forfeiture_range == (100, 2000)
    ruling = {"on": today(), "court": "Circuit court", "outcome": "Guilty."}
    for a_day, days, why in (
        ("9.99", 1, r"from \$10 to \$200"),
        ("200.01", 1, r"from \$10 to \$200"),
        ("10", 11, "only 10 days"),
    ):
        with pytest.raises(Refused, match=why):
            court.record_judgment(violation, grading.inspector, a_day=Decimal(a_day), days=days, **ruling)
    court.record_judgment(
        violation, grading.inspector, a_day=Decimal(200), days=10, retracted=[order.pk], **ruling
    )
    assert (violation.judgments.get().forfeiture, violation.owed, violation.orders.get().retracted_by) == (
        2000,
        0,
        "a court",
    )


def test_the_referral_has_the_evidence_in_one_file(grading, as_):
    grading.notice()
    court.refer_to_attorney(grading.violation, grading.inspector, request="An injunction.")
    archive = ZipFile(
        io.BytesIO(body_of(as_("inspector").get(reverse("evidence", args=[grading.violation.case_id]))))
    )
    texts = [text_in_pdf(archive.read(name)) for name in archive.namelist()]
    assert len(texts) == 3
    assert "served by certified mail SAMPLE 9407 1000" in texts[0]
    assert "An injunction." in texts[2]


def test_users_text_stays_on_one_line_in_a_header(people):
    story = ViolationStory(
        people, "Mud.", location="Road\r\nBcc: x@example.org", name="N", address="A", email="n@example.org"
    )
    story.notice()
    assert OutboxMessage.objects.get(to="n@example.org").subject.endswith("Road Bcc: x@example.org")


def test_an_order_binds_a_permit_that_is_issued_later(story, people):
    cited = ViolationStory(people, "Grading began early.", permit_number=story.application.case.number)
    order = cited.stop()
    with pytest.raises(Refused, match="An order is in force"):
        story.permit()
    assert story.permit(confirmed=True).application.permit.status == "Ordered to stop work"
    orders.retract_order(cited.violation, cited.inspector, order=order, reasons="It has a permit.")
    assert fresh(story).permit.status == "Permit issued"


def test_notice_to_someone_else_cannot_revoke_a_permit(permitted, people):
    cited = ViolationStory(
        people, "Mud.", permit_number=permitted.application.case.number, name="A lot owner", address="A"
    )
    cited.notice()
    with pytest.raises(Refused, match="held by Hardware store LLC"):
        cited.revoke()


def test_an_order_on_paper_runs_from_its_true_days(grading, at):
    at("2027-03-04")
    order = orders.stop_work(
        grading.violation, grading.inspector, kind="cease", activity="Grading.", issued_on=date(2027, 3, 2)
    )
    record_service(
        grading.violation, grading.inspector, order=order, served_how="hand", served_on=date(2027, 3, 2)
    )
    assert owed(grading.violation.case) == {"ten_days": "2027-03-12"}


def test_a_mistaken_finding_is_reopened(grading):
    compliance.record_reinspection(
        grading.violation, grading.inspector, on=today(), found="corrected", notes="Wrong site."
    )
    compliance.reopen_violation(grading.violation, grading.inspector, reason="Wrong site.", continues=True)
    assert (grading.violation.state, grading.violation.ended_on) == ("violation_open", None)
