"""Seeded reaches and culverts, routed by the portal and by EPA SWMM's dynamic wave.

Usage: .venv/bin/python -m scripts.swmm_reaches
"""

from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from swmm.toolkit import solver

from scripts.swmm_engine import Sections, text_of
from scripts.swmm_ponds import OWN_TIMELINE, Trial, by_portal, random_trial
from standards.choices import CulvertShape
from standards.drainage import Pond, Reach
from standards.hydrology.reaches import ReachTable
from standards.hydrology.timeline import Series

SEEDS, APART = 30, 0.05
SEGMENTS, STEP_S, HOURS = 8, 2, 16  # SWMM runs until well after every peak
# SWMM's name for each shape, its code for a square edge in a headwall, and a usual span over rise.
BARRELS = {
    CulvertShape.BOX: ("RECT_CLOSED", 10, 1.5),
    CulvertShape.ARCH: ("ARCH", 36, 1.5),
    CulvertShape.ELLIPSE: ("HORIZ_ELLIPSE", 30, 1.6),
}


class Comparison(NamedTuple):
    what: str
    inflow_cfs: float
    portal_cfs: float
    swmm_cfs: float
    in_segments_cfs: float | None = None  # the portal's, with a reach cut up as SWMM's is

    @property
    def apart(self) -> float:
        return self.portal_cfs / self.swmm_cfs - 1


def _reach(pick: Random, peak_cfs: float, is_pipe: bool) -> Reach:
    """Return the smallest pipe, or the shallowest channel, of a usual size that carries the peak."""
    along = {"length_ft": pick.randrange(200, 1501, 50), "slope": pick.choice([0.005, 0.01, 0.02, 0.04])}
    sizes: list[dict[str, float]] = [{"n": 0.013, "diameter_in": inches} for inches in range(12, 97, 3)]
    if not is_pipe:
        bed = {"n": pick.choice([0.03, 0.045, 0.08]), "bottom_width_ft": pick.randint(2, 8), "side_slope": 3}
        sizes = [bed | {"depth_ft": feet} for feet in range(1, 9)]
    reaches = (Reach.model_validate(along | size) for size in sizes)
    return next(reach for reach in reaches if ReachTable(reach).capacity_cfs > 1.1 * peak_cfs)


def _reach_model(reach: Reach) -> dict[str, list[str]]:
    length, fall = float(reach.length_ft or 0) / SEGMENTS, float(reach.slope or 0)
    section = f"CIRCULAR {(reach.diameter_in or 0) / 12} 0 0 0"
    if reach.is_channel:
        section = (
            f"TRAPEZOIDAL {reach.depth_ft} {reach.bottom_width_ft} {reach.side_slope} {reach.side_slope}"
        )
    nodes = ["In", *(f"J{at}" for at in range(1, SEGMENTS)), "Out"]
    return {
        "JUNCTIONS": [f"{node} {(SEGMENTS - at) * length * fall} 30" for at, node in enumerate(nodes[:-1])],
        "OUTFALLS": ["Out 0 NORMAL"],
        "CONDUITS": [f"From{up} {up} {down} {length} {reach.n} 0 0" for up, down in pairwise(nodes)],
        "XSECTIONS": [f"From{node} {section}" for node in nodes[:-1]],
    }


def _crossing(
    pick: Random, trial: Trial, shape: CulvertShape, has_barrel: bool
) -> tuple[Pond, dict[str, list[str]]]:
    """Return a road's culvert with the low ground behind it, as a pond and as SWMM's model.

    A culvert with no barrel is under inlet control, so SWMM's is short and steep.
    """
    name, code, flatness = BARRELS[shape]
    rise_in = 6 * max(round(2 * (trial.inflow_cfs.max() / flatness / pick.uniform(3, 6)) ** 0.4), 2)
    length, slope = (
        (pick.randrange(40, 121, 10), pick.choice([0.005, 0.01, 0.02])) if has_barrel else (40, 0.03)
    )
    culvert: dict[str, Any] = {"type": "culvert", "shape": shape, "invert_ft": 0}
    culvert |= {"width_in": flatness * rise_in, "height_in": rise_in}
    if has_barrel:
        culvert |= {
            "length_ft": length,
            "outlet_invert_ft": -length * slope,
            "n": 0.013,
            "entrance_loss": 0.5,
        }
    floor_sf = round(trial.inflow_cfs.max() * pick.uniform(20, 120))
    stages = [{"elevation_ft": 0, "area_sf": floor_sf}, {"elevation_ft": 20, "area_sf": 9 * floor_sf}]
    pond = Pond.model_validate({"name": "In", "drains_to": "Out", "stages": stages, "outlets": [culvert]})
    return pond, {
        "OUTFALLS": [f"Out {-length * slope} FREE"],
        "STORAGE": ["In 0 20 0 TABULAR Shape"],
        "CONDUITS": [f"Barrel In Out {length} 0.013 0 0"],
        "XSECTIONS": [f"Barrel {name} {rise_in / 12} {flatness * rise_in / 12} 0 0 1 {code}"],
        "LOSSES": ["Barrel 0.5 1 0"] * has_barrel,
        "CURVES": [f"Shape STORAGE 0 {floor_sf}", f"Shape 20 {9 * floor_sf}"],
    }


