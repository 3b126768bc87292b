"""A report's storms and nodes, before anyone has said what each node stands for."""

import re
from dataclasses import dataclass, field
from typing import IO, Any

from standards.importers.hydrocad.notes import Notes
from standards.importers.hydrocad.ponds import read_pond
from standards.importers.hydrocad.subcatchments import read_subcatchment
from standards.importers.hydrocad.summaries import KINDS, NUMBER, Event, Summary, decimal, summaries_in
from standards.importers.report_text import report_text
from standards.problems import refusal

MOST_NODES = 2500
FLOW = re.compile(
    rf"(Runoff|Inflow|Outflow|Discarded|Primary|Secondary|Tertiary)"
    rf" ?[=>] ?({NUMBER}) cfs.*?Volume ?[=>] ?({NUMBER}) (af|cf)",
    re.I,
)
ROUTED = re.compile(rf"Routed to {KINDS} (.+?) ?:", re.I)
Key = tuple[str, str]  # the project and the node's number: two models may share a file


@dataclass
class Node:
    key: Key
    kind: str
    name: str
    data: dict[str, Any]
    routes: dict[str, Key] = field(default_factory=dict)  # by "primary", "secondary" or "tertiary"
    claims: dict[str, dict[str, Any]] = field(default_factory=dict)  # by storm

    @property
    def gist(self) -> str:
        said = [
            f"{len(self.data[part])} {part}"
            for part in ("covers", "stages", "outlets")
            if self.data.get(part)
        ]
        said += [f"Tc {self.data['tc_min']} min"] if self.data.get("tc_min") else []
        return "; ".join(
            [*said, *(f"{storm}-year peak {claim['peak_cfs']} cfs" for storm, claim in self.claims.items())]
        )

    def __str__(self) -> str:
        return f"{self.kind} {self.key[1]} ({self.name})"


@dataclass
class Report:
    method: dict[str, Any]
    nodes: dict[Key, Node]
    notes: Notes


def read_report(file: IO[bytes]) -> Report:
    summaries, notes = summaries_in(report_text(file)), Notes()
    if not summaries:
        raise refusal(
            'No "Summary for Subcatchment" or "Summary for Pond" was found. Either this is not a HydroCAD '
            "report with node summaries, or it is a scan whose text is garbled."
        )
    if len({(each.project, each.id) for each in summaries}) > MOST_NODES:
        raise refusal(f"The report has more than {MOST_NODES:,} nodes.")
    report = Report(_method([each.event for each in summaries], notes), {}, notes)
    seen: dict[tuple[Key, Event | None], Summary] = {}
    for summary in summaries:
        if (key := (summary.project, summary.id)) not in report.nodes:
            report.nodes[key] = node = Node(key, summary.kind, summary.name, {})
            node.data = _details(summary, notes.on(str(node)))
        if seen.setdefault((key, summary.event), summary) != summary:
            raise refusal(
                f"The report has two different summaries of {report.nodes[key]} for one storm. If it holds "
                "two models, give each its own project name, or import them one at a time."
            )
        _flows(report.nodes[key], summary, notes)
    return report


def _details(summary: Summary, notes: Notes) -> dict[str, Any]:
    if summary.kind == "Reach":
        notes.skip("its routing. The portal passes a reach's inflow on unchanged")
    reader = {"Subcatchment": read_subcatchment, "Pond": read_pond}.get(summary.kind)
    return reader(summary.lines, notes) if reader else {}


def _method(found: list[Event | None], notes: Notes) -> dict[str, Any]:
    events = list(dict.fromkeys(filter(None, found)))
    if None in found:
        notes.skip("Results on pages whose header names no storm")
    depths: dict[str, Any] = {}
    for event in events:
        if event.years is None:
            notes.skip(f'The event "{event.name}", whose name gives no return period')
        elif depths.setdefault(event.years, event.depth_in) != event.depth_in:
            raise refusal(
                f"The report gives the {event.years}-year storm as both {depths[event.years]} and "
                f"{event.depth_in} inches. Print one of them."
            )
    conditions = {
        (each.distribution.value, each.hours, int(re.findall(r"AMC ?= ?([123])|$", each.rest)[0] or 2))
        for each in events
        if each.years
    }
    method: dict[str, Any] = {"software": "HydroCAD", "rainfall_in": depths}
    if len(conditions) == 1:
        method |= zip(("distribution", "duration_h", "amc"), conditions.pop(), strict=True)
        if not any("AMC" in each.rest for each in events):
            notes.assume("The antecedent moisture condition is 2, since the report names no other")
    elif conditions:
        notes.skip("The distribution, duration and moisture condition, which differ from storm to storm")
    return method


def _flows(node: Node, summary: Summary, notes: Notes) -> None:
    """Discharge is what leaves over the surface. A pond's Outflow also counts what soaks away."""
    flows, last = {}, "primary"
    for line in summary.lines:
        if flow := FLOW.match(line):
            last = (
                "primary"
                if flow[1].lower() == "runoff" or (flow[1].lower(), node.kind) == ("outflow", "Reach")
                else flow[1].lower()
            )
            flows[last] = (
                decimal(flow[2]),
                round(decimal(flow[3]) / (43_560 if flow[4].lower() == "cf" else 1), 5),
            )
        elif routed := ROUTED.match(line):
            node.routes[last] = (summary.project, routed[2])
    surface = [flows[way] for way in ("primary", "secondary", "tertiary") if way in flows]
    if not flows:
        notes.on(str(node)).skip("its results, which could not be read")
    elif summary.event and (storm := summary.event.years):
        node.claims[storm] = {
            "peak_cfs": sum(peak for peak, _ in surface),
            "volume_acft": sum(volume for _, volume in surface),
        }
