from functools import cached_property

from django.db import models

from somerset.core.localtime import now
from somerset.core.records import Final
from standards.average_year.settings import Settings
from standards.hydrology.results import Hydrology


class Recomputation(models.Model):
    """One engine version's results for one set of inputs. Once it has results, it never changes."""

    digest = models.CharField(max_length=64, unique=True)
    engine = models.CharField(max_length=20)
    inputs = models.JSONField(null=True)  # kept only until it has been run
    results = models.JSONField(null=True)
    asked_at = models.DateTimeField(default=now)
    try_at = models.DateTimeField(null=True, db_index=True)
    has_case = models.BooleanField(default=True)  # if not, it gives way to any that has
    attempts = models.PositiveSmallIntegerField(default=0)
    percent = models.PositiveSmallIntegerField(default=0)

    @cached_property
    def hydrology(self) -> Hydrology | None:
        return None if self.results is None else Hydrology.from_data(self.results)


class YearSettings(Final):
    """What the Village Engineer has confirmed for the average year. The latest is in use."""

    data = models.JSONField()

    class Meta:
        ordering = ["id"]


def year_settings() -> Settings:
    row = YearSettings.objects.last()
    return Settings.from_data(row.data) if row else Settings()
