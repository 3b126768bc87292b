from django.db import models

from somerset.core.cases.models import Case


class ImportedRow(models.Model):
    """What a file said, so that importing it again changes nothing."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="+")
    # Which thing on the case: its register entry, a pond, an instrument.
    part = models.CharField(max_length=500)
    values = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["case", "part"], name="imported_once")]
