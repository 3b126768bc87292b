"""Going to Stripe, paying, and having the payment recorded once, on its own day."""

from datetime import date
from decimal import Decimal
from itertools import permutations
from threading import Event

import pytest
from django.test import Client

from casework.payments.lookups import follow_checkouts
from casework.payments.models import Checkout, StripeAccount
from casework.tasks import run_clocks
from casework.village.models import Village
from permits.applications.acts.filing import withdraw
from permits.fees.acts.payments import record_payment
from permits.off_site.acts.charges import charge_share
from somerset.verification import faults
from tests.casework.payments.payer import Payer
from tests.stripe_server import KEY
from tests.support import deadlines, fresh, letter_text, live_letters, submit, text_of, work_text


def pay_by_check(story, amount):
    paid = {"amount": Decimal(amount), "received_on": date(2027, 3, 1), "payer": "The applicant"}
    record_payment(story.application, story.clerk, method="check", reference="1001", **paid)


def test_a_card_pays_the_fee_and_starts_the_review(unpaid, payer, stripe):
    assert "Pay $300.00 online" in payer.panel()
    leaving = payer.begin()
    assert leaving["Refresh"] == f"0; url={stripe.session['url']}"
    assert (stripe.session["amount_total"], stripe.session["client_reference_id"]) == (30_000, "SW-2027-0001")
    stripe.pay_by_card()
    page = payer.come_back()
    assert "Stripe confirms the payment of $300.00." in page
    assert "The fee is paid in full." in page
    assert "Pay $300.00 online" not in page
    assert deadlines(unpaid)["deemed_approval"] == "2027-07-07"
    entry = payer.case.ledger.last()
    assert (entry.method, entry.reference, entry.payer) == (
        "card",
        stripe.payment["id"],
        unpaid.applicant.name,
    )
    assert "July 7, 2027" in letter_text(payer.case, "payment_receipt")
    assert list(faults()) == []


def test_an_off_site_charge_is_paid_to_the_cent(story, stripe, as_):
    share = {"cost": Decimal("1000.10"), "acres": Decimal(1), "of_acres": Decimal(3)}
    charge_share(story.application, story.inspector, kind="oversizing", work="A larger sewer", **share)
    payer = Payer(as_("applicant"), story.application.case, "off_site", stripe)
    assert "Pay $333.37 online" in payer.panel()
    assert f"/cases/{payer.case.pk}/tab/money/ once you sign in." in letter_text(payer.case, "share")
    payer.pay()
    assert (payer.lines, payer.owes) == ([("2027-03-01", Decimal("-333.37"))], 0)
    assert len(live_letters(payer.case, "charge_receipt")) == 1


def test_the_villages_costs_are_paid(costly, stripe, as_):
    payer = Payer(as_("applicant"), costly.violation.case, "costs", stripe)
    assert "Pay $500.00 online" in payer.panel()
    assert "Nothing is owed" in payer.pay()
    assert "$500.00, begun on March 1, 2027. Paid." in text_of(as_("clerk").get("/office/online-payment/"))


def test_coming_back_without_paying_or_with_a_declined_card_records_nothing(payer, stripe):
    payer.begin()
    assert "Nothing has been paid." in payer.come_back()
    stripe.decline_card()
    assert "Nothing has been paid." in payer.come_back()
    assert payer.lines == []
    stripe.pay_by_card()
    payer.come_back()
    assert payer.lines == [("2027-03-01", -300)]


@pytest.mark.parametrize("order", [*permutations(["webhook", "return", "sweep"])], ids="-".join)
def test_every_order_and_repetition_of_the_news_records_one_payment(payer, stripe, order):
    payer.begin()
    stripe.pay_by_card()
    for news in order * 2:
        {"webhook": stripe.deliver, "return": payer.come_back, "sweep": follow_checkouts}[news]()
        assert payer.lines == [("2027-03-01", -300)]
    assert len(live_letters(payer.case, "payment_receipt")) == 1


