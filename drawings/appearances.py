"""How an annotation looks when its file does not say, and PDFium has no good drawing of its own for it."""

import re
from collections.abc import Sequence
from html.parser import HTMLParser
from math import atan2, cos, sin
from textwrap import wrap

from pypdf.generic import DictionaryObject

from drawings.frames import Frame, Point
from drawings.pdf_objects import (
    dictionary_in,
    entry_in,
    has_place,
    list_in,
    numbers_in,
    operands,
    points_in,
    rectangle_of,
    text_in,
)

FONT = "PortalHelvetica"  # PDFium draws a font that it is not given as Helvetica
LETTER_WIDTH, LEADING, INSET = 0.72, 1.15, 2  # a capital's width and a line's height are in font sizes
USUAL_SIZE, LEAST_SIZE = 12, 2
NOT_SHOWN = "[These letters can be read only in the original file.]"


class _RichText(HTMLParser):
    text = ""

    def handle_data(self, data: str) -> None:
        self.text += data

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in ("p", "br", "div", "li"):
            self.text += "\n"


def words_of(annotation: DictionaryObject) -> str:
    """Return what an annotation says, as plain text."""
    if plain := text_in(annotation, "/Contents"):
        return plain
    rich = _RichText()
    rich.feed(text_in(annotation, "/RC"))
    rich.close()
    return "\n".join(filter(None, map(str.strip, rich.text.splitlines())))


def _color(levels: Sequence[float], *, stroking: bool = False) -> str:
    operator = {1: "g", 3: "rg", 4: "k"}.get(len(levels), "")
    return operator and f"{operands(*levels)} {operator.upper() if stroking else operator}"


def path_through(points: Sequence[Point]) -> str:
    """Return the PDF operators for a path through these points."""
    return " ".join(f"{x:.2f} {y:.2f} {'l' if at else 'm'}" for at, (x, y) in enumerate(points))


def _box(annotation: DictionaryObject) -> str:
    left, bottom, right, top = rectangle_of(annotation)
    return f"{operands(left + 0.5, bottom + 0.5, right - left - 1, top - bottom - 1)} re"


def _arrowhead(tail: Point, tip: Point, length: float) -> str:
    back = atan2(tail[1] - tip[1], tail[0] - tip[0])
    one, other = ((tip[0] + length * cos(back + a), tip[1] + length * sin(back + a)) for a in (-0.5, 0.5))
    return f"{path_through([one, tip, other])} S"


def _lines(annotation: DictionaryObject, points: Sequence[Point]) -> str:
    border = numbers_in(annotation, "/Border")[2:] or [1]
    width = float(entry_in(dictionary_in(annotation, "/BS"), "/W", border[0]))
    fill = _color(numbers_in(annotation, "/IC"))
    paint = ("b" if fill else "s") if annotation["/Subtype"] == "/Polygon" else "S"
    ends = zip(list_in(annotation, "/LE"), (points[1::-1], points[-2:]), strict=False)
    heads = [_arrowhead(tail, tip, 6 * max(width, 1)) for style, (tail, tip) in ends if "Arrow" in str(style)]
    return " ".join([f"{fill} {width:.2f} w {path_through(points)} {paint}", *heads])


def _wrapped(text: str, size: float, frame: Frame) -> tuple[list[str], float]:
    """Return the text's lines, and the largest size up to this one at which all of them fit."""
    wide, high = frame.size
    while True:
        across = max(int((wide - 2 * INSET) / (LETTER_WIDTH * size)), 1)
        lines = [line for paragraph in text.splitlines() for line in wrap(paragraph, across) or [""]]
        if len(lines) * LEADING * size <= high or size <= LEAST_SIZE:
            return lines, size
        size *= 0.9


def _writing(annotation: DictionaryObject, text: str) -> str:
    """Return the content stream that sets the text in the annotation's rectangle."""
    style = text_in(annotation, "/DA")
    stated = re.search(r"(\d*\.?\d+)\s+Tf", style)
    color = re.search(r"((?:\d*\.?\d+\s+){1,4})(?:g|rg|k)\b", re.sub(r"\S+\s+Tf", "", style))
    turn = entry_in(annotation, "/Rotate") or entry_in(dictionary_in(annotation, "/MK"), "/R", 0)
    frame = Frame(*rectangle_of(annotation), int(turn) // 90 * 90)
    if (latin := text.encode("cp1252", "replace").decode("cp1252")) != text:
        latin += f"\n{NOT_SHOWN}"
    lines, size = _wrapped(latin, (stated and float(stated[1])) or USUAL_SIZE, frame)
    operators = " ".join(f"<{line.encode('cp1252').hex()}> Tj T*" for line in lines)
    ink = _color([float(level) for level in color[1].split()]) if color else ""
    return (
        f"{operands(*frame.matrix)} cm {ink or '0 g'} BT /{FONT} {size:.2f} Tf {LEADING * size:.2f} TL "
        f"1 0 0 -1 {INSET} {0.92 * size:.2f} Tm {operators} ET"
    )


def appearance_of(annotation: DictionaryObject) -> str:
    """Return a content stream that draws the annotation, in its page's coordinates. It is blank if the
    file has its own."""
    if "/N" in dictionary_in(annotation, "/AP") or not has_place(annotation):
        return ""
    subtype, color = annotation["/Subtype"], numbers_in(annotation, "/C")
    if subtype == "/Widget":
        value = text_in(annotation, "/V") or text_in(dictionary_in(annotation, "/Parent"), "/V")
        return _writing(annotation, value) if value and not value.startswith("/") else ""
    if subtype == "/FreeText":
        callout = points_in(annotation, "/CL")
        pointer = f"{path_through(callout)} S" if len(callout) > 1 else ""
        return f"{pointer} {_writing(annotation, words_of(annotation))}"
    pen = _color(color, stroking=True)
    if len(points := points_in(annotation, "/L") or points_in(annotation, "/Vertices")) > 1:
        return f"{pen} {_lines(annotation, points)}"
    if subtype == "/Stamp":
        name = str(entry_in(annotation, "/Name", "/Draft")).removeprefix("/")
        label = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).upper()
        return f"{pen} {_box(annotation)} S {_writing(annotation, label)}"
    return f"{pen} {_box(annotation)} S"
