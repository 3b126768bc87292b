"""Time the routing of ponds against EPA SWMM's, and the whole check of plans, in processor time.

Usage: .venv/bin/python -m scripts.benchmark_hydrology
"""

import json
import tracemalloc
from collections.abc import Callable
from functools import partial
from io import BytesIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time
from timeit import repeat
from typing import Any

import numpy as np

from scripts.swmm_ponds import (
    HOURS,
    OWN_TIMELINE,
    STEP_S,
    Routed,
    Trial,
    built_trial,
    by_portal,
    by_swmm,
    random_trial,
)
from somerset.demo.subdivision_plan import subdivision_plan
from standards.check import check_plan
from standards.importers.hydrocad.placing import ReportImport
from standards.importers.hydrocad.report import read_report
from standards.importers.hydrocad.suggestions import suggested_parts
from standards.importers.plan_file import read_plan_file

PONDS, REPEATS = 50, 7
REPORT = Path(__file__).parent.parent / "tests/data/hydrocad-chambers.txt"
SAMPLE = Path(__file__).parent.parent / "somerset/demo/commercial-site.json"


def _timed(route: Callable[[], Routed]) -> Routed:
    """Return the median of several runs in a row, as timeit takes them."""
    return Routed(*np.median([route() for _ in range(REPEATS)], axis=0))


def against_swmm(title: str = "A pond", make: Callable[[int], Trial] = random_trial) -> None:
    times, differences = [], []
    with TemporaryDirectory() as folder:
        for trial in map(make, range(PONDS)):
            same, usual = _timed(partial(by_portal, trial)), _timed(partial(by_portal, trial, OWN_TIMELINE))
            swmm = _timed(partial(by_swmm, trial, Path(folder)))
            times.append((same.seconds, usual.seconds, swmm.seconds, swmm.loop_seconds))
            differences.append(abs(usual.peak_cfs / swmm.peak_cfs - 1))
    same_step, own_step, whole, loop = 1000 * np.mean(times, axis=0)
    print(f"{title}: mean of {PONDS}, each the median of {REPEATS} runs")
    print(f"  SWMM, {HOURS} hours at {STEP_S} s: {whole:.2f} ms, of which its routing loop is {loop:.2f} ms")
    for name, taken in (("the same hours and step", same_step), ("its own steps, for 31 days", own_step)):
        print(
            f"  portal, {name}: {taken:.2f} ms, {whole / taken:.1f} times as fast ({loop / taken:.1f} "
            "times the loop)"
        )
    print(
        f"  peak outflow: median difference {median(differences):.2%}, largest {max(differences):.2%}, "
        f"{sum(difference > 0.03 for difference in differences)} over 3%"
    )


def plan_file(scale: int) -> bytes:
    """Return a plan with 20 subcatchments, 5 ponds and a discharge point for each unit of scale.

    They are the sample plan's parts. Each pond is the sample report's, with five volumes and seven outlets.
    """
    plan: dict[str, Any] = json.loads(SAMPLE.read_text())
    point, before, after = plan["discharge_points"][0], plan["subcatchments"][0], plan["subcatchments"][2]
    with REPORT.open("rb") as file:
        report = read_report(file)
    pond = ReportImport(report, suggested_parts(report)).plan.as_data()["ponds"][0]
    plan["discharge_points"] = [point | {"name": f"Point {n}"} for n in range(scale)]
    plan["ponds"] = [
        pond | {"name": f"Pond {n}", "drains_to": f"Point {n // 5}" if n % 5 == 4 else f"Pond {n + 1}"}
        for n in range(5 * scale)
    ]
    plan["subcatchments"] = [
        *(
            before | {"name": f"E{n}", "drains_to": f"Point {n // 10}", "tc_min": 15 + n % 10}
            for n in range(10 * scale)
        ),
        *(
            after | {"name": f"P{n}", "drains_to": f"Pond {n // 2}", "tc_min": 6 + n % 10}
            for n in range(10 * scale)
        ),
    ]
    return json.dumps(plan).encode()


def whole_check(title: str, content: bytes) -> tuple[float, int]:
    def run() -> None:
        check_plan(read_plan_file(BytesIO(content)))

    seconds = median(repeat(run, "import gc; gc.enable()", process_time, repeat=REPEATS, number=1))
    tracemalloc.start()
    run()
    memory = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"  {title}: {seconds * 1000:.0f} ms, {memory / 1e6:.2f} MB")
    return seconds, memory


if __name__ == "__main__":
    against_swmm("A pond of stages, an orifice and a weir", random_trial)
    against_swmm("A pond of volumes, openings, a spillway and exfiltration", built_trial)
    print("Reading and fully checking a plan")
    whole_check("The sample subdivision", json.dumps(subdivision_plan().as_data()).encode())
    small, large, _ = (
        whole_check(f"{20 * scale} subcatchments, {5 * scale} ponds", plan_file(scale))
        for scale in (1, 10, 100)
    )
    print(
        f"  ten times the first costs {large[0] / small[0]:.1f} times the time and "
        f"{large[1] / small[1]:.1f} times the memory"
    )
