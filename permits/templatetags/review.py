"""Template tags that build a plan's scorecard."""

from django import template

from ordinance.edition import Edition
from permits.plans.models import PlanVersion, Recomputation
from permits.review.findings import ReviewedFinding
from permits.review.scorecard import Scorecard, scorecard
from standards.plan import Plan
from standards.validation import validate_plan

register = template.Library()


@register.simple_tag
def scorecard_of(
    findings: list[ReviewedFinding], plan: Plan, run: Recomputation | None, edition: Edition
) -> Scorecard:
    """Return the scorecard for a page that has already read the plan and its hydrology."""
    return scorecard(findings, plan, run.hydrology if run else None, edition)


@register.simple_tag
def scorecard_of_version(findings: list[ReviewedFinding], version: PlanVersion) -> Scorecard:
    """Return the scorecard of a plan version that has plan data."""
    return scorecard_of(
        findings, validate_plan(version.data), version.recomputation, version.application.case.edition
    )
