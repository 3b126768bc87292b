"""What the case page shows of the plan's files and the approved set."""

from typing import Any

from casework.accounts.models import OFFICE, Role
from permits.applications.models import Application
from permits.plans.approved_set import current_set
from permits.plans.models import ApprovedSet
from permits.plans.submittal import submittal_of
from permits.plans.views.comparisons import comparison_with_the_last


def stamped_set(application: Application) -> ApprovedSet | None:
    approved = current_set(application)
    return approved if approved and approved.sources else None


def approved_panel(application: Application, roles: set[Role]) -> dict[str, Any] | None:
    return {"approved": approved} if (approved := stamped_set(application)) else None


def files_panel(application: Application, roles: set[Role]) -> dict[str, Any] | None:
    """Return the latest version's files, and what can be done with them."""
    plan = application.plan
    submittal = submittal_of(plan)
    if plan is None or not (submittal.files or roles & set(OFFICE)):
        return None
    return {"plan": plan, "submittal": submittal, "comparison": comparison_with_the_last(plan)}
