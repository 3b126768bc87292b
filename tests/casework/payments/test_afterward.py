"""Bank payments that clear or fail, disputes and refunds at Stripe, and what the clerk must decide."""

from datetime import date
from decimal import Decimal

import pytest

from casework.ledger.acts import record_refund, record_returned_check, transfer_payment
from casework.ledger.posting import enter
from casework.ledger.queries import money_moved
from casework.payments import gateway
from casework.payments.lookups import follow_checkouts, look_up
from casework.payments.models import Checkout
from permits.applications.acts.drafts import open_application
from permits.applications.acts.paper import receive_on_paper
from permits.fees.acts.payments import record_payment
from somerset.demo.story import site
from tests.casework.payments.payer import Payer
from tests.stripe_server import KEY
from tests.support import (
    deadlines,
    fresh,
    letter_text,
    live_letters,
    mail_to,
    on_case,
    strike,
    submit,
    text_of,
    work_text,
)

PAID = ("2027-03-01", -300)


def questions(payer):
    return [found.text for found in payer.case.discrepancies.filter(settled_on=None)]


@pytest.fixture
def by_bank(payer, stripe):
    payer.begin()
    stripe.pay_by_bank()
    assert "has gone to the bank" in payer.come_back()
    return payer


@pytest.fixture
def twice(unpaid, payer, stripe):
    """Paid by check while Stripe's page was open, and then by card."""
    payer.begin()
    unpaid.pay()
    stripe.pay_by_card()
    stripe.deliver()
    return payer


def test_a_bank_payment_counts_from_the_day_that_it_was_sent(unpaid, by_bank, stripe, at):
    assert deadlines(unpaid)["deemed_approval"] == "2027-07-07"
    assert "is still clearing" in by_bank.panel()
    at("2027-03-05")
    stripe.clear()
    stripe.deliver()
    assert (by_bank.lines, by_bank.case.ledger.last().method) == ([PAID], "bank")
    assert "is still clearing" not in by_bank.panel()


def test_a_bank_payment_that_fails_is_a_returned_check(unpaid, by_bank, stripe, at):
    at("2027-03-04")
    stripe.bounce()
    at("2027-03-08")
    for event in stripe.events[::-1] * 2:
        stripe.deliver(event)
    assert by_bank.lines == [PAID, ("2027-03-04", 300)]
    assert deadlines(unpaid)["deemed_approval"] == "2027-07-07"
    assert ["insufficient funds" in mail.body for mail in mail_to("applicant", "was returned")] == [True]
    assert "The fee is paid in full." in by_bank.pay()


@pytest.mark.parametrize(("dated", "returned_on"), [(True, "2027-03-04"), (False, "2027-03-08")])
def test_news_of_a_failure_that_comes_first_gives_the_same_clock(
    unpaid, payer, stripe, at, dated, returned_on
):
    payer.begin()
    stripe.pay_by_bank()
    at("2027-03-04")
    stripe.bounce(dated=dated)
    at("2027-03-08")
    stripe.deliver()
    assert (payer.lines, deadlines(unpaid)["deemed_approval"]) == ([PAID, (returned_on, 300)], "2027-07-07")


def test_an_answer_that_was_overtaken_changes_nothing(by_bank, stripe, monkeypatch):
    earlier = gateway.fetch_statement(KEY, stripe.session["id"])
    stripe.bounce()
    stripe.deliver()
    monkeypatch.setattr(gateway, "fetch_statement", lambda *_: earlier)
    look_up(Checkout.objects.get())
    assert (Checkout.objects.get().state, by_bank.owes) == ("failed", 300)


def test_a_bank_account_that_must_be_verified_pays_nothing_until_it_is(unpaid, payer, stripe, at):
    payer.begin()
    stripe.pay_by_bank(verified=False)
    page = payer.come_back()
    assert ("Nothing has been paid yet." in page, "Pay $300.00 online" in page) == (True, False)
    assert "already under way" in text_of(payer.begin())
    at("2027-03-03")
    stripe.verify_bank()
    at("2027-03-04")
    follow_checkouts()
    assert fresh(unpaid).complete_on == date(2027, 3, 3)


def test_a_bank_account_that_is_never_verified_frees_the_balance(payer, stripe):
    payer.begin()
    stripe.pay_by_bank(verified=False)
    stripe.bounce()
    stripe.deliver()
    stripe.deliver()
    assert (payer.lines, len(mail_to("applicant", "was not made"))) == ([], 1)
    assert "Pay $300.00 online" in payer.panel()


