"""The approved set: which drawings it is of, and whether it is still current."""

from datetime import date
from typing import NamedTuple

from casework.append_only import last_of
from casework.query_cache import cached
from permits.applications.models import Application
from permits.applications.state_machine import GRANTED
from permits.plans.models import ApprovedSet, PlanVersion


class Approval(NamedTuple):
    """The plan version that is approved, and when and how it came to be."""

    key: str
    version: PlanVersion
    on: date
    deemed: bool


@cached
def approval_of(application: Application) -> Approval | None:
    """Return the approval that stands, which an adopted modification replaces, or None if there is none."""
    if application.state not in GRANTED or (decision := application.decision) is None:
        return None
    version, on, deemed = application.approved_plan or decision.version, decision.decided_on, decision.deemed
    if version.pk != decision.version_id:
        rulings = application.case.events.of("rule_on_modification")
        ruled = rulings.filter(happened_on__gte=version.received_on).values_list("happened_on", flat=True)
        set_dates = application.approved_sets.filter(version=version.number).values_list(
            "approved_on", flat=True
        )
        on, deemed = set_dates.last() or ruled.last() or version.received_on, False
    return Approval(f"{decision.pk} {version.number} {on}", version, on, deemed)


def plan_in_force(application: Application) -> PlanVersion:
    """Return the approved version, or the latest one while there is no approval."""
    approval = approval_of(application)
    return approval.version if approval else application.versions.latest("number")


@cached
def sets_of(application: Application) -> list[ApprovedSet]:
    return list(application.approved_sets.all())


def current_set(application: Application) -> ApprovedSet | None:
    """Return the latest set of the approval that stands. It has no sources if the plan lost its drawings."""
    approval = approval_of(application)
    return approval and last_of(
        approved for approved in sets_of(application) if approved.stands_for == approval.key
    )


def is_still_good(approved: ApprovedSet) -> bool:
    """Say whether a printed copy of this set can be built from. One whose stamp was only moved can."""
    current = current_set(approved.application)
    if current is None or current.stands_for != approved.stands_for:
        return False
    if current.sheets is None or approved.sheets is None:
        return current.submittal_digest == approved.submittal_digest
    return set(current.sheets) == set(approved.sheets)
