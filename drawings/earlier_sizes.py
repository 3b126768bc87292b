"""The sizes that an earlier release took sheets to have, to which its stored places and scales refer.

It ignored a page's unit, and took no picture for coarser than 100 dots an inch. Call this through
`run_in_sandbox`.
"""

from pathlib import Path

from drawings.frames import POINTS_AN_INCH, Point
from drawings.pages import open_pdf
from drawings.pictures import SHEET_PX, on_white, scanned_pages


def earlier_sizes(source: Path, is_picture: bool) -> list[Point]:
    if not is_picture:
        pdf = open_pdf(source)
        return [pdf.get_page_size(index) for index in range(len(pdf))]
    sizes = []
    for picture, whole in scanned_pages(source):
        inches = max(max(whole.size) / max(float(whole.info.get("dpi", (0,))[0]), 100), 2)
        width, height = on_white(picture, SHEET_PX).size
        scale = inches * POINTS_AN_INCH / max(width, height)
        sizes.append((width * scale, height * scale))
    return sizes
