"""The workbook's layout: a sheet of general questions, then a sheet for question table."""

from collections.abc import Iterator
from typing import NamedTuple

from standards.questions.base import Question, Table, text
from standards.questions.subjects import QUESTIONS, TABLES

GENERAL, INSTRUCTIONS, LISTS = "General", "Read me", "Lists"
AS_DOWNLOADED = "As downloaded"  # hidden: the plan data as JSON, to tell later edits from the workbook's own


def _with_any_questions(questions: tuple[Question, ...], tables: tuple[Table, ...]) -> tuple[Question, ...]:
    """Return the questions, then question table's question of whether the plan has any such rows."""
    return (*questions, *(table.any_question for table in tables if table.any_question))


GENERAL_QUESTIONS = _with_any_questions(QUESTIONS, TABLES)


class Sheet(NamedTuple):
    """The worksheet that holds one of the plan's tables."""

    table: Table
    parents: tuple[Table, ...]  # question has a column that names the row to which this one belongs

    @property
    def links(self) -> tuple[Question, ...]:
        """Return the columns that name a row's parents."""
        return tuple(text(f"of.{parent.path}", parent.noun.capitalize()) for parent in self.parents)

    @property
    def questions(self) -> tuple[Question, ...]:
        """Return the sheet's own columns, with those that most plans need first."""
        columns = _with_any_questions(self.table.questions, self.table.tables)
        return tuple(sorted(columns, key=lambda question: question.rare or question.imported))


def _sheets(tables: tuple[Table, ...], parents: tuple[Table, ...] = ()) -> Iterator[Sheet]:
    for table in tables:
        yield Sheet(table, parents)
        yield from _sheets(table.tables, (*parents, table))


SHEETS = tuple(_sheets(TABLES))  # parents first
