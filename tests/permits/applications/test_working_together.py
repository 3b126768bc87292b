"""Invitations, messages, the applicant's home page and online payments."""

from datetime import date
from decimal import Decimal

import pytest
from django.urls import reverse

from casework.cases.acts.messages import send_message
from casework.cases.acts.parties import invite, remove_party
from casework.pages import Refused
from casework.village.models import Village
from permits.fees import ledger
from permits.fees.acts.online import reject_payment, report_payment
from permits.review.acts.requests import request_information
from tests.support import act_url, answers_on, case_text, deadlines, fresh, mail_to, pdf_text, submit, text_of


def test_an_invited_engineer_can_work_but_not_withdraw_and_can_be_removed(story, as_):
    case, guest = story.application.case, as_("applicant2")
    invite(story.application, story.applicant, email="Applicant2@Example.org", capacity="engineer")
    accept = reverse("answer_invitation", args=[case.invitations.get().pk])
    assert (len(mail_to("applicant2", "invited")), guest.get(case.get_absolute_url()).status_code) == (1, 404)
    assert as_("clerk").post(accept, {"accept": ""}).status_code == 404
    assert "invites you to work on" in text_of(guest.get("/mine/"))
    guest.post(accept, {"accept": ""})
    assert [
        guest.get(act_url(story, name)).status_code for name in ("send_revision", "withdraw", "invite")
    ] == [200, 403, 403]
    request_information(story.application, story.inspector, version=1, text="Borings")
    assert [
        notice.informs for handle in ("applicant", "applicant2") for notice in mail_to(handle, "Request for")
    ] == [True, False]
    remove_party(story.application, story.applicant, party=case.parties.last())
    assert guest.get(case.get_absolute_url()).status_code == 404


def test_a_message_answers_no_request_and_waits_in_the_queue_for_a_reply(story, as_):
    request_information(story.application, story.inspector, version=1, text="Borings")
    before = deadlines(story.post_letters())
    send_message(story.application, story.applicant, text="Here are the borings")
    assert (story.application.state, deadlines(story)) == ("awaiting_information", before)
    assert "A message is waiting" in text_of(as_("inspector").get("/work/"))
    assert "never a formal request" in case_text(as_("applicant"), story)
    assert "Here are the borings" not in case_text(as_("commission"), story)
    send_message(story.application, story.engineer, text="Send them as your answer")
    assert (fresh(story).case.office_alert, len(mail_to("applicant", "Message from the Village"))) == ("", 1)


def test_the_home_page_says_what_to_do_and_by_when(story, as_):
    assert "What you need to do" not in text_of(as_("applicant").get("/mine/"))
    request_information(story.application, story.inspector, version=1, text="Borings")
    assert (
        "Answer the Village's request of March 1, 2027. Without an answer, it may decide on what it has. "
        "May 30, 2027 (the Village's target) 90 days left" in text_of(as_("applicant").get("/mine/"))
    )


def test_an_online_payment_counts_from_the_day_paid_once_the_clerk_confirms_it(ready, as_, at, inspect):
    Village.objects.update(payment_url="https://pay.example.org/")
    assert "https://pay.example.org/" in pdf_text(ready.file(), "application_receipt").replace(" ", "")
    at("2027-03-08")
    submit(
        as_("applicant"),
        act_url(ready, "report_payment"),
        confirmation="A-1",
        amount="$300.00",
        paid_on="3/6/27",
    )
    assert (fresh(ready).state, ready.application.case.waiting_on) == ("incomplete", "clerk")
    clerk, url = as_("clerk"), act_url(ready, "confirm_payment", ready.application.payment_reports.get().pk)
    queue = clerk.get(reverse("payments_queue")).content.decode()
    assert (url in queue, inspect(queue)) == (True, [])
    assert "None is waiting" in text_of(clerk.post(url, answers_on(clerk.get(url)), follow=True))
    assert (deadlines(ready), ledger.balance(ready.application)) == ({"deemed_approval": "2027-07-13"}, 0)


def test_a_report_that_is_turned_down_pays_nothing(ready):
    reported = {"confirmation": "A-1", "amount": Decimal(300), "paid_on": date(2027, 3, 1)}
    with pytest.raises(Refused):
        report_payment(ready.file().application, ready.applicant, **reported)
    Village.objects.update(payment_url="https://pay.example.org/")
    report_payment(ready.application, ready.applicant, **reported)
    reject_payment(
        ready.application, ready.clerk, report=ready.application.payment_reports.get(), reason="Not found"
    )
    assert (ledger.balance(ready.application), len(mail_to("applicant", "not confirmed"))) == (300, 1)
