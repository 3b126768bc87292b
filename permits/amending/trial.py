"""Trying a draft amendment on past plans, to tell the Board which would have come out differently."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.db.models import Count, Max, QuerySet

from casework.acts.forms import digest_of
from casework.editions.changes import edition_without, why_it_does_not_fit
from casework.editions.history import edition_with
from casework.editions.models import Amendment
from casework.jobs.models import Job
from casework.jobs.queue import Progress, long_background_job, with_progress
from ordinance.edition import FIRST_EDITION, Edition
from permits.applications.models import Application
from permits.applications.state_machine import FILED
from permits.plans.models import PlanCheck
from permits.plans.versions import findings_under
from standards.check import result_in_words
from standards.choices import Choice
from standards.findings import Finding, Status
from standards.problems import PlanRefused
from standards.rules import RULES

MOST_PLANS_AT_ONCE = 20


class Outcome(Choice):
    """How one plan comes out, in the order in which the Board is told."""

    FALLS_SHORT = "falls_short", "Would newly fail a standard"
    UNKNOWN = "unknown", "Unknown without more information, or the Village's judgment"
    EASED = "eased", "Would have fewer problems"
    SAME = "same", "Would have the same findings"
    NOT_TRIED = "not_tried", "Unknown, since the portal has no plan data to check"


def _side(finding: Finding | None) -> dict[str, str] | None:
    if finding is None:
        return None
    return {
        "status": finding.status.value,
        "result": result_in_words(finding),
        "figures": finding.figures or finding.message,
    }


def _concern(finding: Finding | None) -> Status | None:
    return finding.status if finding and finding.status.needs_attention else None


def _differing(before: list[Finding], after: list[Finding]) -> Iterator[tuple[Status | None, dict[str, Any]]]:
    """Yield each finding whose result differs, with what is then the matter with it."""
    old, new = ({(row.rule, row.subject): row for row in findings} for findings in (before, after))
    for rule, subject in new | old:
        was, now = old.get((rule, subject)), new.get((rule, subject))
        if _concern(was) != _concern(now):
            about = {"standard": RULES[rule].title, "subject": subject}
            yield _concern(now), about | {"before": _side(was), "after": _side(now)}


def _tried(application: Application, before: Edition, after: Edition) -> tuple[Outcome, list[dict[str, Any]]]:
    """Return how an application's latest plan comes out, and the findings that differ."""
    try:
        findings = application.plan and findings_under(application.plan, before, after)
    except PlanRefused:
        findings = None
    if not findings:
        return Outcome.NOT_TRIED, []
    differing = list(_differing(*findings))
    concerns, rows = {concern for concern, _ in differing}, [row for _, row in differing]
    if Status.FAIL in concerns:
        return Outcome.FALLS_SHORT, rows
    if concerns - {None}:
        return Outcome.UNKNOWN, rows
    return (Outcome.EASED if rows else Outcome.SAME), rows


def _past_applications() -> QuerySet[Application]:
    return Application.objects.filter(state__in=FILED)


@long_background_job
def try_amendment(
    progress: Progress, *, amendment: int, figures: dict[str, Any], without: dict[str, Any]
) -> dict[str, Any] | None:
    """Check each filed plan with a draft's figures and without. It gives up once the draft has changed."""
    before, after = edition_with(without), edition_with(without | figures)
    tally, plans = Counter[str](), []
    pks = list(_past_applications().order_by("-pk").values_list("pk", flat=True))
    for pk in with_progress(pks, progress):
        if Amendment.objects.filter(pk=amendment).values_list("figures", flat=True).first() != figures:
            return None
        application = Application.objects.select_related("case").defer("working_data").get(pk=pk)
        outcome, findings = _tried(application, before, after)
        tally[outcome.value] += 1
        if findings:
            case = application.case
            plans.append(
                {
                    "case": case.pk,
                    "name": str(case),
                    "status": case.status,
                    "outcome": outcome.value,
                    "findings": findings,
                }
            )
    return {"tally": tally, "plans": sorted(plans, key=lambda plan: list(Outcome).index(plan["outcome"]))}


def trial_of(amendment: Amendment) -> Job | None:
    """Return the job that tries a draft as it stands on the plans as they stand, starting it if need be."""
    if not (amendment.is_draft and amendment.bears_on_cases) or why_it_does_not_fit(amendment):
        return None
    arguments = {
        "amendment": amendment.pk,
        "figures": amendment.figures,
        "without": edition_without(amendment).changes_from(FIRST_EDITION),
    }
    filed, checks = _past_applications().count(), PlanCheck.objects.aggregate(Max("pk"), Count("pk"))
    key = digest_of([arguments, filed, checks])
    gave_up = try_amendment.jobs.filter(key=key, try_at=None, result__isnull=True).exists()
    if filed <= MOST_PLANS_AT_ONCE:
        return try_amendment.now_or_later(key, is_small=True, again=gave_up, **arguments)
    return try_amendment.start(key, again=gave_up, gives_way=True, **arguments)


def tally_of(job: Job | None) -> list[tuple[Outcome, int]]:
    """Return how many plans came out each way, once the job has ended."""
    tally = job.result["tally"] if job and job.result else {}
    return [(outcome, tally[outcome.value]) for outcome in Outcome if outcome.value in tally]
