"""Usage: .venv/bin/python -m scripts.benchmark_hydrology"""

import json
import tracemalloc
from io import BytesIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from timeit import repeat
from typing import Any

import numpy as np

from scripts.swmm_ponds import (
    HOURS,
    OWN_TIMELINE,
    STEP_S,
    by_portal,
    by_swmm,
    random_trial,
    with_swmm_orifice,
)
from standards.check import check_plan
from standards.importers.plan_file import read_plan_file

PONDS, REPEATS = 50, 7
SAMPLE = Path(__file__).parent.parent / "somerset/portal/demo/commercial-site.json"


def against_swmm() -> None:
    times, differences, like_for_like = [], [], []
    with TemporaryDirectory() as folder:
        for trial in map(random_trial, range(PONDS)):
            runs = [
                (by_portal(trial), by_portal(trial, OWN_TIMELINE), by_swmm(trial, Path(folder)))
                for _ in range(REPEATS)
            ]
            times.append(
                np.median([(a.seconds, b.seconds, c.seconds, c.loop_seconds) for a, b, c in runs], axis=0)
            )
            _, ours, theirs = runs[0]
            differences.append(abs(ours.peak_cfs / theirs.peak_cfs - 1))
            like_for_like.append(
                abs(by_portal(with_swmm_orifice(trial), OWN_TIMELINE).peak_cfs / theirs.peak_cfs - 1)
            )
    same_step, own_step, whole, loop = 1000 * np.mean(times, axis=0)
    print(f"A pond: mean of {PONDS}, each the median of {REPEATS} runs")
    print(f"  SWMM, {HOURS} hours at {STEP_S} s: {whole:.2f} ms, of which its routing loop is {loop:.2f} ms")
    for name, taken in (("the same hours and step", same_step), ("its own steps, for 31 days", own_step)):
        print(
            f"  portal, {name}: {taken:.2f} ms, {whole / taken:.1f} times as fast ({loop / taken:.1f} "
            "times the loop)"
        )
    for name, each in (("as built", differences), ("with SWMM's orifice equation", like_for_like)):
        print(
            f"  peak outflow, {name}: median difference {median(each):.2%}, largest {max(each):.2%}, "
            f"{sum(d > 0.03 for d in each)} over 3%"
        )


def plan_file(scale: int) -> bytes:
    """The sample plan's parts, as 20 subcatchments, 5 ponds and a discharge point for each unit of scale."""
    plan: dict[str, Any] = json.loads(SAMPLE.read_text())
    point, before, after, pond = (
        plan["discharge_points"][0],
        plan["subcatchments"][0],
        plan["subcatchments"][2],
        plan["ponds"][1],
    )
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


def whole_check(scale: int) -> tuple[float, int]:
    content = plan_file(scale)

    def run() -> None:
        check_plan(read_plan_file(BytesIO(content)))

    seconds = median(repeat(run, "import gc; gc.enable()", repeat=REPEATS, number=1))
    tracemalloc.start()
    run()
    memory = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"  {20 * scale} subcatchments, {5 * scale} ponds: {seconds * 1000:.0f} ms, {memory / 1e6:.2f} MB")
    return seconds, memory


if __name__ == "__main__":
    against_swmm()
    print("Reading and fully checking a plan")
    small, large, _ = map(whole_check, (1, 10, 100))
    print(
        f"  ten times the first costs {large[0] / small[0]:.1f} times the time and "
        f"{large[1] / small[1]:.1f} times the memory"
    )
