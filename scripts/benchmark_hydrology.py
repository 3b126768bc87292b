"""Usage: .venv/bin/python -m scripts.benchmark_hydrology"""

import json
import tracemalloc
from io import BytesIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from timeit import repeat
from typing import Any

from scripts.swmm_ponds import HOURS, STEP_S, by_portal, by_swmm, random_trial
from standards.check import check_plan
from standards.importers.plan_file import read_plan_file

PONDS, REPEATS = 50, 7
SAMPLE = Path(__file__).parent.parent / "somerset/portal/demo/commercial-site.json"


def against_swmm() -> None:
    ours = theirs = 0.0
    differences = []
    with TemporaryDirectory() as folder:
        for trial in map(random_trial, range(PONDS)):
            runs = [(by_portal(trial), by_swmm(trial, Path(folder))) for _ in range(REPEATS)]
            ours += median(portal.seconds for portal, _ in runs)
            theirs += median(swmm.seconds for _, swmm in runs)
            differences.append(abs(runs[0][0].peak_cfs / runs[0][1].peak_cfs - 1))
    print(f"{PONDS} ponds, {HOURS} hours at a {STEP_S} s step, median of {REPEATS} runs each")
    print(
        f"  a pond: portal {ours / PONDS * 1000:.2f} ms, SWMM {theirs / PONDS * 1000:.2f} ms, "
        f"{theirs / ours:.1f} times as fast"
    )
    print(
        f"  peak outflow differs by {median(differences):.2%} at the median and {max(differences):.2%} at "
        "most"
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
