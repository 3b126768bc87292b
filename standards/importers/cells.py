"""Opening an Excel workbook within limits, and reading its cells."""

import warnings
from collections.abc import Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from io import BytesIO
from itertools import islice
from typing import IO, Any, NamedTuple
from zipfile import ZipFile

from openpyxl import load_workbook

from standards.importers.number_formats import as_shown
from standards.problems import PlanRefused, refusal
from standards.questions.answers import Unreadable, tidy

MOST_BYTES, MOST_UNPACKED_BYTES, MOST_CELLS = 5 * 2**20, 25 * 2**20, 500_000
OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"


class Cell(NamedTuple):
    """What a cell holds, with its format, and why it cannot be read if it cannot."""

    held: Any
    percent: bool = False
    fault: str = ""
    number_format: str = "General"

    def value(self) -> Any:
        """Return the content, with a number as its full digits. Raise Unreadable if the cell has a fault."""
        if self.fault:
            raise Unreadable(self.fault)
        if not isinstance(self.held, int | float) or isinstance(self.held, bool):
            return self.held
        number = Decimal(repr(self.held))
        return f"{number * 100:f}%" if self.percent else f"{number:f}"

    def text(self) -> Any:
        """Return the content as Excel shows it, which suits a name or a number that names something."""
        is_number = isinstance(self.held, int | float) and not (isinstance(self.held, bool) or self.percent)
        return as_shown(Decimal(self.value()), self.number_format) if is_number else self.value()


Line = tuple[int, dict[int, Cell]]  # a row's number, and its cells that are not empty by column number


def read_cells(file: IO[bytes], hidden: set[str] | None = None) -> dict[str, list[Line]]:
    """Return each sheet's rows by its title, and add the titles of hidden sheets to `hidden`."""
    content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise refusal("The workbook is larger than 5 MB. Remove pictures and sheets that hold no plan data.")
    if not content:
        raise refusal("The file is empty.")
    if content.startswith(OLD_OR_ENCRYPTED):
        raise refusal(
            "The workbook has a password, or is in the old .xls format. Save it as .xlsx with no password."
        )
    try:
        if sum(part.file_size for part in ZipFile(BytesIO(content)).infolist()) > MOST_UNPACKED_BYTES:
            raise refusal("The workbook unpacks to more than 25 MB. Remove sheets that hold no plan data.")
        with warnings.catch_warnings(action="ignore"):  # about Excel features that hold no values
            values, formulas = (
                load_workbook(BytesIO(content), read_only=True, data_only=cached) for cached in (True, False)
            )
            if hidden is not None:
                hidden.update(page.title for page in values.worksheets if page.sheet_state != "visible")
            budget = iter(range(MOST_CELLS))
            return {
                page.title: list(_lines(page, formulas[page.title], budget)) for page in values.worksheets
            }
    except PlanRefused:
        raise
    except Exception:  # openpyxl raises a dozen kinds of error on a damaged file
        raise refusal(
            "This is not an Excel workbook, or it is damaged. Open it in Excel and save it as .xlsx."
        ) from None


def _lines(values: Any, formulas: Any, budget: Iterator[int]) -> Iterator[Line]:
    """Yield a sheet's rows that are not empty. Each cell spends one of the workbook's `budget`."""
    values.reset_dimensions()  # some programs record the wrong size
    formulas.reset_dimensions()
    for number, (row, typed) in enumerate(zip(values.iter_rows(), formulas.iter_rows(), strict=True), 1):
        cells = {}
        if len(list(islice(budget, len(row) + 1))) <= len(row):  # an empty row costs one, too
            raise refusal(
                f"The workbook has more than {MOST_CELLS:,} cells, counting empty ones above and left of "
                "those in use. Delete the rows, columns and sheets that hold no plan data."
            )
        for column, (cell, source) in enumerate(zip(row, typed, strict=True), 1):
            if filled := _cell(cell, source.data_type == "f"):
                cells[column] = filled
        if cells:
            yield number, cells


def _cell(cell: Any, formula: bool) -> Cell | None:
    held = cell.value
    if cell.data_type == "e":
        return Cell(held, fault=f"Its formula gives {held}. Correct it.")
    if held is None and formula and cell.data_type != "str":
        return Cell(
            "", fault="Its formula has no saved result. Open the workbook in Excel and save it again."
        )
    if held is None or not tidy(held):
        return None
    if isinstance(held, date | time | timedelta):
        return Cell(
            held, fault="Excel has turned this into a date or time. Format the cell as General and retype it."
        )
    if formula and isinstance(held, float):
        held = float(f"{held:.15g}")  # as Excel shows it, so that 0.1 + 0.2 is 0.3
    percent = (
        "%" in cell.number_format and '"%"' not in cell.number_format and "\\%" not in cell.number_format
    )
    return Cell(held, percent, number_format=cell.number_format)
