"""Each day of a violation is an offense, with the Chapter's forfeiture of that day (15-8-13(j))."""

from datetime import date
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from casework.deadlines.calendar import DAY
from casework.editions.history import adopted, edition_on
from casework.words import counted, day
from ordinance.phrases import phrase


class Offenses(NamedTuple):
    """A run of days on which the forfeiture was the same."""

    first_day: date
    last_day: date
    least: Decimal  # for each day
    most: Decimal
    rate: str  # those two in words

    @property
    def days(self) -> int:
        return (self.last_day - self.first_day).days + 1

    def __str__(self) -> str:
        return f"{counted(self.days, 'day')} from {day(self.first_day)}, at {self.rate} a day"


def offenses_between(first_day: date, last_day: date) -> list[Offenses]:
    """Return these days, both included, divided wherever an amendment changed the forfeiture."""
    amended_on = (row.effective_on for row in adopted() if first_day < row.effective_on <= last_day)
    by_rate = groupby([first_day, *amended_on], key=lambda on: phrase("forfeiture", edition_on(on)))
    starts = [(next(days), rate) for rate, days in by_rate]
    ends = [*(start - DAY for start, _ in starts[1:]), last_day]
    return [
        Offenses(start, end, edition_on(start).least_forfeiture, edition_on(start).most_forfeiture, rate)
        for (start, rate), end in zip(starts, ends, strict=True)
    ]


def total_range(offenses: list[Offenses]) -> tuple[Decimal, Decimal]:
    """Return the least and the most that a court could order for all of these days."""
    least = sum((run.days * run.least for run in offenses), Decimal(0))
    return least, sum((run.days * run.most for run in offenses), Decimal(0))