def test_a_dispute_returns_the_payment_and_winning_it_pays_again(unpaid, payer, stripe, at):
    payer.pay()
    at("2027-03-20")
    stripe.dispute()
    at("2027-03-21")
    follow_checkouts()
    assert (payer.owes, len(mail_to("clerk", "returned"))) == (300, 1)
    at("2027-04-20")
    stripe.win_dispute()
    for event in stripe.events[::-1]:
        stripe.deliver(event)
    assert payer.lines == [PAID, ("2027-03-20", 300), ("2027-04-20", -300)]
    assert (fresh(unpaid).complete_on, questions(payer)) == (date(2027, 3, 1), [])


def test_an_inquiry_moves_no_money(payer, stripe):
    payer.pay()
    stripe.dispute(inquiry=True)
    stripe.deliver()
    assert (payer.lines, questions(payer)) == ([PAID], [])


def test_a_refund_at_stripe_of_an_overpayment_is_recorded_and_undone_if_it_fails(unpaid, twice, stripe, at):
    at("2027-03-02")
    stripe.refund(30_000)
    stripe.deliver()
    stripe.deliver()
    assert (twice.lines[-1], twice.owes, len(live_letters(twice.case, "refund"))) == (
        ("2027-03-02", 300),
        0,
        1,
    )
    assert "Pay back" not in work_text(unpaid.clerk)
    stripe.fail_refund()
    stripe.deliver()
    assert (twice.owes, live_letters(twice.case, "refund"), questions(twice)) == (-300, [], [])
    assert "Pay back $300.00" in work_text(unpaid.clerk)


def test_a_refund_that_the_clerk_also_entered_is_not_counted_twice(unpaid, twice, stripe):
    answers = {"amount": Decimal(100), "on": date(2027, 3, 1), "reference": "To the card"}
    record_refund(unpaid.application, unpaid.clerk, ledger="fee", **answers)
    stripe.refund(10_000)
    stripe.deliver()
    assert twice.owes == -200
    assert "may be the same one" in questions(twice)[0]


def test_a_refund_of_what_was_due_is_the_clerks_task_until_it_is_settled(unpaid, payer, stripe, as_):
    payer.pay()
    stripe.refund(30_000)
    stripe.deliver()
    stripe.deliver()
    [question] = questions(payer)
    assert question.startswith("Stripe refunded $300.00 on March 1, 2027")
    assert (payer.lines, len(mail_to("clerk", "online payment"))) == ([PAID], 1)
    assert "online payment" in work_text(unpaid.clerk)
    assert question in Payer(as_("clerk"), payer.case, "fee", stripe).panel()
    assert question not in payer.panel()
    url = on_case(payer.case, "settle_discrepancy", payer.case.discrepancies.get().pk)
    submit(as_("clerk"), url, note="Canceled the payment.")
    assert "online payment" not in work_text(unpaid.clerk)
    strike(unpaid.application, unpaid.clerk, "settle_discrepancy")
    assert "online payment" in work_text(unpaid.clerk)


def test_a_dispute_of_part_of_a_payment_is_left_to_the_clerk(payer, stripe):
    payer.pay()
    stripe.dispute(cents=10_000)
    stripe.win_dispute()
    stripe.deliver()
    assert (payer.lines, len(questions(payer))) == ([PAID], 2)


def test_a_return_that_the_clerk_entered_first_is_not_entered_again(unpaid, by_bank, stripe):
    entry = by_bank.case.ledger.last()
    record_returned_check(unpaid.application, unpaid.clerk, payment=entry, returned_on=date(2027, 3, 1))
    stripe.bounce()
    stripe.deliver()
    assert (by_bank.owes, questions(by_bank)) == (300, [])


def test_the_failure_of_a_payment_that_was_moved_names_the_case_that_has_it(
    unpaid, by_bank, stripe, new_draft
):
    other = new_draft(title="Bakery").meet().fill_in().file().application.case
    where = {"to": other.number, "toward": "fee", "reason": "The wrong case.", "confirmed": True}
    transfer_payment(
        unpaid.application, unpaid.clerk, payment=f"fee-{by_bank.case.ledger.last().pk}", **where
    )
    stripe.bounce()
    stripe.deliver()
    assert f"It was moved to {other.number}" in questions(by_bank)[0]


@pytest.mark.parametrize(("by_its_id", "asked"), [(True, 0), (False, 1)])
def test_a_payment_that_the_clerk_entered_first_is_not_counted_twice(unpaid, payer, stripe, by_its_id, asked):
    payer.begin()
    stripe.pay_by_card()
    reference = stripe.payment["id"] if by_its_id else "Seen at Stripe"
    paid = {"amount": Decimal(300), "received_on": date(2027, 3, 1), "payer": "The applicant"}
    record_payment(unpaid.application, unpaid.clerk, method="online", reference=reference, **paid)
    stripe.deliver()
    assert (payer.lines, len(questions(payer))) == ([PAID], asked)


