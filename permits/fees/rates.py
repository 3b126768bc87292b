"""The fee's rate, which is two figures of the Chapter, and its formula (15-8-12)."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple, Self

from casework.editions.history import edition_on
from casework.words import money, to_cents
from ordinance.edition import Edition


class FeeRate(NamedTuple):
    per_acre: Decimal
    minimum: Decimal

    def __str__(self) -> str:
        return f"{money(self.per_acre)} an acre, and at least {money(self.minimum)}"

    @classmethod
    def of(cls, edition: Edition) -> Self:
        return cls(to_cents(edition.fee_per_acre), to_cents(edition.least_fee))

    def fee(self, acres: Decimal) -> Decimal:
        """Return the fee for a site of this many acres."""
        return max(to_cents(self.per_acre * acres), self.minimum)


def rate_on(day: date) -> FeeRate:
    return FeeRate.of(edition_on(day))
