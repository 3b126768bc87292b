"""Online payments, which the applicant reports and the clerk confirms."""

from datetime import date
from decimal import Decimal

import pytest
from django.urls import reverse

from casework.exceptions import Refused
from casework.localtime import today
from casework.village.models import Village
from permits.fees import ledger
from permits.fees.acts.online import reject_payment, report_payment
from tests.support import (
    act_url,
    answers_on,
    box,
    deadlines,
    fresh,
    mail_to,
    page_text,
    pdf_text,
    submit,
    text_of,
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


def test_a_reported_payment_is_confirmed_once_and_not_asked_for_again(ready, as_):
    Village.objects.update(payment_url="https://pay.example.org/")
    report_payment(
        ready.file().application, ready.applicant, confirmation="A1", amount=Decimal(300), paid_on=today()
    )
    text, buttons = box(as_("clerk"), ready)
    for page in (text, box(as_("applicant"), ready)[0]):
        assert (
            "Confirm the online payment of March 1, 2027. It counts from the day it was paid. By when "
            "Mar 3" in page
        )
    assert buttons == ["Confirm an online payment"]
    assert ready.application.case.tasks.filter(role="clerk").count() == 1
    assert "Do not pay it twice." in page_text(as_("applicant"), ready.application.case)
