"""Plan data from an Excel workbook, as people really save one. A problem names its sheet and cell."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import IO, Any, NamedTuple

from openpyxl.utils import get_column_letter

from ordinance.edition import FIRST_EDITION, Edition
from standards.connections import RECEIVERS
from standards.importers.cells import Cell, Line, read_cells
from standards.importers.columns import Column, best_columns, column_headed
from standards.importers.plan_file import read_plan_file
from standards.importers.sheets import (
    AS_DOWNLOADED,
    GENERAL,
    GENERAL_QUESTIONS,
    INSTRUCTIONS,
    LISTS,
    SHEETS,
    Sheet,
)
from standards.plan import FORMAT, Plan
from standards.practices import practices_of
from standards.problems import PlanRefused, Problem, refusal
from standards.questions.answers import Unreadable, plain, read_answer, tidy
from standards.questions.base import AnswerKind, Question, Table, text
from standards.questions.practices import DEVICES
from standards.questions.rows import Data, PlanDataBuilder, Row, labels_of
from standards.questions.subjects import QUESTIONS, TABLES
from standards.questions.units import key_of
from standards.validation import validate_plan

QUESTION, ANSWER, HELP = text("question", "Question"), text("answer", "Answer"), text("help", "Help")


class Imported(NamedTuple):
    plan: Plan
    skipped: list[str]


class Workbook(NamedTuple):
    imported: Imported
    as_downloaded: dict[str, Any] | None  # None: it began blank, or does not say


def read_workbook(file: IO[bytes], edition: Edition = FIRST_EDITION) -> Imported:
    return open_workbook(file, edition).imported


def _as_downloaded(lines: list[Line]) -> dict[str, Any] | None:
    """Return the plan data that the workbook was downloaded with, from its hidden sheet."""
    text = "".join(str(cell.held) for _, cells in lines[1:] for cell in cells.values())
    try:
        return read_plan_file(BytesIO(text.encode())).as_data()
    except PlanRefused:
        return None


def open_workbook(file: IO[bytes], edition: Edition = FIRST_EDITION) -> Workbook:
    """Return a workbook's plan, with the plan data that it was downloaded with."""
    pages = read_cells(file)
    own_copy = next((title for title in pages if plain(title) == plain(AS_DOWNLOADED)), "")
    as_downloaded = _as_downloaded(pages.pop(own_copy, []))
    reader, assembly = _Reader(pages, edition), PlanDataBuilder()
    data = assembly.fill({"format": FORMAT}, reader.plan, QUESTIONS, TABLES)
    _move_outlets_with_their_ponds(data.get("ponds") or [], (as_downloaded or {}).get("ponds") or [])
    problems = reader.problems + assembly.problems
    try:
        plan = validate_plan(data)
    except PlanRefused as refused:
        unread = {problem.path for problem in problems}
        problems += [
            problem for problem in map(assembly.located, refused.problems) if problem.path not in unread
        ]
    if problems:
        raise PlanRefused(*problems)
    return Workbook(Imported(plan, [*reader.skipped, *_stray_devices(plan, assembly)]), as_downloaded)


def _stray_devices(plan: Plan, assembly: PlanDataBuilder) -> Iterator[str]:
    """Point out each device that names no pond or swale, in a plan whose practices have kinds.

    Its name was likely mistyped, or its pond renamed or removed. It would reach the agreement as one more.
    """
    practices = practices_of(plan)
    if not any(practice.kind for practice in practices):
        return
    alone = {practice.name for practice in practices if not (practice.pond or practice.swale)}
    alone -= {pond.name for pond in plan.ponds or []}
    for at, device in enumerate(plan.infiltration_devices or []):
        if device.name in alone:
            message = (
                f'No pond or swale is named "{device.name}", so this row counts as one more practice. If it '
                "is not, give it its pond's name or remove it."
            )
            yield str(assembly.located(Problem(f"{DEVICES.path}.{at}.name", message)))


