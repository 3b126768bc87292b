"""Photographs and scans, shrunk a band at a time so that a large one is never copied whole."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from pathlib import Path
from typing import IO, Any

from PIL import ExifTags, Image, ImageOps

from drawings.sandbox import Unreadable
from drawings.sheets import MOST_INCHES

MOST_PIXELS = 65_000_000  # in color. A scan in gray, or in black and white, takes a quarter of the memory
FORMATS = ("JPEG", "PNG", "WEBP", "TIFF")
SHEET_PX, MOST_FRAMES = 7200, 200
LEAST_DPI, ASSUMED_DPI = 10, 100  # a file that knows no resolution often says 1
SMALLEST_INCHES = 2  # a smaller picture is enlarged to this
DEEP_GRAYS = ("I;16", "I;16L", "I;16B", "I;16N", "I", "F")  # with more than 8 bits to a pixel
TOO_LARGE = f"It has more than {MOST_PIXELS // 10**6} megapixels. Send a smaller copy."
DAMAGED = "It is not a photograph or a scan that the portal can read. Use JPEG, HEIC or PNG."
Image.MAX_IMAGE_PIXELS = 4 * MOST_PIXELS


def is_heif(start: bytes) -> bool:
    return start[4:8] == b"ftyp"


def _refuse_if_too_large(size: tuple[int, int], mode: str) -> None:
    if size[0] * size[1] > MOST_PIXELS * (4 if mode in ("1", "L") else 2 if mode.startswith("I;16") else 1):
        raise Unreadable(TOO_LARGE)


def _band(picture: Any, top: int, bottom: int) -> Image.Image:
    if isinstance(picture, Image.Image):
        return picture.crop((0, top, picture.width, bottom))
    rows = picture.data[top * picture.stride : bottom * picture.stride]  # as libheif holds them
    return Image.frombytes(
        picture.mode, (picture.size[0], bottom - top), rows, "raw", picture.mode, picture.stride
    )


def _black_and_white(picture: Image.Image) -> tuple[float, float]:
    """Return the levels that stand for black and for white in a deep gray picture."""
    tags = getattr(picture, "tag_v2", {})
    if picture.mode.startswith("I;16"):
        top = 2 ** tags.get(ExifTags.Base.BitsPerSample, (16,))[0] - 1
    else:  # such a file does not say
        extremes: Any = picture.getextrema()
        top = next((level for level in (1, 255, 65535) if level >= extremes[1]), extremes[1])
    return (top, 0) if tags.get(ExifTags.Base.PhotometricInterpretation) == 0 else (0, top)


def _in_eight_bits(band: Image.Image, black: float, white: float) -> Image.Image:
    """Scale a deep gray down. Pillow's own conversion takes every level over 255 for white."""
    import numpy

    levels = (numpy.asarray(band, numpy.float32) - black) * (255 / (white - black))
    return Image.fromarray(levels.round().clip(0, 255).astype(numpy.uint8))


def on_white(picture: Any, longest_px: int) -> Image.Image:
    """Return a picture on a white ground, upright, and no larger than `longest_px`."""
    _refuse_if_too_large(picture.size, picture.mode)
    (width, height), mode = picture.size, "L" if picture.mode in ("1", "L", *DEEP_GRAYS) else "RGB"
    levels = _black_and_white(picture) if picture.mode in DEEP_GRAYS else None
    factor = ceil(max(width, height) / longest_px)
    small = Image.new(mode, (ceil(width / factor), ceil(height / factor)), "white")
    for top in range(0, height, 64 * factor):
        band = _band(picture, top, min(top + 64 * factor, height))
        band = _in_eight_bits(band, *levels) if levels else band
        band = band.convert("RGBA" if band.has_transparency_data else mode).reduce(factor)
        small.paste(band, (0, top // factor), band if band.mode == "RGBA" else None)
    if isinstance(picture, Image.Image):  # libheif has already turned its own
        small.getexif()[ExifTags.Base.Orientation] = picture.getexif().get(ExifTags.Base.Orientation, 1)
        ImageOps.exif_transpose(small, in_place=True)
    return small


@contextmanager
def _damage_refused() -> Iterator[None]:
    try:
        yield
    except Image.DecompressionBombError:
        raise Unreadable(TOO_LARGE) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        if getattr(error, "errno", None):
            raise
        raise Unreadable(DAMAGED) from None


@contextmanager
def open_picture(file: IO[bytes], longest_px: int) -> Iterator[Any]:
    """Yield a picture that is not yet decoded, and raise `Unreadable` if it is damaged or too large."""
    start = file.read(8)
    file.seek(0)
    with _damage_refused():
        if is_heif(start):
            from pillow_heif import open_heif  # imported late: most processes never need it

            yield open_heif(file)
            return
        picture = Image.open(file, formats=FORMATS)
        _refuse_if_too_large(picture.size, picture.mode)
        shrink = longest_px / max(picture.size)
        picture.draft(None, (ceil(picture.width * shrink), ceil(picture.height * shrink)))
        yield picture


def thumbnail_of(file: IO[bytes], longest_px: int) -> Image.Image:
    """Return a picture shrunk to fit `longest_px`."""
    with open_picture(file, longest_px) as picture:
        small = on_white(picture, 2 * longest_px)
    small.thumbnail((longest_px, longest_px))
    return small


def write_thumbnail(source: Path, target: Path, longest_px: int) -> None:
    """Write a picture as a JPEG that fits `longest_px`, with no EXIF data."""
    with source.open("rb") as file:
        thumbnail_of(file, longest_px).save(target, "JPEG", quality=80, exif=b"")


def _dots_an_inch(picture: Any) -> tuple[float, float]:
    """Return the resolution across and down that the file gives, if a sheet could have it."""
    stated = [float(dots) for dots in picture.info.get("dpi", (0, 0))]
    if not all(dots >= LEAST_DPI and max(picture.size) / dots <= MOST_INCHES for dots in stated):
        return ASSUMED_DPI, ASSUMED_DPI
    # A PNG counts whole dots to the meter, which turns 96 into 96.012.
    across, down = (round(dots) if abs(dots - round(dots)) < 0.02 else dots for dots in stated)
    is_turned = isinstance(picture, Image.Image) and picture.getexif().get(ExifTags.Base.Orientation, 1) > 4
    return (down, across) if is_turned else (across, down)


def scanned_pages(source: Path) -> Iterator[tuple[Any, Any]]:
    """Yield each page of a scan twice: to be drawn, and with its full size and resolution."""
    with source.open("rb") as file, open_picture(file, SHEET_PX) as picture:
        frames = picture.n_frames if getattr(picture, "format", "") == "TIFF" else 1
        if frames > MOST_FRAMES:
            raise Unreadable(f"It has more than {MOST_FRAMES} pages. Split it.")
        for frame in range(frames):
            if frame:
                picture.seek(frame)
            with source.open("rb") as again:
                yield picture, picture if frame or not isinstance(picture, Image.Image) else Image.open(again)


def save_as_pdf(source: Path, target: Path) -> None:
    """Write a PDF with a sheet for each of a scan's pages, at its true size where the file gives that."""
    with _damage_refused():
        for index, (picture, whole) in enumerate(scanned_pages(source)):
            (across, down), longest_px = _dots_an_inch(whole), max(whole.size)
            sheet = on_white(picture, SHEET_PX)
            shrink = max(sheet.size) / max(longest_px, SMALLEST_INCHES * max(across, down))
            sheet.save(target, "PDF", append=bool(index), dpi=(across * shrink, down * shrink), quality=85)
