"""The Village's stamp, on a copy of each sheet."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageStat
from pypdf import PageObject, PdfWriter, Transformation
from pypdf.generic import IndirectObject

from drawings.flattening import Overlay, add_plain_copy, open_as_shown
from drawings.frames import Box, Point, bounding_box
from drawings.layers import keep_layers
from drawings.pdf_objects import add_stream, frame_of, open_reader

STAMP_PT, CLEARANCE_PT = (324, 126), 18
MOST_OF_THE_WIDTH = 0.34  # on a small sheet, the stamp shrinks to this
MARGIN, TITLE_BLOCK = 0.04, (0.82, 0.86)  # it lies right of or below these shares of the sheet


class StampPlacement(NamedTuple):
    """A sheet to stamp, and where on it the stamp goes."""

    source: Path
    number: int
    name: str
    box: Box


def box_at(center: Point, size: Point) -> Box:
    """Return the stamp's box around a center that is given in shares of the sheet.

    It is kept on the paper.
    """
    shrink = min(1, MOST_OF_THE_WIDTH * size[0] / STAMP_PT[0], size[1] / STAMP_PT[1])
    wide, high = STAMP_PT[0] * shrink, STAMP_PT[1] * shrink
    left = min(max(center[0] * size[0] - wide / 2, 0), size[0] - wide)
    top = min(max(center[1] * size[1] - high / 2, 0), size[1] - high)
    return left, top, left + wide, top + high


def may_cover_title_block(box: Box, size: Point) -> bool:
    return box[2] > TITLE_BLOCK[0] * size[0] or box[3] > TITLE_BLOCK[1] * size[1]


def clearest_place(picture: Path, size: Point) -> Box:
    """Return the box with the least ink under it, outside the title block.

    Among equals, prefer the top right.
    """
    gray = Image.open(picture).convert("L").reduce(4)
    paper = ImageStat.Stat(gray).median[0]  # a scan's is not white
    ink = gray.point(lambda level: 255 * (level < paper - 8))
    scale = ink.width / size[0]
    boxes = [box_at((across / 40, down / 40), size) for down in range(1, 40) for across in range(39, 0, -1)]
    inside = [box for box in boxes if box[0] >= MARGIN * size[0] and box[1] >= MARGIN * size[1]]
    clear = [box for box in inside if not may_cover_title_block(box, size)]

    def ink_under(box: Box) -> int:
        left, top, right, bottom = (
            round(side * scale) for side in bounding_box([box[:2], box[2:]], CLEARANCE_PT)
        )
        return ink.crop((left, top, right, bottom)).histogram()[255]

    return min(clear or boxes, key=ink_under)


def _as_form(writer: PdfWriter, stamp: PageObject) -> IndirectObject:
    drawn = stamp.get_contents()
    assert drawn is not None
    resources = stamp["/Resources"].clone(writer)
    return add_stream(
        writer, drawn.get_data(), Type="/XObject", Subtype="/Form", BBox=stamp.mediabox, Resources=resources
    )


def write_stamped(sheets: Sequence[StampPlacement], stamp: Path, target: Path) -> None:
    """Write a PDF of the sheets with the stamp on each.

    Call this through `run_in_sandbox`. The stamp becomes part of each page, over all else, so no viewer can
    hide or remove it.
    """
    with ExitStack() as files:
        writer, mark = PdfWriter(), files.enter_context(open_reader(stamp)).pages[0]
        sources = {sheet.source for sheet in sheets}
        readers = {source: files.enter_context(open_as_shown(source)) for source in sources}
        form = _as_form(writer, mark)
        for source, number, name, (left, _, right, bottom) in sheets:
            shrink = (right - left) / float(mark.mediabox.width)
            onto_sheet = Transformation((shrink, 0, 0, -shrink, left, bottom))
            a, b, c, d, e, f = frame_of(readers[source].pages[number - 1]).matrix
            on_top = Overlay(form, onto_sheet.transform(Transformation((a, b, c, d, e, f))))
            page = add_plain_copy(writer, readers[source], number, on_top)
            writer.add_outline_item(title=name, page_number=page)
        for reader in readers.values():
            keep_layers(writer, reader)
        writer.write(target)