def _move_outlets_with_their_ponds(ponds: list[Data], downloaded: list[Data]) -> None:
    """Let outlets follow a pond whose destination was changed while theirs was left alone.

    A workbook may have been downloaded with its pond's destination repeated on the outlets.
    """

    def identity(outlet: Data) -> tuple[str | None, str | None]:
        return outlet.get("name"), outlet.get("type")

    by_name = {(pond["name"], pond.get("stage")): pond for pond in downloaded}
    for at, pond in enumerate(ponds):
        in_its_place = downloaded[at] if len(downloaded) == len(ponds) else {}
        was = by_name.get((pond.get("name"), pond.get("stage")), in_its_place)
        if (old := was.get("drains_to")) in (None, pond.get("drains_to")):
            continue
        repeated = [identity(outlet) for outlet in was.get("outlets", []) if outlet.get("drains_to") == old]
        repeating = [outlet for outlet in pond.get("outlets") or [] if identity(outlet) in repeated]
        if all(outlet.get("drains_to") == old for outlet in repeating):
            for outlet in repeating:
                del outlet["drains_to"]


def _headed(cells: dict[int, Cell], questions: Sequence[Question]) -> dict[int, Column]:
    """Return the cells that name one of the questions, each with any unit that it gives."""
    exact = {
        key_of(words): asked for asked in questions for words in (asked.path, asked.label, asked.heading)
    }
    labeled = {key_of(asked.label): asked for asked in questions}
    columns = {}
    for at, cell in cells.items():
        if question := exact.get(key_of(cell.held)):
            columns[at] = Column(tidy(cell.held), question)
        elif column := column_headed(cell.held, lambda words: labeled.get("".join(words))):
            columns[at] = column
    return columns


def _place(title: str, column: int, number: int) -> str:
    return f"{title}, cell {get_column_letter(column)}{number}"


