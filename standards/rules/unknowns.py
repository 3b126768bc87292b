"""Judging a draft: an unknown makes a finding `missing` only if its value could change the status."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import product
from typing import Any, NamedTuple

from standards.findings import Finding, Status, listed

ZERO, INFINITY = Decimal(0), Decimal("Infinity")


class Fact(NamedTuple):
    """One input to a clause, with the values that it could have if it is unknown."""

    value: Any  # None when unknown
    label: str  # completes "State ..."
    could_be: Sequence[Any] = (True, False)


def amount(value: Decimal | None, label: str) -> Fact:
    """Return the fact for an amount. Every threshold is one-sided, so the two extremes stand for all."""
    return Fact(value, label, (ZERO, INFINITY))


def judge(clause: Callable[..., Finding], *facts: Fact, subject: str = "Site", provided: str = "") -> Finding:
    """Apply the clause to the facts, trying every value that an unknown one could have."""
    options = [fact.could_be if fact.value is None else (fact.value,) for fact in facts]
    outcomes = {
        picks: clause(*(values[pick] for values, pick in zip(options, picks, strict=True)))
        for picks in product(*(range(len(values)) for values in options))
    }
    deciding = [fact.label for at, fact in enumerate(facts) if _changes_status(outcomes, at)]
    finding = missing(*dict.fromkeys(deciding)) if deciding else next(iter(outcomes.values()))
    required = dict.fromkeys(outcome.required for outcome in outcomes.values() if outcome.required)
    return replace(finding, subject=subject, provided=provided, required=" or ".join(required))


def _changes_status(outcomes: dict[tuple[int, ...], Finding], at: int) -> bool:
    return any(
        outcome.status is not outcomes[(*picks[:at], 0, *picks[at + 1 :])].status
        for picks, outcome in outcomes.items()
    )


def missing(*labels: str, subject: str = "Site") -> Finding:
    """Return the finding that asks the applicant to state these things."""
    return Finding(Status.MISSING, f"State {listed(labels)}.", subject=subject)


def any_of(answers: Iterable[bool | None]) -> bool | None:
    """Return True if any answer is, None if an unknown one still could be, and otherwise False."""
    distinct = set(answers)
    if True in distinct:
        return True
    return None if None in distinct else False


def unanimous(answers: Iterable[bool]) -> bool | None:
    """Return the answer if all agree, and otherwise None."""
    distinct = set(answers)
    return distinct.pop() if len(distinct) == 1 else None
