"""Changing the office calendar. Once a case exists, a change affects only days after today."""

from datetime import date

from django.db import transaction

from casework import words
from casework.accounts.models import Role, User
from casework.acts.context import ActContext
from casework.cases.locks import lock_calendar
from casework.cases.models import Audience, Case
from casework.cases.status import refresh_status
from casework.deadlines.calendar import DAY
from casework.deadlines.clocks import CLOCKS
from casework.deadlines.models import (
    Closure,
    ConfirmedYear,
    Deadline,
    cases_counting,
    countdowns,
    days_being_counted,
    office_calendar,
)
from casework.deadlines.reminders import LAST_DAY
from casework.deadlines.sweep import catch_up
from casework.exceptions import Refused
from casework.letters.outbox import notify_parties, notify_staff
from casework.letters.waiting import keep_true, mail_context
from casework.localtime import today
from casework.query_cache import cached
from casework.village.models import OfficeChange
from ordinance.names import section

FEWEST_OPEN_DAYS = 40  # in the year ahead: under one day a week, a clock might never end


def _first_changeable_day() -> date | None:
    return today() + DAY if Case.objects.exists() else None


@transaction.atomic
def add_closure(by: User, closure: Closure) -> int:
    """Add a closure to the calendar, and return the number of deadlines that moved."""
    lock_calendar()
    earliest = _first_changeable_day()
    if earliest and closure.first_day and closure.first_day < earliest:
        raise Refused(
            "Choose a day after today. Days that have begun are already counted, and an unplanned closure, "
            "such as a snow day, is still a business day.",
            "first_day",
        )
    closure.first_day = closure.first_day or earliest
    closure.save()
    if office_calendar().business_days_between(today(), today() + 365 * DAY) < FEWEST_OPEN_DAYS:
        raise Refused("That would leave the offices open less than one day a week.")
    return _recount(by, f"Closure added: {closure}.")


@transaction.atomic
def end_closure(by: User, closure: Closure) -> int:
    """End a closure from tomorrow, and return the number of deadlines that moved."""
    lock_calendar()
    text = f"Closure ended: {closure}."
    if _first_changeable_day() and (closure.first_day or date.min) <= today():
        closure.last_day = min(today(), closure.last_day or date.max)
        closure.save()
    else:
        closure.delete()
    return _recount(by, text)


def _recount(by: User, change: str) -> int:
    """Count every running period of business days again, tell each case whose date moved, and return how many
    did."""
    OfficeChange.objects.create(by=by, text=change)
    calendar, moved = office_calendar(), 0
    running = {"state": Deadline.State.RUNNING, "business": True}
    for case in Case.objects.select_for_update().filter(pk__in=cases_counting(**running)).order_by("pk"):
        moved_before = moved
        for deadline in countdowns(case=case, **running):
            was, deadline.due_on = deadline.due_on, calendar.last_day(deadline.started_on, deadline.period)
            if deadline.due_on == was:
                continue
            unsent = deadline.next_on and deadline.next_on <= today()
            if not unsent:
                deadline.next_on = CLOCKS[deadline.clock].next_after(today(), deadline, calendar)
            deadline.save()
            moved += 1
            text = (
                f'The office calendar changed, so "{deadline.title}" moved from {words.day(was)} to '
                f"{words.day(deadline.due_on)}."
            )
            ActContext(case, "recount", section("5(a)(6)"), by).record(
                f"{text}\n{change}", audience=Audience(deadline.audience)
            )
            notify_staff(case, [Role.INSPECTOR], "A deadline has moved", text)
            if deadline.audience == Audience.RECORD:
                notify_parties(case, "A deadline has moved", text, tells=LAST_DAY(deadline.number))
        if moved > moved_before:  # a permit or an order holds its own last day
            catch_up(ActContext(case, "recount", section("5(a)(6)"), by))
        keep_true(mail_context(case))
        refresh_status(case)
    return moved


@transaction.atomic
def confirm_year(by: User, year: int) -> None:
    ConfirmedYear.objects.update_or_create(year=year, defaults={"by": by, "on": today()})
    OfficeChange.objects.create(by=by, text=f"The office calendar for {year} was confirmed.")


@cached
def unconfirmed_years() -> list[int]:
    """Return the years whose calendar the clerk must still confirm, of this one and those that a running
    count of business days reaches."""
    days = days_being_counted()
    first, last = min(days, default=today()), max([today(), *days])
    confirmed = set(ConfirmedYear.objects.values_list("year", flat=True))
    return [year for year in range(first.year, last.year + 1) if year not in confirmed]
