"""How far a project is over an exemption that it nearly has (15-8-4(a)(2)a, (c)(1)c)."""

from collections.abc import Mapping
from decimal import Decimal
from math import isqrt
from typing import Any, NamedTuple

from ordinance.edition import Edition
from standards.findings import figure
from standards.screening import Answer, Work


class Threshold(NamedTuple):
    """One size that a project must be under, with the project's own if it was given."""

    what: str
    size: Decimal | None
    under: Decimal
    unit: str

    @property
    def is_reached(self) -> bool:
        return self.size is not None and self.size >= self.under

    @property
    def how_far_over(self) -> str:
        """Return a sentence that sets the project's size beside the threshold."""
        limit = figure(self.under, self.unit)
        if self.size is None:
            return f"{self.what} must also be under {limit}."
        stated = f"{self.what} is {figure(self.size, self.unit)}"
        if self.size > self.under:
            return (
                f"{stated}, which is {figure(self.size - self.under, self.unit)} over the limit of {limit}."
            )
        if self.size == self.under:
            return f"{stated}. That is the limit itself, and the work must be under it."
        return f"{stated}, which is under the limit of {limit}."

    @property
    def what_would_do(self) -> str:
        """Return the size that would be exempt, with the side of a square that is, or "" if it is under."""
        if not self.is_reached:
            return ""
        advice = f"Keep {self.what.lower()} under {figure(self.under, self.unit)} in all"
        if self.unit != "sq ft":
            return f"{advice}."
        side = isqrt(max(int(self.under) - 1, 0))
        return f"{advice}. For scale, {side} by {side} feet is {figure(Decimal(side * side), self.unit)}."


def thresholds_missed(answers: Mapping[str, Any], edition: Edition) -> list[Threshold]:
    """Return the thresholds of the exemption that only its size keeps this work from, or else none."""
    thresholds = []
    if answers.get("work") == Work.HOME_CHANGE and answers.get("zoned_home") == Answer.YES:
        dug, paved = answers.get("disturbed_sf"), answers.get("impervious_sf")
        thresholds = [
            Threshold("The ground that you disturb", dug, edition.disturbed_under_sf, "sq ft"),
            Threshold("Your new roof and pavement", paved, edition.impervious_under_sf, "sq ft"),
        ]
    elif answers.get("work") == Work.MAINTENANCE and answers.get("same_grade") == Answer.YES:
        dug = answers.get("disturbed_acres")
        thresholds = [Threshold("The land that you disturb", dug, edition.maintenance_under_acres, "acres")]
    return thresholds if any(threshold.is_reached for threshold in thresholds) else []
