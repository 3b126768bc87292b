"""The text of a modeling report, from a PDF or a text file, within limits."""

import re
from threading import Lock
from typing import IO

import pypdfium2
from charset_normalizer import from_bytes

from standards.problems import refusal

MOST_BYTES, MOST_PAGES, MOST_CHARACTERS = 25 * 2**20, 1000, 5_000_000
TOO_LONG = "Print only the node summaries, for the 2-, 10- and 100-year storms."
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what Windows saves. Left to guess among all, it garbles names
_one_at_a_time = Lock()  # PDFium is not safe across threads


def report_text(file: IO[bytes]) -> str:
    content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise refusal(f"The report is larger than 25 MB. {TOO_LONG}")
    if not content:
        raise refusal("The file is empty.")
    if b"%PDF-" in content[:1024]:
        with _one_at_a_time:
            return _pdf_text(content)
    if len(content) > MOST_CHARACTERS:
        raise refusal(f"The report has more than {MOST_CHARACTERS:,} characters. {TOO_LONG}")
    if (text := from_bytes(content, threshold=1, cp_isolation=ENCODINGS).best()) is None:
        raise refusal(
            "This is neither a PDF nor text in UTF-8 or Windows-1252. In HydroCAD, print the report to PDF."
        )
    return re.sub(r"[\x00-\x08\x0e-\x1f\x7f]", "", str(text))


def _pdf_text(content: bytes) -> str:
    pages, length = [], 0
    try:
        with pypdfium2.PdfDocument(content) as pdf:
            if len(pdf) > MOST_PAGES:
                raise refusal(
                    f"The report has {len(pdf):,} pages, and the limit is {MOST_PAGES:,}. {TOO_LONG}"
                )
            for page in pdf:
                pages.append(page.get_textpage().get_text_range())
                page.close()
                if (length := length + len(pages[-1])) > MOST_CHARACTERS:
                    raise refusal(f"The report has more than {MOST_CHARACTERS:,} characters. {TOO_LONG}")
    except pypdfium2.PdfiumError as error:
        cause = "has a password" if "password" in str(error).lower() else "is damaged"
        raise refusal(f"The PDF {cause}. Print the report again from HydroCAD, with no password.") from None
    if not any(page.strip() for page in pages):
        raise refusal(
            "The PDF has no text, so it is probably a scan. Print the report to PDF straight from HydroCAD."
        )
    return "\n".join(pages).replace("\ufffe", "-")  # PDFium's mark for a hyphen that ends a line
