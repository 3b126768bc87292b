"""Tables as CSV and Excel downloads. Every export comes through here, so that no cell runs as a formula."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import Any, NamedTuple

from django.http import FileResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class _Echo:
    """A file that hands back what is written to it, so that `csv.writer` yields lines."""

    def write(self, line: str) -> str:
        return line


def _as_text(cell: object) -> object:
    """Put an apostrophe before text that starts like a formula, which a spreadsheet would run."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


Rows = Iterable[Sequence[object]]


def csv_lines(headings: Sequence[str], rows: Rows) -> Iterator[str]:
    writer = csv.writer(_Echo())
    return (writer.writerow([_as_text(cell) for cell in row]) for row in chain([headings], rows))


def csv_download(name: str, headings: Sequence[str], rows: Rows) -> StreamingHttpResponse:
    lines = chain(["\ufeff"], csv_lines(headings, rows))  # the mark tells Excel that it is UTF-8
    return streamed(name, lines, "text/csv; charset=utf-8")


def streamed(name: str, pieces: Iterator[str], content_type: str) -> StreamingHttpResponse:
    """Return a download that sends these pieces of text as they are made."""
    chunks = iter(lambda: "".join(islice(pieces, 500)), "")
    return StreamingHttpResponse(
        chunks,
        content_type=content_type,
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


class Sheet(NamedTuple):
    """One worksheet of an Excel download."""

    title: str
    headings: Sequence[str]
    rows: Rows


def _write_sheet(worksheet: Any, sheet: Sheet) -> None:
    from openpyxl.cell.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    worksheet.freeze_panes = "A2"
    for column in range(len(sheet.headings)):
        worksheet.column_dimensions[get_column_letter(column + 1)].width = 22

    def text(value: str) -> object:
        cell = WriteOnlyCell(worksheet, NOT_IN_XML.sub("", value))
        cell.data_type = "s"
        return cell

    for row in chain([sheet.headings], sheet.rows):
        worksheet.append([text(value) if isinstance(value, str) else value for value in row])


def excel_download(
    name: str, headings: Sequence[str], rows: Rows, more: Iterable[Sheet] = ()
) -> FileResponse:
    """Return a workbook with these rows on its first sheet, followed by any `more` sheets."""
    from openpyxl import Workbook  # imported late: most processes never need it

    book = Workbook(write_only=True)
    for sheet in chain([Sheet("Storm water", headings, rows)], more):
        _write_sheet(book.create_sheet(sheet.title), sheet)
    book.save(file := TemporaryFile())  # noqa: SIM115 (the response closes it)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=name)
