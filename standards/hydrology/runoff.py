"""A subcatchment's runoff: the curve number equation (TR-55 chapter 2) and the NRCS unit hydrograph."""

from collections import defaultdict
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from math import ceil
from pathlib import Path

import numpy as np

from standards.choices import Weighting
from standards.drainage import Subcatchment
from standards.hydrology.gaps import known
from standards.hydrology.timeline import SQ_FT_AN_ACRE, STEP_H, STORM_H, Series, Timeline
from standards.hydrology.travel_time import time_of_concentration_h

TIME_TO_PEAK = 2 / 3  # of the time of concentration
BASE = 5  # times to peak, at which the unit hydrograph ends


def runoff_in(rain_in: Series, cn: float) -> Series:
    """Return the inches of runoff from these depths of rain."""
    retention = 1000 / cn - 10
    excess = np.maximum(rain_in - 0.2 * retention, 0)
    return excess * excess / (excess + retention) if retention else excess


@cache
def _mass_curve() -> tuple[Series, Series]:
    """Return the share of a unit hydrograph's water that has passed, by times to peak.

    It follows NEH 630 table 16-1.
    """
    table = np.loadtxt(Path(__file__).with_name("unit_hydrograph.csv"), delimiter=",", skiprows=1)
    times = np.linspace(0, BASE, 501)
    flows = np.interp(times, table[:, 0], table[:, 1])
    passed = np.concatenate([[0], (flows[1:] + flows[:-1]).cumsum()])
    return times, passed / passed[-1]


def unit_hydrograph(tc_h: float) -> Series:
    """Return the share of one step's runoff that arrives in each step. It adds to 1, however short the Tc."""
    peak_h = max(TIME_TO_PEAK * tc_h, STEP_H / BASE)
    times = np.arange(ceil(BASE * peak_h / STEP_H) + 1) * (STEP_H / peak_h)
    return np.diff(np.interp(times, *_mass_curve()))


def acres_by_cn(subcatchment: Subcatchment) -> dict[Decimal, Decimal]:
    """Return the acres at each curve number, or all at the weighted one if the subcatchment weights it."""
    acres: dict[Decimal, Decimal] = defaultdict(Decimal)
    for cover in known(subcatchment.covers or None, "its covers"):
        cn = known(cover.cn, "the curve number of each cover")
        acres[cn] += known(cover.acres, "the acres of each cover")
    total = sum(acres.values(), Decimal(0))
    if subcatchment.weighting is Weighting.WEIGHTED_RUNOFF or not total:
        return acres
    weighted = sum(cn * part for cn, part in acres.items()) / total
    return {weighted.quantize(Decimal(1), ROUND_HALF_UP): total}  # whole, as TR-55 has it


class Runoff:
    def __init__(self, subcatchment: Subcatchment, two_year_in: Decimal | None) -> None:
        self.acres = {float(cn): float(acres) for cn, acres in acres_by_cn(subcatchment).items()}
        self.tc_h = time_of_concentration_h(subcatchment, two_year_in)
        self.arriving = unit_hydrograph(self.tc_h)
        self.ends_h = STORM_H + STEP_H * len(self.arriving)

    def hydrograph(self, rain_in: Series, timeline: Timeline) -> Series:
        """Return the flow at each time, from the rain that has fallen by each step."""
        acre_inches = np.zeros_like(rain_in)
        for cn, acres in self.acres.items():
            acre_inches += acres * runoff_in(rain_in, cn)
        excess_cfs = np.maximum(np.diff(acre_inches), 0) * (SQ_FT_AN_ACRE / 12 / (STEP_H * 3600))
        arrived, flows = np.convolve(excess_cfs, self.arriving), timeline.zeros()
        flows[1 : len(arrived) + 1] = arrived
        return flows
