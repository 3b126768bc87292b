"""Declaring clocks, and starting and closing their deadlines."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from somerset.core.cases.models import Audience, Case
from somerset.core.cases.record import Step
from somerset.core.clocks.calendar import OfficeCalendar, Period
from somerset.core.clocks.models import Deadline, office_calendar
from somerset.core.localtime import today


@dataclass(frozen=True)
class Clock:
    name: str
    title: str
    citation: str
    period: Period
    # Called once the last day is over. It returns the legal effect in words, or None if the duty is just
    # overdue.
    run_out: Callable[[Step, Deadline], str | None]
    remind: Callable[[Step, Deadline, int], None]  # given the days left
    reminders: tuple[int, ...]  # days left, in the period's own kind of day
    audience: Audience = Audience.RECORD

    def start(self, case: Case, on: date, started_by: str) -> Deadline:
        calendar = office_calendar()
        deadline = Deadline(
            case=case,
            clock=self.name,
            title=self.title,
            citation=self.citation,
            audience=self.audience,
            started_on=on,
            started_by=started_by,
            length=self.period.length,
            business=self.period.business,
            due_on=calendar.last_day(on, self.period),
        )
        deadline.next_on = self.next_after(on, deadline, calendar)
        deadline.save()
        return deadline

    def open_on(self, case: Case) -> Deadline | None:
        return case.deadlines.filter(clock=self.name, state__in=Deadline.OPEN).first()

    def close(self, case: Case, state: Deadline.State) -> None:
        case.deadlines.filter(clock=self.name, state__in=Deadline.OPEN).update(state=state, next_on=None)

    def next_after(self, day: date, deadline: Deadline, calendar: OfficeCalendar) -> date:
        reminders = (
            calendar.before(deadline.due_on, Period(left, deadline.business)) for left in self.reminders
        )
        return min((on for on in reminders if on > day), default=deadline.first_day_over)


CLOCKS: dict[str, Clock] = {}


def register(clock: Clock) -> Clock:
    CLOCKS[clock.name] = clock
    return clock


def days_left(deadline: Deadline, calendar: OfficeCalendar) -> int:
    if deadline.business:
        return calendar.business_days_between(today(), deadline.due_on)
    return (deadline.due_on - today()).days
