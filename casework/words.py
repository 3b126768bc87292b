"""Dates, money, counts and names as pages, letters and mail all write and compare them."""

from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from unicodedata import combining, normalize

from django.utils.formats import date_format


def day(value: date) -> str:
    """Return a date in words, such as "March 1, 2027"."""
    return date_format(value)


def to_cents(amount: Decimal) -> Decimal:
    """Round to the cent, with a half going up. This is the one rounding rule for money."""
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


def money(amount: Decimal) -> str:
    return f"{'-' if amount < 0 else ''}${abs(to_cents(amount)):,}"


def counted(number: int, thing: str) -> str:
    """Return a number with its noun, such as "1 day" or "3 days"."""
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def searchable(text: str) -> str:
    """Return a text without case or accents, so that "muller" finds Müller."""
    return "".join(letter for letter in normalize("NFKD", text.casefold()) if not combining(letter))


def same_name(one: str, other: str) -> bool:
    """Say whether two names differ in nothing but case, accents and spacing."""
    return searchable(one).split() == searchable(other).split()