def test_a_late_webhook_does_not_move_the_day_which_is_the_villages_own(unpaid, payer, stripe, at):
    at("2027-03-01 23:30")  # March 2 in UTC
    payer.begin()
    at("2027-03-01 23:59")
    stripe.pay_by_card()
    at("2027-03-04")
    assert stripe.deliver().status_code == 200
    assert (fresh(unpaid).complete_on, deadlines(unpaid)["deemed_approval"]) == (
        date(2027, 3, 1),
        "2027-07-07",
    )


def test_it_counts_from_the_day_paid_and_not_the_day_begun(unpaid, payer, stripe, at):
    at("2027-03-01 23:50")
    payer.begin()
    stripe.decline_card()
    at("2027-03-02 00:05")
    stripe.pay_by_card()
    payer.come_back()
    assert fresh(unpaid).complete_on == date(2027, 3, 2)


def test_the_sweep_finds_a_payment_with_no_webhook_and_no_return(unpaid, payer, stripe, at):
    payer.begin()
    stripe.pay_by_card()
    at("2027-03-03")
    run_clocks()
    assert fresh(unpaid).complete_on == date(2027, 3, 1)


def test_the_sweep_stops_asking(payer, stripe, at):
    payer.begin()
    at("2027-03-01 12:00")
    follow_checkouts()
    payer.pay()
    at("2027-09-01")
    follow_checkouts()
    assert list(Checkout.objects.values_list("state", "look_up_at")) == [("expired", None), ("paid", None)]


def test_only_a_fresh_signature_is_heard_and_only_stripes_own_answer_is_believed(payer, stripe):
    payer.begin()
    claim = {
        "type": "checkout.session.completed",
        "data": {"object": stripe.session | {"status": "complete"}},
    }
    assert (stripe.deliver(claim).status_code, payer.lines) == (200, [])
    stripe.pay_by_card()
    refused = [
        stripe.deliver(secret="whsec_wrong"),
        stripe.deliver(age=301),
        Client().post("/webhooks/stripe/", stripe.events[-1], "application/json"),
        Client().post("/webhooks/stripe/", b"\xff", "text/plain", headers={"Stripe-Signature": "t=1,v1=é"}),
        Client().post("/webhooks/stripe/", {"a": "form"}, headers={"Stripe-Signature": "t=1,v1=é"}),
    ]
    assert ({answer.status_code for answer in refused}, payer.lines) == ({400}, [])


def test_two_tabs_share_one_page_and_the_second_cannot_pay_again(payer, stripe):
    assert payer.begin()["Refresh"] == payer.begin()["Refresh"]
    stripe.pay_by_card()
    assert "There is nothing left to pay." in text_of(payer.begin())
    assert (len(stripe.all("checkout.session")), payer.lines) == (1, [("2027-03-01", -300)])


def test_a_second_party_closes_the_firsts_page(payer, stripe, people, as_):
    payer.case.parties.create(user=people["applicant2"], capacity="owner")
    payer.begin()
    Payer(as_("applicant2"), payer.case, "fee", stripe).pay()
    assert [session["status"] for session in stripe.all("checkout.session")] == ["expired", "complete"]
    assert payer.case.ledger.last().payer == people["applicant2"].name


@pytest.mark.parametrize("noticed_by", ["sweep", "payer"])
def test_a_page_for_a_balance_that_has_changed_is_closed(unpaid, payer, stripe, noticed_by):
    payer.begin()
    first = stripe.session
    pay_by_check(unpaid, "100")
    follow_checkouts() if noticed_by == "sweep" else payer.begin()
    assert first["status"] == "expired"
    payer.pay()
    assert payer.lines == [("2027-03-01", -100), ("2027-03-01", -200)]


def test_a_payment_that_crosses_a_check_is_owed_back(unpaid, payer, stripe):
    payer.begin()
    unpaid.pay()
    stripe.pay_by_card()
    assert "overpaid by $300.00" in payer.come_back()
    assert "Pay back $300.00" in work_text(unpaid.clerk)


def test_a_payment_that_crosses_a_withdrawal_is_recorded_and_starts_nothing(unpaid, payer, stripe):
    payer.begin()
    withdraw(unpaid.application, unpaid.applicant, reason="We have sold the land.", confirmed=True)
    stripe.pay_by_card()
    stripe.deliver()
    assert (fresh(unpaid).state, deadlines(unpaid), payer.owes) == ("withdrawn", {}, 0)


