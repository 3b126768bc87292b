from django.conf import settings
from django.db import models
from django.urls import reverse

from permits.applications.models import Application
from somerset.core import codes
from somerset.core.accounts.models import User
from somerset.core.cases.models import Document


class Scale(models.Model):
    """Each person's own, so that nobody's measurements rest on another's slip."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    sheet = models.PositiveSmallIntegerField()
    feet_an_inch = models.DecimalField(max_digits=10, decimal_places=3)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "document", "sheet"], name="one_scale_a_sheet")
        ]


def new_code() -> str:
    return codes.random_code(12)


class ApprovedSet(models.Model):
    """A stamped copy of the drawings. It points to no decision, which can be struck: its code must go on
    answering after that."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="approved_sets")
    code = models.CharField(max_length=24, unique=True, default=new_code)
    stands_for = models.CharField(max_length=60)  # the decision, the plan version and the day
    version = models.PositiveSmallIntegerField()
    approved_on = models.DateField()
    deemed = models.BooleanField()
    sources = models.JSONField()  # the ids of the filed documents
    submittal_digest = models.CharField(max_length=64, blank=True)  # other sheets call for another set
    sheets = models.JSONField(null=True)  # their keys, once it is stamped
    # It may be of the wrong sheets, and nobody has checked.
    in_doubt = models.BooleanField(default=False)
    places = models.JSONField()
    document = models.OneToOneField(Document, models.PROTECT, null=True, related_name="approved_set")
    left_out = models.JSONField(default=list)  # what could not be stamped, in words

    class Meta:
        ordering = ["id"]

    @property
    def link(self) -> str:
        return settings.PORTAL_URL + reverse("approved_set_status", args=[codes.grouped(self.code)])
