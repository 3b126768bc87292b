"""Seeded random ponds, routed by the portal and by EPA SWMM. For the tests and the benchmark."""

from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from time import process_time
from typing import Any, NamedTuple

import numpy as np
from swmm.toolkit import shared_enum, solver

from scripts.swmm_input import DEPTH_FT, swmm_input
from standards.choices import Distribution
from standards.drainage import Pond, Subcatchment
from standards.hydrology.ponds import PondTable
from standards.hydrology.routing import LevelPool
from standards.hydrology.runoff import Runoff
from standards.hydrology.storms import fraction_fallen
from standards.hydrology.timeline import Phase, Series, Timeline
from standards.outlets import Outlet

HOURS, STEP_S = 48, 30
TIMELINE = Timeline(Phase(STEP_S / 3600, HOURS * 3600 // STEP_S))
OWN_TIMELINE = Timeline.covering(27)  # as the portal runs a plan


@dataclass
class Trial:
    pond: Pond
    hours: Series
    inflow_cfs: Series


class Routed(NamedTuple):
    peak_cfs: float
    peak_depth_ft: float
    seconds: float
    loop_seconds: float = 0  # SWMM's routing loop alone


def random_trial(seed: int) -> Trial:
    pick = Random(seed)
    acres = round(pick.uniform(2, 30), 1)
    covers = [{"acres": acres, "cn": pick.randint(70, 95)}]
    runoff = Runoff(
        Subcatchment.model_validate({"name": "S", "tc_min": pick.randint(6, 40), "covers": covers}), None
    )
    timeline = Timeline.covering(runoff.ends_h)
    inflow = runoff.hydrograph(
        fraction_fallen(Distribution.TYPE_II) * pick.choice([2.82, 4.12, 6.89]), timeline
    )
    floor = round(acres * pick.uniform(800, 2500))
    stages = [
        {"elevation_ft": depth, "area_sf": round(floor * (1 + depth / 12) ** 2)}
        for depth in range(0, DEPTH_FT + 1, 2)
    ]
    outlets: list[dict[str, Any]] = [
        {"type": "orifice", "invert_ft": 0, "diameter_in": pick.choice([3, 4, 6, 8, 12, 15])}
    ]
    crest = round(pick.uniform(1.5, 4), 1)
    if pick.random() < 0.5:
        outlets.append(
            {"type": "weir", "invert_ft": crest, "length_ft": pick.randint(2, 20), "coefficient": 3.2}
        )
    else:
        outlets.append({"type": "v_notch", "invert_ft": crest, "angle_deg": pick.choice([60, 90, 120])})
    pond = Pond.model_validate({"name": "P", "drains_to": "Out", "stages": stages, "outlets": outlets})
    within = timeline.hours <= HOURS
    return Trial(pond, timeline.hours[within], inflow[within])


def built_trial(seed: int) -> Trial:
    """Return a pond as engineers build them, of the volumes and outlets that SWMM can model too."""
    trial, pick = random_trial(seed), Random(-seed)
    side = round(float((trial.pond.stages or [])[0].area_sf or 0) ** 0.5)
    box = {"type": "prismatoid", "invert_ft": 0, "height_ft": DEPTH_FT}
    stone = box | {"name": "Stone", "width_ft": side, "length_ft": 2 * side, "voids_pct": 40}
    buried = {"inside": "Stone", "invert_ft": 0.5}
    volumes: list[dict[str, Any]] = [
        [stone, buried | {"type": "chamber", "height_in": 45, "storage_cf": 110, "count": side**2 // 40}],
        [stone, buried | {"type": "pipe", "diameter_in": 48, "length_ft": 2 * side, "count": side // 7}],
        [box | {"width_ft": side, "length_ft": side, "side_slope": 3}],
        [box | {"type": "cylinder", "diameter_ft": side, "side_slope": 4}],
    ][seed % 4]
    crest = round(pick.uniform(2, 4), 1)
    opening = {
        "width_in": pick.choice([6, 12]),
        "height_in": pick.choice([4, 6]),
        "count": pick.randint(1, 3),
    }
    spillways: list[dict[str, Any]] = [
        {"type": "riser", "width_in": 24, "height_in": 24},
        {"type": "weir", "length_ft": pick.randint(6, 20), "end_contractions": 2},
        {"type": "v_notch", "angle_deg": 90, "length_ft": pick.randint(2, 8)},
    ]
    outlets = [{"type": "orifice", "invert_ft": 0, **opening}, spillways[seed % 3] | {"invert_ft": crest}]
    if len(volumes) == 1:  # SWMM would soak over only the voids of stone
        outlets.append({"type": "exfiltration", "rate_in_per_h": pick.choice([0.5, 1.63])})
    pond = Pond.model_validate({"name": "P", "drains_to": "Out", "volumes": volumes, "outlets": outlets})
    return replace(trial, pond=pond)


def with_swmm_orifice(trial: Trial) -> Trial:
    """Return the trial with its orifice as a rating table of SWMM's own equation.

    SWMM takes a part-full orifice as a weir that meets the full-orifice flow at the crown.
    """
    orifice, spillway = trial.pond.outlets or []
    diameter = float(orifice.diameter_in or 0) / 12
    heads = np.geomspace(0.001, DEPTH_FT, 300)
    full = 0.6 * np.pi * diameter**2 / 4 * np.sqrt(2 * 32.2 * (np.maximum(heads, diameter) - diameter / 2))
    flows = full * np.minimum(heads / diameter, 1) ** 1.5
    points = [
        {"elevation_ft": head, "flow_cfs": flow}
        for head, flow in zip(heads.tolist(), flows.tolist(), strict=True)
    ]
    outlets = [Outlet.model_validate({"type": "rating", "points": points}), spillway]
    return replace(trial, pond=trial.pond.model_copy(update={"outlets": outlets}))


def by_portal(trial: Trial, timeline: Timeline = TIMELINE) -> Routed:
    """Route the trial with the portal's engine.

    The time covers building the pond's table and resampling the inflow, as well as routing.
    """
    began = process_time()
    table = PondTable(trial.pond)
    inflow = np.interp(timeline.hours, trial.hours, trial.inflow_cfs)
    course = LevelPool(table.depths, table.storage, table.outflow, timeline).route(inflow, 0)
    peaks = float(course.of(table.flows["Out"]).max()), course.highest(table.depths)
    return Routed(*peaks, process_time() - began)


def by_swmm(trial: Trial, folder: Path) -> Routed:
    """Route the trial with SWMM.

    The time covers reading the model and routing it. No results are saved, and no report is written.
    """
    (folder / "pond.inp").write_text(swmm_input(trial.pond, trial.hours, trial.inflow_cfs, STEP_S))
    opened = process_time()
    solver.swmm_open(*(str(folder / f"pond.{kind}") for kind in ("inp", "rpt", "out")))
    solver.swmm_start(False)
    began = process_time()
    solver.swmm_stride(HOURS * 3600)
    ended = process_time()
    # Every outlet peaks with the level, so their peaks add.
    links = range(solver.project_get_count(shared_enum.ObjectType.LINK))
    peak = sum(solver.link_get_stats(link).maxFlow for link in links)
    depth = solver.node_get_stats(0).maxDepth
    solver.swmm_end()
    solver.swmm_close()
    return Routed(peak, depth, ended - opened, ended - began)
