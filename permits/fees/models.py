"""Reports of online payments."""

from django.db import models

from casework.words import day, money
from permits.applications.models import Application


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
