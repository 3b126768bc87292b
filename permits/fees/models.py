"""The fee's dated rates with their formula, and reports of online payments."""

from decimal import Decimal

from django.db import models

from casework.append_only import AppendOnlyModel
from casework.words import day, money, to_cents
from permits.applications.models import Application


class FeeRate(AppendOnlyModel):
    """The rate that the Board set, from a day on. Of two with the same day, the later entry holds."""

    effective_on = models.DateField()
    per_acre = models.DecimalField(max_digits=9, decimal_places=2)
    minimum = models.DecimalField(max_digits=9, decimal_places=2)
    authority = models.CharField(max_length=200)

    class Meta:
        ordering = ["effective_on", "id"]

    def __str__(self) -> str:
        return f"{money(self.per_acre)} an acre, and at least {money(self.minimum)}"

    def fee(self, acres: Decimal) -> Decimal:
        """Return the fee for a site of this many acres (15-8-12)."""
        return max(to_cents(self.per_acre * acres), self.minimum)


class PaymentReport(models.Model):
    """The applicant's word that they paid online. It counts for nothing until the clerk confirms it."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="payment_reports")
    confirmation = models.CharField(max_length=40)
    amount = models.DecimalField(max_digits=16, decimal_places=2)
    paid_on = models.DateField()
    settled_on = models.DateField(null=True)

    class Meta:
        ordering = ["paid_on", "id"]
        indexes = [
            models.Index(
                fields=["paid_on", "id"], condition=models.Q(settled_on=None), name="payments_waiting"
            )
        ]

    def __str__(self) -> str:
        return f"{money(self.amount)} paid online on {day(self.paid_on)}, confirmation {self.confirmation}"
