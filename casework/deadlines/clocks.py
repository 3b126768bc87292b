"""Declaring clocks, and starting their deadlines."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from django.utils.text import Truncator

from casework import words
from casework.acts.context import ActContext
from casework.cases.models import Audience, Case, Task
from casework.deadlines.calendar import DAY, OfficeCalendar
from casework.deadlines.models import Countdown, Deadline, countdowns, office_calendar, open_deadlines
from casework.localtime import today
from ordinance.edition import Edition, Period
from ordinance.phrases import fill


@dataclass(frozen=True)
class Clock:
    """A kind of deadline: its period, its reminders and what happens when it runs out."""

    name: str
    title: str  # it may name a figure of the Chapter in braces
    citation: str
    runs_for: Period | str  # a period of its own, or the name of one of the Chapter's
    # Called once the last day is over. It returns the legal effect in words, or None if the duty is just
    # overdue.
    run_out: Callable[[ActContext, Countdown], str | None]
    remind: Callable[[ActContext, Countdown, int], None]  # given the days left
    reminders: tuple[int, ...]  # days left, in the period's own kind of day
    audience: Audience = Audience.RECORD
    owed_by: str = ""
    act: str = ""  # the acts that discharge the duty; the deadline's key is their item
    target: bool = False  # the Village's own aim, where the Chapter sets no time
    consequence: str = ""  # of missing a day that the law sets. It may use {last_day} and {next_day}
    with_the_clerk: bool = False  # it is in the clerk's work too
    is_awaited: bool = False  # someone outside the office is waiting to hear
    heading: str = ""  # clocks with one heading are readings of one last day, which an overview gives once
    for_the_party: str = ""  # what the applicant must do by the same day, if the duty is the office's
    edition_of: Callable[[Case], Edition] = lambda case: case.edition  # in which `runs_for` is looked up

    def period_on(self, case: Case) -> Period:
        if isinstance(self.runs_for, Period):
            return self.runs_for
        period: Period = getattr(self.edition_of(case), self.runs_for)
        return period

    def title_on(self, case: Case) -> str:
        return fill(self.title, case.edition) if "{" in self.title else self.title

    def if_missed(self, due_on: date) -> str:
        return self.consequence.format(last_day=words.day(due_on), next_day=words.day(due_on + DAY))

    def start(
        self,
        case: Case,
        on: date,
        started_by: str,
        *,
        key: object = "",
        title: str = "",
        due_on: date | None = None,
        period: Period | None = None,
        owed_by: str = "",
    ) -> Countdown:
        """Make a running deadline, or for a target its task. `due_on` is for a day that someone chose, in
        place of the clock's own period, or that was counted by `period`."""
        calendar, on = office_calendar(), min(on, due_on or on)
        period = period or (Period((due_on - on).days, business=False) if due_on else self.period_on(case))
        counted = {
            "case": case,
            "clock": self.name,
            "title": Truncator(title or self.title_on(case)).chars(300),
            "owed_by": owed_by or self.owed_by,
            "citation": self.citation,
            "audience": self.audience,
            "started_on": on,
            "started_by": started_by,
            "length": period.length,
            "business": period.business,
            "due_on": due_on or calendar.last_day(on, period),
            "state": Deadline.State.RUNNING,
        }
        row = (
            Task(**counted, item=str(key), listed=False) if self.target else Deadline(**counted, key=str(key))
        )
        row.next_on = self.next_after(on, row, calendar)
        row.save()
        if isinstance(row, Task):
            row.deadline_id = row.number
            row.save(update_fields=["deadline_id"])
        else:
            _pass_over_targets(row)
        return row

    def open_on(self, case: Case) -> Countdown | None:
        return next((deadline for deadline in open_deadlines(case) if deadline.clock == self.name), None)

    def close(self, case: Case, state: Deadline.State) -> None:
        """End this clock's open deadlines."""
        for row in countdowns(case=case, clock=self.name, state__in=Deadline.OPEN):
            row.state, row.next_on = state, None
            row.save(update_fields=["state", "next_on"])

    def next_after(self, day: date, deadline: Countdown, calendar: OfficeCalendar) -> date:
        """Return the next day on which the deadline needs attention: a reminder, or the day after it is
        due."""
        reminders = (
            calendar.before(deadline.due_on, Period(left, deadline.business)) for left in self.reminders
        )
        return min((on for on in reminders if on > day), default=deadline.first_day_over)


def _pass_over_targets(deadline: Deadline) -> None:
    """Renumber a new deadline until no target has its number. Targets that were once stored as deadlines keep
    theirs, and a restored database counts on from its last deadline."""
    while Task.targets.filter(deadline_id=deadline.pk).exists():
        deadline.delete()
        deadline.save()


CLOCKS: dict[str, Clock] = {}


def register(clock: Clock) -> Clock:
    CLOCKS[clock.name] = clock
    return clock


def days_left(deadline: Countdown, calendar: OfficeCalendar) -> int:
    if deadline.business:
        return calendar.business_days_between(today(), deadline.due_on)
    return (deadline.due_on - today()).days
