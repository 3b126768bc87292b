import io
from datetime import date, timedelta

import numpy as np
import pytest
from dateutil import rrule
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from casework.deadlines.calendar import DEFAULT_RULES, OfficeCalendar, Rule
from casework.deadlines.models import office_calendar
from ordinance.edition import Period
from tests.support import cases

days = st.dates(date(2024, 1, 1), date(2030, 12, 31))
months = st.integers(1, 12)
YEARS = {"dtstart": date(2020, 1, 1), "until": date(2040, 1, 1)}


@st.composite
def calendars(draw):
    """A random calendar, as ours and as numpy's. numpy's holidays come from dateutil's recurrence rules."""
    closed = draw(st.sets(st.integers(0, 6), max_size=4))
    rules, holidays = [Rule("Weekly", weekday=weekday) for weekday in closed], []
    for month, day, moved in draw(st.lists(st.tuples(months, st.integers(1, 31), st.booleans()), max_size=6)):
        rules.append(Rule("Date", month=month, day=day, monday_after_sunday=moved))
        for year in range(2020, 2040):
            if str(each := np.datetime64(f"{year}-{month:02}-01") + day - 1)[5:7] == f"{month:02}":
                holidays += [each, each + 1] if moved and each.item().weekday() == 6 else [each]
    for month, weekday, nth in draw(
        st.lists(st.tuples(months, st.integers(0, 6), st.sampled_from([1, 2, 3, 4, -1])), max_size=5)
    ):
        rules.append(Rule("Nth", month=month, weekday=weekday, nth=nth))
        holidays += [
            moment.date()
            for moment in rrule.rrule(
                rrule.YEARLY, bymonth=month, byweekday=rrule.weekday(weekday, nth), **YEARS
            )
        ]
    for first, length in draw(st.lists(st.tuples(days, st.integers(0, 20)), max_size=4)):
        rules.append(Rule("Once", first_day=first, last_day=first + timedelta(length)))
        holidays += [first + timedelta(step) for step in range(length + 1)]
    mask = [weekday not in closed for weekday in range(7)]
    return OfficeCalendar(rules), np.busdaycalendar(mask, np.array(holidays, "datetime64[D]"))


@given(calendars(), days, st.integers(1, 120))
def test_business_days_agree_with_numpy(pair, start, length):
    ours, theirs = pair
    last = ours.last_day(start, Period(length, business=True))
    assert last == np.busday_offset(start, length, roll="backward", busdaycal=theirs).item()
    assert (
        ours.before(last, Period(length, business=True))
        == np.busday_offset(last, -length, busdaycal=theirs).item()
    )


@given(calendars(), days, st.integers(0, 200))
def test_days_left_agree_with_numpy(pair, start, span):
    ours, theirs = pair
    first = start + timedelta(1)
    assert ours.business_days_between(start, start + timedelta(span)) == np.busday_count(
        first, first + timedelta(span), busdaycal=theirs
    )


def due_date(*arguments):
    output = io.StringIO()
    call_command("due_date", *arguments, stdout=output)
    return output.getvalue()


def test_due_date_gives_the_known_dates(people):
    for case in cases("dates"):
        assert due_date(case["option"], str(case["count"]), case["start"]) == f"{case['due']}\n", case["name"]


def test_due_date_explains_what_it_skipped(people):
    lines = due_date("--business-days", "2", "--explain", "2027-07-02").splitlines()
    assert lines[0] == "2027-07-07"
    assert [line.split(maxsplit=2)[2] for line in lines[2:]] == [
        "closed: Saturday",
        "closed: Sunday",
        "closed: Independence Day",
        "day 1",
        "day 2",
    ]


@pytest.mark.usefixtures("people")
def test_a_new_database_starts_with_the_default_calendar():
    assert office_calendar().rules == DEFAULT_RULES
