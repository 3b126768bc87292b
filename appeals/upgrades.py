"""Restoring the variances and conditions that earlier releases left off permits and renewals."""

from django.utils.html import escape

from appeals.models import Appeal
from appeals.variances import variances_of
from casework.acts.context import ActContext
from ordinance.names import section
from permits.applications.models import Application
from permits.applications.state_machine import FILED
from permits.decisions.overruling import amend_permit, apply_appeal_conditions
from permits.maintenance.renewal import conditions_set_on_appeal
from permits.plans.versions import check_latest_version


def _check_with_variances(ctx: ActContext, application: Application, variances: list[Appeal]) -> None:
    """Check the plan again if it was checked without a variance, or with a figure that is now in doubt."""
    numbers = [
        variance.case.number
        for variance in variances
        if variance.is_figure_in_doubt or (variance.rule and variance.source_id != application.case_id)
    ]
    if not numbers or (plan := application.plan) is None:
        return
    before = [(finding.status, finding.required) for finding in plan.findings]
    check_latest_version(ctx, application)
    if before != [(finding.status, finding.required) for finding in plan.findings]:
        ctx.record(f"{plan} was checked again, because of variance {', '.join(map(str, numbers))}.")


def _is_left_off_the_permit(application: Application, variances: list[Appeal]) -> bool:
    """Say whether the permit that the portal last issued lacks a condition or a variance. One whose figure
    is in doubt does not count, since settling that amends the permit."""
    letter = application.case.letters.filter(kind__in=("permit", "deemed_approval"), voided_on=None).last()
    numbers = [str(variance.case.number) for variance in variances if not variance.is_figure_in_doubt]
    terms = [*conditions_set_on_appeal(application), *numbers]
    return letter is not None and any(escape(term) not in letter.html for term in terms)


def restore_what_was_decided_on_appeal(ctx: ActContext, application: Application) -> None:
    """Check the plan with its variances, restore lost conditions, and amend a permit that lacks either."""
    if application.state not in FILED:
        return
    variances = list(variances_of(application))
    _check_with_variances(ctx, application, variances)
    if restored := apply_appeal_conditions(application):
        text = (
            "These conditions were set on review, on appeal or with a variance, and are now part of the "
            "approval:"
        )
        ctx.record("\n".join([text, *restored]), citation=section("8(e)"))
    permit = application.permit
    if permit and permit.is_open and (restored or _is_left_off_the_permit(application, variances)):
        amend_permit(ctx, application)
