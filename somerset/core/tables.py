"""The one door for exported tables."""

import csv
from collections.abc import Iterable, Sequence
from itertools import chain

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header


class _Echo:
    def write(self, line: str) -> str:
        return line


def _as_text(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def csv_download(
    name: str, headings: Sequence[str], rows: Iterable[Sequence[object]]
) -> StreamingHttpResponse:
    writer = csv.writer(_Echo())
    lines = (writer.writerow([_as_text(cell) for cell in row]) for row in chain([headings], rows))
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(
        chain(["\ufeff"], lines), content_type="text/csv; charset=utf-8", headers=headers
    )  # the mark tells Excel