def test_stripe_being_down_or_slow_leaves_nothing_half_done(payer, stripe, settings):
    stripe.is_down = True
    assert "Online payment is not working just now." in text_of(payer.begin())
    stripe.is_down, settings.STRIPE_TIMEOUT, released = False, 0.1, Event()
    stripe.before_answering = lambda path: released.wait(5)
    assert "Online payment is not working just now." in text_of(payer.begin())
    released.set()
    assert not Checkout.objects.exists()


def test_a_payment_that_stripe_cannot_confirm_is_asked_about_until_it_can(unpaid, payer, stripe, at):
    payer.begin()
    stripe.pay_by_card()
    stripe.is_down = True
    assert "do not pay again" in payer.come_back()
    assert stripe.deliver().status_code == 503
    assert "not working just now" in text_of(payer.begin())
    assert "online payment" not in work_text(unpaid.clerk)
    for moment in ("2027-03-01 14:00", "2027-03-02"):
        at(moment)
        run_clocks()
    assert "cannot learn what became of an online payment of $300.00" in payer.case.discrepancies.get().text
    assert "online payment" in work_text(unpaid.clerk)
    stripe.is_down = False
    at("2027-03-03")
    run_clocks()
    assert payer.lines == [("2027-03-01", -300)]
    assert "online payment" not in work_text(unpaid.clerk)


def test_a_payment_is_still_recorded_after_the_clerk_turns_it_off(payer, stripe):
    payer.begin()
    StripeAccount.objects.update(takes_payments=False)
    assert "Pay $300.00 online" not in payer.panel()
    assert "not taking payments online" in text_of(payer.begin())
    stripe.pay_by_card()
    stripe.deliver()
    assert payer.owes == 0


def test_the_key_cannot_move_to_another_account_while_a_payment_is_under_way(payer, stripe, as_):
    payer.begin()
    stripe.keys.add(f"{KEY}2")
    stripe.objects.clear()
    page = submit(as_("clerk"), "/office/online-payment/", secret_key=f"{KEY}2", takes_payments="on")
    assert "a payment on SW-2027-0001 is still under way" in text_of(page)


def test_a_balance_below_stripes_least_is_not_offered(unpaid, payer):
    pay_by_check(unpaid, "299.75")
    assert "Pay $0.25 online" not in payer.panel()
    assert "Only amounts from $0.50" in text_of(payer.begin())


def test_the_link_to_another_processor_stays(payer):
    Village.objects.update(payment_url="https://example.org/pay")
    assert "Pay on the Village's payment page" in payer.panel()


def test_only_a_party_pays_and_only_by_a_form(payer, stripe, as_):
    assert [as_(who).post(payer.url).status_code for who in ("clerk", "applicant2")] == [403, 404]
    assert "Pay $300.00 online" not in Payer(as_("clerk"), payer.case, "fee", stripe).panel()
    assert payer.browser.post(payer.url.replace("fee", "costs")).status_code == 404
    assert (payer.browser.get(payer.url).status_code, stripe.requests) == (302, [])
    payer.begin()
    back = stripe.session["success_url"]
    assert [as_(who).get(back).status_code for who in ("clerk", "engineer", "applicant2")] == [302, 403, 404]


def test_the_invoice_says_where_to_pay_online(ready, stripe):
    case = ready.file().application.case
    assert f"bank account at http://127.0.0.1:8000/cases/{case.pk}/tab/money/" in letter_text(
        case, "application_receipt"
    )


def test_a_fee_that_was_dropped_with_its_application_is_not_taken(unpaid, payer, stripe):
    payer.begin()
    withdraw(unpaid.application, unpaid.applicant, reason="We have sold the land.", confirmed=True)
    follow_checkouts()
    assert (stripe.session["status"], "Pay $300.00 online" in payer.panel()) == ("expired", False)
    assert "nothing left to pay" in text_of(payer.begin())


def test_a_failed_payment_can_be_made_good_after_a_withdrawal(unpaid, payer, stripe):
    payer.pay()
    withdraw(unpaid.application, unpaid.applicant, reason="We have sold the land.", confirmed=True)
    stripe.dispute()
    stripe.deliver()
    assert "The fee is paid in full." in payer.pay()
