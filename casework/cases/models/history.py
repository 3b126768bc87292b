"""A case's record: its events, and what each act changed."""

from datetime import date

from django.db import models
from django.utils.timezone import localdate

from casework.accounts.models import User
from casework.append_only import AppendOnlyModel
from casework.cases.models.case import Audience, Case


class ChainEnd(models.Model):
    """A case's last event, kept apart so that losing that event shows."""

    case = models.OneToOneField(Case, models.PROTECT, primary_key=True, related_name="+")
    sequence = models.PositiveIntegerField(default=0)
    hash = models.CharField(max_length=64, blank=True)


class UndoRecord(models.Model):
    """What one act changed, kept so that it can be struck."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="undo_records")
    changes = models.JSONField(
        default=list
    )  # each a `Change`. Once struck, it holds every row that was taken out
    closed = models.JSONField(default=dict)  # the deadlines that it ended, with the state that each was in
    above = models.JSONField(default=list)  # the cases that it locked before its own
    reached = models.JSONField(default=list)  # every other case that it bore on
    struck_on = models.DateField(null=True)

    class Meta:
        db_table = "cases_entry"
        ordering = ["id"]


class EventQuerySet(models.QuerySet["Event"]):
    def not_struck(self) -> "EventQuerySet":
        """Leave out the events of struck entries."""
        return self.filter(undo_record__struck_on=None)

    def of(self, *acts: str) -> "EventQuerySet":
        """Keep what these acts recorded, without their letters and without what was struck."""
        return self.not_struck().filter(name__in=acts).exclude(data__has_key="letter")


class Event(AppendOnlyModel):
    """One line of a case's history, chained by its hash to the one before."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="events")
    sequence = models.PositiveIntegerField()
    name = models.CharField(max_length=60)
    text = models.TextField()
    citation = models.CharField(max_length=60, blank=True)
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # null: a clock
    actor_name = models.CharField(max_length=200, blank=True)  # as it was then
    undo_record = models.ForeignKey(UndoRecord, models.PROTECT, null=True, related_name="events")
    happened_on = models.DateField()
    recorded_at = models.DateTimeField()
    audience = models.CharField(max_length=10, choices=Audience)
    data = models.JSONField(default=dict)
    hash = models.CharField(max_length=64)

    objects = EventQuerySet.as_manager()

    class Meta:
        ordering = ["sequence"]
        constraints = [models.UniqueConstraint(fields=["case", "sequence"], name="one_chain_a_case")]

    @property
    def by(self) -> str:
        return self.actor_name or self.data.get("by") or "Automatic"

    @property
    def struck_on(self) -> date | None:
        return self.undo_record.struck_on if self.undo_record else None

    @property
    def recorded_later(self) -> bool:
        return localdate(self.recorded_at) != self.happened_on


class IdempotencyKey(models.Model):
    """The token of a form that has been acted on, so that sending it twice does nothing more."""

    token = models.UUIDField(primary_key=True)
    case = models.ForeignKey(Case, models.PROTECT, related_name="+")

    class Meta:
        db_table = "cases_spenttoken"
