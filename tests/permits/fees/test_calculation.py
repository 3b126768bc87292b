"""How much the fee is."""

from decimal import Decimal

import pytest

from casework.editions.models import Amendment
from permits.applications.acts.filing import withdraw
from permits.fees import ledger
from tests.permits.applications.test_paper import SITE
from tests.support import (
    act_url,
    fresh,
    mail_to,
    submit,
)


def test_withdrawal_refunds_no_fee(story):
    withdraw(story.application, story.applicant)
    assert (ledger.fee(story.application), ledger.balance(story.application)) == (300, 0)
    assert "The fee is not refunded" in mail_to("applicant", "withdrawn")[0].body


@pytest.mark.parametrize(
    ("acres", "fee"),
    [("4.02", "201.00"), ("3.99", "200.00"), ("4", "200.00"), ("4.0001", "200.01"), ("0.1", "200.00")],
)
def test_the_fee_is_50_dollars_an_acre_and_at_least_200(new_draft, acres, fee):
    story = new_draft(acres).meet().fill_in().file()
    assert ledger.balance(story.application) == Decimal(fee)
    assert f"You owe ${fee}." in mail_to("applicant", "invoice")[0].body


def test_a_filed_application_keeps_its_rate(ready, new_draft, as_, at):
    later = new_draft().meet().fill_in()
    ready.file()
    submit(
        as_("clerk"),
        "/office/fees/",
        effective_on="3/2/2027",
        per_acre="$75",
        minimum="250",
        authority="Ordinance 1",
    )
    at("2027-03-02")
    assert Amendment.objects.count() == 1
    assert [ledger.fee(story.application) for story in (ready, later.file())] == [300, 450]


def test_a_corrected_area_corrects_the_fee(ready, as_):
    answers = SITE | {"applicant_name": "A", "applicant_address": "B", "reason": "Survey"}
    submit(as_("clerk"), act_url(ready.file(), "correct_details"), **answers)
    assert ledger.balance(fresh(ready)) == Decimal("201.00")
