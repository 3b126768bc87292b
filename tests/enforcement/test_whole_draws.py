"""A draw that is made in parts is shown whole, before and after."""

from decimal import Decimal

import pytest

from casework.localtime import today
from enforcement.acts.costs import add_cost
from permits.guarantees.acts.releases import give_notice_of_default
from tests.support import act_url, hidden_fields, on_case, submit, text_of


def said(page):
    return [str(message) for message in page.context["messages"]]


@pytest.fixture
def spent(permitted, violated):
    """Return a violation with $4,000 of costs, on a site with $3,000 posted for construction."""
    permitted.guarantee(construction="3000")
    violated.notice()
    return violated.village_work("4000").violation


def test_a_draw_across_both_portions_is_shown_whole_before_and_after(spent, as_):
    browser, url = as_("inspector"), on_case(spent.case, "take_from_guarantee")
    assert "$4,000.00 will be taken from the guarantee" in text_of(browser.get(url))
    assert said(submit(browser, url)) == ["In all, $4,000.00 was taken from the guarantee."]


def test_no_more_is_drawn_than_the_page_showed(spent, as_, people):
    browser, url = as_("inspector"), on_case(spent.case, "take_from_guarantee")
    shown = hidden_fields(browser.get(url))
    add_cost(spent, people["clerk"], kind="labor", description="Crew", amount=Decimal(100), on=today())
    assert "was $4,000.00, and is now $4,100.00" in text_of(browser.post(url, shown))
    assert spent.owed == 4100


def test_a_draw_on_the_sites_page_that_partly_pays_costs_is_said_whole(permitted, costly, as_):
    give_notice_of_default(permitted.application, permitted.inspector, unmet="No pond.")
    permitted.post_letters()
    answers = {"portion": "construction", "amount": "4000", "on": today(), "reason": "The pond."}
    page = submit(as_("inspector"), act_url(permitted, "draw_on_guarantee"), **answers)
    assert said(page) == ["In all, $4,000.00 was drawn from the guarantee for construction."]