class _Reader:
    """Reads a workbook's sheets into rows of answers, and collects the problems and what was skipped."""

    def __init__(self, pages: dict[str, list[Line]], edition: Edition) -> None:
        self.general_questions = [question.under(edition) for question in GENERAL_QUESTIONS]
        self.plan = Row()
        self.problems: list[Problem] = []
        self.skipped: list[str] = []
        self._owners: dict[tuple[int, str], dict[str, list[Row]]] = {}
        ours = {plain(title) for title in (GENERAL, *(sheet.table.title for sheet in SHEETS))}
        by_title = {plain(title): (title, lines) for title, lines in pages.items()}
        if not ours & by_title.keys():
            raise refusal(
                "None of its sheets is one of the portal's. Download the blank workbook, and fill that in."
            )
        for title, lines in pages.items():
            if lines and plain(title) not in (*ours, plain(INSTRUCTIONS), plain(LISTS)):
                self.skipped.append(f'The sheet "{title}" is not one of the portal\'s.')
            elif lines and by_title[plain(title)][0] != title:
                self.problems.append(
                    Problem(title, f'It has nearly the same name as "{by_title[plain(title)][0]}". Keep one.')
                )
        self._general(*by_title.get(plain(GENERAL), (GENERAL, [])))
        for sheet in SHEETS:
            self._table(sheet, *by_title.get(plain(sheet.table.title), ("", [])))
        self._match_destinations()

    def _columns(
        self, title: str, lines: list[Line], questions: Sequence[Question]
    ) -> tuple[dict[int, Column], list[Line]]:
        """Return a sheet's known columns, and the rows under its headings.

        The heading row is the first with the most known headings, so a title may stand above it.
        """
        known = [_headed(cells, questions) for _, cells in lines[:20]]
        scores = [len(columns) for columns in known]
        if not any(scores):
            if lines:
                self.problems.append(
                    Problem(title, f'Its headings are missing. It needs a row with "{questions[0].heading}".')
                )
            return {}, []
        at = scores.index(max(scores))
        (number, headings), below = lines[at], lines[at + 1 :]
        columns: dict[int, Column] = {}
        for column, headed in best_columns(known[at]).items():
            is_twice = any(other.question == headed.question for other in columns.values())
            if fault := "This heading appears twice. Keep one." if is_twice else headed.fault:
                self.problems.append(Problem(_place(title, column, number), fault))
            else:
                columns[column] = headed
        for column in sorted({column for _, cells in below for column in cells} - columns.keys()):
            why = "it has no heading"
            if column in known[at]:
                why = f'another column gives "{known[at][column].question.label}"'
            elif column in headings:
                why = f'"{tidy(headings[column].held)[:60]}" is not a heading that the portal knows'
            self.skipped.append(f"{title}, column {get_column_letter(column)}: {why}.")
        return columns, [
            (number, cells) for number, cells in below if cells.keys() & columns and cells != headings
        ]

    def _answer(self, row: Row, column: Column, cell: Cell | None, place: str) -> None:
        question = column.question
        row.origins[question.path] = place
        try:
            typed = cell and (
                cell.text() if question.kind in (AnswerKind.TEXT, AnswerKind.PROSE) else cell.value()
            )
            row.answers[question.path] = read_answer(question, typed, column.unit)
        except Unreadable as error:
            self.problems.append(Problem(place, str(error)))

    def _general(self, title: str, lines: list[Line]) -> None:
        columns, lines = self._columns(title, lines, (QUESTION, ANSWER, HELP))
        at = {headed.question: column for column, headed in columns.items()}
        if lines and not at.keys() >= {QUESTION, ANSWER}:
            self.problems.append(Problem(title, 'It needs the headings "Question" and "Answer".'))
            return
        wordings = {number: cells.get(at[QUESTION], Cell("")) for number, cells in lines}
        known = best_columns(_headed(wordings, self.general_questions))
        for number, cells in lines:
            answer, place = cells.get(at[ANSWER]), _place(title, at[ANSWER], number)
            if (asked := known.get(number)) is None:
                self.skipped += [f"{place}: the portal does not know its question."] if answer else []
            elif other := self.plan.origins.get(asked.question.path):
                self.problems.append(Problem(place, f"This question is also at {other}. Keep one."))
            elif asked.fault:
                self.problems.append(Problem(_place(title, at[QUESTION], number), asked.fault))
            else:
                self._answer(self.plan, asked, answer, place)

    def _table(self, sheet: Sheet, title: str, lines: list[Line]) -> None:
        columns, lines = self._columns(title, lines, (*sheet.links, *sheet.questions))
        for number, cells in lines:
            row = Row(origins={"": f"{title}, row {number}"})
            for column, headed in columns.items():
                self._answer(row, headed, cells.get(column), _place(title, column, number))
            owner: Row | None = self.plan
            for parent, link in zip(sheet.parents, sheet.links, strict=True):
                owner = owner and self._owner(
                    owner, parent, row.answers.get(link.path), row.origins.get(link.path, row.origins[""])
                )
            if owner:
                owner.tables.setdefault(sheet.table.path, []).append(row)

    def _match_destinations(self) -> None:
        """Respell a destination that differs only in letter case from the name of just one receiver."""
        receivers = {row.answers.get("name") for kind in RECEIVERS for row in self.plan.tables.get(kind, [])}
        spellings = defaultdict(list)
        for name in filter(None, receivers):
            spellings[tidy(name).casefold()].append(name)
        for node in (row for rows in self.plan.tables.values() for row in rows):
            for row in (node, *node.tables.get("outlets", [])):
                if len(meant := spellings[tidy(row.answers.get("drains_to") or "").casefold()]) == 1:
                    row.answers["drains_to"] = meant[0]

    def _owner(self, holder: Row, table: Table, name: Any, place: str) -> Row | None:
        """Return the row of the table that has this name. Note a problem unless there is just one."""
        if (key := (id(holder), table.path)) not in self._owners:
            self._owners[key] = _by_name(holder.tables.get(table.path, []), table.noun)
        names = self._owners[key]
        matches = (names.get(name) or names.get(tidy(name).casefold(), [])) if name else []
        if len(matches) == 1:
            return matches[0]
        message = f"Say which {table.noun} this row belongs to, on every row. Merged cells leave it empty."
        if matches:
            message = f'More than one {table.noun} is named "{name}". Add (before) or (after), or rename one.'
        elif name:
            message = f'No {table.noun} on the sheet "{table.title}" is named "{name}".'
        self.problems.append(Problem(place, message))
        return None


def _by_name(rows: list[Row], noun: str) -> dict[str, list[Row]]:
    """Return rows by their names in any case, with or without their stage. An exact label wins."""
    names: dict[str, list[Row]] = {}
    labels = labels_of([row.answers for row in rows], noun)
    for row, label in zip(rows, labels, strict=True):
        name = row.answers.get("name") or label
        stage = {"pre": "before", "post": "after"}.get(row.answers.get("stage") or "")
        for words in {tidy(spelling).casefold() for spelling in (name, label, f"{name} ({stage})")}:
            names.setdefault(words, []).append(row)
    return names | {label: [row] for label, row in zip(labels, rows, strict=True)}
