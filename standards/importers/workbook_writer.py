"""Plan data as an Excel workbook, blank or filled in."""

import json
import re
from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from ordinance.edition import FIRST_EDITION, Edition
from ordinance.phrases import fill
from standards.importers.sheets import (
    AS_DOWNLOADED,
    GENERAL,
    GENERAL_QUESTIONS,
    INSTRUCTIONS,
    LISTS,
    SHEETS,
    Sheet,
)
from standards.questions.answers import write_answer
from standards.questions.base import AnswerKind, Question, Table
from standards.questions.drainage import PONDS
from standards.questions.practices import DEVICES
from standards.questions.rows import Data, Row, labels_of, row_of, with_storms
from standards.questions.subjects import QUESTIONS, TABLES

READ_ME = (
    "Storm water plan data",
    "Fill in the General sheet, then each other sheet that applies, one row for each thing. Save it as "
    ".xlsx and upload it.",
    "The Chapter asks for figures in the {design_storms} storms.",
    "An empty cell means that you have not said. Where there are none of something, answer No to the "
    "question about it.",
    "A row on a sheet such as Covers or Outlets starts with the name of what it belongs to. If a name is "
    "used both before and after development, add (before) or (after) to it there.",
    "Give each practice its kind, on Ponds, or for a swale on Junctions. For one that infiltrates, describe "
    "its ground on Infiltration devices: choose its name, and leave its area, depth and rate empty.",
    "Where several choices are allowed, separate them with semicolons, or write None.",
    "You may use formulas, reorder columns and add sheets of your own. Keep the sheet names and column "
    "headings.",
    "The portal shows you what would change before it replaces anything.",
)
NOT_IN_XML = re.compile("[\ufffe\uffff]")
MOST_IN_A_CELL = 30_000
SPARE_ROWS = 500  # below the data, that still have drop-down lists


def write_workbook(data: Data, edition: Edition = FIRST_EDITION) -> bytes:
    """Return a workbook of the plan data, which asks for each of the edition's design storms."""
    book, plan = Workbook(), row_of(data, QUESTIONS, TABLES)
    read_me = book.worksheets[0]
    read_me.title = INSTRUCTIONS
    _fill(read_me, [READ_ME[0]], [[fill(line, edition)] for line in READ_ME[1:]], [110])
    general = book.create_sheet(GENERAL)
    questions = [question.under(edition) for question in GENERAL_QUESTIONS]
    answers = [
        [question.heading, write_answer(question, plan.answers[question.path]), question.hint or None]
        for question in questions
    ]
    _fill(general, ["Question", "Answer", "Help"], answers, [52, 32, 60])
    pages = [(sheet, book.create_sheet(sheet.table.title)) for sheet in SHEETS]
    lists = book.create_sheet(LISTS)
    lists.sheet_state = "hidden"
    for number, question in enumerate(questions, 2):
        _offer(general, f"B{number}", question, lists)
    for sheet, page in pages:
        _write_table(page, sheet, plan, lists, edition)
    _keep_a_copy(book.create_sheet(AS_DOWNLOADED), data)
    book.save(saved := BytesIO())
    return saved.getvalue()


def _keep_a_copy(page: Worksheet, data: Data) -> None:
    """Write the plan data into a hidden sheet, so that an upload can tell what was changed in the
    workbook."""
    page.sheet_state = "hidden"
    text = json.dumps(data, separators=(",", ":")).replace(" ", r"\u0020")  # a cell may lose its outer spaces
    parts = [[text[at : at + MOST_IN_A_CELL]] for at in range(0, len(text), MOST_IN_A_CELL)]
    _fill(page, ["The portal's own copy. Do not change it."], parts, [60])


def _rows(
    holder: Row, tables: Sequence[Table], storms: Sequence[str], owners: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Row]]:
    """Yield each row of the last of these nested tables, with the labels of the rows that it belongs to."""
    table, *below = tables
    rows = holder.tables[table.path]
    if table.by_storm:
        rows = with_storms(rows, storms)
    for label, row in zip(labels_of([row.answers for row in rows], table.noun), rows, strict=True):
        yield from _rows(row, below, storms, (*owners, label)) if below else [(owners, row)]


def _write_table(page: Worksheet, sheet: Sheet, plan: Row, lists: Worksheet, edition: Edition) -> None:
    columns = [question.under(edition) for question in (*sheet.links, *sheet.questions)]
    rows = [
        [*owners, *(write_answer(question, row.answers.get(question.path)) for question in sheet.questions)]
        for owners, row in _rows(plan, (*sheet.parents, sheet.table), edition.storms)
    ]
    _fill(
        page,
        [question.heading for question in columns],
        rows,
        [18 if question.kind is AnswerKind.NUMBER else 26 for question in columns],
    )
    owners = (PONDS,) if sheet.table is DEVICES else sheet.parents
    for number, question in enumerate(columns, 1):
        letter = get_column_letter(number)
        cells = f"{letter}2:{letter}{len(rows) + SPARE_ROWS}"
        if number == 1 and owners:
            names = f"{quote_sheetname(owners[0].title)}!$A$2:$A$2001"
            page.add_data_validation(DataValidation("list", names, sqref=cells, allow_blank=True))
        else:
            _offer(page, cells, question, lists)


def _fill(page: Worksheet, headings: list[str], rows: list[list[Any]], widths: list[int]) -> None:
    wrapped = Alignment(wrap_text=True, vertical="top")
    for number, values in enumerate([headings, *rows], 1):
        for column, value in enumerate(values, 1):
            cell = page.cell(number, column, NOT_IN_XML.sub("", value) if isinstance(value, str) else value)
            if isinstance(value, str):
                cell.data_type, cell.alignment = "s", wrapped  # a name that starts with "=" is no formula
            if number == 1:
                cell.font, cell.fill = Font(bold=True, color="FFFFFF"), PatternFill("solid", fgColor="162E51")
    for column, width in enumerate(widths, 1):
        page.column_dimensions[get_column_letter(column)].width = width
    page.freeze_panes = "A2"


def _offer(page: Worksheet, cells: str, question: Question, lists: Worksheet) -> None:
    """Give cells a drop-down list, and the hint that Excel shows when one is selected."""
    words = (
        ["Yes", "No"]
        if question.kind is AnswerKind.YES_NO
        else [choice.label for choice in question.choices or ()]
    )
    rule = DataValidation(sqref=cells, allow_blank=True, prompt=question.hint or None, showInputMessage=True)
    if words:
        lists.append(words)
        row = lists.max_row
        rule.type, rule.formula1 = "list", f"{LISTS}!$A${row}:${get_column_letter(len(words))}${row}"
        rule.showErrorMessage = question.kind is not AnswerKind.SEVERAL
    if words or question.hint:
        page.add_data_validation(rule)
