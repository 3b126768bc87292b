from django.db import models

from permits.applications.models import Application
from somerset.core.reading import remembered


class Prerequisite(models.Model):
    """Something that must come before the permit is issued."""

    class Kind(models.TextChoices):
        GUARANTEE = "guarantee", "Post a financial guarantee (15-8-11)"
        AGREEMENT_SIGNED = "agreement_signed", "Sign the maintenance and monitoring agreement (15-8-10)"
        AGREEMENT_RECORDED = (
            "agreement_recorded",
            "Record the signed maintenance agreement with the Register of Deeds (15-8-10(a)(1))",
        )
        FEE_IN_LIEU = "fee_in_lieu", "Agree on a fee in place of practices (15-8-8(c)(3))"
        NEIGHBORS = "neighbors", "Make legal arrangements with affected neighbors (15-8-8(d)(11))"
        ENTRY = "entry", "Let the Village enter to inspect the land (15-8-13(b))"
        OTHER = "other"

    application = models.ForeignKey(Application, models.PROTECT, related_name="prerequisites")
    kind = models.CharField(max_length=20, choices=Kind)
    text = models.TextField()
    met_on = models.DateField(null=True)
    waived = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text


@remembered
def unmet_prerequisites(application: Application) -> list[Prerequisite]:
    return list(application.prerequisites.filter(met_on=None))


def is_met(application: Application, kind: Prerequisite.Kind) -> bool:
    """It was required, and has been met or waived."""
    return application.prerequisites.filter(kind=kind, met_on__isnull=False).exists()
