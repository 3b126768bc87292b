"""Reading the objects of a PDF with pypdf, and making those of a new one."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from pypdf import PageObject, PdfReader, PdfWriter
from pypdf.errors import PyPdfError
from pypdf.generic import (
    ArrayObject,
    DictionaryObject,
    FloatObject,
    IndirectObject,
    NameObject,
    NullObject,
    NumberObject,
    StreamObject,
)

from drawings.frames import Box, Frame, Point, bounding_box
from drawings.sandbox import Unreadable

HIDDEN, NO_ROTATE, NO_VIEW = 2, 16, 32  # an annotation's flags
PARSE_ERRORS = (PyPdfError, ValueError, LookupError, TypeError, AttributeError, RuntimeError, AssertionError)
logging.getLogger("pypdf").setLevel(logging.ERROR)  # it remarks on every flaw that it gets past


def as_pdf(value: Any) -> Any:
    """Convert a Python value to pypdf's objects. A dictionary's keys, and plain strings, become names."""
    if type(value) is dict:
        return DictionaryObject({NameObject(f"/{key}"): as_pdf(item) for key, item in value.items()})
    if type(value) in (list, tuple):
        return ArrayObject(map(as_pdf, value))
    kind = {int: NumberObject, float: FloatObject, str: NameObject}.get(type(value))
    return kind(value) if kind else value


def add_stream(writer: PdfWriter, content: bytes, **entries: Any) -> IndirectObject:
    (stream := StreamObject()).update(as_pdf(entries))
    stream.set_data(content)
    return writer._add_object(stream)  # pypdf has no public way to add a stream


def entry_in(within: Any, key: str, default: Any = None) -> Any:
    """Return a dictionary's entry. Unlike `get`, this follows a reference, and takes null for no entry."""
    entry = within[key] if key in within else None  # noqa: SIM401
    return default if entry is None or isinstance(entry, NullObject) else entry


def dictionary_in(within: DictionaryObject, key: str) -> DictionaryObject:
    entry = entry_in(within, key)
    return entry if isinstance(entry, DictionaryObject) else DictionaryObject()


def list_in(within: DictionaryObject, key: str) -> list[Any]:
    entry = entry_in(within, key)
    return list(entry) if isinstance(entry, list) else []


def numbers_in(within: DictionaryObject, key: str) -> list[float]:
    items = (item.get_object() for item in list_in(within, key))
    return [float(item) for item in items if isinstance(item, int | float)]


def points_in(within: DictionaryObject, key: str) -> list[Point]:
    numbers = numbers_in(within, key)
    return list(zip(numbers[::2], numbers[1::2], strict=False))


def text_in(within: DictionaryObject, key: str) -> str:
    """Return a text entry, which may be a string or a stream, with plain line ends."""
    text = entry_in(within, key, "")
    data = text.get_data() if isinstance(text, StreamObject) else getattr(text, "original_bytes", b"")
    if data.startswith(b"\xfe\xff"):
        text = data.decode("utf-16", "replace")
    elif data.startswith(b"\xef\xbb\xbf") or not isinstance(text, str):
        text = data.decode("utf-8-sig", "replace")
    return str(text).replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").strip()


def operands(*numbers: float) -> str:
    return " ".join(f"{number:.5f}" for number in numbers)


@contextmanager
def parse_pdf(file: IO[bytes]) -> Iterator[PdfReader]:
    """Yield a reader of the file, and raise `Unreadable` for any flaw that is met while it is in use."""
    try:
        yield PdfReader(file)
    except PARSE_ERRORS:
        raise Unreadable("It is damaged or locked, so the portal cannot take it apart.") from None


@contextmanager
def open_reader(path: Path) -> Iterator[PdfReader]:
    with path.open("rb") as file, parse_pdf(file) as reader:
        yield reader


def unit_of(page: PageObject) -> float:
    """Return how many points one of the page's own units stands for."""
    unit = entry_in(page, "/UserUnit")
    return float(unit) if isinstance(unit, int | float) and unit > 0 else 1


def frame_of(page: PageObject) -> Frame:
    paper, crop = (bounding_box([box.lower_left, box.upper_right]) for box in (page.mediabox, page.cropbox))
    left, bottom = max(paper[0], crop[0]), max(paper[1], crop[1])
    right, top = min(paper[2], crop[2]), min(paper[3], crop[3])
    return Frame(left, bottom, right, top, page.rotation // 90 * 90 % 360, unit_of(page))


def has_place(annotation: DictionaryObject) -> bool:
    return len(points_in(annotation, "/Rect")) > 1


def annotations_of(page: PageObject) -> list[DictionaryObject]:
    items = (item.get_object() for item in list_in(page, "/Annots"))
    return [item for item in items if isinstance(item, DictionaryObject) and has_place(item)]


def rectangle_of(annotation: DictionaryObject) -> Box:
    return bounding_box(points_in(annotation, "/Rect")[:2])


def has_flag(annotation: DictionaryObject, flags: int) -> bool:
    return bool(int(entry_in(annotation, "/F", 0)) & flags)
