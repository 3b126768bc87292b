"""Writing marks as PDF annotations. Call `write_marked` through `run_in_sandbox`."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import atan2, cos, dist, pi, sin
from pathlib import Path
from typing import Any

from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, TextStringObject

from drawings.appearances import path_through
from drawings.flattening import add_plain_copy, open_as_shown
from drawings.frames import Frame, Point, bounding_box
from drawings.layers import keep_layers
from drawings.marks import Mark, Shape
from drawings.pdf_objects import add_stream, as_pdf, frame_of, operands

OWN_NAME_PREFIX = "somerset-"  # starts the name of each annotation that the portal writes
RED, PRINT_FLAG = (0.71, 0.04, 0.04), 4
SUBTYPES = {
    Shape.PIN: "/Circle",
    Shape.BOX: "/Square",
    Shape.CLOUD: "/Square",
    Shape.ARROW: "/Line",
    Shape.LENGTH: "/PolyLine",
    Shape.AREA: "/Polygon",
}
HELVETICA = {"Type": "/Font", "Subtype": "/Type1", "BaseFont": "/Helvetica-Bold"}


def _arc(center: Point, radius: float, start: float, sweep: float) -> list[Point]:
    angles = (start + sweep * step / 16 for step in range(17))
    return [(center[0] + radius * cos(angle), center[1] + radius * sin(angle)) for angle in angles]


def _cloud(corners: Sequence[Point], bump: float) -> Iterator[Point]:
    for (x, y), (to_x, to_y) in pairwise([*corners, corners[0]]):
        count = max(1, round(dist((x, y), (to_x, to_y)) / (2 * bump)))
        radius, heading = dist((x, y), (to_x, to_y)) / count / 2, atan2(to_y - y, to_x - x)
        for step in range(count):
            along = (step + 0.5) / count
            yield from _arc((x + (to_x - x) * along, y + (to_y - y) * along), radius, heading + pi, pi)


def _drawing(mark: Mark, points: Sequence[Point], unit: float) -> str:
    """Return the content stream that draws a mark, in the sheet's own coordinates.

    A box keeps its bumps and its number inside itself.
    """
    outline, (x, y) = points, points[0]
    if mark.shape in (Shape.BOX, Shape.CLOUD):
        left, top, right, bottom = bounding_box(points, -unit / (1.5 if mark.shape == Shape.CLOUD else 10))
        outline = [(left, top), (right, top), (right, bottom), (left, bottom)]
        outline = list(_cloud(outline, unit / 2)) if mark.shape == Shape.CLOUD else [*outline, outline[0]]
        x, y = left + unit, top + unit
    elif mark.shape == Shape.ARROW:
        back = atan2(y - points[1][1], x - points[1][0])
        wings = _arc(points[1], 1.5 * unit, back - 0.4, 0.8)
        outline = [*points, wings[0], points[1], wings[-1]]
    elif mark.shape == Shape.AREA:
        outline = [*points, points[0]]
    color, digits = " ".join(map(str, RED)), str(mark.number)
    return (
        f"{color} RG {color} rg {unit / 6:.2f} w 1 j {path_through(outline)} S "
        f"{path_through(_arc((x, y), unit, 0, 2 * pi))} f "
        f"1 g BT /H {unit:.2f} Tf 1 0 0 -1 {x - 0.278 * unit * len(digits):.2f} {y + 0.36 * unit:.2f} Tm "
        f"({digits}) Tj ET"
    )


def _annotation(writer: PdfWriter, mark: Mark, frame: Frame) -> DictionaryObject:
    unit = max(max(frame.size) / 160, 8)  # the radius of its number
    points = [(x, y) for x, y in mark.points] or [(2 * unit, (2 + 2.5 * (mark.number % 10)) * unit)]
    in_pdf = [frame.to_pdf(point) for point in points]
    box = bounding_box(in_pdf, 0 if mark.shape in (Shape.BOX, Shape.CLOUD) else 1.5 * unit / frame.unit)
    form = {"Type": "/XObject", "Subtype": "/Form", "BBox": box, "Resources": {"Font": {"H": HELVETICA}}}
    drawn = f"{operands(*frame.matrix)} cm {_drawing(mark, points, unit)}"
    flat = [coordinate for point in in_pdf for coordinate in point]
    particular: dict[str, dict[str, Any]] = {
        Shape.CLOUD: {"BE": {"S": "/C", "I": 2}},
        Shape.ARROW: {"L": flat, "LE": ["/None", "/OpenArrow"]},
        Shape.LENGTH: {"Vertices": flat},
        Shape.AREA: {"Vertices": flat},
    }
    common = {
        "Type": "/Annot",
        "Subtype": SUBTYPES[Shape(mark.shape or Shape.PIN)],
        "Rect": box,
        "C": RED,
        "F": PRINT_FLAG,
        "NM": TextStringObject(f"{OWN_NAME_PREFIX}comment-{mark.number}"),
        "T": TextStringObject(mark.author),
        "Subj": TextStringObject(f"Comment {mark.number}"),
        "Contents": TextStringObject(mark.text),
        "AP": {"N": add_stream(writer, drawn.encode(), **form)},
    }
    annotation: DictionaryObject = as_pdf(common | particular.get(mark.shape, {}))
    return annotation


def write_marked(source: Path, target: Path, sheets: dict[int, str], marks: Sequence[Mark]) -> None:
    """Write a PDF of these sheets with their marks, each sheet under a bookmark with its name."""
    with open_as_shown(source) as reader:
        writer = PdfWriter()
        for number, name in sheets.items():
            page = add_plain_copy(writer, reader, number)
            writer.add_outline_item(title=name, page_number=page)
            for mark in (mark for mark in marks if mark.sheet == number):
                writer.add_annotation(page, _annotation(writer, mark, frame_of(page)))
        keep_layers(writer, reader)
        writer.write(target)
