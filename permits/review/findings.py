"""The portal's findings joined to the engineer's word on them, and the points that letters make from them."""

import json
from collections import Counter
from collections.abc import Collection, Iterable
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple

from casework.exceptions import Refused
from ordinance.names import NAMES, section
from ordinance.phrases import fill
from permits.applications.models import Application
from permits.maintenance.agreements import PROVISIONS, current_agreement
from permits.plans.required_documents import ITEMS
from permits.review import checklist
from permits.review.models import ChecklistAnswer, Disposition
from standards.basis import Evidence, claim_key
from standards.findings import NO_DOUBT_RAISED, Basis, Finding, Status
from standards.rules import RULES
from standards.rules.recomputed import GAP_REQUIRED
from standards.village import DeterminationKind

MOST_DOUBTS_SHOWN = 2  # of one cross-check, beside one standard
LIMIT_UNITS = {"peak_flow": "cfs", "runoff_volume": "acre-ft"}  # of the rules whose limit staff can lower
METHOD_RULES = ("hydrology_method", "tss_model")


class Verdict(NamedTuple):
    """A finding's result as people see it."""

    label: str
    tone: str  # which color its tag has


NO_DOUBT = Verdict(NO_DOUBT_RAISED, "plain")
BY_STATUS = {status: Verdict(status.label, status.value) for status in Status}
BY_BASIS = {basis: Verdict(basis.result, basis.value) for basis in Basis}
WORST_FIRST = (
    *(BY_STATUS[status] for status in Status if status.needs_attention),
    *(BY_BASIS[basis] for basis in (Basis.DOUBTED, Basis.RECOMPUTED, Basis.PLAUSIBLE, Basis.AS_CLAIMED)),
    BY_STATUS[Status.PASS],
    NO_DOUBT,
    BY_STATUS[Status.NOT_APPLICABLE],
)


