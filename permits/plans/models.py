"""Plan versions, their files and checks, the approved set, and the Village's settings for checking."""

import json
from decimal import Decimal
from functools import cached_property
from hashlib import sha256
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import F
from django.urls import reverse

from casework import codes
from casework.accounts.models import User
from casework.append_only import AppendOnlyModel
from casework.cases.models import Document
from casework.jobs.models import Job
from casework.localtime import now
from ordinance.edition import Edition
from permits.applications.models import Application
from permits.plans.required_documents import ITEMS, FileRole
from standards.average_year.settings import Settings
from standards.check import stored_findings
from standards.choices import SoilGroup
from standards.findings import Finding
from standards.hydrology.results import Hydrology
from standards.village import COUNTY_RAINFALL_IN, SOIL_LIMITS_IN_PER_H, Village


class Recomputation(models.Model):
    """One engine version's results for one set of inputs. Once it has results, it never changes."""

    digest = models.CharField(max_length=64, unique=True)
    engine = models.CharField(max_length=20)
    results = models.JSONField(null=True)  # null while its job waits or runs
    asked_at = models.DateTimeField(default=now)

    @cached_property
    def hydrology(self) -> Hydrology | None:
        return None if self.results is None else Hydrology.from_data(self.results)

    @property
    def job(self) -> Job | None:
        """Return the job that works out a large plan's results, for a page that shows its progress."""
        return Job.objects.filter(name="recompute_plan", key=self.digest).defer("arguments").first()


class PlanVersion(AppendOnlyModel):
    """The plan as the Village received it on one occasion."""

    class Occasion(models.TextChoices):
        FILED = "filed", "Filed with the application"
        ANSWER = "answer", "Answer to a request for information"
        REVISION = "revision", "Revision that the Village did not ask for"
        MODIFICATION = "modified", "Modification of the approved plan"
        ENTERED = "entered", "Plan data entered by the Village"

    application = models.ForeignKey(Application, models.PROTECT, related_name="versions")
    number = models.PositiveSmallIntegerField()
    occasion = models.CharField(max_length=10, choices=Occasion)
    received_on = models.DateField()
    note = models.TextField(blank=True)
    data = models.JSONField(null=True)  # null for a plan that exists only on paper
    on_paper = models.BooleanField(default=False)  # or by e-mail: staff entered it, and no figures came

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["application", "number"], name="one_version_a_number")]

    def __str__(self) -> str:
        return f"Plan version {self.number}"

    @property
    def digest(self) -> str:
        """Return the data's fingerprint, which goes into the case's chain of events to expose an altered
        plan."""
        return sha256(json.dumps(self.data, sort_keys=True).encode()).hexdigest()

    @property
    def recomputation(self) -> Recomputation | None:
        return Recomputation.objects.filter(checks__version=self).order_by("checks__id").last()

    @property
    def findings(self) -> list[Finding]:
        check = self.checks.last()
        return check.results if check else []


class PlanDocumentQuerySet(models.QuerySet["PlanDocument"]):
    def in_order_of_arrival(self) -> Self:
        """Order the rows by when the Village got their files, however late staff entered them."""
        arrived = F("came_with__received_on").asc(nulls_last=True)
        rows = self.select_related("document", "came_with").defer("came_with__data")
        return rows.order_by(arrived, "came_with__number", "id")


class PlanDocument(models.Model):
    """A file, standing for one item of 15-8-9(a). One file may stand for several."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="plan_documents")
    # Null: working copy.
    version = models.ForeignKey(PlanVersion, models.PROTECT, null=True, related_name="documents")
    item = models.CharField(max_length=24)
    document = models.ForeignKey(Document, models.PROTECT, related_name="+")
    engineer_name = models.CharField(max_length=200, blank=True)
    license_number = models.CharField(max_length=30, blank=True)
    # The version that first had the file. Null: the applicant has not sent it.
    came_with = models.ForeignKey(PlanVersion, models.PROTECT, null=True, related_name="+")
    # By the number of one of its sheets: the key of the earlier sheet that it replaces, where no name says.
    replaces_sheets = models.JSONField(default=dict)
    # By the number of one of its sheets: whether staff want it stamped, and over which later sheet.
    sheet_choices = models.JSONField(default=dict)

    objects = PlanDocumentQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.document}, as “{self.title}”"

    @property
    def title(self) -> str:
        return ITEMS[self.item].title

    @property
    def role(self) -> FileRole:
        return ITEMS[self.item].role

    @property
    def as_sent(self) -> tuple[str, int, str, str]:
        """Return all that the applicant says of the file."""
        return self.item, self.document_id, self.engineer_name, self.license_number


class EnteredData(models.Model):
    """The Village's working copy of the plan data. The applicant's is private, and is kept apart."""

    application = models.OneToOneField(Application, models.PROTECT, related_name="+")
    started_from = models.CharField(max_length=64)  # the digest of a version. Other figures outdate it
    data = models.JSONField()


class FigureSource(models.Model):
    """The pages of one file from which figures were read."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="figure_sources")
    sha256 = models.CharField(max_length=64)  # of the file, which may join the plan only later
    pages = models.JSONField()  # by a figure's place in the plan data: its value, and its page

    class Meta:
        ordering = ["id"]


