"""Money stays true after a slip."""

from datetime import date
from decimal import Decimal

import pytest

from casework.acts.forms import NeedsConfirmation
from casework.exceptions import Refused
from casework.ledger.acts import record_refund, transfer_payment
from casework.localtime import today
from enforcement.acts import compliance, costs, tax_roll
from enforcement.acts.bills import bill_costs
from enforcement.acts.guarantees import take_from_guarantee
from enforcement.acts.payments import record_cost_payment
from enforcement.acts.reversals import reverse_cost
from enforcement.acts.violations import correct_violation
from permits.applications.acts.corrections import correct_date
from permits.applications.acts.filing import withdraw
from permits.fees import ledger
from permits.fees.acts.payments import record_payment
from permits.guarantees.acts import posting, releases
from permits.guarantees.ledger import has_served_its_purpose, held, shortfall
from permits.off_site.acts import charges
from permits.off_site.acts.treatment import approve_off_site
from permits.off_site.models import Facility
from permits.off_site.models import owed as off_site_owed
from somerset.demo.dispute_story import post_letters
from tests.amending import amend
from tests.support import body_of, duties, fresh, letter_text, live_letters, owed, strike, work_text

DRAW = {"portion": "construction", "amount": Decimal(500), "on": date(2027, 3, 1), "reason": "Silt fence."}


def draw_on_the_site(story):
    releases.give_notice_of_default(story.application, story.inspector, unmet="No fence.")
    releases.draw_on_guarantee(story.post_letters().application, story.inspector, **DRAW)


def add_cost(found, amount):
    costs.add_cost(
        found.violation, found.inspector, kind="labor", description="More", amount=Decimal(amount), on=today()
    )


def test_a_draw_on_the_site_pays_its_named_costs_once(costly, permitted):
    draw_on_the_site(permitted)
    with pytest.raises(Refused, match="no longer called for"):
        take_from_guarantee(costly.violation, costly.inspector)
    assert (
        held(permitted.application),
        costly.violation.owed,
        owed(costly.violation.case).get("recover_costs"),
    ) == (9500, 0, None)
    assert "It pays the Village's costs in V-2027-0001" in letter_text(
        permitted.application.case, "guarantee_2"
    )
    strike(permitted.application, permitted.inspector, "draw_on_guarantee")
    assert (held(permitted.application), costly.violation.owed) == (10000, 500)


@pytest.mark.parametrize(("afresh", "left"), [(False, 9500), (True, 9000)])
def test_a_draw_made_before_the_cost_was_entered_counts_first(permitted, violated, afresh, left):
    draw_on_the_site(permitted.guarantee())
    violated.village_work("500")
    take_from_guarantee(violated.violation, violated.inspector, afresh=afresh)
    assert (held(permitted.application), violated.violation.owed) == (left, 0)


def test_a_surplus_outlasts_its_violation_until_it_is_paid_back(costly, people):
    violation, inspector = costly.violation, costly.inspector
    take_from_guarantee(violation, inspector)
    reverse_cost(violation, inspector, cost=violation.costs.first(), reason="Not ours.")
    compliance.close_violation(violation, inspector, reason="Done.")
    assert "Pay back $500.00" in work_text(people["clerk"])
    record_refund(
        violation, people["clerk"], ledger="costs", amount=Decimal(500), on=today(), reference="Check 9"
    )
    assert (violation.owed, owed(violation.case)) == (0, {})
    assert "paid back $500.00" in letter_text(violation.case, "refund")


def test_a_later_bill_replaces_the_earlier(violated, people):
    violation = violated.village_work("500").violation
    bill_costs(violation, violated.inspector)
    post_letters(people, violation.case)
    add_cost(violated, 200)
    bill_costs(violation, violated.inspector)
    assert len(live_letters(violation.case, "bill")) == 1
    text = letter_text(violation.case, "bill")
    assert "$700.00" in text
    assert "replaces the bill of March 1, 2027" in text


@pytest.fixture
def on_roll(violated, people, at):
    violation = violated.village_work("500").violation
    bill_costs(violation, violated.inspector)
    at("2027-05-03")
    shares = {"181-9001-00-000": Decimal(500)}
    tax_roll.record_board_action(
        violation, people["clerk"], on=today(), resolution="R-1", kind="charge", year=2027, shares=shares
    )
    return violation


