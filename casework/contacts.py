"""People type e-mail addresses and telephone numbers anywhere, and public pages show neither."""

import re

from phonenumbers import Leniency, PhoneNumberMatcher

WITHHELD = "[withheld]"
EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(\.[\w-]+)+")
ENOUGH_DIGITS = re.compile(r"\d{3}\W{0,3}\d{4}|\+\d")
# What could be dialed, but is far likelier a document's number or a measurement.
A_FIGURE = re.compile(r"\d{7}|\d{1,2}\.\d+|[01]\d\d\W\d{4}")


def _is_a_figure(found: str, after: str) -> bool:
    return bool(A_FIGURE.fullmatch(found) or re.match(r" ?(acres|ft|feet|sq|cfs)\b", after))


def without_contacts(text: str) -> str:
    text = EMAIL.sub(WITHHELD, text)
    if not ENOUGH_DIGITS.search(text):
        return text
    for found in reversed(list(PhoneNumberMatcher(text, "US", Leniency.POSSIBLE))):
        if not _is_a_figure(found.raw_string, text[found.end : found.end + 8]):
            text = text[: found.start] + WITHHELD + text[found.end :]
    return text
