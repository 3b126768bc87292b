"""Regional facilities, the sites that they serve, and what those sites owe."""

from datetime import date
from decimal import Decimal

from django.db import models

from casework.ledger.models import Kind
from casework.ledger.queries import payable, standing, total
from casework.query_cache import cached_list
from permits.applications.models import OFF_SITE, Application
from permits.applications.state_machine import REFUSED_OR_ENDED
from permits.review.models import Determination


class Facility(models.Model):
    """A regional facility that can treat the runoff of several sites (15-8-7(e)(2))."""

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

    def is_in_place(self, on: date) -> bool:
        return self.in_place_on is not None and self.in_place_on <= on

    @property
    def acres_by_site(self) -> dict[int, Decimal]:
        """Return the acres that each site uses, by the id of its first application. A site counts once,
        however often its use was approved, and its renewals with it."""
        in_use = self.treatments.filter(determinations__withdrawn_on=None, determinations__isnull=False)
        acres: dict[int, Decimal] = {}
        live = in_use.exclude(application__state__in=REFUSED_OR_ENDED)
        for treatment in live.select_related("application").distinct():
            site = treatment.application.with_those_it_renews[-1].pk
            acres[site] = max(treatment.acres, acres.get(site, treatment.acres))
        return acres

    @property
    def acres_left(self) -> Decimal:
        return self.capacity_acres - sum(self.acres_by_site.values())


any_facility = cached_list(lambda: Facility.objects.all()[:1])  # empty while none is registered


class Treatment(models.Model):
    """The Village's approval that a facility meets some of the standards for a site."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="treatments")
    facility = models.ForeignKey(Facility, models.PROTECT, related_name="treatments")
    acres = models.DecimalField(max_digits=11, decimal_places=4)
    determinations = models.ManyToManyField(Determination, related_name="+")

    class Meta:
        ordering = ["id"]


def lapsed_fees(application: Application) -> Decimal:
    """Return the fees for regional treatment that are not due, because the application was disapproved or
    withdrawn."""
    if application.state not in REFUSED_OR_ENDED:
        return Decimal(0)
    return total(standing(application, OFF_SITE, Kind.FEE_IN_LIEU))


def owed(application: Application) -> Decimal:
    """Return the balance of the site's off-site account. It is negative if a refund is due."""
    return payable(application, OFF_SITE)