def _by_swmm(model: dict[str, list[str]], hours: Series, inflow_cfs: Series, folder: Path) -> float:
    """Return the peak flow in the model's last conduit."""
    options = ["FLOW_UNITS CFS", "FLOW_ROUTING DYNWAVE", f"ROUTING_STEP {STEP_S}", "THREADS 1"]
    options += ["START_DATE 01/01/2027", "END_DATE 01/01/2027", f"END_TIME {HOURS}:00"]
    series = [f"Runoff {hour:.4f} {cfs:.5f}" for hour, cfs in zip(hours, inflow_cfs, strict=True)]
    lines = {"OPTIONS": options, **model, "INFLOWS": ["In FLOW Runoff"], "TIMESERIES": series}
    sections: Sections = {name: [line.split() for line in rows] for name, rows in lines.items()}
    (folder / "reach.inp").write_bytes(text_of(sections))
    solver.swmm_open(*(str(folder / f"reach.{kind}") for kind in ("inp", "rpt", "out")))
    solver.swmm_start(False)
    solver.swmm_stride(HOURS * 3600)
    peak_cfs = float(solver.link_get_stats(len(model["CONDUITS"]) - 1).maxFlow)
    solver.swmm_end()
    solver.swmm_close()
    return peak_cfs


def _by_portal(reach: Reach, trial: Trial, segments: int) -> float:
    """Return the peak outflow of the reach, routed as this many equal ones in a row."""
    table = ReachTable(reach.model_copy(update={"length_ft": (reach.length_ft or 0) / segments}))
    flows = np.interp(OWN_TIMELINE.hours, trial.hours, trial.inflow_cfs)
    for _ in range(segments):
        flows = table.route(flows, OWN_TIMELINE).outflow
    return float(flows.max())


def compared(seed: int, folder: Path) -> Comparison:
    """Route one seeded storm both ways. The seed chooses a pipe, a channel or a shape of culvert in turn."""
    trial, pick, turn = random_trial(seed), Random(f"reach {seed}"), seed % 5
    peak_cfs, in_segments_cfs = float(trial.inflow_cfs.max()), None
    if turn < 2:
        reach = _reach(pick, peak_cfs, is_pipe=not turn)
        own_cfs, in_segments_cfs = (_by_portal(reach, trial, segments) for segments in (1, SEGMENTS))
        what = f"{'channel' if turn else 'pipe'}, {reach.length_ft} ft at {reach.slope}, n {reach.n}"
        model = _reach_model(reach)
    else:
        shape, has_barrel = list(BARRELS)[turn - 2], bool(seed // 5 % 2)
        pond, model = _crossing(pick, trial, shape, has_barrel)
        own_cfs = by_portal(Trial(pond, trial.hours, trial.inflow_cfs), OWN_TIMELINE).peak_cfs
        what = f"{shape} culvert, {'with its barrel' if has_barrel else 'inlet control'}"
    swmm_cfs = _by_swmm(model, trial.hours, trial.inflow_cfs, folder)
    return Comparison(what, peak_cfs, own_cfs, swmm_cfs, in_segments_cfs)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        comparisons = [compared(seed, Path(scratch)) for seed in range(SEEDS)]
    for seed, row in enumerate(comparisons):
        in_parts = f", in parts {row.in_segments_cfs / row.swmm_cfs - 1:+.1%}" if row.in_segments_cfs else ""
        print(
            f"{seed:2} {row.what:40} in {row.inflow_cfs:6.1f}, portal {row.portal_cfs:6.1f}, "
            f"SWMM {row.swmm_cfs:6.1f} cfs: {row.apart:+.1%}{in_parts}"
        )
    apart = [abs(row.apart) for row in comparisons]
    print(
        f"Median {median(apart):.1%}, largest {max(apart):.1%}, "
        f"{sum(by > APART for by in apart)} over {APART:.0%}"
    )
