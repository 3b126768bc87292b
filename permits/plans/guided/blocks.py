"""The nesting of a page: its questions, and its tables of rows, each with questions and tables of its own."""

import json
import re
from collections.abc import Mapping, Sequence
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


def row_numbers(sent: Mapping[str, Any], table: str) -> list[int]:
    """Return the numbers of the rows that a table was sent with, less any that is being removed."""
    numbers = dict.fromkeys(map(int, re.findall(r"[0-9]{1,6}", sent.get(f"{table}-rows", ""))))
    return [number for number in numbers if sent.get("remove") != f"{table}-{number}-"]


@dataclass
class Asked:
    """A question with its form field."""

    question: Question
    field: forms.BoundField
    condition: str  # for the script that hides what does not apply
    only_for: str  # the same in words, for when there is no script
    is_folded: bool

    @property
    def is_answered(self) -> bool:
        return self.field.value() not in (None, "")

    @property
    def names_a_sort(self) -> bool:
        """Say whether this is the kind or type, after which a page with no script needs a button."""
        return self.question.governs and self.question.path in ("kind", "type")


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

    A bound form's rows are those that it was sent with, after any add or remove. If it `is_new`, it
    was not on the page that was sent, and starts from `row`."""

    def __init__(
        self,
        form: ActForm[Any],
        prefix: str,
        questions: Sequence[Question],
        tables: Sequence[Table],
        row: Row,
        receivers: list[str],
        is_new: bool = False,
    ) -> None:
        self.form, self.prefix, self.receivers, self.row = form, prefix, receivers, row
        self.is_new = is_new and form.is_bound
        self.edition: Edition = form.subject.case.edition
        self.questions = {question.path: question for question in questions}
        self.asked = [self._ask(question, row) for question in questions if self._shows(question, row)]
        if len(form.fields) > MOST_FIELDS:
            raise Refused(
                "That has too many rows to edit on a page. Download the workbook and edit it there."
            )
        self.listings = [self._list(table, row) for table in tables if self._lists(table, row)]

    @property
    def usual(self) -> list[Asked]:
        return [asked for asked in self.asked if not asked.is_folded]

    @property
    def rare(self) -> list[Asked]:
        return [asked for asked in self.asked if asked.is_folded]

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

    def _answer_to(self, path: str) -> Any:
        if self.form.is_bound and not self.is_new:
            return str(self.form.data.get(box_name(self.prefix, path)) or "").strip() or None
        return self.row.answers.get(path)

    def _is_of_another_type(self, when: When | None) -> bool:
        return (
            when is not None and when.path == "type" and self._answer_to("type") not in (None, *when.answers)
        )

    def _shows(self, question: Question, row: Row) -> bool:
        """Say whether to ask a question. One that has an answer is always asked."""
        if self._is_of_another_type(question.when):
            return self._answer_to(question.path) is not None
        was_sent = box_name(self.prefix, question.path) in self.form.data
        return not question.imported or was_sent or row.answers.get(question.path) is not None

    def _lists(self, table: Table, holder: Row) -> bool:
        if not self._is_of_another_type(table.when) or holder.tables.get(table.path):
            return True
        of_its_rows = re.compile(re.escape(box_name(self.prefix, table.path)) + r"-[0-9]+-")
        return any(value and of_its_rows.match(name) for name, value in self.form.data.items())

    def _ask(self, question: Question, row: Row) -> Asked:
        name, answer = box_name(self.prefix, question.path), row.answers.get(question.path)
        self.form.fields[name] = field_for(
            question.under(self.edition), in_row=bool(self.prefix), receivers=self.receivers
        )
        self.form.initial[name] = answer
        if self.is_new and answer is not None and name not in self.form.data:
            self.form.revise(**{name: str(answer)})
        unfolds = question.unfolds and self._answer_to(question.unfolds.path) in question.unfolds.answers
        return Asked(
            question,
            self.form[name],
            *self._condition(question.when),
            is_folded=question.rare and not unfolds,
        )

    def _list(self, table: Table, holder: Row) -> Listing:
        form, name = self.form, box_name(self.prefix, table.path)
        listing = Listing(table, name, *self._condition(table.when), fill(table.hint, self.edition))
        rows, added = self._starting(table, holder), None
        if (
            form.is_bound
            and not self.is_new
            and (f"{name}-rows" in form.data or holder.tables.get(table.path))
        ):
            rows = {number: Row() for number in row_numbers(form.data, name)}
            if form.data.get("add") == name:
                added = max(rows, default=-1) + 1
                rows[added] = Row()
        for number, row in rows.items():
            listing.rows.append(
                Block(
                    form, f"{name}-{number}-", table.questions, table.tables, row, self.receivers, self.is_new
                )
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
        empty_rows = 0 if table.rare else STARTING_ROWS.get(table.path, 0)
        return dict(enumerate(rows or [Row() for _ in range(empty_rows)]))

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
