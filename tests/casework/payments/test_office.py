"""Connecting the portal to Stripe."""

import pytest
from django.test import Client

from casework.payments.models import StripeAccount
from casework.village.models import OfficeChange, Village
from tests.stripe_server import KEY, SIGNING_SECRET
from tests.support import submit, text_of

PAGE, ENDPOINT = "/office/online-payment/", "/api/v1/office/online-payment/"
ANSWERS = {"secret_key": KEY, "signing_secret": SIGNING_SECRET, "takes_payments": "on"}


def holds_a_secret(text):
    return "Sample0" in text or "Sample1" in text


def test_the_page_says_what_to_enter_at_stripe(as_, settings):
    settings.PORTAL_URL = "https://permits.example.org"
    page = text_of(as_("clerk").get(PAGE))
    assert "https://permits.example.org/webhooks/stripe/" in page
    assert "checkout.session.async_payment_failed" in page
    assert "Online payment is off. No key is stored." in page


def test_a_key_is_checked_and_stored_encrypted_and_never_shown(as_, api, stripe_server):
    page = submit(as_("clerk"), PAGE, **ANSWERS)
    assert "Saved. Online payment is on. Stripe accepts the key." in text_of(page)
    assert [session["status"] for session in stripe_server.all("checkout.session")] == ["expired"]
    account, program = StripeAccount.current(), api("clerk")
    assert (account.key, account.signing_secret, account.is_offered) == (KEY, SIGNING_SECRET, True)
    log = list(OfficeChange.objects.values_list("text", flat=True))
    assert "A new key for Stripe was entered." in log
    answers = [page, program.get("/api/v1/office/"), program.get(ENDPOINT)]
    assert {answer.status_code for answer in answers} == {200}
    assert not holds_a_secret(str([log, list(StripeAccount.objects.values()), [a.content for a in answers]]))


def test_a_program_sets_it_up_and_a_retry_does_nothing_more(api, stripe_server):
    program, body = api("clerk"), ANSWERS | {"takes_payments": True}
    said = [
        program.post(ENDPOINT, body, "application/json", headers={"Idempotency-Key": "1"}).json()["message"]
        for _ in range(2)
    ]
    assert ["Online payment is on" in message for message in said] == [True, False]
    assert len(stripe_server.all("checkout.session")) == 1


@pytest.mark.parametrize(
    ("answers", "fault", "says"),
    [
        ({"secret_key": KEY.replace("live", "test")}, {}, "That is a test key."),
        ({"secret_key": KEY.replace("rk_", "pk_")}, {}, "Enter the whole key"),
        ({"secret_key": f"{KEY} é"}, {}, "Enter the whole key"),
        ({"secret_key": ""}, {}, "Enter the key, so that payments can be taken."),
        ({"signing_secret": KEY}, {}, "Enter the whole signing secret"),
        ({"secret_key": f"{KEY}x"}, {}, "Stripe does not accept the key. Nothing was saved."),
        ({}, {"forbidden": {"disputes"}}, "The key lacks a permission"),
        ({}, {"is_down": True}, "Stripe is not answering."),
    ],
)
def test_what_would_not_work_is_refused_without_quoting_it(
    as_, api, stripe_server, caplog, answers, fault, says
):
    vars(stripe_server).update(fault)
    page = submit(as_("clerk"), PAGE, **ANSWERS | answers)
    refusal = api("clerk").post(ENDPOINT, ANSWERS | answers, "application/json")
    assert says in text_of(page)
    assert says in refusal.content.decode()
    assert not holds_a_secret(page.content.decode() + refusal.content.decode() + caplog.text)
    assert not StripeAccount.objects.exists()


def test_a_stale_page_does_not_hand_the_key_back(people):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(people["clerk"])
    page = browser.post(PAGE, ANSWERS)
    assert "out of date" in text_of(page)
    assert not holds_a_secret(page.content.decode())


def test_the_clerk_is_told_when_stripe_offers_no_bank_payment(as_, stripe_server):
    stripe_server.ways_to_pay = ["card", "klarna"]
    assert "does not offer payment by bank accounts" in text_of(submit(as_("clerk"), PAGE, **ANSWERS))


def test_it_can_be_turned_off_while_stripe_is_down_and_keeps_its_secrets(as_, stripe):
    stripe.is_down = True
    assert "Saved. Online payment is off." in text_of(submit(as_("clerk"), PAGE))
    assert (StripeAccount.current().key, StripeAccount.current().signing_secret) == (KEY, SIGNING_SECRET)


def test_the_page_says_whether_a_webhook_has_ever_arrived(as_, stripe):
    assert "not known to be right" in text_of(as_("clerk").get(PAGE))
    assert stripe.deliver({"data": {"object": {"id": "cs_for_a_dog_license"}}}).status_code == 200
    assert "webhook last reached the portal on" in text_of(as_("clerk").get(PAGE))


def test_a_changed_secret_key_turns_it_off_and_says_so(as_, stripe, settings):
    settings.SECRET_KEY = "another"
    page = text_of(as_("clerk").get(PAGE))
    assert "The stored key can no longer be read" in page
    assert "Online payment is off." in page
    assert stripe.deliver({"id": "evt_1"}, secret="").status_code == 400


def test_the_demo_never_contacts_stripe(as_, stripe_server):
    Village.objects.update(use="demo")
    assert "never contacts Stripe. Nothing was saved." in text_of(submit(as_("clerk"), PAGE, **ANSWERS))
    assert stripe_server.requests == []
