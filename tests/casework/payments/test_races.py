"""Real transactions in real threads, and a real browser."""

from threading import Barrier

import pytest

from casework.payments.lookups import follow_checkouts
from tests.casework.payments.payer import Payer
from tests.people import Person
from tests.permits.applications.test_races import together
from tests.support import live_letters

pytestmark = pytest.mark.django_db(transaction=True)


def test_two_webhooks_a_return_and_the_sweep_at_once_record_one_payment(payer, stripe):
    payer.begin()
    stripe.pay_by_card()
    barrier = Barrier(4)
    stripe.before_answering = lambda path: path == "/v1/disputes" and barrier.wait(10)
    together(stripe.deliver, stripe.deliver, payer.come_back, follow_checkouts)
    assert not barrier.broken
    assert (payer.lines, len(live_letters(payer.case, "payment_receipt"))) == ([("2027-03-01", -300)], 1)


def test_two_tabs_at_once_are_sent_to_one_page(payer, stripe, as_):
    barrier, pages = Barrier(2), []
    stripe.before_answering = lambda path: barrier.wait(10)
    other = Payer(as_("applicant"), payer.case, "fee", stripe)
    together(*(lambda tab=tab: pages.append(tab.begin()["Refresh"]) for tab in (payer, other)))
    assert pages == [f"0; url={payer.case.checkouts.get().url}"] * 2


@pytest.mark.parametrize("scripts", [True, False])
def test_a_browser_reaches_stripe_under_the_security_policy(browser, live_server, payer, settings, scripts):
    settings.PORTAL_URL = live_server.url
    person = Person(browser, live_server.url, payer.browser, java_script_enabled=scripts)
    person.open(payer.case.get_absolute_url()).tab("Money").find("button", "Pay $300.00 online").click()
    person.page.wait_for_url(f"{payer.stripe.url}/pay/*")
    person.press("Pay by card").sees("The fee is paid in full.")


def test_the_pages_are_accessible_on_a_phone(inspect, payer, as_):
    pages = [
        payer.browser.get(payer.url, follow=True),
        payer.begin(),
        as_("clerk").get("/office/online-payment/"),
    ]
    assert [inspect(page.content.decode()) for page in pages] == [[], [], []]
