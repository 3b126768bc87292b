"""The geometry of the hydrograph and pond charts. Templates draw it as SVG, for pages and PDFs alike."""

from math import ceil, floor, log10
from typing import Any, NamedTuple

from standards.hydrology.results import Result

LEFT, RIGHT, TOP, BOTTOM = 46, 328, 12, 172
LINE_HEIGHT = 14


class Axis(NamedTuple):
    low: float
    step: float
    steps: int
    start_px: float
    end_px: float

    @classmethod
    def over(cls, low: float, high: float, start_px: float, end_px: float) -> "Axis":
        """With round numbers at about five ticks."""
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
    """Before and after in one storm, on the hours around their peaks."""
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


def _spread(marks: list[Mark], y: Axis) -> list[dict[str, Any]]:
    """Labels are pushed apart, and a leader joins each to its line."""
    placed: list[dict[str, Any]] = []
    for mark in sorted(marks, key=lambda mark: -mark.elevation_ft):
        at = y.px(mark.elevation_ft)
        placed.append(
            {
                "label": mark.label,
                "y": at,
                "label_y": max(at, placed[-1]["label_y"] + LINE_HEIGHT) if placed else at,
            }
        )
    lowest = BOTTOM + 16.0
    for each in reversed(placed):
        each["label_y"] = min(each["label_y"], lowest)
        lowest = each["label_y"] - LINE_HEIGHT
    return placed


def pond_chart(bottom_ft: float, fixtures: list[Mark], levels: list[Mark]) -> dict[str, Any]:
    """A bar for the peak level in each storm, across the lines of the outlets and the top."""
    elevations = [bottom_ft, *(mark.elevation_ft for mark in (*fixtures, *levels))]
    y = Axis.over(min(elevations), max(elevations), BOTTOM, TOP)
    bars = [
        {
            "label": mark.label,
            "x": 56 + 52 * index,
            "y": y.px(mark.elevation_ft),
            "height": round(y.px(bottom_ft) - y.px(mark.elevation_ft), 1),
        }
        for index, mark in enumerate(levels)
    ]
    return {"y": y, "bars": bars, "marks": _spread(fixtures[:12], y)}
