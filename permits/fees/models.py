"""The fee's dated rates with their formula, an application's ledger, and reports of online payments."""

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


class LedgerEntry(AppendOnlyModel):
    """One line of an application's fee account. What is owed is positive, and what is paid is negative."""

    class Kind(models.TextChoices):
        FEE = "fee", "Application fee"
        ADJUSTMENT = "adjustment", "Fee corrected"
        CHECK = "check", "Paid by check"
        CASH = "cash", "Paid in cash"
        ONLINE = "online", "Paid online"
        CREDIT = "credit", "Paid by credit"
        RETURNED = "returned", "Check returned unpaid"
        CANCELED = "canceled", "Entry canceled"
        REFUND = "refund", "Overpayment paid back"
        MOVED = "moved", "Overpayment moved"

    application = models.ForeignKey(Application, models.PROTECT, related_name="ledger")
    kind = models.CharField(max_length=12, choices=Kind)
    amount = models.DecimalField(max_digits=16, decimal_places=2)
    on = models.DateField()
    payer = models.CharField(max_length=200, blank=True)
    reference = models.CharField(max_length=200, blank=True)
    receipt_number = models.CharField(max_length=20, blank=True)
    reverses = models.OneToOneField("self", models.PROTECT, null=True, related_name="reversal")

    class Meta:
        ordering = ["id"]

    @property
    def paid(self) -> Decimal:
        return -self.amount

    @property
    def described(self) -> str:
        """Return the entry's kind with its reference, which is a number only for money that was received or
        reversed."""
        is_numbered = self.kind not in (self.Kind.CREDIT, self.Kind.REFUND, self.Kind.MOVED)
        reference = f"no. {self.reference}" if is_numbered else self.reference
        return f"{self.get_kind_display()} ({reference})" if self.reference else self.get_kind_display()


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
