"""The geometry of the hydrograph and pond charts. Templates draw it as SVG, for pages and PDFs alike."""

from collections.abc import Sequence
from math import ceil, floor, log10
from typing import Any, NamedTuple

import numpy as np

from standards.hydrology.results import Rating, Result

LEFT, RIGHT, TOP, BOTTOM = 46, 328, 12, 172
LINE_HEIGHT, VOLUME_WIDTH = 14, 15
MOST_MARKS, MOST_VOLUMES = 12, 5  # that a chart has room for. The text beside it gives them all


class Axis(NamedTuple):
    low: float
    step: float
    steps: int
    start_px: float
    end_px: float

    @classmethod
    def over(cls, low: float, high: float, start_px: float, end_px: float) -> "Axis":
        """Return an axis that covers this range, with round numbers at about five ticks."""
        rough = max(high - low, 0.04) / 5
        unit = 10.0 ** floor(log10(rough))
        step = next(unit * size for size in (1, 2, 5, 10) if unit * size >= rough)
        first = floor(low / step)
        return cls(first * step, step, max(ceil(high / step) - first, 1), start_px, end_px)

    def px(self, value: float) -> float:
        return round(
            self.start_px + (value - self.low) / (self.step * self.steps) * (self.end_px - self.start_px), 1
        )

    @property
    def ticks(self) -> list[tuple[float, str]]:
        values = (self.low + self.step * index for index in range(self.steps + 1))
        return [(self.px(value), f"{round(value, 3):,.6g}") for value in values]


def hydrograph_chart(results: list[Result], most_cfs: float) -> dict[str, Any]:
    """Lay out one storm's flows before and after development, over the hours around their peaks."""
    peaks = [result.peak_h for result in results if result.peak_cfs] or [12]
    first, last = max(min(*peaks, 12) - 2, 0), 1.4 * max(*peaks, 14)
    x, y = Axis.over(first, last, LEFT, RIGHT), Axis.over(0, most_cfs, BOTTOM, TOP)
    lines = {
        result.stage.value: " ".join(
            f"{x.px(hour)},{y.px(cfs)}"
            for hour, cfs in result.hydrograph or []
            if LEFT <= x.px(hour) <= RIGHT
        )
        for result in results
    }
    return {"x": x, "y": y, "lines": lines}


class Mark(NamedTuple):
    label: str
    elevation_ft: float
    is_top: bool = False


def _spread(marks: list[Mark], y: Axis) -> list[dict[str, Any]]:
    """Place the marks with their labels pushed apart. A leader joins each label to its line."""
    placed: list[dict[str, Any]] = []
    for mark in sorted(marks, key=lambda mark: -mark.elevation_ft):
        at = y.px(mark.elevation_ft)
        label_y = max(at, placed[-1]["label_y"] + LINE_HEIGHT) if placed else at
        placed.append({"label": mark.label, "is_top": mark.is_top, "y": at, "label_y": label_y})
    lowest = BOTTOM + 16.0
    for placement in reversed(placed):
        placement["label_y"] = min(placement["label_y"], lowest)
        lowest = placement["label_y"] - LINE_HEIGHT
    return placed


class Span(NamedTuple):
    label: str
    from_ft: float
    to_ft: float


def _placed(span: Span, y: Axis, x: float = LEFT) -> dict[str, Any]:
    top, foot = y.px(span.to_ft), y.px(span.from_ft)
    return {"label": span.label, "x": x, "y": top, "height": round(foot - top, 1)}


def pond_chart(
    bottom_ft: float, fixtures: list[Mark], levels: list[Mark], volumes: Sequence[Span] = ()
) -> dict[str, Any]:
    """Lay out a bar for each volume and each storm's peak level, across the lines of the outlets and top."""
    elevations = [bottom_ft, *(mark.elevation_ft for mark in (*fixtures, *levels))]
    y = Axis.over(min(elevations), max(elevations), BOTTOM, TOP)
    volumes = volumes[:MOST_VOLUMES]
    room = VOLUME_WIDTH * len(volumes)
    pitch = (156 - room) // max(len(levels), 1)
    bars = [
        _placed(Span(mark.label, bottom_ft, mark.elevation_ft), y, 54 + room + pitch * index)
        for index, mark in enumerate(levels)
    ]
    return {
        "y": y,
        "right": 210,
        "bar_width": pitch - 6,
        "bar_middle": (pitch - 6) // 2,
        "volumes": [_placed(span, y, 50 + VOLUME_WIDTH * index) for index, span in enumerate(volumes)],
        "bars": bars,
        "marks": _spread(fixtures[:MOST_MARKS], y),
    }


def rating_chart(rating: Rating, peaks: list[Mark]) -> dict[str, Any]:
    """Lay out discharge against the water's level, on a band for each outlet that governs."""
    (lowest_ft, _), (highest_ft, _) = rating.points[0], rating.points[-1]
    x = Axis.over(0, max(cfs for _, cfs in rating.points), LEFT, 210)
    y = Axis.over(lowest_ft, highest_ft, BOTTOM, TOP)
    bands = [Span(control.outlet, control.from_ft, control.to_ft) for control in rating.controls]
    middles = [Mark(band.label, (band.from_ft + band.to_ft) / 2) for band in bands]
    levels, flows = zip(*rating.points, strict=True)
    return {
        "x": x,
        "y": y,
        "right": 210,
        "line": " ".join(f"{x.px(cfs)},{y.px(level)}" for level, cfs in rating.points),
        "bands": [_placed(band, y) for band in bands],
        "marks": _spread(middles[:MOST_MARKS], y),
        "peaks": [
            {"x": x.px(float(np.interp(peak.elevation_ft, levels, flows))), "y": y.px(peak.elevation_ft)}
            for peak in peaks
        ],
    }
