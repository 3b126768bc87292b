"""PDFs that are put together object by object, and what PDFium draws of them."""

import numpy
from pypdf import PdfWriter
from pypdf.generic import TextStringObject

from drawings.pages import open_pdf, shown_page
from drawings.pdf_objects import add_stream, as_pdf
from tests.support import DATA

COURIER = {"Type": "/Font", "Subtype": "/Type1", "BaseFont": "/Courier", "Encoding": "/WinAnsiEncoding"}
FONTS = {"Font": {"F": COURIER}}


def sample(name):
    return DATA / "pdfs" / f"{name}.pdf"


class Handmade:
    def __init__(self):
        self.writer = PdfWriter()

    def page(self, content="", size=(600, 600), **entries):
        self.last = self.writer.add_blank_page(*size)
        contents = add_stream(self.writer, content.encode())
        self.last.update(as_pdf({"Contents": contents, "Resources": FONTS} | entries))
        return self

    def form(self, content, box=(0, 0, 600, 600), **entries):
        return add_stream(
            self.writer, content.encode(), Subtype="/Form", BBox=box, Resources=FONTS, **entries
        )

    def annotate(self, subtype, rectangle=(100, 100, 200, 200), **entries):
        """Add an annotation to the last page. Text that starts with a slash is a name, except in a style."""
        strings = {
            key: TextStringObject(value)
            for key, value in entries.items()
            if isinstance(value, str) and (key == "DA" or not value.startswith("/"))
        }
        annotation = as_pdf({"Subtype": subtype, "Rect": rectangle, "F": 4} | entries | strings)
        return self.writer.add_annotation(self.last, annotation).indirect_reference

    def set(self, **entries):
        self.writer.root_object.update(as_pdf(entries))

    def save(self, path):
        self.writer.write(path)
        return path


def pixels(path, number=1):
    """Return the page as the viewer draws it."""
    return numpy.asarray(shown_page(open_pdf(path), path, number).render().to_pil().convert("RGB"), int)


def count_of(color, path):
    """Return how many pixels of all its pages are plainly red, or blue."""
    channel, opposite = (0, 2) if color == "red" else (2, 0)
    pages = [pixels(path, number) for number in range(1, len(open_pdf(path)) + 1)]
    return sum(int((page[..., channel] - page[..., opposite] > 80).sum()) for page in pages)
