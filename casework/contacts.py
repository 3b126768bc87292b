"""Finding e-mail addresses and telephone numbers in what people type."""

import re
from collections.abc import Iterator
from itertools import accumulate

import phonenumbers
from phonenumbers import Leniency, NumberParseException, PhoneNumberMatcher, ValidationResult

WITHHELD = "[withheld]"
EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(\.[\w-]+)+")
ENOUGH_DIGITS = re.compile(r"\d{3}\W{0,3}\d{4}|\+\d")
# What could be dialed, but is far likelier a document's number or a measurement.
A_FIGURE = re.compile(r"\d{7}|\d{1,2}\.\d+|[01]\d\d\W\d{4}")
LETTERS = re.compile(r"[^\W\d_]+")
LEAST_DIGITS = 10  # of a number with its area code and no "+"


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


def _digit_runs(text: str) -> Iterator[str]:
    """Yield the digits of each stretch of the text that could be one number, with any "+" before them.

    People add extensions, notes and second numbers, and part them with any mark or none."""
    for stretch in LETTERS.split(text):
        groups = [re.sub(r"[^+\d]", "", group) for group in re.findall(r"(?:\+\W*)?\d+", stretch)]
        for first in range(len(groups)):
            yield from accumulate(groups[first:])


def _is_whole_number(digits: str) -> bool:
    """Say whether these digits are as many as a number has with its area code. It need not be in service."""
    if not digits.startswith("+") and len(digits) < LEAST_DIGITS:
        return False
    if digits.startswith("0"):  # as it is dialed in some other country, whose lengths cannot be known
        return True
    try:
        number = phonenumbers.parse(digits, "US")
        if phonenumbers.is_possible_number_with_reason(number) == ValidationResult.IS_POSSIBLE:
            return True
        return phonenumbers.is_valid_number(phonenumbers.parse(f"+{digits.lstrip('+')}"))  # "+" left off
    except NumberParseException:
        return False


def has_phone_number(text: str) -> bool:
    """Say whether a text holds a whole telephone number, of this country or another."""
    readings = (text, text.replace("+", " "))  # some put a "+" before an area code
    return any(_is_whole_number(digits) for reading in readings for digits in _digit_runs(reading))
