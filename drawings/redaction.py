"""Making a copy of a PDF with parts taken out.

Each page is drawn as a picture and painted on, so none of the file's own text, pictures, attachments or
history comes along. Call `redact` through `run_in_sandbox`.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image, ImageDraw

from drawings.frames import POINTS_AN_INCH, Box, Frame, bounding_box
from drawings.pages import annotation_texts, frame_of, open_pdf, units_of
from drawings.phrases import Glyph, Piece, TextIndex, glyphs_of, glyphs_on

DOTS_AN_INCH, LONGEST_PX, MARGIN_PT = 150, 4000, 2
MOST_PAGES = 60
BOX_SEGMENTS, LETTERING_SEGMENTS = 5, 40  # a ruled line or a box has no more; a word in outline has as many
NO_TEXT, PICTURES = "no text, as in a scan", "a picture"
UNKNOWN_LETTERS, LINE_WORK = "letters that the file does not identify", "line work, which may spell words"
PATTERN, LETTERED = "a repeating background, which may hold words", ("/Font", "/XObject")


class Area(NamedTuple):
    """A box on a page, in percent of the page, from the top left."""

    page: int
    left: float = 0
    top: float = 0
    right: float = 100
    bottom: float = 100


class SearchReport(NamedTuple):
    """What the search for words found, and where it could not look."""

    mentions: list[list[list[Area]]]  # for each phrase, each mention, as an area for each of its lines
    unsearched: list[tuple[int, str]]  # a page, and what on it could not be read

    @classmethod
    def from_json(cls, data: Any) -> "SearchReport":
        mentions, unsearched = data
        return cls(
            [[[Area(*area) for area in lines] for lines in of_phrase] for of_phrase in mentions], unsearched
        )


def _unsearchable(page: Any, glyphs: Sequence[Glyph]) -> Iterator[str]:
    """Yield, in words, each thing on a page that may hold words that the search cannot read."""
    from pypdfium2 import raw

    objects = list(page.get_objects(max_depth=64))
    if objects and not any(glyph.text.strip() for glyph in glyphs):
        yield NO_TEXT
        return
    if any(drawn.type == raw.FPDF_PAGEOBJ_IMAGE for drawn in objects):
        yield PICTURES
    if any(glyph.text in "\ufffd\0" or unicodedata.category(glyph.text) == "Co" for glyph in glyphs):
        yield UNKNOWN_LETTERS
    paths = (raw.FPDFPath_CountSegments(drawn) for drawn in objects if drawn.type == raw.FPDF_PAGEOBJ_PATH)
    if sum(segments for segments in paths if segments > BOX_SEGMENTS) >= LETTERING_SEGMENTS:
        yield LINE_WORK


def _has_lettered_pattern(page: Any) -> bool:
    """Say whether a page, as pypdf reads it, has a repeating fill that holds text or a picture. PDFium draws
    those, but lists nothing that is in them."""
    from drawings.pdf_objects import dictionary_in, entry_in

    holders, seen = [page], set()
    for holder in holders:  # which grows meanwhile
        resources = dictionary_in(holder, "/Resources")
        if entry_in(holder, "/PatternType") and any(dictionary_in(resources, kind) for kind in LETTERED):
            return True
        if id(resources) not in seen and resources:
            seen.add(id(resources))
            for named in (dictionary_in(resources, "/Pattern"), dictionary_in(resources, "/XObject")):
                holders += [dictionary_in(named, name) for name in named]
    return False


def _box_around(boxes: Iterable[Box]) -> Box:
    return bounding_box([corner for box in boxes for corner in (box[:2], box[2:])])


def _overlap(one: Piece, other: Piece) -> bool:
    (left, bottom, right, top), box = _box_around(one.boxes), _box_around(other.boxes)
    return one.page == other.page and left < box[2] and box[0] < right and bottom < box[3] and box[1] < top


def _mentions(phrase: str, drawn: TextIndex, noted: TextIndex) -> list[list[Piece]]:
    """Return where the phrase is drawn, and each annotation that holds it without drawing it as text."""
    mentions = drawn.find(phrase)
    pieces = [piece for mention in mentions for piece in mention]
    for mention in noted.find(phrase):
        if not all(any(_overlap(part, piece) for piece in pieces) for part in mention):
            mentions.append(mention)
    return mentions


def _area_of(piece: Piece, frame: Frame) -> Area:
    left, top, right, bottom = frame.box_on_sheet(_box_around(piece.boxes))
    width, height = frame.size
    shares = (left / width, top / height, right / width, bottom / height)
    return Area(piece.page, *(round(100 * min(max(share, 0), 1), 1) for share in shares))


def _areas_of(mention: Iterable[Piece], frames: Mapping[int, Frame]) -> list[Area]:
    return [_area_of(piece, frames[piece.page]) for piece in mention]


def _painted(page: Any, frame: Frame, pieces: Iterable[Piece], areas: Iterable[Area]) -> BytesIO:
    """Return a JPEG of the page, with the pieces and the areas blacked out."""
    width, height = frame.size
    on_sheet = (frame.box_on_sheet(box) for piece in pieces for box in piece.boxes)
    boxes = [bounding_box([box[:2], box[2:]], MARGIN_PT) for box in on_sheet]
    boxes += [
        (left * width / 100, top * height / 100, right * width / 100, bottom * height / 100)
        for _, left, top, right, bottom in areas
    ]
    scale = min(DOTS_AN_INCH / POINTS_AN_INCH, LONGEST_PX / max(width, height))
    picture: Image.Image = page.render(scale=scale * frame.unit).to_pil().convert("RGB")
    for box in boxes:
        ImageDraw.Draw(picture).rectangle([side * scale for side in box], fill="black")
    picture.save(jpeg := BytesIO(), "JPEG", quality=85)
    jpeg.seek(0)
    return jpeg


def _search(
    source: Path, flat: Path, phrases: Sequence[str], numbers: Iterable[int]
) -> tuple[list[list[list[Piece]]], list[tuple[int, str]]]:
    """Return the mentions of each phrase, and what could not be searched on each page."""
    from drawings.pdf_objects import open_reader

    drawn, noted, unsearched = TextIndex(), TextIndex(), []
    with open_reader(flat) as reader:
        patterned = [_has_lettered_pattern(page) for page in reader.pages] if phrases else []
    for number in numbers if phrases else ():
        with open_pdf(flat) as pdf, open_pdf(source) as original:
            page = pdf[number - 1]
            drawn.add(number, glyphs := list(glyphs_on(page)))
            noted.add(number, glyphs_of(annotation_texts(original[number - 1])))
            unsearched += [(number, what) for what in _unsearchable(page, glyphs)]
            unsearched += [(number, PATTERN)] if patterned[number - 1] else []
    return [_mentions(phrase, drawn, noted) for phrase in phrases], unsearched


def _add_picture(copy: Any, jpeg: BytesIO, frame: Frame) -> None:
    import pypdfium2

    image, sheet = pypdfium2.PdfImage.new(copy), copy.new_page(*frame.size)
    image.load_jpeg(jpeg, inline=True)
    image.set_matrix(pypdfium2.PdfMatrix().scale(*frame.size))
    sheet.insert_obj(image)
    sheet.gen_content()


def redact(
    source: Path, target: Path, phrases: Sequence[str], areas: Sequence[Area], as_picture: bool
) -> SearchReport:
    """Write the redacted copy, and return what was found.

    What is searched is what is drawn: a plain copy, whose annotations are part of it.
    """
    import pypdfium2

    from drawings.binding import bind  # imported late: the portal needs only this module's names

    numbers = range(1, bind([source], flat := target.with_name(f"flat-{target.name}")) + 1)
    mentions, unsearched = _search(source, flat, phrases, numbers)
    pieces = [piece for of_phrase in mentions for mention in of_phrase for piece in mention]
    copy, frames = pypdfium2.PdfDocument.new(), {}
    for number, unit in zip(numbers, units_of(flat), strict=True):
        with open_pdf(flat) as pdf:  # anew, since PDFium keeps every scan that it has unpacked
            page = pdf[number - 1]
            frames[number] = frame = frame_of(page, unit)
            on_page = (piece for piece in pieces if piece.page == number)
            jpeg = _painted(page, frame, on_page, (area for area in areas if area.page == number))
        if as_picture:
            target.write_bytes(jpeg.getvalue())
        else:
            _add_picture(copy, jpeg, frame)
    if not as_picture:
        copy.save(target)
    flat.unlink()
    return SearchReport(
        [
            sorted(
                (_areas_of(mention, frames) for mention in of_phrase),
                key=lambda areas: (areas[0].page, areas[0].top),
            )
            for of_phrase in mentions
        ],
        [(number, what) for number, what in unsearched if Area(number) not in areas],
    )
