"""Practices, the agreement and its recording, who is responsible, their reports, and the inventory."""

from django.db import models
from django.urls import reverse

from casework.append_only import AppendOnlyModel, last_of
from casework.cases.models import Case, Document
from casework.localtime import today
from casework.people.models import Person
from ordinance.names import NAMES, section
from permits.applications.models import Application
from standards.choices import PracticeKind


class Condition(models.TextChoices):
    GOOD = "good"
    FAIR = "fair"
    POOR = "poor"


CHARGE_WARNING = (
    "If a corrective action is not taken in time, the Village may do the work, and take the cost from any "
    f"financial guarantee or place it on the tax roll as a special charge ({section('8(d)(8)')}, "
    f"{section('10(c)(8)')})."
)
ONLY_ASKING = (
    "This is a request, and not an order. The Village knows of no maintenance agreement for this land. If "
    "you have one, please send us a copy."
)


def practice_kinds() -> list[tuple[str, str]]:
    """Return the kinds that the inventory holds, as choices. A bare structure is no practice."""
    return [(kind.value, kind.label) for kind in PracticeKind if kind is not PracticeKind.STRUCTURE]


class Practice(models.Model):
    """A pond, basin, swale or other storm water practice on a site."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="practices")
    source = models.CharField(max_length=200, blank=True)  # its name in the plan data, if it came from there
    as_planned = models.JSONField(default=dict)  # what the plan data last gave it
    name = models.CharField(max_length=200)
    location = models.TextField(blank=True)
    drainage_acres = models.DecimalField(max_digits=24, decimal_places=4, null=True)
    schedule = models.TextField()
    construction_cost = models.DecimalField(max_digits=12, decimal_places=2, null=True)
    yearly_cost = models.DecimalField(max_digits=12, decimal_places=2, null=True)
    retired_on = models.DateField(null=True)
    kind = models.CharField(max_length=20, choices=practice_kinds, blank=True)
    year_built = models.PositiveSmallIntegerField(null=True)
    # Null: whoever is responsible for the site.
    owned_by = models.ForeignKey(Person, models.PROTECT, null=True, related_name="practices")
    design = models.TextField(blank=True)  # its design figures, one on each line
    outline = models.JSONField(default=list)  # each corner's longitude and latitude
    drawings = models.ManyToManyField(Document, related_name="+")
    loaded_as = models.CharField(max_length=64, blank=True, db_index=True)  # so that no file adds it twice
    own_id = models.CharField(max_length=200, blank=True)  # its ID in the inventory that it was loaded from

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("pond", args=[self.pk])

    @property
    def maintainer(self) -> Person | None:
        """Who maintains it, if not the site's responsible party."""
        takeover = last_of(self.takeovers.all())
        return takeover.person if takeover else None


class Takeover(AppendOnlyModel):
    """One practice passing to a maintainer of its own, such as a lot's buyer. The latest row is the present
    one."""

    practice = models.ForeignKey(Practice, models.PROTECT, related_name="takeovers")
    # Null: it went back to the site's responsible party.
    person = models.ForeignKey(Person, models.PROTECT, null=True, related_name="takeovers")
    since = models.DateField(null=True)  # null: from when the site is in maintenance

    class Meta:
        ordering = ["id"]


class Authority(AppendOnlyModel):
    """What lets the Village require anything of a site. One that has a permit needs no row."""

    class Basis(models.TextChoices):
        NONE = "none", "None is known"
        AGREEMENT = "agreement", f"A maintenance agreement under Chapter {NAMES.chapter}"
        EARLIER = "earlier", "An older or other maintenance agreement"
        OTHER = "other", "Something else, such as an easement or a nuisance ordinance"
        VILLAGE = "village", "None is needed: it is the Village's own"

    application = models.ForeignKey(Application, models.PROTECT, related_name="authorities")
    basis = models.CharField(max_length=10, choices=Basis, default=Basis.NONE)
    words = models.CharField(max_length=300, blank=True)
    document_number = models.CharField(max_length=40, blank=True)
    recorded_on = models.DateField(null=True)
    document = models.ForeignKey(Document, models.PROTECT, null=True, related_name="+")
    report_months = models.PositiveSmallIntegerField(null=True)  # null: no report is owed
    inspection_months = models.PositiveSmallIntegerField(default=36)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        """Name it as a letter cites it."""
        recorded = self.document_number and f", recorded as document {self.document_number}"
        return f"{self.words or 'the maintenance agreement'}{recorded}"

    @property
    def binds(self) -> bool:
        """Whether the Village can require anything under it, and not only ask."""
        return self.basis not in (self.Basis.NONE, self.Basis.VILLAGE)

    @property
    def is_the_chapters(self) -> bool:
        """Whether it is an agreement under Chapter 15-8, so that the Chapter's remedies apply."""
        return self.basis == self.Basis.AGREEMENT

    @property
    def if_not_corrected(self) -> str:
        """What a letter may say will happen if a corrective action is not taken."""
        if self.is_the_chapters:
            return CHARGE_WARNING
        if self.binds:
            return (
                f"This rests on {self}. If a corrective action is not taken in time, the Village may take "
                "the steps that it allows."
            )
        return ONLY_ASKING if self.basis == self.Basis.NONE else ""


