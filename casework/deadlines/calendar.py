"""Business days (15-8-5(a)(6)) and the counting of periods. Plain Python: no database and no clock."""

from calendar import MONDAY, SUNDAY, THURSDAY
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from dateutil.relativedelta import relativedelta, weekday

from ordinance.edition import Period

DAY = timedelta(days=1)
WEEK = Period(5, business=True)
LAST = -1


@dataclass(frozen=True)
class Rule:
    """Days on which the offices are routinely closed.

    A weekday alone is every week. A month with a day, or with the nth weekday, is every year. With none
    of these, it is every day from `first_day` to `last_day`, which otherwise bound the rule.
    """

    name: str
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    nth: int | None = None
    monday_after_sunday: bool = False
    first_day: date | None = None
    last_day: date | None = None

    def closes(self, day: date) -> bool:
        if not (self.first_day or date.min) <= day <= (self.last_day or date.max):
            return False
        if self.month is None:
            return self.weekday in (None, day.weekday())
        if self.weekday is not None and self.nth:
            if (day.month, day.weekday()) != (self.month, self.weekday):
                return False
            return day == day + relativedelta(
                day=31 if self.nth == LAST else 1, weekday=weekday(self.weekday, self.nth)
            )
        moved = self.monday_after_sunday and day.weekday() == MONDAY
        days = (day, day - DAY) if moved else (day,)
        return any((candidate.month, candidate.day) == (self.month, self.day) for candidate in days)


DEFAULT_RULES = (
    Rule("Saturday", weekday=5),
    Rule("Sunday", weekday=SUNDAY),
    Rule("New Year's Day", month=1, day=1, monday_after_sunday=True),
    Rule("Martin Luther King Jr. Day", month=1, weekday=MONDAY, nth=3),
    Rule("Memorial Day", month=5, weekday=MONDAY, nth=LAST),
    Rule("Independence Day", month=7, day=4, monday_after_sunday=True),
    Rule("Labor Day", month=9, weekday=MONDAY, nth=1),
    Rule("Thanksgiving Day", month=11, weekday=THURSDAY, nth=4),
    Rule("Christmas Eve", month=12, day=24),
    Rule("Christmas Day", month=12, day=25, monday_after_sunday=True),
    Rule("New Year's Eve", month=12, day=31),
)


class CountedDay(NamedTuple):
    day: date
    number: int | None  # None when it does not count
    closed_for: str = ""


class OfficeCalendar:
    def __init__(self, rules: Iterable[Rule] = DEFAULT_RULES) -> None:
        self.rules = tuple(rules)
        self._closed_for: dict[date, str] = {}

    def closed_for(self, day: date) -> str:
        """Return why the offices are closed on this day, or nothing if they are open."""
        if day not in self._closed_for:
            self._closed_for[day] = next((rule.name for rule in self.rules if rule.closes(day)), "")
        return self._closed_for[day]

    def counting(self, start: date, period: Period) -> Iterator[CountedDay]:
        """Yield each day of a period, counted or skipped. A period leaves out the day that starts it, and
        ends at midnight after its last day."""
        day, number = start, 0
        while number < period.length:
            day += DAY
            if period.business and (reason := self.closed_for(day)):
                yield CountedDay(day, None, reason)
            else:
                number += 1
                yield CountedDay(day, number)

    def last_day(self, start: date, period: Period) -> date:
        return max((counted.day for counted in self.counting(start, period)), default=start)

    def before(self, end: date, period: Period) -> date:
        """Return the day on which this period is left until `end`."""
        day, left = end, period.length
        while left:
            day -= DAY
            left -= not (period.business and self.closed_for(day))
        return day

    def business_days_between(self, start: date, end: date) -> int:
        """Count the business days after `start`, through `end`."""
        return sum(not self.closed_for(start + DAY * step) for step in range(1, (end - start).days + 1))
