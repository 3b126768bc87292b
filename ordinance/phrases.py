"""The Chapter's figures as sentences give them.

A phrase is named by its figure, such as "review", and perhaps by a form after a colon: "review:ordinal"."""

import re
from collections.abc import Callable
from typing import Any

from ordinance.edition import FIGURES, Edition, Period

WEEK = Period(7, business=False)
PLACEHOLDER = re.compile(r"\{(\w+)(:\w+)?\}")


def _ordinal(period: Period) -> str:
    is_a_teen = period.length % 100 in (11, 12, 13)
    ending = "th" if is_a_teen else {1: "st", 2: "nd", 3: "rd"}.get(period.length % 10, "th")
    return f"{period.length:,}{ending} {'business day' if period.business else 'day'}"


def _kind_of_days(period: Period) -> str:
    return str(period) if period.business else str(period).replace("day", "calendar day")


FORMS: dict[str, Callable[[Any], str]] = {
    "ordinal": _ordinal,  # "the 12th business day"
    "exact": _kind_of_days,  # "12 calendar days"
    "often": lambda period: "once a week" if period == WEEK else f"once every {period}",
    "regular": lambda period: "weekly" if period == WEEK else "regular",
    "long": "{}-hour".format,  # "a 12-hour storm"
}


def phrase(name: str, edition: Edition) -> str:
    """Return a figure in words, with its unit. "forfeiture" is the range from the least to the most."""
    figure, _, form = name.partition(":")
    if figure == "forfeiture":
        return f"{edition.in_words('least_forfeiture')} to {edition.in_words('most_forfeiture')}"
    return FORMS[form](getattr(edition, figure)) if form else edition.in_words(figure)


def fill(text: str, edition: Edition) -> str:
    """Return the portal's own text with each phrase that it names in braces. Other braces stay."""

    def words(named: re.Match[str]) -> str:
        return phrase(named[0][1:-1], edition) if named[1] in (*FIGURES, "forfeiture") else named[0]

    return PLACEHOLDER.sub(words, text)
