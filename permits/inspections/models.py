"""Inspections, their corrective actions and checklists, as-built plans, and rounds."""

from datetime import date, timedelta

from django.db import models
from django.urls import reverse

from casework.accounts.models import Role, User
from casework.append_only import AppendOnlyModel
from casework.cases.models import Document
from casework.letters.models import Letter
from casework.localtime import today
from casework.query_cache import cached
from casework.words import day
from permits.applications.models import Application
from permits.maintenance.models import practice_kinds


class Checklist(models.Model):
    """The office's own lines for one kind of practice, in place of the usual ones."""

    kind = models.CharField(max_length=20, choices=practice_kinds, unique=True)
    serious = models.JSONField()
    others = models.JSONField()
    measured = models.JSONField()


class Inspection(models.Model):
    """One visit by the Village, from its request to its report. A correction of the report is another row,
    which names this one in `corrects`."""

    class Kind(models.TextChoices):
        BEFORE_PERMIT = "before_permit", "Site visit before the permit"
        CONSTRUCTION = "construction", "Construction inspection"
        FINAL = "final", "Final inspection"
        MAINTENANCE = "maintenance", "Maintenance inspection"

    class Result(models.TextChoices):
        PASS = "pass", "Passed"
        FAIL = "fail", "Corrective action needed"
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
    def actions_called_for(self) -> list["CorrectiveAction"]:
        """Its own corrective actions, and then the earlier ones that it found to be still needed."""
        again = dict.fromkeys(repeat.action for repeat in self.repeat_findings.all())
        return [*self.corrective_actions.all(), *again]

    @property
    def correct_by(self) -> date | None:
        """The earliest due date of its corrective actions."""
        return min((action.due_on for action in self.corrective_actions.all()), default=None)


class CorrectiveAction(models.Model):
    """Something that an inspection requires to be put right on the site (15-8-10(c)(7))."""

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


class RepeatFinding(models.Model):
    """A later inspection's finding that an open corrective action is still needed."""

    inspection = models.ForeignKey(Inspection, models.PROTECT, related_name="repeat_findings")
    action = models.ForeignKey(CorrectiveAction, models.PROTECT, related_name="repeat_findings")
    text = models.TextField()  # in this inspection's words
    due_on = models.DateField()
    # How the action stood before, which a correction of the report puts back.
    was_due_on = models.DateField()
    was_reported_on = models.DateField(null=True)

    class Meta:
        ordering = ["id"]


class AsBuilt(AppendOnlyModel):
    """A set of as-built plans, with the engineer who certified it (15-8-8(d)(5))."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="as_builts")
    document = models.ForeignKey(Document, models.PROTECT, related_name="+")
    engineer_name = models.CharField(max_length=200)
    license_number = models.CharField(max_length=30)
    received_on = models.DateField()

    class Meta:
        ordering = ["id"]


BACK_WITHIN = timedelta(days=3)  # well before Safari, after seven idle days, erases what a phone holds


def expected_back() -> date:
    return today() + BACK_WITHIN


class Round(models.Model):
    """A day of inspections. It is only a list of where to go: what is found goes on each site's own
    record."""

    made_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    made_on = models.DateField(default=today)
    # On this day the office is told of any stops that have not come back. After that it is null.
    expected_on = models.DateField(null=True, default=expected_back)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Round of {day(self.made_on)}"

    def get_absolute_url(self) -> str:
        return reverse("round", args=[self.pk])


class Stop(models.Model):
    """One site on a round."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="stops")
    application = models.ForeignKey(Application, models.PROTECT, related_name="+")
    added_on = models.DateField(default=today)

    class Meta:
        ordering = ["id"]  # which is the driving order


def open_actions(application: Application) -> "models.QuerySet[CorrectiveAction]":
    return CorrectiveAction.objects.filter(inspection__application=application, closed_on=None)


@cached
def inspections_of(application: Application) -> list[Inspection]:
    """Return the inspections that are awaited, canceled or done, without the reports that were corrected."""
    return list(application.inspections.filter(correction=None))


@cached
def cached_open_actions(application: Application) -> list[CorrectiveAction]:
    """Return `open_actions` as a list from the query cache, for code that only reads them."""
    return list(open_actions(application)) if inspections_of(application) else []


def has_open_actions(application: Application) -> bool:
    return bool(cached_open_actions(application))


def cached_awaited_inspections(application: Application) -> list[Inspection]:
    """Return `awaited_inspections` as a list from the query cache, for code that only reads them."""
    return [
        inspection
        for inspection in inspections_of(application)
        if not (inspection.done_on or inspection.canceled_on)
    ]


def awaited_inspections(application: Application) -> "models.QuerySet[Inspection]":
    """Return the inspections that are requested or scheduled, and neither done nor canceled."""
    return application.inspections.filter(done_on=None, canceled_on=None)


def uncorrected_inspections() -> "models.QuerySet[Inspection]":
    """Return the inspections of every case, without the reports that were corrected. PostgreSQL plans
    `correction=None` as if almost none matched, which is slow across cases."""
    return Inspection.objects.filter(
        ~models.Exists(Inspection.objects.filter(corrects=models.OuterRef("pk")))
    )