def test_a_payment_after_the_boards_action_comes_off_the_roll(on_roll, people, as_):
    def tax_file():
        return body_of(as_("clerk").get("/office/tax-roll/2027.csv")).decode()

    def pay(amount):
        record_cost_payment(
            on_roll, people["clerk"], amount=Decimal(amount), on=today(), reference=f"Check {amount}"
        )

    compliance.close_violation(on_roll, people["inspector"], reason="On the roll.")
    pay(200)
    assert "181-9001-00-000,300.00" in tax_file()
    assert "Balance after this payment $300.00" in letter_text(on_roll.case, "cost_receipt")
    pay(300)
    assert "181-9001" not in tax_file()
    assert (on_roll.owed, on_roll.on_roll) == (0, 0)
    strike(on_roll, people["clerk"], "record_cost_payment")
    assert "181-9001-00-000,300.00" in tax_file()


def test_the_tax_file_keeps_the_name_that_the_board_acted_on(on_roll, people, as_):
    before = body_of(as_("clerk").get("/office/tax-roll/2027.csv"))
    details = {
        "name": "Another LLC",
        "address": "2 Road",
        "began_on": on_roll.began_on,
        "parcels": ["181-9001-00-000"],
    }
    correct_violation(on_roll, people["inspector"], reason="Renamed.", confirmed=True, **details)
    assert body_of(as_("clerk").get("/office/tax-roll/2027.csv")) == before
    assert b"Hardware store LLC" in before


def test_a_corrected_arrival_brings_the_rate_of_its_day(new_draft, people):
    amend("2027-02-15", fee_per_acre=60)
    story = new_draft("6.5").meet().fill_in().file().pay()
    assert ledger.fee(story.application) == 390
    correct_date(story.application, story.clerk, which="form", arrived_on=date(2027, 2, 10), reason="Stamp.")
    assert (ledger.fee(story.application), ledger.balance(story.application)) == (325, -65)
    assert "Pay back $65.00" in work_text(story.clerk)
    refund = {"ledger": "fee", "on": today(), "reference": "Check 9"}
    with pytest.raises(Refused, match=r"Only .65.00 is owed back"):
        record_refund(story.application, story.clerk, amount=Decimal(390), **refund)
    record_refund(story.application, story.clerk, amount=Decimal(65), **refund)
    assert (ledger.balance(story.application), duties(story), fresh(story).state) == (0, {}, "under_review")


def test_a_payment_on_the_wrong_case_is_moved_with_its_day(story, new_draft, at):
    right = new_draft(title="Another store").meet().fill_in().file()
    at("2027-03-10")
    payment = f"fee-{ledger.payments(story.application).get().pk}"
    transfer_payment(
        story.application,
        story.clerk,
        payment=payment,
        to="sw-2027-0002",
        toward="fee",
        reason="Wrong case.",
        confirmed=True,
    )
    assert (fresh(story).state, fresh(right).complete_on) == ("incomplete", date(2027, 3, 1))
    assert [len(live_letters(played.application.case, "payment_receipt")) for played in (story, right)] == [
        0,
        1,
    ]
    strike(story.application, story.clerk, "transfer_payment")
    assert (fresh(story).complete_on, fresh(right).state) == (date(2027, 3, 1), "incomplete")


def test_the_same_check_entered_twice_is_questioned(ready):
    check = {
        "method": "check",
        "amount": Decimal(100),
        "received_on": today(),
        "payer": "A",
        "reference": "7",
    }
    record_payment(ready.file().application, ready.clerk, **check)
    with pytest.raises(NeedsConfirmation, match="already on the record"):
        record_payment(ready.application, ready.clerk, **check)


@pytest.fixture
def use_facility(story):
    facility = Facility.objects.create(
        name="North pond",
        location="North",
        system_plan="2020",
        in_place_on=date(2020, 1, 1),
        capacity_acres=10,
        maintainer="Village",
        easements="1",
    )

    def use(fee=0):
        terms = {"acres": Decimal(6), "standards": ["peak_flow"], "fee": Decimal(fee), "basis": "By acre."}
        approve_off_site(story.application, story.inspector, facility=facility, **terms)
        return facility

    return use