class Agreement(models.Model):
    """One text of the agreement. The latest that is signed is the one that binds."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="agreements")
    document = models.ForeignKey(Document, models.PROTECT, related_name="+")
    terms = models.JSONField(default=dict)  # what the portal drafted it from; empty for the applicant's own
    party = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")  # whom those terms name
    report_months = models.PositiveSmallIntegerField(default=12)
    inspection_months = models.PositiveSmallIntegerField(default=36)
    checked_on = models.DateField(null=True)
    lacks = models.JSONField(default=list)  # provisions of 15-8-10(c), by number
    signed_on = models.DateField(null=True)
    # Each practice's kind by its name, in the plan that it was drafted or checked for. Null: unknown.
    plan_practices = models.JSONField(null=True)

    class Meta:
        ordering = ["id"]

    @property
    def is_checked(self) -> bool:
        """Whether it has been read against the eight provisions. The portal's own draft needs no check."""
        return bool(self.terms or self.checked_on)

    @property
    def has_every_provision(self) -> bool:
        return self.is_checked and not self.lacks


class Recording(models.Model):
    """The recording of the agreement, or of an easement, at the St. Croix County Register of Deeds."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="recordings")
    easement = models.CharField(max_length=300, blank=True)  # blank: the agreement itself
    # Which text of the agreement is recorded.
    agreement = models.ForeignKey(Agreement, models.PROTECT, null=True, related_name="recordings")
    due_from = models.DateField(null=True)  # if it was added after the permit issued
    document_number = models.CharField(max_length=40, blank=True)
    recorded_on = models.DateField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Easement: {self.easement}" if self.easement else "The maintenance agreement"


class Responsibility(AppendOnlyModel):
    """A party that is responsible for maintenance from a given day. The latest row is the present one."""

    class Kind(models.TextChoices):
        OWNER = "owner"
        ASSOCIATION = "association", "Owners' association"
        GOVERNMENT = "government", "The Village or another government"

    application = models.ForeignKey(Application, models.PROTECT, related_name="responsibilities")
    kind = models.CharField(max_length=12, choices=Kind, default=Kind.OWNER)
    person = models.ForeignKey(Person, models.PROTECT, related_name="responsibilities")
    since = models.DateField()
    # It passed to them from someone else, which frees the guarantee (15-8-11(b)(2)).
    passed_on = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    @property
    def name(self) -> str:
        return self.person.name


class Answering(models.Model):
    """Who answered for a site after its last act, by which the next one is seen to change that."""

    application = models.OneToOneField(Application, models.CASCADE, primary_key=True, related_name="+")
    people = models.JSONField()  # a person's id by each practice's, and under "" that of the site's


class MaintenanceReport(AppendOnlyModel):
    """The responsible party's report of maintenance and monitoring (15-8-10(b))."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="maintenance_reports")
    received_on = models.DateField()
    reporter = models.CharField(max_length=200)
    maintenance = models.TextField()
    monitoring = models.TextField(blank=True)
    working = models.BooleanField()
    document = models.ForeignKey(Document, models.PROTECT, null=True, related_name="+")
    photographs = models.ManyToManyField(Document, related_name="+")
    practices = models.ManyToManyField(Practice, related_name="+")  # none: it is for the whole site

    class Meta:
        ordering = ["received_on", "id"]


class InventoryLine(models.Model):
    """A practice's line in the inventory. It is rewritten after every act, so that lists read no other
    table."""

    class Agreement(models.TextChoices):
        NONE = "none", "None known"
        SIGNED = "signed", "Signed"
        RECORDED = "recorded", "Recorded"
        OTHER = "other", "None, but another authority"
        VILLAGE = "village", "The Village's own"

    practice = models.OneToOneField(Practice, models.CASCADE, primary_key=True, related_name="line")
    case = models.ForeignKey(Case, models.PROTECT, related_name="+")
    number = models.CharField(max_length=20)
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=20, choices=practice_kinds, blank=True)
    place = models.CharField(max_length=200, blank=True)
    is_built = models.BooleanField()
    owner = models.CharField(max_length=200, blank=True)
    responsible = models.CharField(max_length=200, blank=True)
    agreement = models.CharField(max_length=10, choices=Agreement)
    condition = models.CharField(max_length=4, choices=Condition, blank=True)
    inspected_on = models.DateField(null=True)
    inspection_due_on = models.DateField(null=True)
    due_on = models.DateField(null=True)  # of the soonest inspection, report or corrective action
    due = models.CharField(max_length=20, blank=True)  # which of those it is
    latitude = models.FloatField(null=True)
    longitude = models.FloatField(null=True)
    search_text = models.TextField()

    class Meta:
        ordering = ["-is_built", "name", "practice_id"]
        indexes = [models.Index(fields=["-is_built", "name", "practice"])]

    @property
    def is_overdue(self) -> bool:
        return self.due_on is not None and self.due_on < today()


def concerns() -> dict[str, tuple[str, models.Q]]:
    """Return what the list and the map point out, the gravest first: each one's label and filter, by its
    name."""
    unagreed = [InventoryLine.Agreement.NONE, InventoryLine.Agreement.OTHER]
    return {
        "poor": ("In poor condition", models.Q(condition=Condition.POOR)),
        "overdue": ("Overdue", models.Q(due_on__lt=today())),
        "no_owner": ("No known owner", models.Q(owner="")),
        "no_agreement": ("No agreement", models.Q(agreement__in=unagreed, is_built=True)),
    }
