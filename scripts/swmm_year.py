"""Seeded ponds through a year, by the portal and by EPA SWMM, with the same inflows and the same settling.

Usage: .venv/bin/python -m scripts.swmm_year [DESIGNS]"""

import sys
from datetime import datetime, time, timedelta
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any, NamedTuple

import numpy as np
from swmm.toolkit import solver

from standards.average_year.estimate import AS_SET, estimate
from standards.average_year.settings import Settings
from standards.average_year.site import CF_AN_ACRE_INCH, LB_A_CF_AT_1_MG_PER_L
from standards.average_year.weather import weather_in
from standards.choices import Stage
from standards.hydrology.network import Network
from standards.plan import FORMAT, Plan
from standards.validation import validate_plan

DEEP_FT, SETTINGS = 12, Settings()


class Design(NamedTuple):
    acres: float
    floor_sf: int
    flare_sf: int  # more for each foot of depth
    orifice_ft: float
    orifice_in: int
    soaks_in_per_h: float

    @classmethod
    def seeded(cls, seed: int) -> "Design":
        """Return a random design. An even seed gives a wet pond, and an odd one a pond that soaks away."""
        pick = Random(seed)
        acres = round(pick.uniform(1, 15), 1)
        floor = round(acres * pick.uniform(300, 2500))
        rate = pick.choice([0.2, 0.5, 1.63]) * (seed % 2)
        return cls(
            acres, floor, floor // 7, pick.choice([0.5, 1] if rate else [2, 4]), pick.choice([3, 6, 12]), rate
        )

    def as_plan(self, **pond: Any) -> Plan:
        outlets = [
            {"type": "orifice", "invert_ft": self.orifice_ft, "diameter_in": self.orifice_in},
            {"type": "weir", "invert_ft": self.orifice_ft + 2, "length_ft": 10, "coefficient": 3.2},
            *[{"type": "exfiltration", "rate_in_per_h": self.soaks_in_per_h}] * bool(self.soaks_in_per_h),
        ]
        stages = [
            {"elevation_ft": depth, "area_sf": self.floor_sf + self.flare_sf * depth}
            for depth in (0, DEEP_FT)
        ]
        land = {
            "name": "Lot",
            "stage": "post",
            "drains_to": "Pond",
            "tc_min": 6,
            "covers": [{"cover": "impervious", "acres": self.acres, "cn": 98}],
        }
        ponds = [
            {
                "name": "Pond",
                "stage": "post",
                "drains_to": "Out",
                "stages": stages,
                "outlets": outlets,
                **pond,
            }
        ]
        return validate_plan(
            {"format": FORMAT, "discharge_points": [{"name": "Out"}], "subcatchments": [land], "ponds": ponds}
        )


class Year(NamedTuple):
    soaked_cf: float
    removed_pct: float
    seconds: float


def by_portal(design: Design) -> Year:
    plan, began = design.as_plan(), process_time()
    year = estimate(plan, [Network(plan, stage) for stage in Stage], SETTINGS, variations=AS_SET)
    assert year.post is not None
    return Year(year.post.soaked_cf, year.removed_pct or 0, process_time() - began)


def _inflow(design: Design) -> list[str]:
    """Return the year's runoff as the lines of a SWMM time series.

    SWMM draws a line between points, so each change of flow has a point on either side of it.
    """
    (weather,) = weather_in(SETTINGS.record)
    cfs = (
        weather.off_pavement_in(SETTINGS.held_on_pavement_in)
        * design.acres
        * CF_AN_ACRE_INCH
        / (3600 * weather.hours)
    )
    ends = weather.hours.cumsum()
    changes = ((ends[at], cfs[at], cfs[at + 1]) for at in np.flatnonzero(np.abs(np.diff(cfs)) > 1e-9))
    return [
        line
        for hour, was, now in changes
        for line in (f"Runoff {hour - 0.001:.3f} {was:.6f}", f"Runoff {hour + 0.001:.3f} {now:.6f}")
    ]


