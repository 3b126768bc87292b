"""What is recorded of a site under a permit: notices, the erosion log, extensions, lots and sales."""

from django.db import models

from casework.accounts.models import User
from casework.append_only import AppendOnlyModel
from casework.cases.models import Document, Parcel
from casework.localtime import now
from casework.people.models import Person
from casework.words import counted, day
from ordinance.names import NAMES
from permits.applications.models import Application
from permits.decisions.models import Permit


class RequiredNotice(models.Model):
    """A step of the work that the permittee must announce, so that it can be inspected (15-8-8(d)(4))."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="required_notices")
    before = models.TextField()
    days_ahead = models.PositiveSmallIntegerField(default=2)
    given_on = models.DateField(null=True)
    work_on = models.DateField(null=True)

    class Meta:
        ordering = ["id"]

    @property
    def condition(self) -> str:
        return (
            f"Tell the {NAMES.inspector} at least {counted(self.days_ahead, 'business day')} before: "
            f"{self.before.rstrip('.')}."
        )


class LogEntry(AppendOnlyModel):
    """One of the permittee's own inspections, in the erosion log (15-8-8(d)(14))."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="log_entries")
    inspected_at = models.DateTimeField()
    inspector = models.CharField(max_length=200)
    phase = models.CharField(max_length=200)
    findings = models.TextField(blank=True)
    repairs = models.TextField(blank=True)
    report = models.ForeignKey(Document, models.PROTECT, null=True, related_name="+")
    photographs = models.ManyToManyField(Document, related_name="+")
    corrects = models.OneToOneField("self", models.PROTECT, null=True, related_name="correction")
    entered_at = models.DateTimeField(default=now)

    class Meta:
        ordering = ["inspected_at", "id"]


class DisputedMiss(models.Model):
    """A missed log entry that a later report by the permittee would have erased. Staff rule on it."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="disputed_misses")
    since = models.DateField()
    due_on = models.DateField()
    due_at = models.DateTimeField(null=True)  # after a rain
    ground = models.CharField(max_length=100)
    ruled_on = models.DateField(null=True)
    excused = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]


class Rain(models.Model):
    """A rain reading, for one site or for the whole Village."""

    # Null: the whole Village.
    application = models.ForeignKey(Application, models.PROTECT, null=True, related_name="rains")
    ended_at = models.DateTimeField(db_index=True)
    inches = models.DecimalField(max_digits=4, decimal_places=2)
    runoff = models.BooleanField(default=True)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    withdrawn_on = models.DateField(null=True)

    class Meta:
        ordering = ["ended_at", "id"]


class Shutdown(models.Model):
    """A winter shutdown, during which no log entries fall due."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="shutdowns")
    first_day = models.DateField()
    last_day = models.DateField()
    stabilized = models.TextField()
    objected_on = models.DateField(null=True)

    class Meta:
        ordering = ["id"]


class Extension(models.Model):
    """A request to extend a permit, and the decision on it (15-8-8(f)(2))."""

    permit = models.ForeignKey(Permit, models.PROTECT, related_name="extensions")
    requested_on = models.DateField()
    asked_until = models.DateField()
    progress = models.TextField()
    decided_on = models.DateField(null=True)
    granted_until = models.DateField(null=True)

    class Meta:
        ordering = ["id"]


class Lot(models.Model):
    """A lot that was split from the site. It stays under the site's permit and agreement."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="lots")
    parcel = models.ForeignKey(Parcel, models.PROTECT, related_name="lots")
    split_from = models.ForeignKey(Parcel, models.PROTECT, related_name="split")
    name = models.CharField(max_length=200)
    owned_by = models.ForeignKey(Person, models.PROTECT, null=True, related_name="lots")

    class Meta:
        ordering = ["id"]


class Sale(models.Model):
    """A sale of the site or of one lot. It is a task for staff until they know who takes over maintenance."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="sales")
    lot = models.ForeignKey(Lot, models.PROTECT, null=True, related_name="sales")
    buyer = models.ForeignKey(Person, models.PROTECT, related_name="purchases")
    sold_by = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    on = models.DateField()
    settled_on = models.DateField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"The sale of {self.land} to {self.buyer}, {day(self.on)}"

    @property
    def land(self) -> str:
        return self.lot.name if self.lot else "the site"


def open_permit(application: Application) -> Permit | None:
    """Return the application's permit if it is still open, and otherwise None."""
    permit = application.permit
    return permit if permit and permit.is_open else None


def permit_of(application: Application) -> Permit:
    """Return the permit of an application that is known to have one."""
    permit = application.permit
    assert permit is not None
    return permit
