"""Whose guarantee answers for the Village's costs, and what a reversal undoes."""

from datetime import date
from decimal import Decimal

import pytest

from casework.cases.acts.office import record_delivery
from casework.deadlines.sweep import sweep
from casework.exceptions import Refused
from casework.localtime import today
from enforcement.acts import costs
from enforcement.acts.bills import bill_costs
from enforcement.acts.guarantees import take_from_guarantee
from enforcement.acts.payments import record_cost_payment
from enforcement.acts.reversals import reverse_cost
from enforcement.acts.tax_roll import record_board_action
from enforcement.acts.violations import correct_violation
from enforcement.queries import next_roll_year
from permits.construction.acts.extensions import renew_permit
from permits.guarantees.acts.posting import reverse_guarantee_entry
from permits.guarantees.acts.releases import release_guarantee
from permits.guarantees.ledger import drawable
from somerset.demo.dispute_story import ViolationStory
from somerset.demo.site_story import SiteStory
from tests.support import fresh, letter_text, owed


def worked_on(site, **party):
    """Return a violation on the site, on which the Village has spent $2,400."""
    cited = ViolationStory(
        {"inspector": site.inspector, "clerk": site.clerk},
        "No pond.",
        permit_number=fresh(site).case.number,
        **party,
    )
    cited.notice()
    return cited.village_work().violation


def reverse(violation, people, kind):
    reverse_cost(violation, people["clerk"], cost=violation.costs.filter(kind=kind).first(), reason="A slip.")


def onto_the_roll(violation, people):
    shares = {"181-9001-00-000": violation.owed}
    record_board_action(
        violation, people["clerk"], on=today(), resolution="R-1", kind="charge", year=2027, shares=shares
    )


def test_a_lot_owner_is_billed_and_the_permittees_guarantee_is_left_alone(bonded):
    violation = worked_on(bonded, name="Lot Owner", address="9 Elm Street")
    with pytest.raises(Refused):
        take_from_guarantee(violation, bonded.inspector)
    bill_costs(violation, bonded.inspector)
    assert drawable(fresh(bonded), "construction") == 8000
    assert "You owe the Village $2,400.00" in letter_text(violation.case, "bill")


def test_the_guarantee_of_a_renewed_permit_answers_for_the_renewal(bonded, people, at):
    at("2027-09-15")
    sweep()
    violation = worked_on(
        SiteStory(people, renew_permit(bonded.application, bonded.applicant)).file().pay().permit()
    )
    with pytest.raises(Refused, match="guarantee must be used first"):
        bill_costs(violation, bonded.inspector)
    with pytest.raises(Refused, match=r"is owed \$2,400"):
        release_guarantee(
            bonded.application,
            bonded.inspector,
            portion="construction",
            amount=Decimal(7900),
            on=today(),
            reason="Most of it.",
        )
    take_from_guarantee(violation, bonded.inspector)
    assert (violation.owed, drawable(fresh(bonded), "construction")) == (0, 5600)


def test_a_draw_is_reversed_in_both_ledgers_or_neither(bonded, people):
    violation = worked_on(bonded)
    take_from_guarantee(violation, bonded.inspector)
    with pytest.raises(Refused, match=violation.case.number):
        reverse_guarantee_entry(
            bonded.application,
            bonded.inspector,
            entry=bonded.application.guarantee_entries.get(kind="draw"),
            reason="A slip.",
        )
    reverse(violation, people, "guarantee")
    assert (violation.owed, drawable(fresh(bonded), "construction")) == (2400, 8000)


def test_more_than_was_billed_cannot_go_on_the_tax_roll(story, people, at):
    violation = worked_on(story.guarantee("1000", "200").permit())
    take_from_guarantee(violation, story.inspector)
    bill_costs(violation, story.inspector)
    reverse(violation, people, "guarantee")
    at("2027-05-01")
    assert "recover_costs" in owed(violation.case)
    with pytest.raises(Refused, match="no longer called for"):
        onto_the_roll(violation, people)


def test_a_bill_that_a_payment_kept_from_going_is_called_for_again_if_that_is_reversed(permitted, people, at):
    bill_costs(violation := worked_on(permitted), permitted.inspector)
    record_cost_payment(violation, permitted.inspector, amount=Decimal(2400), on=today(), reference="Check 7")
    at("2027-05-01")
    reverse(violation, people, "payment")
    assert not violation.case.letters.filter(kind="bill", voided_on=None).exists()
    assert ("recover_costs" in owed(violation.case), "pay_costs" in owed(violation.case)) == (True, False)
    with pytest.raises(Refused, match="no longer called for"):
        onto_the_roll(violation, people)


def test_a_returned_check_gives_no_more_time(permitted, people, at):
    bill_costs(violation := worked_on(permitted), permitted.inspector)
    bill = violation.case.letters.get(kind="bill")
    record_delivery(violation, people["clerk"], letters=[str(bill.pk)], how="mailed", on=today())
    due_on = owed(violation.case)["pay_costs"]
    record_cost_payment(violation, permitted.inspector, amount=Decimal(2400), on=today(), reference="Check 7")
    at("2027-04-15")
    reverse(violation, people, "payment")
    assert owed(violation.case)["pay_costs"] == due_on
    assert violation.case.letters.get(kind="cost_receipt").voided_on == today()


def test_a_cost_leaves_the_tax_roll_before_it_is_reversed(permitted, people, at):
    bill_costs(violation := worked_on(permitted), permitted.inspector)
    at("2027-05-01")
    onto_the_roll(violation, people)
    with pytest.raises(Refused, match="tax roll's entry first"):
        reverse(violation, people, "labor")
    reverse(violation, people, "tax_roll")
    reverse(violation, people, "labor")
    assert (violation.owed, violation.case.letters.get(kind="tax_roll").voided_on) == (0, today())


def test_what_was_sent_to_the_wrong_party_lets_nothing_be_taken_from_the_right_one(bonded, people):
    violation = worked_on(bonded, name="Lot Owner", address="9 Elm Street")
    bill_costs(violation, bonded.inspector)
    details = {"name": bonded.application.applicant_name, "address": "1 Oak Street", "began_on": today()}
    correct_violation(violation, bonded.inspector, reason="The wrong party.", confirmed=True, **details)
    assert set(owed(violation.case)) == {"recover_costs"}
    with pytest.raises(Refused, match="earlier written notice"):
        take_from_guarantee(violation, bonded.inspector)
    with pytest.raises(Refused, match="must have been served"):
        costs.record_work(violation, bonded.inspector, why="default", on=today(), description="Mowing.")


def test_a_draw_that_is_reversed_after_the_bill_was_paid_is_billed_afresh(story, people):
    violation = worked_on(story.guarantee("1000", "10").permit())
    take_from_guarantee(violation, story.inspector)
    bill_costs(violation, story.inspector)
    record_cost_payment(violation, story.inspector, amount=violation.owed, on=today(), reference="Cash")
    reverse(violation, people, "guarantee")
    assert (violation.owed, violation.billed_on) == (1000, None)


@pytest.mark.parametrize(("on", "year"), [(date(2027, 11, 15), 2027), (date(2027, 11, 16), 2028)])
def test_the_roll_that_is_offered_is_one_still_to_be_billed(on, year):
    assert next_roll_year(on) == year
