"""Emptying a box of a wrong service entry clears it."""

from datetime import date

import pytest

from enforcement.acts.service import record_service
from tests.support import answers_on, on_case, owed, strike, text_of


@pytest.fixture
def stopped(violated):
    """Return a stop work order that was posted, mailed and copied on March 1, 2027."""
    order = violated.serve(violated.stop("stop_work"))
    order.refresh_from_db()
    return order


def correct(browser, order, **boxes):
    """Change these boxes, confirm if asked, and return the words of the page that asked."""
    url = on_case(order.violation.case, "record_service", order.pk)
    page = browser.post(url, answers_on(browser.get(url)) | boxes)
    if page.status_code == 200:
        browser.post(url, answers_on(page) | {"confirmed": "on"})
    order.refresh_from_db()
    return text_of(page)


def test_an_emptied_day_is_cleared_and_the_rest_is_kept(stopped, as_):
    correct(as_("clerk"), stopped, attorney_copied_on="")
    assert (stopped.attorney_copied_on, stopped.posted_on) == (None, date(2027, 3, 1))


def test_clearing_the_posting_stops_the_ten_days_until_that_is_struck(stopped, as_, people):
    case = stopped.violation.case
    assert "no longer counts as served" in correct(as_("clerk"), stopped, posted_on="")
    assert (stopped.posted_on, stopped.comply_by) == (None, None)
    assert "ten_days" not in owed(case)
    strike(stopped.violation, people["clerk"], "record_service")
    stopped.refresh_from_db()
    assert stopped.comply_by == date(2027, 3, 11)


def test_a_notice_that_was_never_served_is_cleared_though_its_radio_button_stays_chosen(violated, as_):
    notice = violated.notice()
    correct(as_("clerk"), notice, served_on="", tracking="")
    assert (notice.served_on, notice.served_how, notice.tracking) == (None, "", "")
    assert notice.comply_by
    assert "Cleared, as entered in error" in violated.violation.case.events.of("record_service").last().text


def test_clearing_a_service_names_what_rested_on_it(costly, as_):
    asked = correct(as_("clerk"), costly.violation.orders.get(), served_on="", tracking="")
    assert "A later entry may rest on that service" in asked


def test_a_step_that_a_program_leaves_out_is_kept(stopped, api, people):
    url = f"/api/v1/cases/{stopped.violation.case_id}/acts/record_service/?item={stopped.pk}"
    sent = {"delivered_on": "2027-03-01"}
    assert api("clerk").post(url, sent, content_type="application/json").status_code == 200
    record_service(stopped.violation, people["clerk"], order=stopped, posted_on=date(2027, 3, 1))
    stopped.refresh_from_db()
    assert stopped.served_on == stopped.delivered_on == stopped.attorney_copied_on == date(2027, 3, 1)
    assert stopped.tracking == "SAMPLE 9407 1000"
