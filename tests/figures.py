"""Finding an edition's numbers in running text."""

import re
from decimal import Decimal

from ordinance.edition import FIGURES, FIRST_EDITION, Period

# How a sentence may give a number of each unit.
SPELLINGS = {
    "business days": r"{}(th|st|nd|rd)?[- ](business )?days?\b",
    "days": r"{}(th|st|nd|rd)?[- ](calendar )?days?\b",
    "hours": r"{}[- ](hours?|h)\b",
    "dollars": r"\${}(\.00)?(?![\d,.]\d|\d)",
    "percent": r"{}(\.0)? ?(%|percent)",
    "acres": r"{}[- ]acres?\b",
    "square feet": r"{} (square f|sq)",
    "feet": r"{}(\.0)?[- ](feet|foot|ft)\b",
    "inches": r"{}[- ](inch|in\b(?!/h))",
    "curve number": r"(CN|at most) {}\b",
    "moisture condition": r"AMC {}\b",
    "storm": r"{}(-year|-yr|-,)",
}
IN_OTHER_WORDS = "weekly|(once a|every|each) week|half an inch|ninety|(two|ten|hundred)-year|three storms"
# The manual's words around a number that only happens to be one of the Chapter's.
NOT_THE_CHAPTERS = (
    "kept for 7 days|target of 30 days|in its last 90 days|daily for 180 days|From 10 days the clerk|"
    "bill allows 30 days|work for 180 days|for 30 days the account|mail server within 10 days|"
    "Mail from over 7 days|strip under 10 feet|90 days before a lapse|24 hours' public notice|"
    "24 hours of a meeting|prompted to decide after 90 days|over 10%|slope is 10%|first three storms"
)


def spellings(edition):
    """Yield a pattern for each of an edition's numbers, with the figure's name."""
    for name, figure in FIGURES.items():
        value = getattr(edition, name)
        if figure.unit == "date":
            yield name, edition.in_words(name)
            continue
        numbers, unit = (edition.storms, "storm") if figure.unit == "storms" else ([value], figure.unit)
        for number in numbers:
            digits = f"{Decimal(number.length if isinstance(number, Period) else number):,}"
            yield name, SPELLINGS[unit].replace("{}", r"(?<![\d.,])" + re.escape(digits).replace(",", ",?"))


def any_number_of(edition):
    """Return a pattern that matches any of an edition's numbers, with its unit."""
    patterns = list(dict.fromkeys(pattern for _, pattern in spellings(edition)))
    return "|".join([*patterns, IN_OTHER_WORDS] if edition == FIRST_EDITION else patterns)
