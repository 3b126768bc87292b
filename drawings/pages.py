"""A PDF's pages as PDFium opens them, with all that a viewer shows on them. Use these only in the sandbox."""

import ctypes
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

from drawings.frames import Box, Frame, bounding_box
from drawings.sandbox import Unreadable

SHX_AUTHOR = "AutoCAD SHX Text"  # the author of the annotations that hold what AutoCAD has lettered in lines
DRAWN_BY_PDFIUM, DRAWN_BY_US = "PDFIUM_HasGeneratedAP", "DrawnByThePortal"  # keys on an annotation
SUBTYPES_WE_DRAW = (
    "Line",
    "PolyLine",
    "Polygon",
    "FreeText",
    "Stamp",
    "Caret",
    "FileAttachment",
    "Redact",
    "Widget",
)


class AnnotationText(NamedTuple):
    """Words that an annotation puts on the page, and their place in the PDF's own coordinates."""

    text: str
    box: Box
    is_shx: bool


def open_pdf(path: Path) -> Any:
    """Open a PDF with PDFium. Raise `Unreadable` if it is damaged or has a password."""
    import pypdfium2  # only the process that draws needs it

    try:
        pdf = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise Unreadable("It is protected by a password. Send a copy that has none.") from None
        raise Unreadable("It is damaged, or is not a PDF. Save it again, and send that copy.") from None
    pdf.init_forms()  # or a digital seal, and what was typed into a form, would be left out
    if pdf.formenv:
        pypdfium2.raw.FPDF_RemoveFormFieldHighlight(pdf.formenv)
    return pdf


def _annotations(page: Any) -> Iterator[tuple[int, Any]]:
    from pypdfium2 import raw

    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, index):
            yield index, annotation
            raw.FPDFPage_CloseAnnot(annotation)


def _text(annotation: Any, key: str) -> str:
    from pypdfium2 import raw

    size = raw.FPDFAnnot_GetStringValue(annotation, key.encode(), None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    raw.FPDFAnnot_GetStringValue(annotation, key.encode(), buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def _wide(text: str) -> Any:
    """Return text as the wide string that PDFium takes."""
    return (ctypes.c_ushort * (len(text) + 1))(*map(ord, text))


def _may_lack_appearance(annotation: Any) -> bool:
    """Say whether an annotation is of a kind that we draw, and may have no appearance of its own.

    PDFium may have drawn one in already, which looks the same as one that it saved in the file.
    """
    from pypdfium2 import raw

    has_own = raw.FPDFAnnot_HasKey(annotation, b"AP") and not raw.FPDFAnnot_HasKey(
        annotation, DRAWN_BY_PDFIUM.encode()
    )
    return not has_own and _text(annotation, "Subtype") in SUBTYPES_WE_DRAW


def _draw_missing_appearances(page: Any, source: Path, number: int) -> None:
    from pypdfium2 import raw

    if lacking := {index for index, annotation in _annotations(page) if _may_lack_appearance(annotation)}:
        # Imported late: pypdf is large, and seldom needed.
        from drawings.appearances import appearance_of
        from drawings.pdf_objects import list_in, parse_pdf

        with repaired_copy(source) as file, parse_pdf(file) as reader:
            stored = list_in(reader.pages[number - 1], "/Annots")
            for index, annotation in _annotations(page):
                if index in lacking and (drawing := appearance_of(stored[index].get_object())):
                    raw.FPDFAnnot_SetAP(annotation, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL, _wide(drawing))
                    raw.FPDFAnnot_SetStringValue(annotation, DRAWN_BY_US.encode(), _wide("yes"))


def shown_page(pdf: Any, source: Path, number: int) -> Any:
    """Return a page of the open file, ready to draw with the annotations that PDFium would leave out: those
    that store no appearance, and fields that belong to no form, as after files were joined."""
    from pypdfium2 import raw

    page = pdf[number - 1]
    _draw_missing_appearances(page, source, number)
    for _, annotation in _annotations(page):
        is_field = _text(annotation, "Subtype") == "Widget"
        if is_field and not (pdf.formenv and raw.FPDFAnnot_GetFormFieldType(pdf.formenv, annotation) >= 0):
            raw.FPDFAnnot_SetStringValue(annotation, b"Subtype", _wide("Stamp"))
    return page


@contextmanager
def repaired_copy(source: Path, drawing: Iterable[int] = ()) -> Iterator[IO[bytes]]:
    """Yield the file as PDFium writes it: repaired, unlocked, and with an appearance stored for every
    annotation on the pages that are named."""
    from pypdfium2 import raw

    with TemporaryFile() as file:
        with open_pdf(source) as pdf:
            for number in drawing:
                page = shown_page(pdf, source, number)
                width, height = page.get_size()
                page.render(crop=(0, 0, max(width - 2, 0), max(height - 2, 0)))  # which makes PDFium's own
                page.close()
            pdf.save(file, flags=raw.FPDF_REMOVE_SECURITY)
        yield file


def units_of(source: Path) -> list[float]:
    """Return, for each page, how many points one of its own units stands for. PDFium ignores that."""
    from drawings.pdf_objects import parse_pdf, unit_of

    with open_pdf(source) as pdf:
        count = len(pdf)
    for opening in (
        source.open("rb"),
        repaired_copy(source),
    ):  # the second takes longer, but mends a damaged file
        with suppress(Unreadable), opening as file, parse_pdf(file) as reader:
            if len(reader.pages) == count:
                return [unit_of(page) for page in reader.pages]
    return [1] * count


def frame_of(page: Any, unit: float) -> Frame:
    left, bottom, right, top = page.get_bbox()
    return Frame(left, bottom, right, top, page.get_rotation(), unit)


def annotation_texts(page: Any) -> Iterator[AnnotationText]:
    """Yield the words of the page's text boxes and form fields, and of what AutoCAD lettered in lines."""
    from pypdfium2 import raw

    unseen = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
    for _, annotation in _annotations(page):
        is_shx, subtype = _text(annotation, "T") == SHX_AUTHOR, _text(annotation, "Subtype")
        is_hidden = raw.FPDFAnnot_GetFlags(annotation) & unseen
        if is_shx or (subtype in ("FreeText", "Widget") and not is_hidden):
            raw.FPDFAnnot_GetRect(annotation, place := raw.FS_RECTF())
            box = bounding_box([(place.left, place.bottom), (place.right, place.top)])
            if text := _text(annotation, "V" if subtype == "Widget" else "Contents"):
                yield AnnotationText(text, box, is_shx)
