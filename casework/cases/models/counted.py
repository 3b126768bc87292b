"""What a deadline and one of the Village's targets both keep: a start, a last day and a next reminder."""

from datetime import date, timedelta

from django.db import models
from django.urls import reverse

from ordinance.edition import Period

NO_DAY = date(2999, 1, 1)  # stored in place of none, so that one index orders every task


class Counted(models.Model):
    """A row that can count a clock's period. It is all blank in a task that has no clock of its own."""

    class State(models.TextChoices):
        RUNNING = "running"
        OVERDUE = "overdue"  # missed, and still owed
        MET = "met"
        UNSENT = "unsent", "Not met until the letter goes out"
        LATE = "late", "Decided in time, sent late"
        RAN_OUT = "ran_out", "Ran out"  # missed, and its legal effect followed
        STOPPED = "stopped"  # held off, replaced or voided

    OPEN = (State.RUNNING, State.OVERDUE)

    clock = models.CharField(max_length=40, default="")
    title = models.CharField(max_length=300, default="")
    citation = models.CharField(max_length=60, default="")
    started_on = models.DateField(default=NO_DAY)
    started_by = models.CharField(max_length=200, default="")  # what happened that day
    length = models.PositiveSmallIntegerField(default=0)
    business = models.BooleanField(default=False)
    due_on = models.DateField(default=NO_DAY)
    state = models.CharField(max_length=10, choices=State, default="")
    next_on = models.DateField(null=True, db_index=True)  # its next reminder, or the day after it is due

    class Meta:
        abstract = True

    def get_absolute_url(self) -> str:
        return reverse("deadline", args=[self.number])

    @property
    def number(self) -> int:
        """What its page, the API, its reminders and undo records know it by."""
        return int(self.pk)

    @property
    def period(self) -> Period:
        return Period(self.length, self.business)

    @property
    def first_day_over(self) -> date:
        """Return the day on which whatever follows from missing it takes effect."""
        return self.due_on + timedelta(days=1)


def counting_indexes(name: str) -> list[models.Index]:
    """Return the indexes that find the first and last days of the business days being counted."""
    counting = models.Q(next_on__isnull=False, business=True)
    return [
        models.Index(fields=[day], condition=counting, name=f"{name}_{day}")
        for day in ("started_on", "due_on")
    ]
