"""Reading a workbook, a CSV file or pasted text into rows, for the register, the inventory and pipes."""

import csv
import re
from collections.abc import Callable, Iterator
from datetime import date
from io import BytesIO, StringIO
from itertools import zip_longest
from typing import IO, NamedTuple

from drawings.decoding import decode
from standards.importers.cells import MOST_BYTES, OLD_OR_ENCRYPTED, Cell, read_cells
from standards.problems import refusal
from standards.questions.answers import plain_digits, tidy

HEADINGS_WITHIN = 30  # rows from the top
MAC_ROMAN = 'It may be in the old Mac format (Mac Roman). In Excel, save it again as "CSV UTF-8" or as .xlsx.'
UNDER_NO_HEADING = (
    "It has a value under no heading. Look for a comma in text that has no quotation marks around it."
)
HeadingCounter = Callable[[list[str]], int]  # how many of these cells are headings that the caller knows


class FormattedText(str):
    """A cell as Excel shows it, which may be rounded or padded, with the figure behind that."""

    figure = ""


def figure_in(cell: str) -> str:
    """Return a cell's text for reading as a number or a date, free of any format that Excel gave it."""
    return plain_digits(cell.figure if isinstance(cell, FormattedText) else cell)


class Row(NamedTuple):
    number: int  # as its user sees it, so that blank rows count
    cells: list[str]


class Record(NamedTuple):
    """A row under the headings."""

    place: str  # for a message, such as 'Sheet "Ponds", row 7'
    cells: list[str]
    stray_values: list[str]  # under no heading, which is the sign of cells that have slid to the right


def _tidied(cells: list[str]) -> list[str]:
    return [tidy(cell) for cell in cells]


class Table(NamedTuple):
    """The rows of one sheet or one CSV file that are not blank."""

    sheet: str | None
    rows: list[Row]

    def __str__(self) -> str:
        return "The file" if self.sheet is None else f'Sheet "{self.sheet}"'

    def place_of(self, row: Row) -> str:
        return f"Row {row.number}" if self.sheet is None else f"{self}, row {row.number}"

    def heading_index(self, count_known: HeadingCounter) -> int | None:
        """Return the index of the first row that has two known headings. Titles may stand above it."""
        top = self.rows[:HEADINGS_WITHIN]
        return next((index for index, row in enumerate(top) if count_known(row.cells) > 1), None)

    def records(self, heading_index: int, key: Callable[[list[str]], object] = _tidied) -> Iterator[Record]:
        """Yield the rows under the headings, less any that repeat them, as atop a printed page.

        A row repeats the headings if `key` gives the same for both.
        """
        headings = self.rows[heading_index].cells
        repeated, names = key(headings), _tidied(headings)
        for row in self.rows[heading_index + 1 :]:
            if key(row.cells) != repeated:
                pairs = zip_longest(names, _tidied(row.cells), fillvalue="")
                stray_values = [cell for name, cell in pairs if cell and not name]
                yield Record(self.place_of(row), row.cells, stray_values)


def _split(text: str, delimiter: str, *, is_pasted: bool) -> list[Row]:
    """Split text into rows of cells, and drop the blank rows.

    A saved file escapes its quotation marks, so it is read strictly. The clipboard does not, as in 12" RCP,
    so there a mark that is never closed is known only by the rows that it swallows.
    """
    reader = csv.reader(
        StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=not is_pasted, strict=not is_pasted
    )
    rows, number = [], 1
    try:
        for cells in reader:
            if is_pasted and any(delimiter in cell and "\n" in cell for cell in cells):
                raise csv.Error
            if "".join(cells).strip():
                rows.append(Row(number, cells))
            # A cell with line breaks is several lines of a text box, but one row of a spreadsheet.
            number = (reader.line_num if is_pasted else number) + 1
    except csv.Error as error:
        if is_pasted:
            raise refusal(f"Line {number} has a quotation mark that is never closed. Take it out.") from None
        raise refusal(
            f"Line {reader.line_num} cannot be read ({error}). Look for a quotation mark that is never "
            "closed."
        ) from None
    return rows


def read_pasted_rows(text: str) -> list[Row]:
    """Return the rows of pasted text. It may have no headings, so the commonest delimiter is taken."""
    return _split(text, max("\t;,", key=text.count), is_pasted=True)


def _delimiter(text: str, count_known: HeadingCounter) -> str:
    """Return the delimiter that finds the most known headings on one line, or else the most cells."""
    top = text.splitlines()[:HEADINGS_WITHIN]

    def best_line(delimiter: str) -> tuple[int, int]:
        lines = [line.split(delimiter) for line in top]
        return max(((count_known(cells), len(cells)) for cells in lines), default=(0, 0))

    return max(",;\t", key=best_line)


def _read_csv(content: bytes, notes: list[str], count_known: HeadingCounter) -> Table:
    text, is_unicode = decode(content)
    if "\0" in text:
        raise refusal('This is not an Excel workbook, nor a CSV file. Save it as "CSV UTF-8" or as .xlsx.')
    if not is_unicode:  # such a file does not say whether Windows or an old Mac wrote it
        words = [word[:40] for word in dict.fromkeys(re.split(r'[\s,;"]+', text)) if not word.isascii()]
        if sample := ", ".join(words[:10]):
            notes.append(
                f"The file is not saved as UTF-8, so check these: {sample}. If any is garbled: {MAC_ROMAN}"
            )
    return Table(None, _split(text, _delimiter(text, count_known), is_pasted=False))


def _text_of(cell: Cell | None) -> str:
    if cell is None:
        return ""
    if isinstance(cell.held, date):
        return f"{cell.held:%Y-%m-%d}"
    if cell.fault:
        return str(cell.held) or "A formula with no saved result"
    text = FormattedText(cell.text())
    text.figure = str(cell.value())
    return text


def _read_workbook(content: bytes, notes: list[str]) -> Iterator[Table]:
    hidden = set[str]()
    for title, lines in read_cells(BytesIO(content), hidden).items():
        if title not in hidden:
            rows = [
                Row(number, [_text_of(cells.get(column)) for column in range(1, max(cells) + 1)])
                for number, cells in lines
            ]
            yield Table(title, rows)
        elif lines:
            notes.append(f'The sheet "{title}" is hidden, so it is left out. To import it, unhide it.')


def read_tables(file: IO[bytes], notes: list[str], count_known: HeadingCounter) -> list[Table]:
    """Return a workbook's visible sheets, or a CSV file's one table.

    What a person should know of how the file was read is added to `notes`.
    """
    content = file.read(MOST_BYTES + 1)
    if not content.strip():
        raise refusal("The file is empty.")
    if len(content) > MOST_BYTES:
        raise refusal("The file is larger than 5 MB. Split it.")
    if content.startswith((b"PK", OLD_OR_ENCRYPTED)):
        return list(_read_workbook(content, notes))
    return [_read_csv(content, notes, count_known)]
