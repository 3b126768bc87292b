"""What is known of one sheet."""

from dataclasses import dataclass
from math import ceil
from pathlib import Path

MOST_SHEETS = 500
MOST_INCHES, LEAST_INCHES = 200, 0.5
READER_VERSION = (
    2  # raise it when files come to be read differently, so that what was kept of them is read again
)
LARGE_PT = 16 * 72  # longer than legal paper, as a sheet of 11 by 17 inches is
PICTURE_PX, THUMBNAIL_PX, TILE_PX = 2048, 240, 1024  # the longer side. Each zoom doubles the picture's
ZOOMS, BLOCK_TILES = (1, 2), 4
LIKENESS_PX = (48, 32)  # a tiny gray picture, by which sheets with no names are matched


@dataclass(frozen=True)
class Sheet:
    number: int  # from 1
    width: float = 0
    height: float = 0
    name: str = ""  # from its bookmark or page label
    title: str = ""
    problem: str = ""
    # Known once it has been drawn.
    block_name: str = ""
    stated_scale: int | None = None
    has_text: bool = False
    digest: str = ""
    likeness: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, [self.label, self.title]))

    @property
    def called(self) -> str:
        """Return the sheet's number from its bookmark or its title block, such as C-301, or ""."""
        return self.name or self.block_name

    @property
    def label(self) -> str:
        return self.called or f"Sheet {self.number}"

    @property
    def is_large(self) -> bool:
        return max(self.width, self.height) >= LARGE_PT

    @property
    def is_read(self) -> bool:
        return bool(self.digest or self.problem)

    def tiles(self, zoom: int, turn: int) -> tuple[int, int]:
        """Return how many tiles there are across and down."""
        sides = (self.height, self.width) if turn % 180 else (self.width, self.height)
        across, down = (ceil(side / max(sides) * PICTURE_PX * 2**zoom / TILE_PX) for side in sides)
        return across, down


def pdf_in(folder: Path, source: Path) -> Path:
    """Return the PDF to read: the one that was made from a picture, or else the source.

    A picture is made into a PDF so that everything else has one kind of file to deal with.
    """
    return converted if (converted := folder / "sheets.pdf").exists() else source
