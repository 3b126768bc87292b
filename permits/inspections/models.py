from datetime import date

from django.db import models

from permits.applications.models import Application
from permits.maintenance.models import Practice
from somerset.core.accounts.models import Role, User
from somerset.core.cases.models import Document
from somerset.core.notices.models import Letter
from somerset.core.reading import remembered
from somerset.core.records import Final
from somerset.core.words import day


class Condition(models.TextChoices):
    GOOD = "good"
    FAIR = "fair"
    POOR = "poor"


class Checklist(models.Model):
    """The office's own lines for one kind of practice, in place of the usual ones."""

    kind = models.CharField(max_length=20, choices=Practice.Kind, unique=True)
    serious = models.JSONField()
    others = models.JSONField()
    measured = models.JSONField()


class Inspection(models.Model):
    class Kind(models.TextChoices):
        BEFORE_PERMIT = "before_permit", "Site visit before the permit"
        CONSTRUCTION = "construction", "Construction inspection"
        FINAL = "final", "Final inspection"
        MAINTENANCE = "maintenance", "Maintenance inspection"

    class Result(models.TextChoices):
        PASS = "pass", "Passed"
        FAIL = "fail", "Corrections needed"
        REFUSED = "refused", "Entry refused"

    application = models.ForeignKey(Application, models.PROTECT, related_name="inspections")
    kind = models.CharField(max_length=14, choices=Kind)
    requested_on = models.DateField(null=True)
    scheduled_on = models.DateField(null=True)
    owed_by = models.CharField(max_length=20, choices=Role, default=Role.INSPECTOR)  # once it is scheduled
    canceled_on = models.DateField(null=True)
    done_on = models.DateField(null=True)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    result = models.CharField(max_length=8, choices=Result, blank=True)
    checklist = models.JSONField(default=list)  # each row: what was looked at, the answer and a note
    readings = models.JSONField(default=dict)  # what was measured, by the checklist's line
    pictured = models.JSONField(default=dict)  # the ids of each line's photographs
    conditions = models.JSONField(default=dict)  # by each practice's id
    notes = models.TextField(blank=True)
    photographs = models.ManyToManyField(Document, related_name="+")
    publishes_photographs = models.BooleanField(default=False)
    report = models.ForeignKey(Letter, models.PROTECT, null=True, related_name="+")
    corrects = models.OneToOneField("self", models.PROTECT, null=True, related_name="correction")

    class Meta:
        ordering = ["done_on", "id"]

    def __str__(self) -> str:
        on = self.done_on or self.scheduled_on
        return f"{self.get_kind_display()}, {day(on)}" if on else self.get_kind_display()

    @property
    def correct_by(self) -> date | None:
        return min((action.due_on for action in self.corrective_actions.all()), default=None)


class CorrectiveAction(models.Model):
    inspection = models.ForeignKey(Inspection, models.PROTECT, related_name="corrective_actions")
    text = models.TextField()
    due_on = models.DateField()
    reported_on = models.DateField(null=True)  # as done, by whoever owes it
    report = models.TextField(blank=True)
    photographs = models.ManyToManyField(Document, related_name="+")
    closed_on = models.DateField(null=True)
    seen_done_in = models.ForeignKey(Inspection, models.PROTECT, null=True, related_name="seen_done")
    replaced = models.BooleanField(default=False)  # closed only because a corrected report took its place

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text


def open_actions(application: Application) -> "models.QuerySet[CorrectiveAction]":
    return CorrectiveAction.objects.filter(inspection__application=application, closed_on=None)


@remembered
def inspections_of(application: Application) -> list[Inspection]:
    """Awaited, canceled and done, without the reports that were corrected."""
    return list(application.inspections.filter(correction=None))


@remembered
def still_to_correct(application: Application) -> list[CorrectiveAction]:
    """`open_actions` as a list, for code that only reads them."""
    return list(open_actions(application)) if inspections_of(application) else []


def has_open_actions(application: Application) -> bool:
    return bool(still_to_correct(application))


def yet_to_make(application: Application) -> list[Inspection]:
    """`awaited` as a list, for code that only reads them."""
    return [each for each in inspections_of(application) if not (each.done_on or each.canceled_on)]


def awaited(application: Application) -> "models.QuerySet[Inspection]":
    return application.inspections.filter(done_on=None, canceled_on=None)


class AsBuilt(Final):
    application = models.ForeignKey(Application, models.PROTECT, related_name="as_builts")
    document = models.ForeignKey(Document, models.PROTECT, related_name="+")
    engineer_name = models.CharField(max_length=200)
    license_number = models.CharField(max_length=30)
    received_on = models.DateField()

    class Meta:
        ordering = ["id"]


def uncorrected() -> "models.QuerySet[Inspection]":
    """For lists across cases. PostgreSQL plans `correction=None` as if almost none were."""
    return Inspection.objects.filter(
        ~models.Exists(Inspection.objects.filter(corrects=models.OuterRef("pk")))
    )
