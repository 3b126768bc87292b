"""Finding e-mail addresses and telephone numbers in what people type."""

import re

from phonenumbers import Leniency, PhoneNumberMatcher

WITHHELD = "[withheld]"
EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(\.[\w-]+)+")
ENOUGH_DIGITS = re.compile(r"\d{3}\W{0,3}\d{4}|\+\d")
# What could be dialed, but is far likelier a document's number or a measurement.
A_FIGURE = re.compile(r"\d{7}|\d{1,2}\.\d+|[01]\d\d\W\d{4}")


def _is_a_figure(number: str, after: str) -> bool:
    return bool(A_FIGURE.fullmatch(number) or re.match(r" ?(acres|ft|feet|sq|cfs)\b", after))


def without_contacts(text: str) -> str:
    """Return the text with its e-mail addresses and telephone numbers withheld, for a public page."""
    text = EMAIL.sub(WITHHELD, text)
    if not ENOUGH_DIGITS.search(text):
        return text
    for match in reversed(list(PhoneNumberMatcher(text, "US", Leniency.POSSIBLE))):
        if not _is_a_figure(match.raw_string, text[match.end : match.end + 8]):
            text = text[: match.start] + WITHHELD + text[match.end :]
    return text
