"""Rating tables, for the weirs and outlets whose equations the plan data does not have."""

from collections.abc import Callable, Iterable
from math import sqrt

import numpy as np

from standards.importers.swmm.model import Data, Line, Model, NotUnderstood

# The shares of the greatest head at which a formula gets a point. They are closest where it curves most.
HEADS = (np.linspace(0, 1, 31) ** 2).tolist()
LEAST_RANGE_FT = 1
WEIR_SHAPES = {
    "TRANSVERSE": "RECT_OPEN",
    "SIDEFLOW": "RECT_OPEN",
    "V-NOTCH": "TRIANGULAR",
    "TRAPEZOIDAL": "TRAPEZOIDAL",
}


def rating(crest_ft: float, heads_ft: Iterable[float], flow_cfs: Callable[[float], float]) -> Data:
    """Return an outlet with a rating table, which has a point at each of these heads."""
    heads = sorted({round(head, 3) for head in heads_ft})
    points = [
        {"elevation_ft": round(crest_ft + head, 3), "flow_cfs": round(flow_cfs(head), 4)} for head in heads
    ]
    return {"type": "rating", "points": points}


def _heads_up_to(most_ft: float) -> list[float]:
    return [share * max(most_ft, LEAST_RANGE_FT) for share in HEADS]


def outlet_rating(model: Model, link: Line, top_ft: float, tailwater_ft: float) -> Data:
    """Return the table of a link under [OUTLETS]. One that is rated by head works on the fall across it."""
    kind, _, by = link.word(4).partition("/")
    crest_ft = max(model.invert_ft(link), tailwater_ft) if by == "HEAD" else model.invert_ft(link)
    if kind == "TABULAR":
        heads, flows = np.array(model.curve(link.word(5))).T * [[model.feet], [model.cfs]]
        return rating(
            crest_ft, [0, *heads[heads > 0].tolist()], lambda head: float(np.interp(head, heads, flows))
        )
    if kind == "FUNCTIONAL" and 0 <= (power := link.figure(6)) < 10:
        factor = link.figure(5) * model.cfs / model.feet**power
        return rating(crest_ft, _heads_up_to(top_ft - crest_ft), lambda head: factor * head**power)
    raise NotUnderstood(f"the formula of the outlet {link.name}")


class Weir:
    """A weir as SWMM computes it, in feet and cfs."""

    def __init__(self, model: Model, link: Line) -> None:
        self.kind = link.word(3)
        if self.kind not in WEIR_SHAPES:
            raise NotUnderstood(f"the {self.kind[:40].lower()} weir {link.name}")
        section = model.cross_section(link, WEIR_SHAPES[self.kind])
        self.crest_ft = model.invert_ft(link)
        self.height, self.length = (section.figure(at) * model.feet for at in (2, 3))
        if self.length < 0:
            raise NotUnderstood(f"the length of the weir {link.name}, which is negative")
        per_foot = sqrt(model.feet)
        self.coefficient = link.figure(5) * per_foot
        self.curve = None
        if link.word(12) not in ("", "*"):
            self.curve = np.array(model.curve(link.word(12))).T * [[model.feet], [per_foot]]
        self.contractions = link.figure(7, 0) if section.word(1) == "RECT_OPEN" else 0
        self.surcharges = link.word(9) != "NO"
        self.side_slope = self.side_coefficient = 0.0
        if self.kind == "V-NOTCH":
            self.side_slope, self.length = self.length / 2 / self.height, 0
        elif self.kind == "TRAPEZOIDAL":
            self.side_coefficient = link.figure(8, 0) * per_foot
            if self.side_coefficient:
                self.side_slope = (section.figure(4, 0) + section.figure(5, 0)) / 2

    def needs_table(self, top_ft: float) -> bool:
        """Say whether the portal's weir would pass other flows, so that this one must be a rating table.

        Above its own height, only a rectangle that surcharges passes what the portal's weir would.
        """
        if self.curve is not None or self.kind == "SIDEFLOW" or self.contractions not in (0, 1, 2):
            return True
        is_overtopped = top_ft > round(self.crest_ft + self.height, 3)
        return is_overtopped and bool(self.side_slope or not self.surcharges)

    def table(self, top_ft: float, tailwater_ft: float) -> Data:
        tail, most = max(tailwater_ft - self.crest_ft, 0), top_ft - self.crest_ft
        heads = [tail + head for head in _heads_up_to(most - tail)]
        corners = [self.height, *([] if self.curve is None else self.curve[0].tolist())]
        heads += [head for head in corners if tail < head < most]
        return rating(self.crest_ft, heads, lambda head: self._flow(head, tail))

    def _flow(self, head: float, tail: float) -> float:
        if head <= tail:
            return 0
        if head > self.height and self.surcharges:
            middle = self.height / 2
            return sum(self._free(self.height)) * sqrt((head - max(middle, tail)) / middle)
        crest, sides = self._free(min(head, self.height))
        drowned, power = tail / head, 5 / 3 if self.kind == "SIDEFLOW" else 1.5
        return crest * (1 - drowned**power) ** 0.385 + sides * (1 - drowned**2.5) ** 0.385

    def _free(self, head: float) -> tuple[float, float]:
        """Return the flows over the level crest and over the sloping sides."""
        coefficient = self.coefficient if self.curve is None else float(np.interp(head, *self.curve))
        length = max(self.length - 0.1 * self.contractions * head, 0)
        if self.kind == "SIDEFLOW":
            return coefficient * length**0.83 * head**1.67, 0
        of_sides = coefficient if self.kind == "V-NOTCH" else self.side_coefficient
        return coefficient * length * head**1.5, of_sides * self.side_slope * head**2.5
