"""Reading a table of pipes that was copied from a spreadsheet."""

import re
from collections.abc import Iterator
from typing import Any

from standards.importers.columns import Column
from standards.importers.pipe_headings import Headings, headings_in
from standards.importers.tables import Row, read_pasted_rows
from standards.problems import PlanRefused, Problem, refusal
from standards.questions.answers import Unreadable, plain, read_answer, tidy
from standards.questions.base import AnswerKind
from standards.questions.sewers import PIPES
from standards.questions.units import unit_named
from standards.rules.sewers import UNLIKELY_SLOPE
from standards.sewers import MOST_PIPES

DEFAULT_COLUMNS = {
    at: Column(question.heading, question, question.unit) for at, question in enumerate(PIPES.questions)
}
NO_FIGURE = re.compile(r"(?i)[-–—]*|n/a")
MATERIAL = re.compile(r"(?i)[ -]?(?:RCP|HDPE|PVC|CMP|CPP|DIP)$")  # as in 12" RCP
FEWEST_NUMBERED_COLUMNS, MOST_COLUMNS = 5, 100


def _pasted_rows(text: str) -> list[Row]:
    rows = read_pasted_rows(text)
    for number, cells in rows:
        if "".join(cells[MOST_COLUMNS:]).strip():
            raise refusal(f"Line {number} has more than {MOST_COLUMNS} columns. Copy only the pipes' own.")
    return [Row(number, cells[:MOST_COLUMNS]) for number, cells in rows]


def _numbers_the_columns(cells: list[str]) -> bool:
    """Return whether a row only counts the columns, as (1), (2), (3) do on a computation sheet."""
    numbers = [plain(cell).removeprefix("col") for cell in cells if cell.strip()]
    in_order = numbers == [str(number) for number in range(1, len(numbers) + 1)]
    return in_order and len(numbers) >= FEWEST_NUMBERED_COLUMNS


def _heading_problems(headings: Headings, line: int) -> Iterator[Problem]:
    first: dict[str, Column] = {}
    for column in headings.columns.values():
        label = column.question.label
        if (other := first.setdefault(label, column)) is not column:
            both = f'"{other.heading[:40]}" and "{column.heading[:40]}"'
            yield Problem(f"Line {line}", f'Two columns give "{label}": {both}. Leave one of them out.')
        elif column.fault:
            yield Problem(f"Line {line}, {label}", column.fault)


def _is_unit_or_blank(cell: str, column: Column | None) -> bool:
    unit = unit_named(cell)
    return (column is None or unit == column.unit) if unit else bool(NO_FIGURE.fullmatch(cell.strip()))


def _why_no_pipe(cells: list[str], headings: Headings, heading_rows: list[list[str]]) -> str:
    """Return what a row under the headings is instead of a pipe, or nothing."""
    filled = [at for at, cell in enumerate(cells) if cell.strip()]
    kinds = [headings.columns[at].question.kind for at in filled if at in headings.columns]
    if cells in heading_rows or all(_is_unit_or_blank(cells[at], headings.columns.get(at)) for at in filled):
        return "repeats the headings"
    if plain(cells[filled[0]]) in ("total", "totals") and kinds.count(AnswerKind.TEXT) < 2:
        return "is a total"
    return "is a note" if len(filled) == 1 and AnswerKind.NUMBER not in kinds else ""


def _pipe_rows(headings: Headings, rows: list[Row], skipped: list[str]) -> list[Row]:
    """Return the rows that are pipes, and add all that is left out to `skipped`."""
    if faults := list(_heading_problems(headings, rows[headings.top].number)):
        raise PlanRefused(*faults)
    skipped += [
        f'The column "{text[:40]}"'
        for at, text in enumerate(headings.texts)
        if text and at not in headings.columns
    ]
    skipped += [f"Line {number}, which is above the headings" for number, _ in rows[: headings.top]]
    heading_rows, pipes = [cells for _, cells in rows[headings.top : headings.bottom + 1]], []
    for number, cells in rows[headings.bottom + 1 :]:
        if why := _why_no_pipe(cells, headings, heading_rows):
            skipped.append(f"Line {number}, which {why}")
        else:
            pipes.append(Row(number, cells))
    return pipes


def _answer(column: Column, cell: str) -> Any:
    question, typed = column.question, tidy(cell)
    if NO_FIGURE.fullmatch(typed):
        return None
    if question.path == "diameter_in":
        typed = MATERIAL.sub("", typed)
    answer = read_answer(question, typed, column.unit)
    has_no_unit = not column.unit and typed[-1:].isdecimal()
    if question.path == "slope" and has_no_unit and float(answer) >= UNLIKELY_SLOPE:
        raise Unreadable(
            f'{typed[:20]} could be a percent or ft/ft. Head the column "Slope (%)" or "Slope (ft/ft)".'
        )
    return answer


def pipes_in(text: str, skipped: list[str] | None = None) -> list[tuple[int, dict[str, Any]]]:
    """Return each pipe with the number of its line.

    With no headings, the columns are in the order of the form. Columns and lines that are left out are added
    to `skipped`.
    """
    skipped = [] if skipped is None else skipped
    rows = _pasted_rows(text)
    numbering = {number for number, cells in rows if _numbers_the_columns(cells)}
    skipped += [f"Line {number}, which numbers the columns" for number in sorted(numbering)]
    rows = [row for row in rows if row.number not in numbering]
    columns, width = DEFAULT_COLUMNS, len(DEFAULT_COLUMNS)
    if headings := headings_in(rows):
        rows, columns, width = _pipe_rows(headings, rows, skipped), headings.columns, len(headings.texts)
    if not 0 < len(rows) <= MOST_PIPES:
        raise refusal(f"Paste 1 to {MOST_PIPES:,} pipes, one on each line.")
    pipes, problems = [], []
    for number, cells in rows:
        if "".join(cells[width:]).strip():
            problems.append(Problem(f"Line {number}", f"It has more than {width} columns."))
        pipe = {}
        for at, cell in enumerate(cells):
            if column := columns.get(at):
                try:
                    pipe[column.question.path] = _answer(column, cell)
                except Unreadable as why:
                    problems.append(Problem(f"Line {number}, {column.question.label}", str(why)))
        pipes.append((number, pipe))
    if problems:
        raise PlanRefused(*problems)
    return pipes
