"""Dates and money as pages, letters and mail all write them."""

from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from unicodedata import combining, normalize

from django.utils.formats import date_format


def day(value: date) -> str:
    return date_format(value)


def to_cents(amount: Decimal) -> Decimal:
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


def money(amount: Decimal) -> str:
    return f"{'-' if amount < 0 else ''}${abs(to_cents(amount)):,}"


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def searchable(text: str) -> str:
    """Without case or accents, so that "muller" finds Müller."""
    return "".join(letter for letter in normalize("NFKD", text.casefold()) if not combining(letter))


def same_name(one: str, other: str) -> bool:
    return searchable(one).split() == searchable(other).split()
