"""Time and memory of the viewer, on sets of 60 sheets of 36 by 24 inches, on a real `serve` with SQLite.

Usage: .venv/bin/python -m scripts.benchmark_sheets"""

import time
from collections.abc import Callable
from io import BytesIO
from random import Random
from typing import TYPE_CHECKING

import pypdfium2
from PIL import Image

from scripts.served import Served, served

if TYPE_CHECKING:
    from somerset.demo.drafting import Pen

SHEETS, LINES, SCAN_DPI = 60, 20_000, 200
LOOKING = 2  # seconds that a person spends on a sheet


def _pen(number: int, version: int) -> "Pen":
    from somerset.demo.plan_set import sheet

    pen, chance = sheet("C-301", version, called=f"C-{100 + number}"), Random(number)
    for _ in range(LINES):
        x, y = chance.uniform(120, 2150), chance.uniform(80, 1650)
        pen.line([(x, y), (x + chance.uniform(-9, 9), y + chance.uniform(-9, 9))], 0.3, 0.4)
    return pen


def vector(version: int) -> bytes:
    from somerset.demo.drafting import as_one_file

    return as_one_file(_pen(number, version) for number in range(SHEETS))


def scanned(version: int) -> bytes:
    """Return a set of scanned sheets, at the quality that brings it near 100 MB.

    Each is the same gray JPEG, marked differently.
    """
    from somerset.demo.drafting import HEIGHT, WIDTH, as_one_file

    drawn = pypdfium2.PdfDocument(as_one_file([_pen(0, version)]))[0]
    scan: Image.Image = drawn.render(scale=SCAN_DPI / 72, grayscale=True).to_pil()
    pdf = pypdfium2.PdfDocument.new()
    quality = next(
        candidate for candidate in range(60, 0, -2) if _jpeg(scan, candidate).tell() * SHEETS < 98 * 2**20
    )
    for number in range(SHEETS):
        scan.paste(0, (300 + 40 * number, 4600, 330 + 40 * number, 4630))
        (image := pypdfium2.PdfImage.new(pdf)).load_jpeg(
            BytesIO(_jpeg(scan, quality).getvalue()), inline=True
        )
        image.set_matrix(pypdfium2.PdfMatrix().scale(WIDTH, HEIGHT))
        (page := pdf.new_page(WIDTH, HEIGHT)).insert_obj(image)
        page.gen_content()
    pdf.save(file := BytesIO())
    return file.getvalue()


def _jpeg(scan: Image.Image, quality: int) -> BytesIO:
    scan.save(file := BytesIO(), "JPEG", quality=quality)
    return file


def measure(portal: Served, draw: Callable[[int], bytes]) -> None:
    from django.core.files.base import ContentFile

    from casework.cases.acts.office import add_note
    from casework.documents.uploads import store

    story = portal.story()
    old, new = (store(ContentFile(draw(version), f"Set {version}.pdf")) for version in (1, 2))
    for document in (old, new):  # as a note's file, which nothing has read ahead
        add_note(story.application, story.clerk, text="A set.", document=document)
    print(f"{SHEETS} sheets, {draw.__name__}, {new.size / 2**20:.0f} MB", flush=True)
    at, against = f"/documents/{new.pk}/sheets", f"against/{old.pk}/40/"
    for what, paths in {
        "the first sheet": [f"{at}/1/", f"{at}/1/picture/"],
        "the next": [f"{at}/2/", f"{at}/2/picture/"],
        "one far ahead": [f"{at}/55/", f"{at}/55/picture/"],
        "the closest zoom": [f"{at}/2/tiles/2/3/2/"],
        "an overlay": [f"{at}/40/{against}", f"{at}/40/{against}overlay/?across=0&down=0"],
    }.items():
        with portal.watched() as peak:
            for path in paths:
                portal.open(path).read()
        print(f"  {what}: {peak}", flush=True)
        time.sleep(LOOKING)
    with portal.watched() as peak:
        comparison = f"/cases/{story.application.case_id}/compare/?old={old.pk}&new={new.pk}"
        while b"<progress" in portal.open(comparison).read():
            time.sleep(1)
    print(f"  the rest of both sets read and compared: {peak}", flush=True)


if __name__ == "__main__":
    with served() as running_portal:
        for kind in (vector, scanned):
            measure(running_portal, kind)
