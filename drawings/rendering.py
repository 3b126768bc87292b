"""Reading and drawing a PDF's sheets into a folder.

Call these through `run_in_sandbox`. No script in a PDF is run.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any
from uuid import uuid4

from PIL import Image

from drawings import names, pictures
from drawings.frames import POINTS_AN_INCH, Box, Frame
from drawings.pages import AnnotationText, annotation_texts, frame_of, open_pdf, shown_page, units_of
from drawings.sandbox import Unreadable
from drawings.sheets import (
    BLOCK_TILES,
    LEAST_INCHES,
    LIKENESS_PX,
    MOST_INCHES,
    MOST_SHEETS,
    PICTURE_PX,
    THUMBNAIL_PX,
    TILE_PX,
    pdf_in,
)

MOST_TEXT, MOST_FOUND = 200_000, 200
BESIDE_THE_SHEET = "#dfe1e2"


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a path to write to, and then move that file into place, so that nobody reads it half written."""
    draft = path.with_name(f"{uuid4().hex}-{path.name}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _size_of(pdf: Any, index: int, unit: float) -> dict[str, Any]:
    try:
        width, height = (side * unit for side in pdf.get_page_size(index))
    except RuntimeError:
        return {"problem": "This sheet is damaged."}
    across, down = width / POINTS_AN_INCH, height / POINTS_AN_INCH
    if min(across, down) < LEAST_INCHES or max(across, down) > MOST_INCHES:
        return {
            "problem": f"This sheet is {across:,.1f} by {down:,.1f} inches, which the portal cannot show."
        }
    return {"width": width, "height": height}


def outline(source: Path, folder: Path, is_picture: bool) -> list[dict[str, Any]]:
    """Return each sheet's size, and what the bookmarks and page labels call it.

    No sheet is drawn for this.
    """
    if is_picture:
        with atomic_write(folder / "sheets.pdf") as draft:
            pictures.save_as_pdf(source, draft)
    pdf = open_pdf(source := pdf_in(folder, source))
    if len(pdf) > MOST_SHEETS:
        raise Unreadable(f"It has {len(pdf):,} sheets, and the portal shows at most {MOST_SHEETS}. Split it.")
    titles: dict[int, list[str]] = {}
    for bookmark in islice(pdf.get_toc(), 10 * MOST_SHEETS):
        if leads_to := bookmark.get_dest():
            titles.setdefault(leads_to.get_index(), []).append(bookmark.get_title())
    sheets = []
    for index, unit in enumerate(units_of(source)):
        called = [names.from_title(text) for text in (*titles.get(index, ()), pdf.get_page_label(index))]
        number, title = next((name for name in called if name.number), called[0])
        sheets.append({"name": number, "title": title, **_size_of(pdf, index, unit)})
    return sheets


def _render(page: Any, longest_px: int, **options: Any) -> Image.Image:
    picture: Image.Image = page.render(scale=longest_px / max(page.get_size()), **options).to_pil()
    return picture


def _first_letter(note: AnnotationText) -> Box:
    """Return a square as high as a note's lettering, at its start."""
    left, bottom, right, top = note.box
    side = min(right - left, top - bottom)
    return left, bottom, left + side, bottom + side


def _read(page: Any, unit: float, stem: Path) -> dict[str, Any]:
    """Write a sheet's pictures and words at `stem`, and return the rest of what is learned of it."""
    frame, writing = frame_of(page, unit), page.get_textpage()
    text = writing.get_text_range(count=min(writing.count_chars(), MOST_TEXT))
    numbers = [
        (match[0], writing.get_charbox(match.start()))
        for match in names.NUMBER.finditer(text[: writing.count_chars()])
    ]
    notes = list(annotation_texts(page))
    numbers += [
        (match[0], _first_letter(note))
        for note in notes
        if note.is_shx
        for match in names.NUMBER.finditer(note.text)
    ]
    text = "\n".join([text, *(note.text for note in notes)])[:MOST_TEXT]

    def block_name(turned: Frame) -> str:
        return names.from_title_block(
            [(word, turned.box_on_sheet(box)) for word, box in numbers], turned.size
        )

    picture, words = _render(page, PICTURE_PX), " ".join(text.split())
    digest = sha256(picture.tobytes() + words.encode(errors="replace")).hexdigest()
    with atomic_write(stem.with_suffix(".jpg")) as draft:
        picture.save(draft, "JPEG", quality=85)
    picture.thumbnail((THUMBNAIL_PX, THUMBNAIL_PX))
    with atomic_write(stem.with_suffix(".small.jpg")) as draft:
        picture.save(draft, "JPEG", quality=85)
    stem.with_suffix(".txt").write_text(words, "utf-8", "replace")
    return {
        "block_name": block_name(frame) or block_name(replace(frame, rotation=0)),  # it may be on its side
        "stated_scale": names.scale_in(text),
        "has_text": bool(words),
        "digest": digest,
        "likeness": picture.convert("L").resize(LIKENESS_PX, Image.Resampling.BOX).tobytes().hex(),
    }


def read(source: Path, folder: Path, numbers: Sequence[int]) -> None:
    """Write each sheet's picture, thumbnail, words and fingerprint into the folder."""
    units = units_of(source)
    for number in numbers:
        with open_pdf(source) as pdf:  # anew, since PDFium keeps every scan that it has unpacked
            details = _read(shown_page(pdf, source, number), units[number - 1], folder / str(number))
        with atomic_write(folder / f"{number}.json") as draft:
            draft.write_text(json.dumps(details))


def draw_tiles(source: Path, folder: Path, number: int, turn: int, zoom: int, block: tuple[int, int]) -> None:
    """Write one block of a sheet's tiles.

    They come in blocks since opening a sheet takes longer than drawing a tile of it.
    """
    page = shown_page(open_pdf(source), source, number)
    width, height = page.get_size()[:: -1 if turn % 180 else 1]
    scale = PICTURE_PX * 2**zoom / max(width, height)
    side = BLOCK_TILES * TILE_PX / scale
    left, top = block[0] * side, block[1] * side
    crop = (left, max(height - top - side, 0), max(width - left - side, 0), top)
    drawn = page.render(scale=scale, rotation=turn, crop=crop).to_pil()
    for x in range(0, BLOCK_TILES * TILE_PX, TILE_PX):
        for y in range(0, BLOCK_TILES * TILE_PX, TILE_PX):
            if x <= drawn.width and y <= drawn.height:
                tile = Image.new("RGB", (TILE_PX, TILE_PX), BESIDE_THE_SHEET)
                tile.paste(drawn, (-x, -y))
                column, row = block[0] * BLOCK_TILES + x // TILE_PX, block[1] * BLOCK_TILES + y // TILE_PX
                with atomic_write(folder / f"{number}-{turn}-{zoom}-{column}-{row}.jpg") as draft:
                    tile.save(draft, "JPEG", quality=85)


def draw_in_gray(source: Path, target: Path, number: int, longest_px: int) -> None:
    page = shown_page(open_pdf(source), source, number)
    with atomic_write(target) as draft:
        _render(page, longest_px, grayscale=True).save(draft, "JPEG", quality=90)


def find(source: Path, number: int, words: str) -> list[Box]:
    """Return a box around each line of each place where the sheet has these words."""
    page = open_pdf(source)[number - 1]
    frame, writing = frame_of(page, units_of(source)[number - 1]), page.get_textpage()
    boxes = [
        note.box for note in annotation_texts(page) if words.lower() in " ".join(note.text.lower().split())
    ]
    for start, length in islice(iter(writing.search(words).get_next, None), MOST_FOUND):
        boxes += [writing.get_rect(line) for line in range(writing.count_rects(start, length))]
    return [frame.box_on_sheet(box) for box in boxes]
