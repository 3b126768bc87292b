"""The nesting of a page: its questions, and its tables of rows, each with questions and tables of its own."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django import forms

from casework.acts.forms import ActForm
from casework.exceptions import Refused
from ordinance.edition import Edition
from ordinance.phrases import fill
from permits.plans.guided.fields import field_for
from standards.questions.base import Question, Table, When
from standards.questions.rows import Row, with_storms

MOST_FIELDS = 5000
STARTING_ROWS = {"covers": 1, "stages": 2, "points": 2, "water_quality.areas": 1}


def box_name(prefix: str, path: str) -> str:
    """Return the name of the form field for a path into plan data."""
    return prefix + path.replace(".*", "").replace(".", "_")


@dataclass
class Asked:
    """A question with its form field."""

    question: Question
    field: forms.BoundField
    condition: str  # for the script that hides what does not apply
    only_for: str  # the same in words, for when there is no script

    @property
    def is_answered(self) -> bool:
        return self.field.value() not in (None, "")


@dataclass
class Listing:
    """A table on the page, with a block for each row."""

    table: Table
    name: str
    condition: str
    only_for: str
    hint: str
    rows: list["Block"] = field(default_factory=list)
    none: forms.BoundField | None = None
    ids: str = ""

    @property
    def is_answered(self) -> bool:
        return bool(self.rows) or (self.none is not None and bool(self.none.value()))


class Block:
    """The questions and tables of a page or of one row, whose fields it adds to the form.

    A bound form's rows are those that it was sent with, after any add or remove."""

    def __init__(
        self,
        form: ActForm[Any],
        prefix: str,
        questions: Sequence[Question],
        tables: Sequence[Table],
        row: Row,
        receivers: list[str],
    ) -> None:
        self.form, self.prefix, self.receivers = form, prefix, receivers
        self.edition: Edition = form.subject.case.edition
        self.questions = {question.path: question for question in questions}
        self.asked = [self._ask(question, row) for question in questions if self._shows(question, row)]
        if len(form.fields) > MOST_FIELDS:
            raise Refused(
                "That has too many rows to edit on a page. Download the workbook and edit it there."
            )
        self.listings = [self._list(table, row) for table in tables]

    @property
    def usual(self) -> list[Asked]:
        return [asked for asked in self.asked if not asked.question.rare]

    @property
    def rare(self) -> list[Asked]:
        return [asked for asked in self.asked if asked.question.rare]

    @property
    def needs_the_rare(self) -> bool:
        return any(asked.is_answered or asked.field.errors for asked in self.rare)

    def _condition(self, when: When | None) -> tuple[str, str]:
        """Return when a question applies, as JSON for the script and in words."""
        if when is None or (other := self.questions.get(when.path)) is None:
            return "", ""
        values = ["" if answer is None else str(answer) for answer in when.answers]
        words = ", ".join(
            getattr(answer, "label", "empty" if answer is None else "yes").lower() for answer in when.answers
        )
        return json.dumps([box_name(self.prefix, when.path), values]), f"Only if “{other.label}” is: {words}."

    def _shows(self, question: Question, row: Row) -> bool:
        was_sent = box_name(self.prefix, question.path) in self.form.data
        return not question.imported or was_sent or row.answers.get(question.path) is not None

    def _ask(self, question: Question, row: Row) -> Asked:
        name = box_name(self.prefix, question.path)
        self.form.fields[name] = field_for(
            question.under(self.edition), in_row=bool(self.prefix), receivers=self.receivers
        )
        self.form.initial[name] = row.answers.get(question.path)
        return Asked(question, self.form[name], *self._condition(question.when))

    def _list(self, table: Table, holder: Row) -> Listing:
        form, name = self.form, box_name(self.prefix, table.path)
        listing = Listing(table, name, *self._condition(table.when), fill(table.hint, self.edition))
        rows, added = self._starting(table, holder), None
        if form.is_bound:
            ids = dict.fromkeys(map(int, re.findall(r"[0-9]{1,6}", form.data.get(f"{name}-rows", ""))))
            if form.data.get("add") == name:
                added = max(ids, default=-1) + 1
                ids[added] = None
            rows = {number: Row() for number in ids if form.data.get("remove") != f"{name}-{number}-"}
        for number, row in rows.items():
            listing.rows.append(
                Block(form, f"{name}-{number}-", table.questions, table.tables, row, self.receivers)
            )
            for asked in listing.rows[-1].asked:
                vars(asked.field.field)["row_name"] = f"{table.noun} {len(listing.rows)}, "
            if number == added:
                form.fields[listing.rows[-1].asked[0].field.name].widget.attrs["autofocus"] = True
        listing.ids = ",".join(map(str, rows))
        if table.asks_any and not rows:
            form.fields[f"{name}-none"] = forms.BooleanField(
                label=table.says_none or f"There are no {table.title.lower()}", required=False
            )
            form.initial[f"{name}-none"] = holder.answers.get(table.path) is False
            listing.none = form[f"{name}-none"]
        return listing

    def _starting(self, table: Table, holder: Row) -> dict[int, Row]:
        rows = holder.tables.get(table.path, [])
        if table.by_storm:
            rows = with_storms(rows, self.edition.storms)
        return dict(enumerate(rows or [Row() for _ in range(STARTING_ROWS.get(table.path, 0))]))

    def answers(self, cleaned: dict[str, Any]) -> Row:
        """Return the cleaned answers as a row, without the table rows that were left empty."""
        row = Row(origins={"": self.asked[0].field.name} if self.asked else {})
        for asked in self.asked:
            value = cleaned.get(asked.field.name)
            row.answers[asked.question.path] = None if value == "" else value
            row.origins[asked.question.path] = asked.field.name
        for listing in self.listings:
            rows = [block.answers(cleaned) for block in listing.rows]
            row.tables[listing.table.path] = [table_row for table_row in rows if _says_something(table_row)]
            row.answers[listing.table.path] = False if cleaned.get(f"{listing.name}-none") else None
        return row


def _says_something(row: Row) -> bool:
    answered = any(value is not None for path, value in row.answers.items() if path != "storm")
    return answered or any(row.tables.values())
