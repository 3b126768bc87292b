"""The second input to the checks: the Chapter's figures, and what the Village has decided."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal

from ordinance.edition import DesignStorm, Edition
from ordinance.names import NAMES, section
from standards.choices import Choice, SoilGroup
from standards.findings import Finding, Status
from standards.measures import is_within, limit_in_words

# 24-hour depths for St. Croix County, from the NRCS county table.
COUNTY_RAINFALL_IN = {"2": Decimal("2.82"), "10": Decimal("4.12"), "100": Decimal("6.89")}
# The fastest design rate that each soil group is believed to have. They are generous.
SOIL_LIMITS_IN_PER_H = dict(zip(SoilGroup, map(Decimal, ("3.6", "1.63", "0.5", "0.2")), strict=True))


class DeterminationKind(Choice):
    LOWER_LIMIT = "lower_limit", "Lower limit for downstream capacity"
    APPROVED_METHOD = "approved_method", "Other method or model approved"
    SETTLED_MET = "settled_met", "Judged to meet the Chapter"
    SETTLED_NOT_MET = "settled_not_met", "Judged not to meet the Chapter"
    GAP_SIGNED_OFF = (
        "gap_signed_off",
        f"Not recomputed by the portal; the {NAMES.engineer} has checked it another way",
    )
    MET_OFF_SITE = "met_off_site", "Met by an off-site facility"
    EASED = "eased", "Eased for an off-site facility that will operate before work starts"
    VARIANCE = "variance", "Variance granted"


CITATIONS = {
    DeterminationKind.APPROVED_METHOD: section("6(b)"),
    DeterminationKind.MET_OFF_SITE: section("7(e)(2)"),
    DeterminationKind.EASED: section("4(c)(3)"),
    DeterminationKind.VARIANCE: section("14(b)"),
}
SETTLING = (
    DeterminationKind.APPROVED_METHOD,
    DeterminationKind.SETTLED_MET,
    DeterminationKind.SETTLED_NOT_MET,
)


@dataclass(frozen=True)
class Determination:
    """A decision of the Village that bears on the findings of one rule."""

    kind: DeterminationKind
    rule: str
    decided_by: str
    decided_on: date
    reason: str
    subject: str = ""  # blank: every finding of the rule
    figures: str = ""  # what was judged; a judgment does not follow a finding whose figures change
    limit: Decimal | None = None
    unit: str = ""  # of a variance's limit
    in_doubt: bool = False  # a variance's figure, or its lack of one, has yet to be confirmed

    def __str__(self) -> str:
        clause = f" ({CITATIONS[self.kind]})" if self.kind in CITATIONS else ""
        day = f"{self.decided_on:%B} {self.decided_on.day}, {self.decided_on.year}"
        return f"{self.kind.label}{clause}. {self.decided_by}, {day}: {self.reason}"

    def reaches(self, finding: Finding) -> bool:
        """Return whether this decision changes the finding."""
        if self.kind is DeterminationKind.LOWER_LIMIT or self.rule != finding.rule:
            return False
        if self.unit:  # a variance with a figure follows the finding through any revision
            known = self.unit in dict(finding.measures)
            return known and self.subject in ("", finding.subject) and finding.status.needs_attention
        if self.subject not in ("", finding.subject) or self.figures not in ("", figures_of(finding)):
            return False
        return finding.status is Status.REVIEW if self.kind in SETTLING else finding.status.needs_attention


def _ruled(finding: Finding, ruling: Determination) -> Finding:
    finding = replace(finding, determinations=(*finding.determinations, str(ruling)))
    if ruling.limit is not None:
        finding = replace(finding, required=f"{limit_in_words(ruling.limit, ruling.unit)}, by variance")
    if ruling.in_doubt:
        message = (
            f"The {NAMES.commission}'s secretary must first confirm the figure that the variance allows."
        )
        return replace(finding, status=Status.REVIEW, message=message, rests_on=())
    if ruling.limit is not None:
        return _under_variance(finding, ruling.limit, ruling.unit)
    if ruling.kind is DeterminationKind.SETTLED_NOT_MET:
        message = "The Village has judged that this falls short. Revise the plan as its reason says."
        return replace(finding, status=Status.FAIL, message=message)
    message = "The Village has settled this. Nothing more is needed."
    return replace(finding, status=Status.PASS, message=message)


def _under_variance(finding: Finding, limit: Decimal, unit: str) -> Finding:
    if not is_within(dict(finding.measures)[unit], limit, unit):
        message = "It falls short even of what the variance allows. Revise the plan."
        return replace(finding, status=Status.FAIL, message=message, rests_on=())
    claim = dict(finding.claims).get(unit, finding.rule)
    message = "It is within what the variance allows."
    return replace(finding, status=Status.PASS, message=message, rests_on=(claim,))


def figures_of(finding: Finding) -> str:
    """Return the finding's figures as a judgment stores them, to tell later whether they have changed."""
    return f"{finding.required} | {finding.provided}"


@dataclass(frozen=True)
class Village:
    edition: Edition
    rainfall_in: Mapping[str, Decimal] = field(default_factory=lambda: COUNTY_RAINFALL_IN)
    determinations: tuple[Determination, ...] = ()
    soil_limits_in_per_h: Mapping[SoilGroup, Decimal] = field(default_factory=lambda: SOIL_LIMITS_IN_PER_H)

    def depth_in(self, storm: DesignStorm) -> Decimal:
        """Return a storm's rainfall. One that the Board has added brings its own."""
        return storm.depth_in or self.rainfall_in[storm.years]

    def lower_limit(self, rule: str, subject: str) -> Determination | None:
        """Return the latest limit that the Village set for this discharge point and storm."""
        limits = (
            ruling for ruling in reversed(self.determinations) if ruling.kind is DeterminationKind.LOWER_LIMIT
        )
        return next((ruling for ruling in limits if (ruling.rule, ruling.subject) == (rule, subject)), None)

    def variance_limits(self, rule: str, subject: str, unit: str) -> list[Decimal]:
        """Return each figure that a variance allows in place of the Chapter's."""
        return [
            ruling.limit
            for ruling in self.determinations
            if (ruling.kind, ruling.rule, ruling.unit) == (DeterminationKind.VARIANCE, rule, unit)
            and ruling.subject in ("", subject)
            and ruling.limit is not None
        ]

    def apply(self, finding: Finding) -> Finding:
        """Return the finding as the Village's decisions leave it."""
        for determination in self.determinations:
            if determination.reaches(finding):
                finding = _ruled(finding, determination)
        return finding
