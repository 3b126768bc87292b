"""The text of a modeling report, from a PDF or a text file, within limits.

PDFium is not safe across threads, so a server calls these only through `run_in_sandbox`.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pypdfium2

from drawings.decoding import decode
from standards.problems import refusal

MOST_BYTES, MOST_PAGES, MOST_CHARACTERS = 25 * 2**20, 1000, 5_000_000
MOST_PAGE_PT = 18 * 72  # a larger page is a drawing, which is slow to read and holds no model's output
TOO_LONG = "Print only the node summaries, for the design storms."
PageText = str | None  # None: a drawing, which was passed over


def is_pdf(file: IO[bytes]) -> bool:
    start = file.read(1024)
    file.seek(0)
    return b"%PDF-" in start


def plain_text(file: IO[bytes]) -> str:
    content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise refusal(f"The report is larger than 25 MB. {TOO_LONG}")
    if not content:
        raise refusal("The file is empty.")
    refuse_if_too_long(len(content))
    return re.sub(r"[\x00-\x08\x0e-\x1f\x7f]", "", decode(content).text)


def refuse_if_too_long(characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise refusal(f"The report has more than {MOST_CHARACTERS:,} characters. {TOO_LONG}")


@contextmanager
def _opened(file: IO[bytes] | Path) -> Iterator[Any]:
    try:
        with pypdfium2.PdfDocument(file) as pdf:
            if len(pdf) > MOST_PAGES:
                raise refusal(
                    f"The report has {len(pdf):,} pages, and the limit is {MOST_PAGES:,}. {TOO_LONG}"
                )
            yield pdf
    except pypdfium2.PdfiumError as error:
        cause = "has a password" if "password" in str(error).lower() else "is damaged"
        raise refusal(f"The PDF {cause}. Save or print it again, with no password.") from None


def pdf_pages(file: IO[bytes] | Path, start: int = 0, most: int = MOST_PAGES) -> tuple[list[PageText], int]:
    """Return the text of some pages of a PDF, and how many pages it has."""
    pages: list[PageText] = []
    with _opened(file) as pdf:
        for index in range(start, min(start + most, len(pdf))):
            pages.append(_text_of(pdf, index))
            refuse_if_too_long(sum(len(page or "") for page in pages))
        return pages, len(pdf)


def _text_of(pdf: Any, index: int) -> PageText:
    if max(pdf.get_page_size(index)) > MOST_PAGE_PT:
        return None
    page = pdf[index]
    text: str = page.get_textpage().get_text_range()
    page.close()
    return text.replace("\ufffe", "-").replace("\0", "")  # PDFium's mark for a hyphen that ends a line
