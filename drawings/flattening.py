"""Plain copies of pages. What their annotations show becomes part of the page, and nothing that could run
comes along: no script, link, form or attached file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from pypdf import PageObject, PdfReader, PdfWriter, Transformation
from pypdf.generic import DictionaryObject, IndirectObject, NameObject, StreamObject

from drawings.appearances import FONT
from drawings.frames import bounding_box
from drawings.layers import is_on_a_hidden_layer
from drawings.pages import DRAWN_BY_PDFIUM, DRAWN_BY_US, SHX_AUTHOR, repaired_copy
from drawings.pdf_objects import (
    HIDDEN,
    NO_ROTATE,
    NO_VIEW,
    add_stream,
    annotations_of,
    as_pdf,
    dictionary_in,
    entry_in,
    has_flag,
    list_in,
    numbers_in,
    operands,
    parse_pdf,
    points_in,
    rectangle_of,
    text_in,
)

SAVES = 8  # of the graphics state, since some pages save it a few times more often than they restore it
HELVETICA = {"Type": "/Font", "Subtype": "/Type1", "BaseFont": "/Helvetica", "Encoding": "/WinAnsiEncoding"}


class Overlay(NamedTuple):
    form: IndirectObject
    place: Transformation


def is_seen(annotation: DictionaryObject, reader: PdfReader) -> bool:
    """Say whether a viewer shows the annotation."""
    return not (has_flag(annotation, HIDDEN | NO_VIEW) or is_on_a_hidden_layer(annotation, reader))


def _needs_drawing(annotation: DictionaryObject) -> bool:
    subtype = entry_in(annotation, "/Subtype")
    if subtype in ("/Link", "/Popup") or text_in(annotation, "/T") == SHX_AUTHOR:
        return False
    return subtype == "/Widget" or "/N" not in dictionary_in(annotation, "/AP")


@contextmanager
def open_as_shown(source: Path) -> Iterator[PdfReader]:
    """Open a file to copy from, with every annotation and form value as the viewer draws it."""
    with repaired_copy(source) as file, parse_pdf(file) as reader:
        pages = enumerate(reader.pages, 1)
        undrawn = [number for number, page in pages if any(map(_needs_drawing, annotations_of(page)))]
        if not undrawn:
            yield reader
            return
    with repaired_copy(source, undrawn) as file, parse_pdf(file) as reader:
        yield reader


def _stored_appearance(annotation: DictionaryObject) -> StreamObject | None:
    normal: Any = dictionary_in(dictionary_in(annotation, "/AP"), "/N")
    if not isinstance(normal, StreamObject):  # a check box has one for each state
        value = entry_in(annotation, "/V") or entry_in(dictionary_in(annotation, "/Parent"), "/V")
        normal = entry_in(normal, entry_in(annotation, "/AS") or (value if value in normal else "/Off"))
    return normal if isinstance(normal, StreamObject) and len(points_in(normal, "/BBox")) == 2 else None


def _place_of(form: StreamObject, annotation: DictionaryObject, rotation: int) -> Transformation | None:
    """Return what fits an appearance into its annotation's rectangle (ISO 32000, 12.5.5)."""
    if f"/{DRAWN_BY_PDFIUM}" in annotation and "/QuadPoints" in annotation:
        return Transformation()  # PDFium draws a highlight where its text is, whatever its rectangle
    (x, y), (other_x, other_y) = points_in(form, "/BBox")
    matrix: Any = tuple(numbers_in(form, "/Matrix"))
    form_matrix = Transformation(matrix) if len(matrix) == 6 else Transformation()
    corners = ((x, y), (other_x, y), (x, other_y), (other_x, other_y))
    least_x, least_y, most_x, most_y = bounding_box([form_matrix.apply_on(corner) for corner in corners])
    left, bottom, right, top = rectangle_of(annotation)
    if most_x == least_x or most_y == least_y or left == right or bottom == top:
        return None
    place = Transformation().translate(-least_x, -least_y)
    place = place.scale((right - left) / (most_x - least_x), (top - bottom) / (most_y - least_y))
    place = place.translate(left, bottom)
    if has_flag(annotation, NO_ROTATE):
        return place.translate(-left, -top).rotate(rotation).translate(left, top)
    return place


def _overlays(writer: PdfWriter, page: PageObject, reader: PdfReader) -> Iterator[Overlay]:
    fields_last = sorted(
        annotations_of(page), key=lambda annotation: entry_in(annotation, "/Subtype") == "/Widget"
    )
    for annotation in fields_last:
        form = _stored_appearance(annotation)
        if form is None or entry_in(annotation, "/Subtype") == "/Popup" or not is_seen(annotation, reader):
            continue
        if place := _place_of(form, annotation, page.rotation):
            copy: Any = form.clone(writer)
            copy.update(as_pdf({"Type": "/XObject", "Subtype": "/Form"}))
            copy.pop("/Group", None)  # within which a highlight would no longer blend with the page
            if f"/{DRAWN_BY_US}" in annotation:
                copy.update(as_pdf({"Resources": {"Font": {FONT: HELVETICA}}}))
            yield Overlay(copy.indirect_reference, place)


def _lay_on(writer: PdfWriter, page: PageObject, overlays: Sequence[Overlay]) -> None:
    """Draw these over the page. Nothing that it has is rewritten, since other pages may share it."""
    resources = DictionaryObject(dictionary_in(page, "/Resources"))
    forms, after = DictionaryObject(dictionary_in(resources, "/XObject")), "\nQ" * SAVES
    for form, place in overlays:
        name = NameObject(f"/Laid{uuid4().hex}")  # a sheet that was copied before already has some
        forms[name] = form
        after += f"\nq {operands(*place.ctm)} cm {name} Do Q"
    resources[NameObject("/XObject")] = forms
    stream = entry_in(page, "/Contents")
    parts = [page.raw_get("/Contents")] if isinstance(stream, StreamObject) else list_in(page, "/Contents")
    contents = [add_stream(writer, b"q\n" * SAVES), *parts, add_stream(writer, after.encode())]
    page.update(as_pdf({"Contents": contents, "Resources": resources}))


def add_plain_copy(writer: PdfWriter, reader: PdfReader, number: int, *on_top: Overlay) -> PageObject:
    """Add a page of a file that was opened with `open_as_shown`. Nothing can cover what goes `on_top`."""
    page = reader.pages[number - 1]
    copy = writer.add_page(page, excluded_keys=("/Annots", "/AA"))
    if overlays := [*_overlays(writer, page, reader), *on_top]:
        _lay_on(writer, copy, overlays)
    return copy
