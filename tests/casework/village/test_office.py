"""The clerk's pages."""

from datetime import date

import pytest

from casework.deadlines.closures import add_closure, unconfirmed_years
from casework.deadlines.models import Closure, office_calendar
from casework.exceptions import Refused
from tests.support import deadlines, fresh, mail_to, submit, text_of


def test_a_new_closure_recounts_open_deadlines_on_the_record(story, as_):
    page = submit(
        as_("clerk"), "/office/closures/add/once/", name="Move", first_day="2027-04-01", last_day="2027-04-02"
    )
    assert "1 deadline moved" in text_of(page)
    assert deadlines(story) == {"deemed_approval": "2027-07-09"}
    assert fresh(story).case.due_on == date(2027, 7, 9)
    assert story.application.case.events.filter(text__contains="from July 7, 2027 to July 9, 2027").exists()
    assert mail_to("applicant", "deadline has moved")


def test_a_day_that_has_begun_cannot_be_closed(story, as_):
    page = submit(as_("clerk"), "/office/closures/add/once/", name="Snow", first_day="2027-03-01")
    assert "Choose a day after today" in text_of(page)
    assert deadlines(story) == {"deemed_approval": "2027-07-07"}


def test_a_changed_rule_leaves_past_days_as_they_were(story, as_, at):
    at("2027-06-01")
    submit(as_("clerk"), f"/office/closures/{Closure.objects.get(name='Memorial Day').pk}/end/")
    submit(as_("clerk"), "/office/closures/add/date/", name="Founders' Day", month=4, day=1)
    calendar = office_calendar()
    days = [date(2027, 5, 31), date(2028, 5, 29), date(2027, 4, 1)]
    assert [bool(calendar.closed_for(day)) for day in days] == [True, False, False]
    assert deadlines(story) == {"deemed_approval": "2027-07-07"}


def test_the_offices_cannot_be_closed_every_day(people):
    for weekday in range(4):
        add_closure(people["clerk"], Closure(name="Closed", weekday=weekday))
    with pytest.raises(Refused, match="less than one day a week"):
        add_closure(people["clerk"], Closure(name="Closed", weekday=4))


def test_staff_are_reminded_until_each_year_that_a_clock_reaches_is_confirmed(ready, as_, at):
    at("2027-11-01")
    ready.file().pay()
    assert unconfirmed_years() == [2027, 2028]
    as_("clerk").post("/office/calendar/2027/confirm/")
    assert "has not confirmed the office calendar for 2028." in text_of(
        as_("inspector").get("/", follow=True)
    )


def test_a_change_of_the_villages_details_is_logged(as_):
    answers = {
        "name": "Village of Somerset",
        "address": "2 New Street",
        "phone": "715-555-0100",
        "email": "a@example.org",
        "payment_instructions": "Pay.",
    }
    assert '"Office address" set to: 2 New Street' in text_of(
        submit(as_("clerk"), "/office/village/", **answers)
    )