def swmm_input(design: Design, step_s: int) -> str:
    start = datetime.combine(SETTINGS.record.first_day, time())
    floor, flare, classes = design.floor_sf, design.flare_sf, dict(enumerate(SETTINGS.particles))
    mean_depth = f"(0.00001+DEPTH*({floor}+{flare / 2}*DEPTH)/({floor}+{flare}*DEPTH))"
    soaks = f" 0 {design.soaks_in_per_h} 0" * bool(design.soaks_in_per_h)
    sections = {
        "OPTIONS": [
            *("FLOW_UNITS CFS", "FLOW_ROUTING KINWAVE", f"ROUTING_STEP {step_s}", "REPORT_STEP 24:00:00"),
            *(f"START_DATE {start:%m/%d/%Y}", f"END_DATE {start + timedelta(SETTINGS.record.days):%m/%d/%Y}"),
        ],
        "STORAGE": [
            f"Pond 0 {DEEP_FT} {0 if soaks else design.orifice_ft} FUNCTIONAL {flare} 1 {floor} 0 0{soaks}"
        ],
        "OUTFALLS": ["Low -10 FREE", "High -10 FREE"],
        "ORIFICES": [f"Orifice Pond Low SIDE {design.orifice_ft} 0.6"],
        "WEIRS": [f"Weir Pond High TRANSVERSE {design.orifice_ft + 2} 3.2"],
        "XSECTIONS": [f"Orifice CIRCULAR {design.orifice_in / 12} 0 0 0", f"Weir RECT_OPEN {DEEP_FT} 10 0 0"],
        "POLLUTANTS": [f"Class{at} MG/L 0 0 0 0" for at in classes],
        "TREATMENT": [
            f"Pond Class{at} C = Class{at}*exp(-{particle.settles_ft_per_h}/{mean_depth}*DT/3600)"
            for at, particle in classes.items()
        ],
        "INFLOWS": [
            "Pond FLOW Runoff",
            *(f'Pond Class{at} "" CONCEN 1 1 {particle.share_pct}' for at, particle in classes.items()),
        ],
        "TIMESERIES": _inflow(design),
    }
    return "".join(f"[{name}]\n" + "\n".join(lines) + "\n" for name, lines in sections.items())


def by_swmm(design: Design, folder: Path, step_s: int = 60) -> Year:
    (folder / "year.inp").write_text(swmm_input(design, step_s))
    began = process_time()
    solver.swmm_open(*(str(folder / f"year.{kind}") for kind in ("inp", "rpt", "out")))
    solver.swmm_start(False)
    solver.swmm_stride(SETTINGS.record.days * 86_400)
    seconds = process_time() - began
    soaked, arrived = solver.storage_get_stats(0).exfilLosses, solver.node_get_total_inflow(0)
    discharged_lb = sum(
        solver.outfall_get_stats(node).get_totalLoad(at)
        for node in (1, 2)
        for at in range(len(SETTINGS.particles))
    )
    solver.swmm_end()
    solver.swmm_close()
    return Year(soaked, 100 - 100 * discharged_lb / (arrived * 100 * LB_A_CF_AT_1_MG_PER_L), seconds)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        designs = [Design.seeded(seed) for seed in range(int(sys.argv[1]) if sys.argv[1:] else 30)]
        pairs = [(by_portal(design), by_swmm(design, Path(scratch))) for design in designs]
    for design, (portal, swmm) in zip(designs, pairs, strict=True):
        print(
            f"{tuple(design)}: soaked {portal.soaked_cf:,.0f} and {swmm.soaked_cf:,.0f}; removed "
            f"{portal.removed_pct:.1f} and {swmm.removed_pct:.1f}"
        )
    soaked = max(abs(portal.soaked_cf / swmm.soaked_cf - 1) for portal, swmm in pairs if swmm.soaked_cf)
    print(f"Infiltration differs by {soaked:.1%} at most.")
    removed = max(abs(portal.removed_pct - swmm.removed_pct) for portal, swmm in pairs)
    print(f"Removal differs by {removed:.1f} points at most.")
    year_ms = median(portal.seconds for portal, _ in pairs) * 1000
    ratio = median(swmm.seconds / portal.seconds for portal, swmm in pairs)
    print(f"At the median, a year takes {year_ms:.0f} ms, and SWMM {ratio:.0f} times as long.")
