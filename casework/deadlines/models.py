"""The office's closures, and each case's deadlines."""

from calendar import day_name, month_name
from dataclasses import fields
from datetime import date
from functools import lru_cache
from operator import attrgetter
from typing import Any

from django.db import models
from django.urls import reverse

from casework import words
from casework.accounts.models import Role, User
from casework.cases.models import Audience, Case
from casework.deadlines.calendar import DAY, LAST, OfficeCalendar, Rule
from casework.limits import Period
from casework.query_cache import cached, cached_list

NTH = {1: "first", 2: "second", 3: "third", 4: "fourth", LAST: "last"}
_RULE_OF = attrgetter(*(field.name for field in fields(Rule)))


class Closure(models.Model):
    """A stored `Rule`. One that ends keeps its row, so past days count as they did."""

    name = models.CharField(max_length=80)
    month = models.PositiveSmallIntegerField(null=True)
    day = models.PositiveSmallIntegerField(null=True)
    weekday = models.PositiveSmallIntegerField(null=True)
    nth = models.SmallIntegerField(null=True)
    monday_after_sunday = models.BooleanField(default=False)
    first_day = models.DateField(null=True)
    last_day = models.DateField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.name} ({self.when})"

    @property
    def rule(self) -> Rule:
        return Rule(*_RULE_OF(self))

    @property
    def when(self) -> str:
        if self.month and self.nth and self.weekday is not None:
            return f"the {NTH[self.nth]} {day_name[self.weekday]} of {month_name[self.month]}"
        if self.month:
            also = ", and the Monday after if that is a Sunday" if self.monday_after_sunday else ""
            return f"every {month_name[self.month]} {self.day}{also}"
        if self.weekday is not None:
            return f"every {day_name[self.weekday]}"
        return " to ".join(dict.fromkeys(words.day(day) for day in (self.first_day, self.last_day) if day))


@cached_list
def _closures() -> models.QuerySet[Closure]:
    return Closure.objects.all()


def office_calendar() -> OfficeCalendar:
    return _calendar(tuple(map(_RULE_OF, _closures())))


@lru_cache(maxsize=4)
def _calendar(rules: tuple[tuple[Any, ...], ...]) -> OfficeCalendar:
    """Return the calendar for these rules. It is kept while they stay the same, with the days that it has
    looked up."""
    return OfficeCalendar(Rule(*values) for values in rules)


class ConfirmedYear(models.Model):
    year = models.PositiveSmallIntegerField(primary_key=True)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    on = models.DateField()


class DeadlineQuerySet(models.QuerySet["Deadline"]):
    def duties(self) -> "DeadlineQuerySet":
        return self.filter(state__in=Deadline.OPEN).exclude(owed_by="")


class Deadline(models.Model):
    class State(models.TextChoices):
        RUNNING = "running"
        OVERDUE = "overdue"  # missed, and still owed
        MET = "met"
        UNSENT = "unsent", "Not met until the letter goes out"
        LATE = "late", "Decided in time, sent late"
        RAN_OUT = "ran_out", "Ran out"  # missed, and its legal effect followed
        STOPPED = "stopped"  # held off, replaced or voided

    OPEN = (State.RUNNING, State.OVERDUE)

    case = models.ForeignKey(Case, models.PROTECT, related_name="deadlines")
    clock = models.CharField(max_length=40)
    key = models.CharField(max_length=40, blank=True)  # which one, where a clock runs several at once
    title = models.CharField(max_length=300)
    owed_by = models.CharField(max_length=20, choices=Role, blank=True)  # set if it is someone's duty
    citation = models.CharField(max_length=60)
    audience = models.CharField(max_length=10, choices=Audience)
    started_on = models.DateField()
    started_by = models.CharField(max_length=200)  # what happened that day
    length = models.PositiveSmallIntegerField()
    business = models.BooleanField()
    due_on = models.DateField()
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING)
    next_on = models.DateField(null=True, db_index=True)  # its next reminder, or the day after it is due

    objects = DeadlineQuerySet.as_manager()

    class Meta:
        ordering = ["due_on", "id"]
        indexes = [
            models.Index(
                fields=[day], condition=models.Q(next_on__isnull=False, business=True), name=f"counting_{day}"
            )
            for day in ("started_on", "due_on")
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["case", "clock", "key"],
                condition=models.Q(state__in=["running", "overdue"]),
                name="one_open_deadline_a_clock",
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("deadline", args=[self.pk])

    @property
    def period(self) -> Period:
        return Period(self.length, self.business)

    @property
    def first_day_over(self) -> date:
        """Return the day on which whatever follows from missing it takes effect."""
        return self.due_on + DAY


@cached
def shown_deadlines(case: Case) -> list[Deadline]:
    """Return the deadlines that the case's page shows, soonest first. A duty that is closed is history, and
    any other deadline stays."""
    of_the_law = models.Q(owed_by="") & ~models.Q(state=Deadline.State.STOPPED)
    return list(case.deadlines.filter(models.Q(state__in=Deadline.OPEN) | of_the_law))


def open_deadlines(case: Case) -> list[Deadline]:
    return [deadline for deadline in shown_deadlines(case) if deadline.state in Deadline.OPEN]
