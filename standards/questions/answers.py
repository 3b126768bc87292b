"""Reading an answer as people type it, and writing one as they would."""

import re
from decimal import Decimal
from typing import Any
from unicodedata import normalize

from standards.choices import Choice
from standards.findings import listed
from standards.questions.base import AnswerKind, Question
from standards.questions.units import convert, unit_named

NUMBER = re.compile(
    r"([-+]?(?:[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?|\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?) ?(.*)", re.ASCII
)
YES_NO = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
NONE = "None"


class Unreadable(ValueError):
    """An answer cannot be read. The message tells the person what to enter."""

    pass


def plain(text: object) -> str:
    """Return the text without case, spaces or punctuation, for comparing words."""
    return re.sub(r"[\W_]", "", normalize("NFKC", str(text)).casefold())


def tidy(text: object) -> str:
    """Return the text without stray spaces and invisible marks. Every visible character stays as it is."""
    return " ".join(re.sub("[\u200b-\u200f\ufeff]", "", normalize("NFC", str(text))).split())


def plain_digits(text: object) -> str:
    """Return a number or a date as tidy text, with its full-width or raised digits as ordinary ones."""
    return normalize("NFKC", tidy(text))


def read_number(typed: object, unit: str = "", heading_unit: str = "") -> Decimal:
    """Return the figure in `unit`. If it names no unit of its own, it is in its heading's."""
    text = plain_digits(typed).lower().replace("−", "-")
    if isinstance(typed, bool) or not (match := NUMBER.fullmatch(text)):
        raise Unreadable(
            f'"{tidy(typed)[:40]}" is not a number. Enter one such as 1,200.5, or leave it empty.'
        )
    value, rest = Decimal(match[1].replace(",", "")), match[2]
    if not rest:
        return convert(value, heading_unit or unit, unit)
    named = unit_named(rest)
    if not named or named not in (unit_named(unit), heading_unit, "%" if unit == "ft/ft" else ""):
        advice = f"Enter it in {unit}." if unit else "Enter the number alone."
        if rest[0] == ",":
            advice = "Use a period for decimals."
        raise Unreadable(f'"{tidy(typed)[:40]}" cannot be read. {advice}')
    return convert(value, named, unit)


def _choice(typed: object, choices: type[Choice]) -> str:
    for choice in choices:
        if plain(typed) in (plain(choice.value), plain(choice.label)):
            return choice.value
    labels = listed((choice.label for choice in choices), "or")
    raise Unreadable(f'"{tidy(typed)[:40]}" is not a choice here. Use {labels}.')


def read_answer(question: Question, typed: Any, heading_unit: str = "") -> Any:
    """Return what was typed as a value of plan data, or None if it is blank. Raise Unreadable otherwise."""
    if typed is None or not tidy(typed):
        return None
    if question.kind is AnswerKind.NUMBER:
        return read_number(typed, question.unit, heading_unit)
    if question.kind is AnswerKind.STORM:
        return f"{read_number(typed, question.unit).normalize():f}"
    if question.kind is AnswerKind.YES_NO:
        if plain(typed) not in YES_NO:
            raise Unreadable(f'"{tidy(typed)[:40]}" cannot be read. Enter Yes or No.')
        return YES_NO[plain(typed)]
    if question.choices is None:
        return str(typed).strip()
    if question.kind is AnswerKind.ONE:
        return _choice(typed, question.choices)
    parts = [part for part in re.split(r"[,;\n]", str(typed)) if plain(part)]
    if [plain(part) for part in parts] == [plain(NONE)]:
        return []
    return [_choice(part, question.choices) for part in parts]


def write_answer(question: Question, value: Any) -> Any:
    """Return a value of plan data as a person would type it."""
    if value is None:
        return None
    if question.kind is AnswerKind.YES_NO:
        return "Yes" if value else "No"
    if (choices := question.choices) is None:
        return value
    if question.kind is AnswerKind.ONE:
        return choices(value).label
    return "; ".join(choices(item).label for item in value) or NONE
