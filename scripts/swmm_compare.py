"""Compare each pond that the portal imports with EPA SWMM's own engine, over a folder of models.

Exits 1 if a volume is over 5% apart, or if a flow is over 25% apart and no experiment explains it.
"""

import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Iterator
from copy import deepcopy
from io import BytesIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from scripts import swmm_engine as engine
from scripts.swmm_engine import LINKS, NODES, Sections
from standards.choices import Stage
from standards.drainage import Pond
from standards.hydrology.gaps import CannotCompute
from standards.hydrology.ponds import SOAKS_AWAY, PondTable
from standards.hydrology.storage import Storage
from standards.importers.swmm.model import read_model
from standards.importers.swmm.placing import place
from standards.importers.swmm.routes import OUTSIDE_WATER
from standards.problems import PlanRefused

SHARES_OF_DEPTH = (0.25, 0.5, 0.75, 1)
MOST_APART = {"volume": 0.05, "flow": 0.25}
LEAST = {"volume": 1, "flow": 0.01}  # cu ft and cfs. A difference is a share of at least this much
UNEXPLAINED = "UNEXPLAINED"


class Pair(NamedTuple):
    what: str
    depth_ft: float
    ours: float
    swmms: float
    why: str = UNEXPLAINED
    without_cause: float | None = None  # SWMM's flow in the experiment that explains the difference

    def __str__(self) -> str:
        figures = f"{self.what} at {self.depth_ft:.2f} ft is {self.ours:,.2f}, and SWMM's {self.swmms:,.2f}"
        return f"{figures}: {self.why}" + (
            "" if self.without_cause is None else f" ({self.without_cause:,.2f} without that)"
        )

    @property
    def apart(self) -> float:
        return abs(self.ours - self.swmms) / max(abs(self.swmms), LEAST[self.what])

    @property
    def agrees(self) -> bool:
        return self.apart <= MOST_APART[self.what]


def _outlets(part: Sections) -> list[list[str]]:
    pond = part["STORAGE"][0][0].upper()
    return [link for name in LINKS for link in part[name] if link[1].upper() == pond]


def _as_culverts(part: Sections) -> None:
    """Route by dynamic wave, with inlet control and an exit loss in each round conduit."""
    part["OPTIONS"].append(["FLOW_ROUTING", "DYNWAVE"])
    losses = {row[0].upper(): row for row in part["LOSSES"]}
    conduits = {row[0].upper() for row in part["CONDUITS"]}
    for section in part["XSECTIONS"]:
        if (name := section[0].upper()) in conduits and section[1].upper() == "CIRCULAR":
            section[6:] = [*(section[6:7] or ["1"]), "3"]  # the code for a projecting groove end
            losses.setdefault(name, [section[0], "0", "0", "0"])[2] = "1"
    part["LOSSES"] = list(losses.values())


def _discharging_freely(part: Sections) -> None:
    """End each of the pond's links at a free outfall of its own."""
    floors = {row[0].upper(): row[1] for name in NODES for row in part[name]}
    links = _outlets(part)
    part["OUTFALLS"] = [[f"Free{at}", floors[link[2].upper()], "FREE"] for at, link in enumerate(links)]
    for link, outfall in zip(links, part["OUTFALLS"], strict=True):
        link[2] = outfall[0]
    part["JUNCTIONS"], part["DIVIDERS"], part["STORAGE"] = [], [], part["STORAGE"][:1]
    for name in (*LINKS, "XSECTIONS", "LOSSES"):
        part[name] = [row for row in part[name] if row[0].upper() in {link[0].upper() for link in links}]


def _sealed(part: Sections) -> None:
    """Let no junction overflow."""
    part["JUNCTIONS"] = [[*[*row, "0"][:3], "0", "1000"] for row in part["JUNCTIONS"]]


EXPERIMENTS: dict[str, list[Callable[[Sections], None]]] = {
    "SWMM's conduit has no entrance or exit": [_as_culverts],
    "a manhole below overflows in SWMM": [_sealed],
    "backwater from the network below": [_discharging_freely],
    "both the conduit and backwater": [_as_culverts, _discharging_freely],
}


def _explained(pair: Pair, part: Sections, folder: Path) -> Pair:
    """Name the first cause whose removal brings SWMM's flow near the portal's, or carries it past."""
    for cause, changes in EXPERIMENTS.items():
        changed = deepcopy(part)
        for change in changes:
            change(changed)
        cfs = engine.outflow_cfs(changed, pair.depth_ft, folder)
        if pair._replace(swmms=cfs).agrees or min(cfs, pair.swmms) < pair.ours < max(cfs, pair.swmms):
            return pair._replace(why=cause, without_cause=cfs)
    return pair


