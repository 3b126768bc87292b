"""A column of a workbook or a pasted table: the question that it answers, and the unit in its heading."""

import re
from collections.abc import Callable
from typing import NamedTuple

from standards.findings import listed
from standards.questions.answers import plain_digits, tidy
from standards.questions.base import AnswerKind, Question
from standards.questions.units import key_of, names_and_units, unit_named, units_like, words_of

IN_BRACKETS = re.compile(r"([^(\[]+)[(\[](.+)[)\]]")


class Column(NamedTuple):
    heading: str
    question: Question
    unit: str = ""  # blank: the heading names none

    @property
    def is_in_another_unit(self) -> bool:
        return self.unit not in ("", unit_named(self.question.unit))

    @property
    def fault(self) -> str:
        """Return why the heading's unit cannot be read, or "" if it can."""
        readable = units_like(self.question.unit)
        if not self.unit or self.unit in readable:
            return ""
        quoted = listed([f'"{unit}"' for unit in readable] or ["no unit"], "or")
        return (
            f'The heading "{self.heading[:60]}" names "{self.unit[:20]}", which the portal cannot read as '
            f"its unit. Use {quoted}, or leave it out."
        )


def column_headed(heading: object, question_named: Callable[[list[str]], Question | None]) -> Column | None:
    """Read a heading as a name, or as the name of a figure and its unit. Return None if it is not known."""
    words = words_of(heading)
    readings = [*names_and_units(words), (words, "")]
    if (bracketed := IN_BRACKETS.fullmatch(plain_digits(heading))) and key_of(bracketed[2]):
        readings.append((words_of(bracketed[1]), unit_named(bracketed[2]) or bracketed[2].strip()))
    columns = [
        Column(tidy(heading), question, unit)
        for name, unit in readings
        if (question := question_named(name))
        and (not unit or question.kind in (AnswerKind.NUMBER, AnswerKind.STORM))
    ]
    return min(columns, key=lambda column: bool(column.fault), default=None)


def best_columns(
    columns: dict[int, Column], doubts: Callable[[int], tuple[bool, ...]] = lambda at: ()
) -> dict[int, Column]:
    """Keep the likeliest of the columns that answer one question, such as the one in the portal's own unit.

    Those that are as likely as each other are all kept. `doubts` gives what else counts against a column.
    """
    ranks = {
        at: (*doubts(at), bool(column.fault), column.is_in_another_unit) for at, column in columns.items()
    }
    best: dict[Question, tuple[bool, ...]] = {}
    for at, column in columns.items():
        best[column.question] = min(ranks[at], best.get(column.question, ranks[at]))
    return {at: column for at, column in columns.items() if ranks[at] == best[column.question]}
