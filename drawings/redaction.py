"""A copy with parts taken out. Each page is drawn as a picture and painted on, so none of the file's own
text, pictures, attachments or history comes along. Run this through `apart`."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image, ImageDraw

from drawings.apart import Unreadable
from drawings.frames import POINTS_AN_INCH, Box, around
from drawings.rendering import boxes_of, opened

DOTS_AN_INCH, LONGEST_PX, MARGIN_PT = 150, 4000, 2
MOST_PAGES = 60


class Area(NamedTuple):
    """In percent of its page, from the top left."""

    page: int
    left: float = 0
    top: float = 0
    right: float = 100
    bottom: float = 100


def _painted(page: Any, boxes: Sequence[Box]) -> BytesIO:
    scale = min(DOTS_AN_INCH / POINTS_AN_INCH, LONGEST_PX / max(page.get_size()))
    picture: Image.Image = page.render(scale=scale).to_pil().convert("RGB")
    for box in boxes:
        ImageDraw.Draw(picture).rectangle([each * scale for each in box], fill="black")
    picture.save(jpeg := BytesIO(), "JPEG", quality=85)
    jpeg.seek(0)
    return jpeg


def redact(
    source: Path, target: Path, phrases: Sequence[str], areas: Sequence[Area], as_picture: bool
) -> None:
    import pypdfium2

    copy, unfound = pypdfium2.PdfDocument.new(), set(phrases)
    for number in range(1, len(opened(source)) + 1):
        with opened(source) as pdf:  # anew, since PDFium keeps every scan that it has unpacked
            page = pdf[number - 1]
            width, height = page.get_size()
            found = {words: list(boxes_of(page, words)) for words in phrases}
            unfound -= {words for words in found if found[words]}
            boxes = [around([box[:2], box[2:]], MARGIN_PT) for each in found.values() for box in each]
            boxes += [
                (left * width / 100, top * height / 100, right * width / 100, bottom * height / 100)
                for at, left, top, right, bottom in areas
                if at == number
            ]
            jpeg = _painted(page, boxes)
        if as_picture:
            target.write_bytes(jpeg.getvalue())
            break
        image, sheet = pypdfium2.PdfImage.new(copy), copy.new_page(width, height)
        image.load_jpeg(jpeg, inline=True)
        image.set_matrix(pypdfium2.PdfMatrix().scale(width, height))
        sheet.insert_obj(image)
        sheet.gen_content()
    if unfound:
        raise Unreadable(f'"{min(unfound)}" was not found in its text. Check the spelling, or mark its area.')
    if not as_picture:
        copy.save(target)