def volumes(pond: Pond, part: Sections, folder: Path) -> Iterator[Pair]:
    """Compare what is stored, at shares of MaxDepth and at the portal's top if that is higher."""
    if pond.storage:
        storage = Storage(pond)
        depths = _depths_ft(part)
        if storage.top > depths[-1] + 0.01:
            depths.append(storage.top - 0.001)
        for depth, ours in zip(depths, storage.stored(np.minimum(depths, storage.top)).tolist(), strict=True):
            yield Pair("volume", depth, ours, engine.volume_cf(part, depth, folder))


def flows(table: PondTable, part: Sections, folder: Path) -> Iterator[Pair]:
    """Compare what is discharged, at each depth that is above the tailwater."""
    discharge = table.outflow - table.flows.get(SOAKS_AWAY, 0)
    floor_ft = float(part["STORAGE"][0][1]) * engine.feet_of(part)
    for depth in _depths_ft(part):
        if table.pond.tailwater_ft is None or floor_ft + depth > table.pond.tailwater_ft:
            ours = float(np.interp(floor_ft + depth - float(table.bottom), table.depths, discharge))
            pair = Pair("flow", depth, ours, engine.outflow_cfs(part, depth, folder))
            yield pair if pair.agrees else _explained(pair, part, folder)


def _depths_ft(part: Sections) -> list[float]:
    return [share * float(part["STORAGE"][0][2]) * engine.feet_of(part) for share in SHARES_OF_DEPTH]


def compare(path: Path, folder: Path) -> Iterator[tuple[Pond, str, list[Pair]]]:
    """Yield each pond of a model, with its gap if it has one, and its figures beside SWMM's."""
    with path.open("rb") as file:
        place(read_model(file), Stage.POST)  # so that a refusal names the file's own line
    # An inflow makes a gap, and has no bearing on what a pond holds or passes at a given level.
    sections = engine.sections_of(path)
    dry = {name: rows for name, rows in sections.items() if name not in OUTSIDE_WATER}
    ponds = place(read_model(BytesIO(engine.text_of(dry))), Stage.POST).plan.ponds or []
    for pond, unit in zip(ponds, sections["STORAGE"], strict=True):
        part, gap = engine.from_pond_down(sections, unit), pond.unread
        pairs = list(volumes(pond, part, folder))
        try:
            pairs += [] if gap else flows(PondTable(pond), part, folder)
        except CannotCompute as why:
            gap = str(why)
        yield pond, gap, pairs


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--gaps", action="store_true", help="also print each pond that is a named gap")
    options = parser.parse_args()
    counts, compared = Counter[str](), list[Pair]()
    with TemporaryDirectory() as scratch:
        for path in sorted(path for path in options.folder.rglob("*") if path.suffix.lower() == ".inp"):
            counts["models"] += 1
            try:
                for pond, gap, pairs in compare(path, Path(scratch)):
                    counts.update({"ponds": 1, "named gaps": int(bool(gap))})
                    compared += pairs
                    if gap and options.gaps:
                        print(f"{path.name}, {pond.name}: a gap: {gap}")
                    for pair in (pair for pair in pairs if not pair.agrees):
                        print(f"{path.name}, {pond.name}: {pair}")
            except (PlanRefused, engine.Refused) as why:
                by = "the portal" if isinstance(why, PlanRefused) else "SWMM"
                counts[f"refused by {by}"] += 1
                print(f"{path.name}: refused by {by}: {why}")
    print(", ".join(f"{name}: {count}" for name, count in counts.items()) or "The folder has no .inp file.")
    for what, most in MOST_APART.items():
        if pairs := [pair for pair in compared if pair.what == what]:
            apart = [pair.apart for pair in pairs]
            causes = Counter(pair.why for pair in pairs if not pair.agrees)
            print(
                f"{len(pairs)} {what}s: {median(apart):.1%} apart at the median, {max(apart):.1%} at most, "
                f"{causes.total()} over {most:.0%}",
                *(f"\n  {count}: {cause}" for cause, count in causes.most_common()),
            )
    sys.exit(not counts or any(not pair.agrees and pair.why == UNEXPLAINED for pair in compared))


if __name__ == "__main__":
    main()
