"""The design limits in use: the portal's own, but for those that the Village Engineer has confirmed."""

from dataclasses import replace
from datetime import date

from casework.words import day
from permits.applications.models import Application
from permits.plans.working_data import is_under_review
from permits.review.models import ConfirmedLimit
from standards.design.limits import LIMITS, Limits


def design_limits(on: date | None = None) -> Limits:
    """Return every limit as it stands, or as it stood at the end of a day."""
    rows = ConfirmedLimit.objects.filter(name__in=LIMITS).select_related("by")
    return LIMITS | {
        row.name: replace(LIMITS[row.name], figure=row.figure, confirmed=f"{row.by.name} on {day(row.on)}")
        for row in (rows.filter(on__lte=on) if on else rows)
    }


def limits_for(application: Application) -> Limits:
    """Return the limits for the latest plan version. A review that has ended keeps those of its day."""
    if is_under_review(application) or (plan := application.plan) is None:
        return design_limits()
    decision = application.decision
    return design_limits(max(plan.received_on, decision.decided_on) if decision else plan.received_on)
