"""What a check says about one thing in a plan."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Self

from standards.choices import Choice


class Status(Choice):
    """Worst first."""

    FAIL = "fail", "Does not meet"
    MISSING = "missing", "Information missing"
    REVIEW = "review", "Needs judgment"
    PASS = "pass", "Meets"
    NOT_APPLICABLE = "not_applicable", "Does not apply"

    @property
    def needs_attention(self) -> bool:
        return self in (Status.FAIL, Status.MISSING, Status.REVIEW)


class Basis(Choice):
    """How far the claim on which a standard passes was checked."""

    RECOMPUTED = "recomputed"
    PLAUSIBLE = "plausible"
    DOUBTED = "doubted"
    AS_CLAIMED = "as_claimed"

    @property
    def result(self) -> str:
        return f"{Status.PASS.label} ({self.label.lower()})"


def worst(statuses: Iterable[Status]) -> Status:
    return min(statuses, key=list(Status).index)


@dataclass(frozen=True)
class Finding:
    status: Status
    message: str
    required: str = ""
    provided: str = ""
    subject: str = "Site"
    rule: str = ""
    citation: str = ""
    determinations: tuple[str, ...] = ()  # what the Village decided that bears on it
    basis: Basis | None = None
    rests_on: tuple[str, ...] = ()  # the claims by which a standard passes, any one of which would do
    bears_on: tuple[str, ...] = ()  # the subjects, besides its own, on which a cross-check casts doubt

    # What it provides, by unit, for a variance to test while the plan is checked. It is not stored.
    measures: tuple[tuple[str, Decimal], ...] = field(default=(), compare=False)
    # The claim behind each of those measures, where a standard has several. It is not stored either.
    claims: tuple[tuple[str, str], ...] = field(default=(), compare=False)

    @property
    def label(self) -> str:
        """Return the result in words, with its basis if it has one."""
        return self.basis.result if self.basis else self.status.label

    @property
    def figures(self) -> str:
        sides = (("Required", self.required), ("Provided", self.provided))
        return " ".join(f"{side}: {value}." for side, value in sides if value)

    def as_data(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("measures", "claims")}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        typed: dict[str, Any] = {
            "status": Status(data["status"]),
            "basis": data.get("basis") and Basis(data["basis"]),
            **{name: tuple(data.get(name, ())) for name in ("determinations", "rests_on", "bears_on")},
        }
        return cls(**data | typed)


NOT_GIVEN = "not given"
NO_DOUBT_RAISED = "No problem found"


def figure(value: Decimal | int | None, unit: str = "") -> str:
    """Return a number as it was typed, with its unit."""
    if value is None:
        return NOT_GIVEN
    digits = f"{Decimal(value).normalize():,f}"
    return f"{digits}{unit}" if unit in ("", "%") else f"{digits} {unit}"


def percent(part: Decimal, whole: Decimal) -> str:
    """Return a share as a percentage in words.

    It is rounded down, so that a share just short of a threshold never prints as meeting it.
    """
    return figure(Decimal(int(part * 1000 / whole)) / 10, "%")


def yes_no(value: bool | None) -> str:
    return {True: "yes", False: "no", None: NOT_GIVEN}[value]


def listed(words: Iterable[str], joiner: str = "and") -> str:
    """Join one or more words as a sentence lists them: "a, b and c"."""
    *others, last = words
    return f"{', '.join(others)} {joiner} {last}" if others else last
