"""A pen for sample drawings. Its coordinates are points from the top left corner of the sheet."""

from collections.abc import Iterable, Sequence
from io import BytesIO

from pypdf import PdfWriter
from pypdf.generic import ContentStream, NameObject

from drawings.frames import Point
from drawings.pdf_objects import as_pdf

WIDTH, HEIGHT = 36 * 72, 24 * 72
FONTS = {
    name: {"Type": "/Font", "Subtype": "/Type1", "BaseFont": face, "Encoding": "/WinAnsiEncoding"}
    for name, face in (("R", "/Helvetica"), ("B", "/Helvetica-Bold"))
}


class Pen:
    def __init__(self, size: Point = (WIDTH, HEIGHT)) -> None:
        self.size, self.strokes = size, [f"1 0 0 -1 0 {size[1]} cm 1 j"]

    def line(
        self,
        points: Sequence[Point],
        weight: float = 1,
        gray: float = 0,
        *,
        dashed: bool = False,
        fill: float | None = None,
    ) -> None:
        path = " ".join(f"{x:.1f} {y:.1f} {'l' if at else 'm'}" for at, (x, y) in enumerate(points))
        ending = "S" if fill is None else "b"
        self.strokes.append(f"{weight} w {gray} G {fill or 0} g [{'9 6' * dashed}] 0 d {path} {ending}")

    def box(
        self,
        left: float,
        top: float,
        right: float,
        bottom: float,
        weight: float = 1,
        fill: float | None = None,
    ) -> None:
        self.line(
            [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], weight, fill=fill
        )

    def text(self, x: float, y: float, words: str, size: float = 12, *, bold: bool = False) -> None:
        for number, line in enumerate(words.splitlines()):
            place = f"1 0 0 -1 {x:.1f} {y + 1.35 * size * number:.1f} Tm"
            self.strokes.append(
                f"0 g BT /{'RB'[bold]} {size} Tf {place} <{line.encode('cp1252').hex()}> Tj ET"
            )


def as_one_file(sheets: Iterable[Pen]) -> bytes:
    """Return a PDF with a page for each pen's drawing."""
    writer = PdfWriter()
    for sheet in sheets:
        page = writer.add_blank_page(*sheet.size)
        page[NameObject("/Resources")] = as_pdf({"Font": FONTS})
        (strokes := ContentStream(None, writer)).set_data("\n".join(sheet.strokes).encode())
        page.replace_contents(strokes)
        page.compress_content_streams()
    writer.write(file := BytesIO())
    return file.getvalue()
