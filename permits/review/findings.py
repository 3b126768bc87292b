"""The portal's findings joined to the engineer's word on them, and the points that letters make from them."""

import json
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, NamedTuple

from permits.applications.models import Application
from permits.maintenance.provisions import PROVISIONS, current_agreement
from permits.plans.items import ITEMS
from permits.review import checklist
from permits.review.models import ChecklistAnswer, Disposition
from somerset.core.pages import Refused
from standards.findings import Finding, Status
from standards.rules import RULES


def fingerprint(finding: Finding) -> str:
    said = [
        finding.rule,
        finding.subject,
        finding.status,
        finding.required,
        finding.provided,
        finding.message,
    ]
    return sha256(json.dumps(said).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Reviewed:
    finding: Finding
    disposition: Disposition | None = None

    @property
    def key(self) -> str:
        return fingerprint(self.finding)

    @property
    def status(self) -> Status:
        return Status(self.disposition.status) if self.disposition else self.finding.status

    @property
    def overruled(self) -> bool:
        return self.status is not self.finding.status

    @property
    def title(self) -> str:
        title = RULES[self.finding.rule].title
        return title if self.finding.subject == "Site" else f"{title}: {self.finding.subject}"

    @property
    def bars_approval(self) -> bool:
        """A standard that is not shown to be met. A cross-check is no standard of the Chapter."""
        unknown = self.status in (Status.MISSING, Status.REVIEW) and not RULES[self.finding.rule].cross_check
        return self.status is Status.FAIL or unknown


def worst_first(findings: list[Reviewed]) -> list[Reviewed]:
    return sorted(findings, key=lambda reviewed: list(Status).index(reviewed.status))


def unreviewed(findings: list[Finding]) -> list[Reviewed]:
    return worst_first([Reviewed(finding) for finding in findings])


def reviewed_findings(application: Application) -> list[Reviewed]:
    latest = {d.fingerprint: d for d in application.dispositions.select_related("by")}
    findings = plan.findings if (plan := application.plan) else []
    return worst_first(
        [Reviewed(finding, latest.get(fingerprint(finding)) if latest else None) for finding in findings]
    )


def tally(findings: list[Reviewed]) -> list[tuple[Status, int]]:
    counts = Counter(reviewed.status for reviewed in findings)
    return [(status, counts[status]) for status in Status if counts[status]]


class Point(NamedTuple):
    """One numbered paragraph of a request or a disapproval."""

    title: str
    citation: str
    text: str
    bars_approval: bool


def _left_out(application: Application) -> list[str]:
    """The parts of a paper plan are on the engineer's checklist instead."""
    if application.on_paper or (plan := application.plan) is None:
        return []
    given = {*plan.documents.values_list("item", flat=True), *application.waived_items}
    return [key for key, item in ITEMS.items() if item.required and key not in given]


def open_points(application: Application) -> dict[str, Point]:
    points = {}
    for reviewed in reviewed_findings(application):
        if reviewed.status.needs_attention:
            finding, overruling = reviewed.finding, reviewed.disposition if reviewed.overruled else None
            text = " ".join(
                [
                    finding.figures,
                    overruling.reason if overruling else finding.message,
                    *finding.determinations,
                ]
            ).strip()
            points[reviewed.key] = Point(reviewed.title, finding.citation, text, reviewed.bars_approval)
    for name, answer in checklist.answers(application).items():
        if answer.answer == ChecklistAnswer.Answer.SHORT:
            clause = checklist.CLAUSES[name]
            points[name] = Point(
                clause.title, clause.citation, f"Required: {clause.asks} Found: {answer.note}", True
            )
    for key in _left_out(application):
        points[f"item-{key}"] = Point(
            ITEMS[key].title, ITEMS[key].citation, "Required, and not in this version of the plan.", True
        )
    agreement = current_agreement(application)
    for number in agreement.lacks if agreement else ():
        points[f"provision-{number}"] = Point(
            "Maintenance agreement",
            f"15-8-10(c)({number})",
            f"Required, and not found: {PROVISIONS[number]}.",
            True,
        )
    return points


def barring_points(application: Application) -> list[dict[str, Any]]:
    return [point._asdict() for point in open_points(application).values() if point.bars_approval]


def chosen_points(application: Application, keys: Collection[str]) -> list[dict[str, Any]]:
    points = open_points(application)
    if not set(keys) <= set(points):
        raise Refused("The findings changed while you were working. Look at them again.", "points")
    return [point._asdict() for key, point in points.items() if key in keys]
