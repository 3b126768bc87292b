"""What EPA SWMM's own engine makes of one pond in a model. It shares no code with the portal's reader."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean

from swmm.toolkit import solver
from swmm.toolkit.shared_enum import LinkResult, NodeResult

Rows = list[list[str]]
Sections = dict[str, Rows]
NODES = ("JUNCTIONS", "OUTFALLS", "STORAGE", "DIVIDERS")
LINKS = ("CONDUITS", "ORIFICES", "WEIRS", "OUTLETS", "PUMPS")
SHARED = ("CURVES", "TRANSECTS", "STREETS")
KEPT_OPTIONS = ("FLOW_UNITS", "FLOW_ROUTING", "LINK_OFFSETS", "MIN_SLOPE", "NORMAL_FLOW_LIMITED")
RUN = {"START_DATE": "01/01/2027", "END_DATE": "01/02/2027", "ROUTING_STEP": "1", "THREADS": "1"}
# These damp a small manhole's oscillation, and leave the flow that it settles to.
RUN |= {"SURCHARGE_METHOD": "SLOT", "MIN_SURFAREA": "200"}
CFS = {"CFS": 1, "GPM": 1 / 448.831, "MGD": 1 / 0.64632, "CMS": 35.3147, "LPS": 1 / 28.317, "MLD": 1 / 2.4466}
BOUNDLESS = "1e12"  # an area at which no outflow lowers the water
SETTLE_S, SAMPLES, SAMPLE_S = 3600, 20, 7


class Refused(Exception):
    """SWMM will not run the model."""


def sections_of(path: Path) -> Sections:
    sections: Sections = defaultdict(list)
    rows: Rows = []
    for line in path.read_bytes().decode("latin-1").split("\n"):
        words = re.findall(r'"[^"]*"|[^ \t\r]+', line.partition(";")[0])
        if words and words[0].startswith("["):
            rows = sections[words[0].strip("[]").upper()]
        elif words:
            rows.append(words)
    return sections


def text_of(sections: Sections) -> bytes:
    lines = (line for name, rows in sections.items() for line in (f"[{name}]", *map(" ".join, rows)))
    return "\n".join([*lines, ""]).encode("latin-1")


def option(sections: Sections, name: str, usual: str) -> str:
    return {row[0].upper(): row[-1].upper() for row in sections["OPTIONS"]}.get(name, usual)


def feet_of(sections: Sections) -> float:
    return 1 / 0.3048 if option(sections, "FLOW_UNITS", "CFS") in ("CMS", "LPS", "MLD") else 1


def from_pond_down(sections: Sections, pond: list[str]) -> Sections:
    """Return a dry model of the pond and all that lies below it. The pond is its first storage unit."""
    leaving = defaultdict(list)
    for link in (row for name in LINKS for row in sections[name]):
        leaving[link[1].upper()].append(link)
    nodes = [pond[0].upper()]
    for node in nodes:
        nodes += {link[2].upper() for link in leaving[node]}.difference(nodes)
    links = {link[0].upper() for node in nodes for link in leaving[node]}
    part: Sections = defaultdict(list)
    part["OPTIONS"] = [row for row in sections["OPTIONS"] if row[0].upper() in KEPT_OPTIONS]
    part["OPTIONS"] += map(list, RUN.items())
    for name in NODES:
        part[name] = [list(row) for row in sections[name] if row[0].upper() in nodes[1:]]
    for below in (*part["JUNCTIONS"], *part["STORAGE"]):
        below[3:4] = ["0"] * len(below[3:4])  # its starting depth
    part["STORAGE"].insert(0, list(pond))
    for name in (*LINKS, "XSECTIONS", "LOSSES"):
        part[name] = [list(row) for row in sections[name] if row[0].upper() in links]
    for outfall in part["OUTFALLS"]:  # without the land that it runs onto, or a stage that moves
        kind = outfall[2].upper()
        outfall[2:] = outfall[2:5] if kind == "FIXED" else [kind if kind == "NORMAL" else "FREE"]
    part["OUTFALLS"] = part["OUTFALLS"] or [["Unjoined", "0", "FREE"]]  # SWMM wants at least one
    return part | {name: sections[name] for name in SHARED}


@contextmanager
def _started(sections: Sections, folder: Path) -> Iterator[None]:
    (folder / "pond.inp").write_bytes(text_of(sections))
    try:
        solver.swmm_open(*(str(folder / f"pond.{kind}") for kind in ("inp", "rpt", "out")))
        solver.swmm_start(False)
    except Exception as error:  # the toolkit raises nothing narrower
        solver.swmm_close()
        report = (folder / "pond.rpt").read_text("latin-1")
        raise Refused(next(iter(re.findall(r"ERROR .*", report)), str(error)).strip()) from None
    try:
        yield
    finally:
        solver.swmm_end()
        solver.swmm_close()


def volume_cf(part: Sections, depth_ft: float, folder: Path) -> float:
    """Return what the first storage unit holds at this depth."""
    pond, *others = part["STORAGE"]
    depth = depth_ft / feet_of(part)
    filled = [*pond[:3], f"{depth * (1 - 1e-9)}", *pond[4:]]  # SWMM refuses a start a hair over the top
    with _started(part | {"STORAGE": [filled, *others]}, folder):
        place = len(part["JUNCTIONS"]) + len(part["OUTFALLS"])  # nodes are numbered as they are written
        return float(solver.node_get_result(place, NodeResult.VOLUME)) * feet_of(part) ** 3


def outflow_cfs(part: Sections, depth_ft: float, folder: Path) -> float:
    """Return what leaves the first storage unit by its links, after an hour held at this depth."""
    pond, *others = part["STORAGE"]
    depth = depth_ft / feet_of(part)
    held = [*pond[:2], str(2 * depth), str(depth), "FUNCTIONAL", "0", "0", BOUNDLESS]
    links = [row for name in LINKS for row in part[name]]
    places = [place for place, link in enumerate(links) if link[1].upper() == pond[0].upper()]
    flows = []
    with _started(part | {"STORAGE": [held, *others]}, folder):
        solver.swmm_stride(SETTLE_S)
        for _ in range(SAMPLES):
            solver.swmm_stride(SAMPLE_S)
            flows.append(sum(solver.link_get_result(place, LinkResult.FLOW) for place in places))
    return fmean(flows) * CFS[option(part, "FLOW_UNITS", "CFS")]