def fingerprint(finding: Finding) -> str:
    """Return a key that stays the same from version to version for as long as the finding does."""
    content = [
        finding.rule,
        finding.subject,
        finding.status,
        finding.required,
        finding.provided,
        finding.message,
    ]
    return sha256(json.dumps(content).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class ReviewedFinding:
    """A finding of the portal's, with the engineer's word on it and any doubts about its claim."""

    finding: Finding
    disposition: Disposition | None = None
    doubts: tuple["ReviewedFinding", ...] = ()  # the cross-checks that doubt its claim
    is_vouched_for: bool = False  # the Village settled a cross-check on its claim

    @cached_property
    def key(self) -> str:
        return fingerprint(self.finding)

    @property
    def status(self) -> Status:
        return Status(self.disposition.status) if self.disposition else self.finding.status

    @property
    def overruled(self) -> bool:
        return self.status is not self.finding.status

    @property
    def basis(self) -> Basis | None:
        return None if self.overruled else self.finding.basis

    @property
    def verdict(self) -> Verdict:
        if self.basis:
            return BY_BASIS[self.basis]
        if self.status is Status.PASS and RULES[self.finding.rule].cross_check and not self.is_ruled_on:
            return NO_DOUBT
        return BY_STATUS[self.status]

    @property
    def is_ruled_on(self) -> bool:
        """Say whether the Village has overruled it, or made a determination on it."""
        return self.overruled or bool(self.finding.determinations)

    @property
    def is_doubted(self) -> bool:
        return self.basis is Basis.DOUBTED

    @property
    def needs_a_person(self) -> bool:
        return self.status.needs_attention or self.is_doubted

    @property
    def title(self) -> str:
        title = RULES[self.finding.rule].title
        return title if self.finding.subject == "Site" else f"{title}: {self.finding.subject}"

    @property
    def bars_approval(self) -> bool:
        """Say whether it is a standard that is not shown to be met. A cross-check is no standard of the
        Chapter, so it bars approval only by failing."""
        unknown = self.status in (Status.MISSING, Status.REVIEW) and not RULES[self.finding.rule].cross_check
        return self.status is Status.FAIL or unknown


def worst_first(findings: list[ReviewedFinding]) -> list[ReviewedFinding]:
    """Sort findings with the worst first, and each doubted standard right after the first doubt on it."""
    ordered = sorted(findings, key=lambda reviewed: WORST_FIRST.index(reviewed.verdict))
    places = {reviewed.key: place for place, reviewed in enumerate(ordered)}
    return sorted(ordered, key=lambda row: places.get((row.doubts or [row])[0].key, places[row.key]))


def _as_evidence(row: ReviewedFinding) -> Finding:
    """Return the finding with the engineer's result. Their word on a cross-check raises or settles a doubt,
    as a determination does."""
    if row.overruled:
        return replace(row.finding, status=row.status, determinations=("Overruled",))
    return row.finding


def _joined(findings: list[Finding], dispositions: Iterable[Disposition]) -> list[ReviewedFinding]:
    """Join each finding to its latest disposition and to the doubts on its claim, and sort them."""
    latest = {disposition.fingerprint: disposition for disposition in dispositions}
    rows = [
        ReviewedFinding(finding, latest.get(fingerprint(finding)) if latest else None) for finding in findings
    ]
    by_evidence = {_as_evidence(row): row for row in rows}
    evidence, any_overruled = Evidence(by_evidence), any(row.overruled for row in rows)

    def weighed(row: ReviewedFinding) -> ReviewedFinding:
        if any_overruled:
            row = replace(row, finding=replace(row.finding, basis=evidence.basis(row.finding)))
        if row.basis is Basis.AS_CLAIMED and evidence.is_vouched_for(row.finding):
            return replace(row, is_vouched_for=True)
        if not row.is_doubted:
            return row
        return replace(
            row, doubts=tuple(by_evidence[doubt] for doubt in evidence.doubts(row.finding, MOST_DOUBTS_SHOWN))
        )

    return worst_first([weighed(row) for row in rows])


def unreviewed_findings(findings: list[Finding]) -> list[ReviewedFinding]:
    """Return the findings with nobody's word on them, as for a plan that has no case."""
    return _joined(findings, ())


def findings_without_notes(application: Application, findings: list[Finding]) -> list[ReviewedFinding]:
    """Return the findings for readers outside the office: the engineer's results, without the notes behind
    them."""
    latest = {
        disposition.fingerprint: disposition
        for disposition in application.dispositions.prefetch_related("by")
    }
    rulings = [copy(disposition) for disposition in latest.values() if disposition.reason]
    for ruling in rulings:
        ruling.reason = f"The {NAMES.engineer}'s result takes the place of the portal's."
    return _joined(findings, rulings)


def reviewed_findings(application: Application) -> list[ReviewedFinding]:
    """Return the findings on the latest plan version as the office sees them, with the worst first."""
    plan = application.plan
    return _joined(plan.findings if plan else [], application.dispositions.prefetch_related("by"))


def count_verdicts(findings: list[ReviewedFinding]) -> list[tuple[Verdict, int]]:
    """Return how many findings have each result, with the worst first."""
    counts = Counter(reviewed.verdict for reviewed in findings)
    return [(verdict, counts[verdict]) for verdict in WORST_FIRST if counts[verdict]]


def needing_a_person(findings: list[ReviewedFinding]) -> list[ReviewedFinding]:
    """Return the findings that need attention, or that rest on a doubted claim."""
    return [reviewed for reviewed in findings if reviewed.needs_a_person]


def claims_in_doubt(findings: list[ReviewedFinding]) -> set[tuple[str, str]]:
    """Return the `claim_key` of each claim that is doubted, for the tables that show its figure. A yearly
    claim is doubted by its own estimate even where the standard does not rest on it."""
    keys = set()
    for reviewed in findings:
        finding = reviewed.finding
        if reviewed.is_doubted:
            keys |= {claim_key(claim, finding.subject) for claim in finding.rests_on}
        elif finding.rule == "recomputed_average_year" and reviewed.status in (Status.REVIEW, Status.FAIL):
            keys.add((finding.rule, finding.subject))
    return keys


def findings_context(findings: list[ReviewedFinding]) -> dict[str, Any]:
    """Return the template context that every page of findings uses. Beside a scorecard, `attention` is shown
    in two parts: the findings that are `unresolved`, and the standards that those leave `doubted`."""
    return {
        "findings": findings,
        "tally": count_verdicts(findings),
        "attention": needing_a_person(findings),
        "unresolved": [reviewed for reviewed in findings if reviewed.status.needs_attention],
        "doubted": [reviewed for reviewed in findings if reviewed.is_doubted],
        "claims_in_doubt": claims_in_doubt(findings),
        "settled": [reviewed for reviewed in findings if not reviewed.needs_a_person],
    }


def awaiting_acceptance(findings: list[ReviewedFinding]) -> list[ReviewedFinding]:
    """Return the findings that the engineer may accept all at once."""
    return [reviewed for reviewed in findings if not (reviewed.needs_a_person or reviewed.disposition)]


def key_of_all(findings: list[ReviewedFinding]) -> str:
    """Return one key that stands for exactly these findings, so that a page need not carry thousands."""
    return "all-" + sha256("".join(sorted(reviewed.key for reviewed in findings)).encode()).hexdigest()[:32]


class Point(NamedTuple):
    """One numbered paragraph of a request or a disapproval."""

    title: str
    citation: str
    text: str
    bars_approval: bool


def _missing_items(application: Application) -> list[str]:
    """Return the required items that the latest version lacks. The parts of a paper plan are on the
    engineer's checklist instead."""
    if application.on_paper or (plan := application.plan) is None:
        return []
    covered = {*plan.documents.values_list("item", flat=True), *application.waived_items}
    return [key for key, item in ITEMS.items() if item.required and key not in covered]


def open_points(application: Application) -> dict[str, Point]:
    """Return every point that a letter could make, by key: findings that need attention, checklist clauses
    that fall short, missing documents, and provisions that the agreement lacks."""
    points = {}
    for reviewed in reviewed_findings(application):
        if reviewed.status.needs_attention:
            finding, ruling = reviewed.finding, reviewed.disposition
            why = ruling.reason if ruling and reviewed.overruled else finding.message
            text = " ".join([finding.figures, why, *finding.determinations]).strip()
            points[reviewed.key] = Point(reviewed.title, finding.citation, text, reviewed.bars_approval)
    for name, answer in checklist.answers(application).items():
        if answer.answer == ChecklistAnswer.Answer.SHORT:
            clause = checklist.CLAUSES[name]
            asks = fill(clause.asks, application.case.edition)
            points[name] = Point(
                clause.title, clause.citation, f"Required: {asks} Found: {answer.note}", True
            )
    for key in _missing_items(application):
        points[f"item-{key}"] = Point(
            ITEMS[key].title, ITEMS[key].citation, "Required, and not in this version of the plan.", True
        )
    agreement = current_agreement(application)
    for number in agreement.lacks if agreement else ():
        points[f"provision-{number}"] = Point(
            "Maintenance agreement",
            f"{section('10(c)')}({number})",
            f"Required, and not found: {PROVISIONS[number]}.",
            True,
        )
    return points


def barring_points(application: Application) -> list[dict[str, Any]]:
    """Return the open points that bar approval, in the form in which a decision stores them."""
    return [point._asdict() for point in open_points(application).values() if point.bars_approval]


def chosen_points(application: Application, keys: Collection[str]) -> list[dict[str, Any]]:
    """Return the open points with these keys, in their stored form, or refuse if any has changed."""
    points = open_points(application)
    if not set(keys) <= set(points):
        raise Refused("The findings changed while you were working. Look at them again.", "points")
    return [point._asdict() for key, point in points.items() if key in keys]


def determinations_for(finding: Finding) -> list[DeterminationKind]:
    """Return the kinds of determination that staff can make on this finding. A variance is not among them:
    only the Plan Commission grants one (15-8-14(b)). Off-site treatment has its own act, which checks the
    facility."""
    if finding.required == GAP_REQUIRED and finding.status.needs_attention:
        return [DeterminationKind.GAP_SIGNED_OFF]
    kinds = []
    if finding.status is Status.REVIEW:
        met = (
            DeterminationKind.APPROVED_METHOD
            if finding.rule in METHOD_RULES
            else DeterminationKind.SETTLED_MET
        )
        kinds += [met, DeterminationKind.SETTLED_NOT_MET]
    if finding.rule in LIMIT_UNITS and finding.subject.endswith("-year"):
        kinds.append(DeterminationKind.LOWER_LIMIT)
    return kinds
