"""The rows of a workbook or a CSV file, as people save them."""

import csv
import re
from collections.abc import Callable, Iterator
from datetime import date
from io import BytesIO, StringIO
from typing import IO

from drawings.decoding import decode
from standards.importers.cells import MOST_BYTES, OLD_OR_ENCRYPTED, Cell, read_cells
from standards.problems import refusal

HEADER_WITHIN = 30
IN_CSV = "Row"  # what stands before a row's number where there are no sheets
MAC_ROMAN = 'It may be in the old Mac format (Mac Roman). In Excel, save it again as "CSV UTF-8" or as .xlsx.'
Lines = list[tuple[int, list[str]]]


class Shown(str):
    """A cell as Excel shows it, with the figure behind that."""

    figure = ""


def _shown(cell: Cell | None) -> str:
    if cell is None or isinstance(cell.held, date):
        return f"{cell.held:%Y-%m-%d}" if cell else ""
    if cell.fault:
        return str(cell.held) or "A formula with no saved result"
    shown = Shown(cell.text())
    shown.figure = str(cell.value())
    return shown


def _check_accents(text: str, notes: list[str]) -> None:
    """A file that is not in Unicode does not say whether Windows or an old Mac wrote it."""
    words = [word for word in dict.fromkeys(re.split(r'[\s,;"]+', text)) if not word.isascii()]
    if words:
        sample = ", ".join(word[:40] for word in words[:10])
        notes.append(
            f"The file is not saved as UTF-8, so check these: {sample}. If any is garbled: {MAC_ROMAN}"
        )


def tables_in(
    file: IO[bytes], notes: list[str], known: Callable[[list[str]], int]
) -> Iterator[tuple[str, Lines]]:
    """`known` counts the headings among some cells, which tells what separates them."""
    content = file.read(MOST_BYTES + 1)
    if not content.strip() or len(content) > MOST_BYTES:
        raise refusal("The file is larger than 5 MB. Split it." if content.strip() else "The file is empty.")
    if content.startswith((b"PK", OLD_OR_ENCRYPTED)):
        for title, lines in read_cells(BytesIO(content), hidden := set[str]()).items():
            if title not in hidden:
                shown = [(at, [_shown(cells.get(n + 1)) for n in range(max(cells))]) for at, cells in lines]
                yield f'Sheet "{title}", row', shown
            elif lines:
                notes.append(f'The sheet "{title}" is hidden, so it is left out. To import it, unhide it.')
        return
    text, is_unicode = decode(content)
    if "\0" in text:
        raise refusal('This is not an Excel workbook, nor a CSV file. Save it as "CSV UTF-8" or as .xlsx.')
    if not is_unicode:
        _check_accents(text, notes)
    top = text.splitlines()[:HEADER_WITHIN]
    separator = max(",;\t", key=lambda each: max((known(line.split(each)) for line in top), default=0))
    reader = csv.reader(StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        yield IN_CSV, [(number, cells) for number, cells in enumerate(reader, 1) if "".join(cells).strip()]
    except csv.Error as error:
        raise refusal(
            f"Line {reader.line_num} cannot be read ({error}). Look for a quotation mark that is never "
            "closed."
        ) from None
