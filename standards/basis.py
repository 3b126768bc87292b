"""How far the claim on which a standard passes was checked. It changes no status."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from standards.findings import Basis, Finding, Status


class Checks(NamedTuple):
    """The cross-checks on one claim. The first bound is the one that makes it plausible."""

    recomputed_by: str = ""
    bounded_by: tuple[str, ...] = ()
    subject: str = ""  # of the recomputation's finding. Blank: the standard's own


ANNUAL, TWO_YEAR, TWO_YEAR_WITH_REUSE = "annual_infiltration", "two_year_infiltration", "two_year_with_reuse"
ANNUAL_WITH_REUSE = "annual_with_reuse"
YEARLY_SOLIDS, YEARLY_INFILTRATION = "Suspended solids", "Yearly infiltration"
_YEAR = "recomputed_average_year"
_FLOWS = Checks(
    "recomputed_hydrology",
    ("area_balance", "curve_numbers", "rainfall_depth", "device_model", "outlet_routes"),
)
_SOAKING = ("device_model", "drawdown", "site_land")
CHECKS = {
    "peak_flow": _FLOWS,
    "runoff_volume": _FLOWS,
    TWO_YEAR: Checks("recomputed_infiltration", ("infiltration_claim", *_SOAKING)),
    # Nothing recomputes reuse.
    TWO_YEAR_WITH_REUSE: Checks(bounded_by=("infiltration_claim", "recomputed_infiltration", *_SOAKING)),
    ANNUAL: Checks(_YEAR, ("annual_claim", *_SOAKING), YEARLY_INFILTRATION),
    ANNUAL_WITH_REUSE: Checks("", ("annual_claim", _YEAR, *_SOAKING), YEARLY_INFILTRATION),
    "tss_reduction": Checks(_YEAR, ("solids_claim", "practice_kind", "site_land"), YEARLY_SOLIDS),
}
BY_SUBJECT = (_FLOWS.recomputed_by, _YEAR)
# Where either of two claims would do, only a recomputed one answers a doubt on the other.
PRECEDENCE = (Basis.RECOMPUTED, Basis.DOUBTED, Basis.PLAUSIBLE, Basis.AS_CLAIMED)


def claim_key(claim: str, subject: str) -> tuple[str, str]:
    """Return the key of one claimed figure: its claim and subject, or a yearly one's cross-check."""
    checks = CHECKS.get(claim, Checks())
    return (_YEAR, checks.subject) if checks.subject else (claim, subject)


class _Outcome:
    """The result of one cross-check, for one subject of a standard (such as one pond) or for all its subjects
    together."""

    def __init__(self) -> None:
        self.doubts: list[Finding] = []
        self.passed = self.unknown = self.settled = self.as_claimed = False

    def add(self, finding: Finding) -> None:
        if finding.status in (Status.REVIEW, Status.FAIL):
            self.doubts.append(finding)
        elif finding.determinations:
            self.settled = True  # a person's word, which is no recomputation
        elif finding.status is Status.PASS:
            self.passed = True
            self.as_claimed |= finding.basis is Basis.AS_CLAIMED  # it took a figure as stated
        elif finding.status is Status.MISSING:
            self.unknown = True

    @property
    def holds(self) -> bool:
        return self.passed and not self.unknown


class Evidence:
    """The cross-checks among a plan's findings."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self._outcomes: dict[tuple[str, str], _Outcome] = defaultdict(_Outcome)
        for finding in findings:
            subjects = (finding.subject, *finding.bears_on) if finding.rule in BY_SUBJECT else ("",)
            for subject in subjects:
                self._outcomes[finding.rule, subject].add(finding)

    def _on(self, claim: str, subject: str) -> list[_Outcome]:
        """Return the outcomes that bear on a claim: the recomputation's, and then the bounds'."""
        checks = CHECKS.get(claim, Checks())
        rules = (checks.recomputed_by, *checks.bounded_by)
        return [
            self._outcomes[rule, (checks.subject or subject) if rule in BY_SUBJECT else ""] for rule in rules
        ]

    def _basis_of(self, claim: str, subject: str) -> Basis:
        recomputation, *bounds = outcomes = self._on(claim, subject)
        if any(outcome.doubts for outcome in outcomes):
            return Basis.DOUBTED
        if any(outcome.settled or outcome.as_claimed for outcome in outcomes):
            return Basis.AS_CLAIMED
        if recomputation.holds:
            return Basis.RECOMPUTED
        return Basis.PLAUSIBLE if bounds and bounds[0].holds else Basis.AS_CLAIMED

    def basis(self, finding: Finding) -> Basis | None:
        """Return how far the finding's claims were checked, or None if it rests on none."""
        bases = (self._basis_of(claim, finding.subject) for claim in finding.rests_on)
        return min(bases, key=PRECEDENCE.index, default=None)

    def is_vouched_for(self, finding: Finding) -> bool:
        """Return whether a person has settled a cross-check on a claim by which it passes."""
        return any(
            outcome.settled for claim in finding.rests_on for outcome in self._on(claim, finding.subject)
        )

    def doubts(self, finding: Finding, most: int) -> list[Finding]:
        """Return the first `most` doubts of each cross-check on the finding's claims."""
        outcomes = (outcome for claim in finding.rests_on for outcome in self._on(claim, finding.subject))
        return list(dict.fromkeys(doubt for outcome in outcomes for doubt in outcome.doubts[:most]))


def with_basis(findings: list[Finding]) -> list[Finding]:
    """Return the findings, with a basis on each one that rests on a claim."""
    evidence = Evidence(findings)
    return [
        replace(finding, basis=evidence.basis(finding)) if finding.rests_on else finding
        for finding in findings
    ]
