from decimal import Decimal

from django.db import models

from permits.applications.models import Application
from permits.review.models import Determination
from somerset.core.reading import remembered
from somerset.core.reading.office_lists import office_list
from somerset.core.records import Final


class Facility(models.Model):
    name = models.CharField(max_length=200, unique=True)
    location = models.CharField(max_length=300)
    system_plan = models.CharField(
        "approved system plan that covers it",
        max_length=300,
        blank=True,
        help_text="Its title, and when the Village approved it.",
    )
    in_place_on = models.DateField(null=True, blank=True)
    capacity_acres = models.DecimalField(max_digits=11, decimal_places=4)
    maintainer = models.CharField("who is legally bound to maintain it", max_length=200, blank=True)
    easements = models.CharField(
        "its recorded easements",
        max_length=300,
        blank=True,
        help_text="The Register of Deeds' document numbers.",
    )

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def acres_left(self) -> Decimal:
        in_use = self.treatments.filter(
            determinations__withdrawn_on=None, determinations__isnull=False
        ).exclude(application__state__in=["withdrawn", "disapproved"])
        return self.capacity_acres - sum(each.acres for each in in_use.distinct())


a_facility = office_list(lambda: Facility.objects.all()[:1])


class Treatment(models.Model):
    """A facility meets some of the standards for a site."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="treatments")
    facility = models.ForeignKey(Facility, models.PROTECT, related_name="treatments")
    acres = models.DecimalField(max_digits=11, decimal_places=4)
    determinations = models.ManyToManyField(Determination, related_name="+")

    class Meta:
        ordering = ["id"]


class Charge(Final):
    """What is owed is positive. It is apart from the application fee, and starts no clock."""

    class Kind(models.TextChoices):
        FEE_IN_LIEU = "fee_in_lieu", "Fee for regional treatment"
        OVERSIZING = "oversizing", "Share of the cost of oversizing"
        OFF_SITE = "off_site", "Share of off-site improvements"
        PAYMENT = "payment", "Paid"
        REVERSAL = "reversal", "Entry reversed"

    application = models.ForeignKey(Application, models.PROTECT, related_name="charges")
    kind = models.CharField(max_length=12, choices=Kind)
    amount = models.DecimalField(max_digits=14, decimal_places=2)
    on = models.DateField()
    basis = models.TextField()
    reverses = models.OneToOneField("self", models.PROTECT, null=True, related_name="reversal")

    class Meta:
        ordering = ["id"]


@remembered
def owed(application: Application) -> Decimal:
    return sum((charge.amount for charge in application.charges.all()), Decimal("0.00"))