@pytest.fixture
def struck(people, at, stripe, as_):
    """A paper application that was struck while its applicant had Stripe's page open."""
    at("2027-03-01")
    arrived = {
        "form_received_on": date(2027, 3, 1),
        "applicant_name": "A farmer",
        "applicant_address": "1 Road",
    }
    barn = site("Barn", "1 Road", "6", 1, "A barn")
    application = open_application(receive_on_paper, people["clerk"], **arrived, **barn)
    application.case.parties.get_or_create(user=people["applicant"])
    payer = Payer(as_("applicant"), application.case, "fee", stripe)
    payer.begin()
    strike(application, people["clerk"], "receive_on_paper")
    return payer


def test_a_struck_case_has_its_page_closed(struck, stripe):
    follow_checkouts()
    assert stripe.session["status"] == "expired"
    assert "There is nothing left to pay." in text_of(struck.begin())


def test_money_that_reaches_a_struck_case_is_the_clerks_task(struck, stripe, people, as_):
    stripe.pay_by_card()
    assert "The Village Clerk must look into it" in struck.come_back()
    assert "entered in error" in questions(struck)[0]
    assert "online payment" in work_text(people["clerk"])
    url = on_case(struck.case, "settle_discrepancy", struck.case.discrepancies.get().pk)
    assert url in as_("clerk").get(struck.case.get_absolute_url()).content.decode()
    submit(as_("clerk"), url, note="Refunded at Stripe.")
    assert questions(struck) == []


def test_late_news_keeps_its_day_and_changes_no_closed_month(payer, stripe, at):
    payer.begin()
    stripe.pay_by_bank()
    at("2027-03-31")
    stripe.bounce()
    at("2027-04-02")
    follow_checkouts()
    assert payer.lines == [PAID, ("2027-03-31", 300)]
    assert not money_moved(date(2027, 3, 1), date(2027, 3, 31))
    assert [entry.amount for entry in money_moved(date(2027, 4, 1), date(2027, 4, 30))] == [-300, 300]


def test_money_from_stripes_test_mode_is_never_recorded(payer, stripe):
    stripe.livemode = False
    payer.pay()
    assert payer.lines == []
    assert "test mode" in questions(payer)[0]


def test_giving_up_on_a_checkout_lets_the_balance_be_paid(payer, stripe, as_, at):
    payer.begin()
    stripe.objects.clear()
    at("2027-03-02")
    follow_checkouts()
    url = on_case(payer.case, "settle_discrepancy", payer.case.discrepancies.get().pk)
    submit(as_("clerk"), url, note="Nothing was paid.")
    at("2027-03-03")
    follow_checkouts()
    payer.pay()
    assert (payer.owes, questions(payer)) == (0, [])


@pytest.mark.parametrize(("amount", "day"), [(30, 1), (300, 4)])
def test_a_payment_that_the_clerk_entered_differently_is_questioned(unpaid, payer, stripe, at, amount, day):
    payer.begin()
    stripe.pay_by_card()
    at("2027-03-04")
    entered = {"amount": Decimal(amount), "received_on": date(2027, 3, day), "payer": "Payer"}
    record_payment(unpaid.application, unpaid.clerk, method="card", reference=stripe.payment["id"], **entered)
    stripe.deliver()
    [question] = questions(payer)
    assert question.startswith("Stripe received $300.00 on March 1, 2027")
    assert f"entered by hand as ${amount}.00, for March {day}, 2027" in question
    assert len(payer.lines) == 1


def test_a_refund_at_stripe_names_whose_card_it_went_to(unpaid, payer, stripe):
    payer.begin()
    stripe.pay_by_card()
    stripe.deliver()
    enter(unpaid.application, "fee", "payment", Decimal(-300), date(2027, 3, 1), payer="The builder")
    stripe.refund(30_000)
    stripe.deliver()
    assert f"Paid back to {unpaid.applicant.name}" in letter_text(payer.case, "refund")


def test_striking_the_return_that_stood_for_stripes_is_questioned(unpaid, by_bank, stripe):
    entry = by_bank.case.ledger.last()
    record_returned_check(unpaid.application, unpaid.clerk, payment=entry, returned_on=date(2027, 3, 1))
    stripe.bounce()
    stripe.deliver()
    strike(unpaid.application, unpaid.clerk, "record_returned_check")
    [question] = questions(by_bank)
    assert "will not record it again" in question
    assert "online payment" in work_text(unpaid.clerk)


def test_striking_the_payment_that_stood_for_stripes_is_questioned(unpaid, payer, stripe):
    payer.begin()
    stripe.pay_by_card()
    entered = {"amount": Decimal(300), "received_on": date(2027, 3, 1), "payer": "Payer"}
    record_payment(unpaid.application, unpaid.clerk, method="card", reference=stripe.payment["id"], **entered)
    stripe.deliver()
    strike(unpaid.application, unpaid.clerk, "record_payment")
    assert (payer.owes, len(questions(payer))) == (300, 1)
