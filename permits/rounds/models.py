from datetime import date, timedelta

from django.db import models
from django.urls import reverse

from permits.applications.models import Application
from somerset.core.accounts.models import User
from somerset.core.localtime import today
from somerset.core.words import day

BACK_WITHIN = timedelta(days=3)  # well before Safari, after seven idle days, erases what a phone holds


def expected_back() -> date:
    return today() + BACK_WITHIN


class Round(models.Model):
    """Only a list of where to go. What is found there goes on each site's own record."""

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
    round = models.ForeignKey(Round, models.CASCADE, related_name="stops")
    application = models.ForeignKey(Application, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["id"]  # which is the driving order
