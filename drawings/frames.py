"""Points and boxes, and converting them between a PDF's coordinates and a sheet's.

A place on a sheet is in points from its top left corner, as it is shown: cropped, and then rotated.
"""

from collections.abc import Sequence
from dataclasses import dataclass

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # the least x and y, then the greatest
POINTS_AN_INCH = 72


def bounding_box(points: Sequence[Point], margin: float = 0) -> Box:
    across, down = [x for x, _ in points], [y for _, y in points]
    return min(across) - margin, min(down) - margin, max(across) + margin, max(down) + margin


@dataclass(frozen=True)
class Frame:
    """The part of a PDF's page that is shown, in the PDF's own coordinates."""

    left: float
    bottom: float
    right: float
    top: float
    rotation: int
    unit: float = 1  # the points in one of the PDF's own units, which a very large sheet may enlarge

    @property
    def size(self) -> Point:
        wide, high = (self.right - self.left) * self.unit, (self.top - self.bottom) * self.unit
        return (high, wide) if self.rotation % 180 else (wide, high)

    @property
    def matrix(self) -> tuple[float, ...]:
        """Return the transformation from the sheet's coordinates to the PDF's."""
        step = 1 / self.unit
        return {
            0: (step, 0, 0, -step, self.left, self.top),
            90: (0, step, step, 0, self.left, self.bottom),
            180: (-step, 0, 0, step, self.right, self.bottom),
            270: (0, -step, -step, 0, self.right, self.top),
        }[self.rotation % 360]

    def to_pdf(self, point: Point) -> Point:
        (a, b, c, d, e, f), (x, y) = self.matrix, point
        return a * x + c * y + e, b * x + d * y + f

    def to_sheet(self, point: Point) -> Point:
        a, b, c, d, e, f = self.matrix  # whose turning part is its own inverse, but for the unit
        x, y = (point[0] - e) * self.unit**2, (point[1] - f) * self.unit**2
        return a * x + c * y, b * x + d * y

    def box_on_sheet(self, box: Sequence[float]) -> Box:
        return bounding_box([self.to_sheet((box[0], box[1])), self.to_sheet((box[2], box[3]))])
