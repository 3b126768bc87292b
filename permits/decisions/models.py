"""Decisions, permits, and what must come before a permit is issued."""

from datetime import date
from enum import StrEnum

from django.db import models

from casework.accounts.models import User
from casework.localtime import today
from casework.query_cache import cached
from ordinance.names import section
from permits.applications.models import Application
from permits.plans.models import PlanVersion


class Decision(models.Model):
    """An approval, disapproval or deemed approval of one plan version."""

    class Outcome(models.TextChoices):
        APPROVED = "approved"
        DISAPPROVED = "disapproved"
        DEEMED_APPROVED = "deemed_approved", "Deemed approved"

    application = models.ForeignKey(Application, models.PROTECT, related_name="decisions")
    version = models.ForeignKey(PlanVersion, models.PROTECT, related_name="+")
    outcome = models.CharField(max_length=16, choices=Outcome)
    decided_on = models.DateField()
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    reasons = models.TextField(blank=True)  # for disapproval, or for approving over a failing finding
    points = models.JSONField(default=list)  # the findings that it cites or approves over
    special_conditions = models.JSONField(default=list)  # 15-8-8(e)
    on_paper = models.BooleanField(default=False)
    on_appeal = models.BooleanField(default=False)
    missed_last_day = models.DateField(null=True)  # set when dates entered later show that it came too late
    voided_on = models.DateField(null=True)

    class Meta:
        ordering = ["id"]

    @property
    def deemed(self) -> bool:
        return self.outcome == self.Outcome.DEEMED_APPROVED


class SiteStatus(StrEnum):
    """The words in which a permit's status is shown."""

    UNDER_CONSTRUCTION = "Under construction"
    COMPLETE = "Construction complete"
    PASSED = "Passed final inspection"
    RENEWED = "Permit renewed"
    EXPIRED = "Permit expired"
    STOPPED = "Ordered to stop work"
    SUSPENDED = "Permit suspended"
    REVOKED = "Permit revoked"


class Permit(models.Model):
    """A permit that was issued, or a deemed approval that serves as one. Whether it has expired is a fact of
    its dates, not a state."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="permits")
    decision = models.ForeignKey(Decision, models.PROTECT, related_name="+")
    issued_on = models.DateField()
    valid_through = models.DateField()
    started_on = models.DateField(null=True)
    completed_on = models.DateField(null=True)
    ended_on = models.DateField(null=True)  # by the Village Engineer's notice, 15-8-8(f)(1)
    # Each is the day of the earliest such order still in force.
    suspended_on = models.DateField(null=True)
    revoked_on = models.DateField(null=True)
    stopped_on = models.DateField(null=True)
    renewed_on = models.DateField(null=True)  # a later permit has taken over the work
    on_paper = models.BooleanField(default=False)
    voided_on = models.DateField(null=True)

    class Meta:
        ordering = ["id"]

    @property
    def expired(self) -> bool:
        return today() > self.valid_through and not self.ended_on

    @property
    def in_effect_through(self) -> date:
        """Return the last day of its term, or the day it was ended, revoked or renewed if that is sooner."""
        return min(filter(None, (self.valid_through, self.ended_on, self.revoked_on, self.renewed_on)))

    @property
    def closed_on(self) -> date | None:
        return self.ended_on or self.renewed_on or self.revoked_on

    @property
    def is_open(self) -> bool:
        """Say whether work under it is still to be finished or signed off, even if it has expired."""
        return not self.closed_on

    @property
    def entry_refused(self) -> bool:
        """Say whether the Village is still refused entry to inspect. A deemed approval does not lift that bar
        (15-8-13(b))."""
        return self.application.prerequisites.filter(kind=Prerequisite.Kind.ENTRY, met_on=None).exists()

    @property
    def restraint(self) -> str:
        """Return the status for the gravest order in force on the permit, or "" if there is none."""
        orders = {
            SiteStatus.REVOKED: self.revoked_on,
            SiteStatus.SUSPENDED: self.suspended_on,
            SiteStatus.STOPPED: self.stopped_on,
        }
        return next((words for words, since in orders.items() if since), "")

    @property
    def allows_work(self) -> bool:
        return self.is_open and not (self.expired or self.restraint or self.entry_refused)

    @property
    def status(self) -> str:
        if self.restraint:
            return self.restraint
        if self.ended_on:
            return SiteStatus.PASSED
        if self.renewed_on:
            return SiteStatus.RENEWED
        if self.expired:
            return SiteStatus.EXPIRED
        if self.completed_on:
            return SiteStatus.COMPLETE
        if self.started_on and self.started_on <= today():
            return SiteStatus.UNDER_CONSTRUCTION
        return "Deemed approved" if self.decision.deemed else "Permit issued"


class Prerequisite(models.Model):
    """Something that must come before the permit is issued."""

    class Kind(models.TextChoices):
        GUARANTEE = "guarantee", f"Post a financial guarantee ({section('11')})"
        AGREEMENT_SIGNED = (
            "agreement_signed",
            f"Sign the maintenance and monitoring agreement ({section('10')})",
        )
        AGREEMENT_RECORDED = (
            "agreement_recorded",
            f"Record the signed maintenance agreement with the Register of Deeds ({section('10(a)(1)')})",
        )
        FEE_IN_LIEU = "fee_in_lieu", f"Agree on a fee in place of practices ({section('8(c)(3)')})"
        NEIGHBORS = "neighbors", f"Make legal arrangements with affected neighbors ({section('8(d)(11)')})"
        ENTRY = "entry", f"Let the Village enter to inspect the land ({section('13(b)')})"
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


@cached
def unmet_prerequisites(application: Application) -> list[Prerequisite]:
    return list(application.prerequisites.filter(met_on=None))


def is_met(application: Application, kind: Prerequisite.Kind) -> bool:
    """Say whether a prerequisite of this kind was required, and has been met or waived."""
    return application.prerequisites.filter(kind=kind, met_on__isnull=False).exists()
