"""A CSV or Excel file as clerks save it, read into checked rows. A problem names its row and column."""

from collections.abc import Iterator
from functools import cache
from typing import IO, Any, NamedTuple

from django import forms

from casework.cases.fields import ParcelsField
from somerset.legacy_import.columns import NOTHING, RegisterRow, RowForm, SiteRow
from standards.importers.tables import HEADER_WITHIN, IN_CSV, Lines, tables_in
from standards.problems import Problem, refusal
from standards.questions.typed import plain, plain_digits, tidy

MOST_ROWS = 20_000
ALSO_CALLED = {
    "number": ("Permit Number", "Permit #", "Permit"),
    "email": ("E-mail address",),
    "parcels": ("Parcels", "Parcel No", "Parcel Number"),
    "received_on": ("Date Received",),
    "issued_on": ("Date Issued",),
}
UNDER_NO_HEADING = (
    "It has a value under no heading. Look for a comma in text that has no quotation marks around it."
)
NO_RECORD = "It looks like a total or a remark, not a record. Take it out of the file."


class Row(NamedTuple):
    place: str
    kind: type[RowForm]
    values: dict[str, Any]
    others: dict[str, str]  # columns that the portal has no place for


def _text(cell: str) -> str:
    return "" if tidy(cell).lower() in NOTHING else tidy(cell)


def _answer(field: forms.Field, cell: str) -> str:
    if not _text(cell) or type(field) in (forms.CharField, forms.RegexField):
        return _text(cell)
    return plain_digits(cell if isinstance(field, ParcelsField) else getattr(cell, "figure", cell))


@cache
def _fields_by_heading(kind: type[RowForm]) -> dict[str, str]:
    return {
        plain(heading): name
        for name, field in kind.base_fields.items()
        for heading in (str(field.label), *ALSO_CALLED.get(name, ()))
    }


def _columns(cells: list[str]) -> tuple[type[RowForm], dict[int, str]]:
    """The kind of table that these would be the headings of, and the field of each that is known."""
    found = []
    for kind in (RegisterRow, SiteRow):
        names = _fields_by_heading(kind)
        found.append((kind, {at: names[cell] for at, cell in enumerate(map(plain, cells)) if cell in names}))
    return max(found, key=lambda each: len(each[1]))


def _known(cells: list[str]) -> int:
    return len(_columns(cells)[1])


def _faults_in_headings(kind: type[RowForm], names: list[str]) -> list[str]:
    faults = []
    for name, field in kind.base_fields.items():
        if names.count(name) > 1:
            faults.append(f'The column "{field.label}" is there twice. Keep one.')
        elif field.required and name not in names:
            faults.append(f'The column "{field.label}" is missing.')
    if faults or kind is not RegisterRow:
        return faults
    return [  # a date under another heading would change a legal result
        f'The column "{field.label}" is missing. Add it, even if it stays empty.'
        for name, field in kind.base_fields.items()
        if name.endswith("_on") and name not in (*names, "withdrawn_on")
    ]


def _table(where: str, lines: Lines, problems: list[Problem], notes: list[str]) -> Iterator[Row]:
    start = next((at for at, (_, cells) in enumerate(lines[:HEADER_WITHIN]) if _known(cells) > 1), None)
    if start is None:
        if lines and where != IN_CSV:  # which is the whole file, and is refused
            sheet = where.removesuffix(", row")
            notes.append(f"{sheet} has no heading row that the portal knows, so it is left out.")
        return
    top, headings = lines[start]
    kind, columns = _columns(headings)
    if faults := _faults_in_headings(kind, list(columns.values())):
        problems += [Problem(f"{where} {top}", fault) for fault in faults]
        return
    for number, typed in lines[start + 1 :]:
        place, cells = f"{where} {number}", [_text(cell) for cell in typed]
        if _columns(cells)[1] == columns:  # the headings again, atop a printed page
            continue
        if any(cell and not tidy("".join(headings[at : at + 1])) for at, cell in enumerate(cells)):
            problems.append(Problem(place, UNDER_NO_HEADING))
            continue
        if where == IN_CSV and len(cells) <= max(columns):
            notes.append(f"{place} stops short of the last columns, which are read as empty.")
        given = {name: typed[at] for at, name in columns.items() if at < len(typed)}
        form = kind({name: _answer(kind.base_fields[name], cell) for name, cell in given.items()})
        if form.is_valid():
            others = {tidy(headings[at]): cell for at, cell in enumerate(cells) if cell and at not in columns}
            yield Row(place, kind, form.cleaned_data, others)
        elif sum(map(bool, cells)) <= 2 and len(form.errors) > 1:
            problems.append(Problem(place, NO_RECORD))
        else:
            problems += [
                Problem(f'{place}, column "{form[name].label}"', str(error))
                for name, errors in form.errors.items()
                for error in errors
            ]


def read_rows(file: IO[bytes], most_rows: int = MOST_ROWS) -> tuple[list[Row], list[Problem], list[str]]:
    problems, notes = list[Problem](), list[str]()
    sheets = list(tables_in(file, notes, _known))
    if sum(len(lines) - 1 for _, lines in sheets) > most_rows:
        raise refusal(f"The file has more than {most_rows:,} rows. Split it, and import each part.")
    rows = [row for where, lines in sheets for row in _table(where, lines, problems, notes)]
    if not (rows or problems):
        raise refusal(
            'No rows were found under a heading row with "Permit No" and the other columns. Compare the '
            f"file with the template. {' '.join(notes)}".strip()
        )
    return rows, problems, notes
