"""The request for a determination of whether the Chapter applies."""

from django.db import models

from casework.cases.models import Case
from casework.cases.subjects import Subject
from casework.letters.issuing import Addressee
from ordinance.names import section

KIND = "applicability"


class ApplicabilityRequest(Subject):
    """A request that the Building Inspector say whether a project needs a permit (15-8-4(a))."""

    class State(models.TextChoices):
        ASKED = "asked", "Determination requested"
        DETERMINED = "determined", "Determination made"

    class Finding(models.TextChoices):
        NO_CHANGE = (
            "no_change",
            f"No permit is needed: the work does not change the runoff ({section('4(a)(1)')})",
        )
        EXEMPT = (
            "exempt",
            f"No permit is needed: the work is exempt ({section('4(a)(2)')}) or outside the Chapter",
        )
        EXCLUDED = (
            "excluded",
            f"No permit is needed: the work is excluded, but erosion control is owed ({section('4(c)')})",
        )
        CHANGES_RUNOFF = (
            "changes_runoff",
            f"A permit is needed: the work changes the runoff ({section('4(a)(1)')})",
        )
        LIKELY_HARM = (
            "likely_harm",
            f"A permit is needed: the runoff is likely to do harm ({section('4(a)(3)')})",
        )

    case = models.OneToOneField(Case, models.PROTECT, related_name="applicability_request")
    state = models.CharField(max_length=12, choices=State, default=State.ASKED)
    name = models.CharField(max_length=200)
    address = models.TextField()
    email = models.EmailField(blank=True)
    phone = models.CharField(max_length=40)
    work = models.TextField()
    screening = models.JSONField(default=dict)
    received_on = models.DateField()
    finding = models.CharField(max_length=16, choices=Finding, blank=True)
    reasons = models.TextField(blank=True)
    determined_on = models.DateField(null=True)

    @property
    def addressee(self) -> Addressee:
        return Addressee(self.name, self.address, self.email)

    @property
    def needs_permit(self) -> bool:
        return self.finding in (self.Finding.CHANGES_RUNOFF, self.Finding.LIKELY_HARM)