class PlanCheck(AppendOnlyModel):
    """Findings as they stood, so that a later change to a rule never rewrites a past review."""

    version = models.ForeignKey(PlanVersion, models.PROTECT, related_name="checks")
    checked_at = models.DateTimeField(default=now)
    edition_key = models.TextField(blank=True)
    rainfall_in = models.JSONField()
    soil_limits_in_per_h = models.JSONField(default=dict)  # empty: the portal's own
    recomputation = models.ForeignKey(Recomputation, models.PROTECT, related_name="checks")
    # Made while the hydrology was still running.
    provisional = models.BooleanField(default=False, db_index=True)
    findings = models.JSONField()

    class Meta:
        ordering = ["id"]

    @cached_property
    def results(self) -> list[Finding]:
        return stored_findings(self.findings)


class RainfallDepths(AppendOnlyModel):
    """The Village's rainfall depths, in inches, and limits on infiltration rates. The Chapter names none."""

    two_year = models.DecimalField(max_digits=4, decimal_places=2)
    ten_year = models.DecimalField(max_digits=4, decimal_places=2)
    hundred_year = models.DecimalField(max_digits=4, decimal_places=2)
    soil_a = models.DecimalField(max_digits=4, decimal_places=2, default=SOIL_LIMITS_IN_PER_H[SoilGroup.A])
    soil_b = models.DecimalField(max_digits=4, decimal_places=2, default=SOIL_LIMITS_IN_PER_H[SoilGroup.B])
    soil_c = models.DecimalField(max_digits=4, decimal_places=2, default=SOIL_LIMITS_IN_PER_H[SoilGroup.C])
    soil_d = models.DecimalField(max_digits=4, decimal_places=2, default=SOIL_LIMITS_IN_PER_H[SoilGroup.D])
    set_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    set_at = models.DateTimeField(default=now)

    class Meta:
        ordering = ["id"]


def village_rainfall() -> dict[str, Decimal]:
    if depths := RainfallDepths.objects.last():
        return {"2": depths.two_year, "10": depths.ten_year, "100": depths.hundred_year}
    return COUNTY_RAINFALL_IN


def village_soil_limits() -> dict[SoilGroup, Decimal]:
    if row := RainfallDepths.objects.last():
        return dict(zip(SoilGroup, (row.soil_a, row.soil_b, row.soil_c, row.soil_d), strict=True))
    return SOIL_LIMITS_IN_PER_H


def village_settings(edition: Edition, first: PlanCheck | None = None) -> Village:
    """Return what plans are checked against today, or what a version was at its `first` check."""
    if first is None:
        return Village(edition, village_rainfall(), soil_limits_in_per_h=village_soil_limits())
    limits = {SoilGroup(soil): Decimal(rate) for soil, rate in first.soil_limits_in_per_h.items()}
    rainfall = {storm: Decimal(depth) for storm, depth in first.rainfall_in.items()}
    return Village(edition, rainfall, soil_limits_in_per_h=SOIL_LIMITS_IN_PER_H | limits)


class YearSettings(AppendOnlyModel):
    """What the Village Engineer has confirmed for the average year. The latest is in use."""

    data = models.JSONField()

    class Meta:
        ordering = ["id"]


def year_settings() -> Settings:
    row = YearSettings.objects.last()
    return Settings.from_data(row.data) if row else Settings()


class Scale(models.Model):
    """The scale that one person set for a sheet, so that nobody's measurements rest on another's slip."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    sheet = models.PositiveSmallIntegerField()
    feet_an_inch = models.DecimalField(max_digits=10, decimal_places=3)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "document", "sheet"], name="one_scale_a_sheet")
        ]


class SizeToCheck(models.Model):
    """A file whose places or scales were stored by a release that mistook some sheets' sizes. The row is
    deleted once they have been corrected."""

    document = models.OneToOneField(Document, models.CASCADE, related_name="+")


def new_code() -> str:
    return codes.random_code(12)


class ApprovedSet(models.Model):
    """A stamped copy of the drawings.

    It points to no decision, which can be struck: its code must go on answering after that."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="approved_sets")
    code = models.CharField(max_length=24, unique=True, default=new_code)
    stands_for = models.CharField(max_length=60)  # the decision, the plan version and the day
    version = models.PositiveSmallIntegerField()
    approved_on = models.DateField()
    deemed = models.BooleanField()
    sources = models.JSONField()  # the ids of the filed documents
    submittal_digest = models.CharField(max_length=64, blank=True)  # other sheets call for another set
    sheets = models.JSONField(null=True)  # their keys, once it is stamped
    # It may be of the wrong sheets, and nobody has checked.
    in_doubt = models.BooleanField(default=False)
    places = models.JSONField()
    document = models.OneToOneField(Document, models.PROTECT, null=True, related_name="approved_set")
    left_out = models.JSONField(default=list)  # what could not be stamped, in words

    class Meta:
        ordering = ["id"]

    @property
    def link(self) -> str:
        return settings.PORTAL_URL + reverse("approved_set_status", args=[codes.grouped(self.code)])
