"""Checking a file's rows against the forms. A problem names its row and column."""

from collections.abc import Iterator
from functools import cache
from typing import IO, Any, NamedTuple

from django import forms

from casework.cases.fields import ParcelsField
from somerset.legacy_import.forms import RegisterRowForm, RowForm, SiteRowForm
from standards.importers.tables import UNDER_NO_HEADING, Table, figure_in, read_tables
from standards.problems import Problem, refusal
from standards.questions.answers import plain, plain_digits, tidy

MOST_ROWS = 20_000
ALSO_CALLED = {
    "number": ("Permit Number", "Permit #", "Permit"),
    "email": ("E-mail address",),
    "parcels": ("Parcels", "Parcel No", "Parcel Number"),
    "received_on": ("Date Received",),
    "issued_on": ("Date Issued",),
}
NOTHING = ("", "-", "–", "—", "n/a")
NO_RECORD = "It looks like a total or a remark, not a record. Take it out of the file."


class CheckedRow(NamedTuple):
    """A row that passed its form, with the cleaned values."""

    place: str
    form_class: type[RowForm]
    values: dict[str, Any]
    other_columns: dict[str, str]  # those that the portal has no place for, by their headings


def _text(cell: str) -> str:
    return "" if tidy(cell).lower() in NOTHING else tidy(cell)


def _answer(field: forms.Field, cell: str) -> str:
    """Return what a field is given: a name or a parcel as Excel shows it, and any other figure in full."""
    if not _text(cell) or type(field) in (forms.CharField, forms.RegexField):
        return _text(cell)
    return plain_digits(cell) if isinstance(field, ParcelsField) else figure_in(cell)


@cache
def _fields_by_heading(form_class: type[RowForm]) -> dict[str, str]:
    return {
        plain(heading): name
        for name, field in form_class.base_fields.items()
        for heading in (str(field.label), *ALSO_CALLED.get(name, ()))
    }


def _columns(cells: list[str]) -> tuple[type[RowForm], dict[int, str]]:
    """Read cells as headings. Return the form that knows most of them, and its field for reading position."""
    readings = []
    for form_class in (RegisterRowForm, SiteRowForm):
        names = _fields_by_heading(form_class)
        readings.append(
            (form_class, {at: names[cell] for at, cell in enumerate(map(plain, cells)) if cell in names})
        )
    return max(readings, key=lambda reading: len(reading[1]))


def _count_known(cells: list[str]) -> int:
    return len(_columns(cells)[1])


def _faults_in_headings(form_class: type[RowForm], names: list[str]) -> list[str]:
    faults = []
    for name, field in form_class.base_fields.items():
        if names.count(name) > 1:
            faults.append(f'The column "{field.label}" is there twice. Keep one.')
        elif field.required and name not in names:
            faults.append(f'The column "{field.label}" is missing.')
    if faults or form_class is not RegisterRowForm:
        return faults
    return [  # a date under another heading would change a legal result
        f'The column "{field.label}" is missing. Add it, even if it stays empty.'
        for name, field in form_class.base_fields.items()
        if name.endswith("_on") and name not in (*names, "withdrawn_on")
    ]


def _check_table(table: Table, problems: list[Problem], notes: list[str]) -> Iterator[CheckedRow]:
    """Yield a table's sound rows, and add what is wrong with the others to `problems`."""
    top = table.heading_index(_count_known)
    if top is None:
        if table.rows and table.sheet is not None:  # a CSV file with no headings is refused as a whole
            notes.append(f"{table} has no heading row that the portal knows, so it is left out.")
        return
    headings = table.rows[top].cells
    form_class, columns = _columns(headings)
    if faults := _faults_in_headings(form_class, list(columns.values())):
        problems += [Problem(table.place_of(table.rows[top]), fault) for fault in faults]
        return
    for place, typed, stray_values in table.records(top, key=_columns):
        if any(map(_text, stray_values)):
            problems.append(Problem(place, UNDER_NO_HEADING))
            continue
        if table.sheet is None and len(typed) <= max(columns):
            notes.append(f"{place} stops short of the last columns, which are read as empty.")
        cells = [_text(cell) for cell in typed]
        by_field = {name: typed[at] for at, name in columns.items() if at < len(typed)}
        form = form_class(
            {name: _answer(form_class.base_fields[name], cell) for name, cell in by_field.items()}
        )
        if form.is_valid():
            others = {tidy(headings[at]): cell for at, cell in enumerate(cells) if cell and at not in columns}
            yield CheckedRow(place, form_class, form.cleaned_data, others)
        elif sum(map(bool, cells)) <= 2 and len(form.errors) > 1:
            problems.append(Problem(place, NO_RECORD))
        else:
            problems += [
                Problem(f'{place}, column "{form[name].label}"', str(error))
                for name, errors in form.errors.items()
                for error in errors
            ]


def read_rows(
    file: IO[bytes], most_rows: int = MOST_ROWS
) -> tuple[list[CheckedRow], list[Problem], list[str]]:
    """Return a file's sound rows, the problems of the others, and notes on how it was read."""
    problems, notes = list[Problem](), list[str]()
    tables = read_tables(file, notes, _count_known)
    if sum(len(table.rows) - 1 for table in tables) > most_rows:
        raise refusal(f"The file has more than {most_rows:,} rows. Split it, and import each part.")
    rows = [row for table in tables for row in _check_table(table, problems, notes)]
    if not (rows or problems):
        raise refusal(
            'No rows were found under a heading row with "Permit No" and the other columns. Compare the '
            f"file with the template. {' '.join(notes)}".strip()
        )
    return rows, problems, notes
