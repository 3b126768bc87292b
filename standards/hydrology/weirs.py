"""What a weir passes at a head, in cfs (FHWA HEC-22 chapter 8)."""

from collections.abc import Callable
from functools import cache
from math import radians, tan
from pathlib import Path

import numpy as np

from standards.hydrology.gaps import given_or, number
from standards.hydrology.timeline import Series
from standards.outlets import Outlet

WEIR_COEFFICIENT = 2.6  # where the plan says nothing of the crest
SHARP_CREST, V_NOTCH = 3.27, 2.5
TRIANGLE = 0.8  # a notch with sides of 1 to 1 passes this share of a weir as long as the head


@cache
def _broad_crested() -> Series:
    """Return HEC-22 table 8-1. The first row is the heads, and the first column the breadths."""
    return np.genfromtxt(Path(__file__).with_name("broad_crested.csv"), delimiter=",")


def broad_crested_coefficient(head: Series, breadth: float) -> Series:
    table = _broad_crested()
    heads, breadths, rows = table[0, 1:], table[1:, 0], table[1:, 1:]
    row, share = divmod(float(np.interp(breadth, breadths, np.arange(len(breadths)))), 1)
    narrower, wider = rows[int(row)], rows[min(int(row) + 1, len(rows) - 1)]
    return np.interp(head, heads, narrower + (wider - narrower) * share)


def drowned(head: Series, tail: float) -> Series | float:
    """Return the share of its free flow that a weir passes with `tail` feet over its crest downstream."""
    return (1 - (tail / np.maximum(head, tail)) ** 1.5) ** 0.385 if tail > 0 else 1.0


def _with_rise(flow: Callable[[Series], Series], head: Series, outlet: Outlet) -> Series:
    """Return the weir's flow, less what would pass above the top of its opening if it has one."""
    if outlet.rise_ft is None:
        return flow(head)
    return np.maximum(flow(head) - flow(np.maximum(head - float(outlet.rise_ft), 0)), 0)


def _coefficient(outlet: Outlet, head: Series) -> Series | float:
    if outlet.coefficient is None and outlet.breadth_ft is not None:
        return broad_crested_coefficient(head, float(outlet.breadth_ft))
    sharp = outlet.end_contractions is not None or outlet.crest_height_ft is not None
    coefficient = given_or(outlet.coefficient, SHARP_CREST if sharp else WEIR_COEFFICIENT)
    if crest_height := given_or(outlet.crest_height_ft, 0):
        return coefficient + 0.4 * head / max(crest_height, 0.01)
    return coefficient


def weir(outlet: Outlet, head: Series) -> Series:
    length = number(outlet.length_ft, "the length of its weir")

    def flow(head: Series) -> Series:
        # Past half the length, the contractions' formula would have the flow fall as the water rises.
        ends = outlet.end_contractions
        width = np.maximum(length - 0.1 * ends * head, length / 2) if ends else length
        if outlet.side_slope:
            width += TRIANGLE * float(outlet.side_slope) * head
        return _coefficient(outlet, head) * width * head * np.sqrt(head)

    return _with_rise(flow, head, outlet)


def v_notch(outlet: Outlet, head: Series) -> Series:
    """Return the flow over a V-notch weir. One with a length is a trapezoid."""
    half_angle = radians(number(outlet.angle_deg, "the angle of its v-notch weir")) / 2
    notch = given_or(outlet.coefficient, V_NOTCH) * tan(half_angle)
    crest = given_or(outlet.crest_coefficient, SHARP_CREST) * given_or(outlet.length_ft, 0)
    return _with_rise(lambda head: (notch * head + crest) * head * np.sqrt(head), head, outlet)