def test_a_site_counts_once_against_a_facility(use_facility):
    use_facility()
    assert use_facility().acres_left == 4


def test_a_fee_for_treatment_is_owed_back_when_the_project_is_withdrawn(story, use_facility):
    use_facility(fee=900)
    charges.record_charge_payment(
        story.application, story.clerk, amount=Decimal(900), on=today(), reference="Check"
    )
    withdraw(story.application, story.applicant)
    assert (off_site_owed(story.application), ledger.balance(story.application), set(duties(story))) == (
        -900,
        0,
        {"refund"},
    )


def post(story, number, amount, **details):
    usual = {
        "kind": "letter_of_credit",
        "issuer": f"Bank {number}",
        "on": today(),
        "expires_on": date(2028, 1, 1),
    }
    posting.post_guarantee(
        story.application, story.clerk, number=number, construction=Decimal(amount), **usual | details
    )


@pytest.fixture
def required(permitted):
    posting.set_guarantee(
        permitted.application, permitted.inspector, construction=Decimal(1000), yearly=Decimal(0), years=0
    )
    return permitted


def test_a_letter_of_credit_posted_twice_is_questioned(required):
    post(required, "1", 500)
    with pytest.raises(NeedsConfirmation, match="already on the record"):
        post(required, "1", 500)


def test_a_lapsed_instrument_secures_nothing(required, at):
    at("2027-05-03")
    lapsed = {"on": date(2027, 3, 2), "expires_on": date(2027, 4, 1)}
    with pytest.raises(NeedsConfirmation, match="secures nothing"):
        post(required, "1", 1000, **lapsed)
    post(required, "1", 1000, confirmed=True, **lapsed)
    assert shortfall(required.application) == 1000
    assert "post_guarantee" in duties(required)
    assert "secures nothing. $1,000.00 must still be posted" in letter_text(
        required.application.case, "guarantee_1"
    )


def test_a_release_tells_each_issuer_its_own_amount(required):
    post(required, "1", 300)
    post(required, "2", 700)
    releases.release_guarantee(
        required.application,
        required.inspector,
        portion="construction",
        amount=Decimal(400),
        on=today(),
        reason="A stage.",
    )
    text = letter_text(required.application.case, "guarantee_3")
    assert "Bank 1: $300.00" in text
    assert "Bank 2: $100.00" in text


@pytest.mark.parametrize(
    ("party", "releasable"), [("Sample Association", True), ("Hardware store LLC", False)]
)
def test_maintenance_is_released_when_the_recorded_agreement_names_another(guaranteed, party, releasable):
    guaranteed.draft_agreement(party=party).record_agreement().begin_work().complete()
    assert not has_served_its_purpose(guaranteed.application, "maintenance")
    assert has_served_its_purpose(guaranteed.sign_off().application, "maintenance") == releasable


def test_a_bill_never_stands_for_less_than_is_owed_or_goes_out_for_more(violated, people):
    violation, inspector = violated.village_work("500").violation, violated.inspector
    record_cost_payment(violation, inspector, amount=Decimal(400), on=today(), reference="Check")
    bill_costs(violation, inspector)
    post_letters(people, violation.case)
    strike(violation, inspector, "record_cost_payment")
    assert (violation.billed_on, set(owed(violation.case))) == (None, {"recover_costs"})
    add_cost(violated, 5000)
    bill_costs(violation, inspector)
    strike(violation, inspector, "add_cost")
    assert (violation.billed_on, list(violation.case.letters.uninformed().filter(kind="bill"))) == (None, [])


def test_a_refund_follows_its_payment_and_names_the_payer(ready):
    application, clerk = ready.file().application, ready.clerk
    record_payment(
        application,
        clerk,
        method="cash",
        amount=Decimal(3000),
        received_on=today(),
        payer="Sample Bank",
        confirmed=True,
    )
    refund = {"ledger": "fee", "amount": Decimal(2700), "reference": "Check 9"}
    with pytest.raises(Refused, match="The money arrived on March 1"):
        record_refund(application, clerk, on=date(2027, 2, 1), **refund)
    record_refund(application, clerk, on=today(), **refund)
    assert "Paid back to Sample Bank" in letter_text(application.case, "refund")
    with pytest.raises(Refused, match="since been paid back"):
        strike(application, clerk, "record_payment")
