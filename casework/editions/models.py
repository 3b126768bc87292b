"""An amendment of the Chapter."""

from secrets import token_hex

from django.conf import settings
from django.db import models
from django.urls import reverse

from casework.localtime import today

FEE_FIGURES = ("fee_per_acre", "least_fee")  # an application keeps these from the day on which it arrived


def new_code() -> str:
    return token_hex(6)


class Amendment(models.Model):
    """An ordinance that changes some of the Chapter's figures from a day on.

    Only a draft is ever changed. One that was adopted can at most be marked as withdrawn or corrected, so a
    key that names it means the same figures for good."""

    class State(models.TextChoices):
        DRAFT = "draft"
        ADOPTED = "adopted"
        WITHDRAWN = "withdrawn"
        CORRECTED = "corrected"

    # Processes keep editions by these codes. An id would not do, since a restore can give one out again.
    code = models.CharField(max_length=12, unique=True, default=new_code, editable=False)
    number = models.CharField(max_length=200)
    text = models.TextField(blank=True)
    effective_on = models.DateField()
    figures = models.JSONField(default=dict)  # by name, as `Figure.as_data` gives them
    # Once adopted, it takes the whole place of the one that it corrects.
    corrects = models.ForeignKey("self", models.PROTECT, null=True, related_name="corrections")
    state = models.CharField(max_length=9, choices=State, default=State.DRAFT)
    adopted_at = models.DateTimeField(null=True)
    adopted_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["effective_on", "adopted_at", "id"]

    def __str__(self) -> str:
        return self.number

    def get_absolute_url(self) -> str:
        return reverse("amendment", args=[self.pk])

    @property
    def is_draft(self) -> bool:
        return self.state == self.State.DRAFT

    @property
    def is_adopted(self) -> bool:
        return self.state == self.State.ADOPTED

    @property
    def has_taken_effect(self) -> bool:
        return self.is_adopted and self.effective_on <= today()

    @property
    def sets_the_fee(self) -> bool:
        return any(name in self.figures for name in FEE_FIGURES)

    @property
    def bears_on_cases(self) -> bool:
        """Whether it changes a figure that a case takes from its edition."""
        return bool(self.figures.keys() - set(FEE_FIGURES))
