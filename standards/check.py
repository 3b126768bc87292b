"""Run every rule over a plan."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ordinance.edition import FIRST_EDITION
from standards.basis import with_basis
from standards.findings import NO_DOUBT_RAISED, Finding, Status
from standards.hydrology.engine import recompute
from standards.hydrology.results import Hydrology
from standards.plan import Plan
from standards.rules import RULES
from standards.rules.base import Rule
from standards.village import Village


def check_plan(plan: Plan, village: Village | None = None) -> list[Finding]:
    """Recompute the plan's hydrology, and return every rule's findings: by default, the first edition's."""
    return check_against(plan, village or Village(FIRST_EDITION), recompute(plan))


def check_against(plan: Plan, village: Village, hydrology: Hydrology | None) -> list[Finding]:
    """Return every rule's findings. `hydrology` was computed earlier, or is None while that still runs."""
    inputs = {"village": village, "edition": village.edition, "hydrology": hydrology}
    findings = [
        village.apply(finding)
        for rule in RULES.values()
        for finding in _named(rule, list(rule.check(plan, **{name: inputs[name] for name in rule.needs})))
    ]
    return with_basis(findings)


def stored_findings(rows: list[dict[str, Any]]) -> list[Finding]:
    """Read findings from their stored rows.

    Those stored before findings had a basis get the one that the cross-checks of their day support.
    """
    findings = [Finding.from_data(row) for row in rows]
    if any("basis" in row for row in rows):
        return findings
    for at, finding in enumerate(findings):
        if not finding.determinations:
            findings[at] = replace(finding, rests_on=_claims(RULES[finding.rule], finding))
    return with_basis(findings)


def _claims(rule: Rule, finding: Finding) -> tuple[str, ...]:
    """Return the claims on which a standard passes. Any other finding rests on none."""
    if rule.cross_check or finding.status is not Status.PASS:
        return ()
    return finding.rests_on or (rule.name,)


def _named(rule: Rule, findings: list[Finding]) -> Iterator[Finding]:
    """Give each finding its rule, and a subject that no other finding of the rule has."""
    if len(findings) > 1 and all(finding.status is Status.NOT_APPLICABLE for finding in findings):
        findings = [
            Finding(Status.NOT_APPLICABLE, " ".join(dict.fromkeys(finding.message for finding in findings)))
        ]
    seen: Counter[str] = Counter()
    for finding in findings:
        subject = finding.subject
        while seen[subject]:
            seen[finding.subject] += 1
            subject = f"{finding.subject} ({seen[finding.subject]})"
        seen[subject] += 1
        yield replace(
            finding, rule=rule.name, citation=rule.citation, subject=subject, rests_on=_claims(rule, finding)
        )


def result_in_words(finding: Finding) -> str:
    """Return the finding's result as people read it. A cross-check is no standard, so it meets nothing."""
    unremarked = finding.status is Status.PASS and not finding.determinations
    return NO_DOUBT_RAISED if unremarked and RULES[finding.rule].cross_check else finding.label
