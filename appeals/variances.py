"""Which variances apply to an application, and the figure that each allows (15-8-14(b))."""

from decimal import Decimal

from django.db.models import QuerySet

from appeals.models import Appeal, Outcome
from casework.acts.context import ActContext
from casework.exceptions import Refused
from permits.applications.models import Application
from permits.plans.models import PlanCheck, PlanVersion
from permits.plans.versions import findings_on
from standards.findings import Finding
from standards.measures import is_within, limit_in_words, strictest_limit_met, variance_units, with_unit
from standards.validation import validate_plan
from standards.village import figures_of


def _own_and_renewed_cases(application: Application) -> list[int]:
    return [earlier.case_id for earlier in application.with_those_it_renews]


def appeals_of(application: Application) -> QuerySet[Appeal]:
    """Return the appeals and variance requests of an application, and of the permits that it renews."""
    appeals = Appeal.objects.filter(source__in=_own_and_renewed_cases(application))
    return appeals.prefetch_related("case__site", "source", "determination")  # most applications have none


def variances_of(application: Application) -> QuerySet[Appeal]:
    """Return the granted variances that apply to an application."""
    return appeals_of(application).filter(outcome=Outcome.GRANT)


def variances_left_behind(application: Application) -> QuerySet[Appeal]:
    """Return the variances that were granted on the same land for an application that this does not renew."""
    on_the_land = Appeal.objects.filter(
        outcome=Outcome.GRANT, source__site__parcels__sites=application.case.site_id
    )
    others = on_the_land.exclude(source__in=_own_and_renewed_cases(application))
    return others.distinct().prefetch_related("case", "source")


def units_of(appeal: Appeal) -> tuple[str, ...]:
    """Return the units in which a variance from this standard can set a figure."""
    return variance_units(appeal.rule, appeal.source.edition)


def finding_among(findings: list[Finding], appeal: Appeal) -> Finding | None:
    """Return the finding that a variance is about, if these include it."""
    about = (appeal.rule, appeal.finding_subject)
    return next((finding for finding in findings if (finding.rule, finding.subject) == about), None)


def _version_heard(appeal: Appeal) -> PlanVersion | None:
    """Return the latest plan version that had the figures from which the variance was asked."""
    checks = PlanCheck.objects.filter(version__application__case=appeal.source_id)
    for check in checks.reverse().iterator(chunk_size=1):  # each can hold thousands of findings
        finding = finding_among(check.results, appeal)
        if finding and appeal.figures in ("", figures_of(finding)):
            return check.version
    return None


def measures_heard(appeal: Appeal) -> dict[str, Decimal]:
    """Return what the plan that was heard provides, by unit. A stored finding has only words, so the numbers
    are worked out again from the plan's data."""
    version = _version_heard(appeal)
    if version is None or version.data is None:
        return {}
    run = version.recomputation
    findings = findings_on(version.application, validate_plan(version.data), run.hydrology if run else None)
    finding = finding_among(findings, appeal)
    return {unit: strictest_limit_met(value, unit) for unit, value in finding.measures} if finding else {}


def figure_allowed(appeal: Appeal, limit: Decimal | None, unit: str) -> tuple[Decimal | None, str]:
    """Return the figure that the secretary entered, with its unit."""
    units = units_of(appeal)
    if limit is None:
        return None, ""
    if len(units) == 1:
        return limit, units[0]
    if unit not in units:
        raise Refused("Say what the figure measures." if units else "That standard has no figure.", "unit")
    return limit, unit


def _short_of_what_was_heard(appeal: Appeal) -> str:
    """Return a warning if the variance's figure does not cover the plan that was heard."""
    if appeal.limit is None:
        return ""
    provided = measures_heard(appeal).get(appeal.unit)
    if provided is not None and is_within(provided, appeal.limit, appeal.unit):
        return ""
    heard = "gives no such figure" if provided is None else f"provides {with_unit(provided, appeal.unit)}"
    return (
        "This figure does not cover the plan that was heard. The variance will require "
        f"{limit_in_words(appeal.limit, appeal.unit)}, and that plan {heard}."
    )


def _short_of_the_latest_plan(appeal: Appeal) -> str:
    """Return a warning if the plan as it now stands still fails the standard."""
    plan = appeal.source.application.plan
    finding = finding_among(plan.findings, appeal) if plan else None
    if finding is None or not finding.status.needs_attention:
        return ""
    return (
        "The plan or its finding has changed since the variance was asked for, and the variance does not "
        f"cover it as it now stands. {finding.figures}"
    ).strip()


def warn_if_not_covered(ctx: ActContext, appeal: Appeal) -> None:
    """Have the secretary confirm a variance that leaves the plan short. Call it once the plan has been
    checked with the variance."""
    if appeal.rule and (warning := _short_of_what_was_heard(appeal) or _short_of_the_latest_plan(appeal)):
        ctx.effects.append(warning)
