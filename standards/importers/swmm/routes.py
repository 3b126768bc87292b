"""Where the water of a SWMM model goes, and what about its way the plan data cannot describe."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from textwrap import shorten

from standards.findings import listed
from standards.importers.swmm.model import Line, Model

# The sections that bring water from outside the subcatchments, with the place of the node that it enters.
OUTSIDE_WATER = {"INFLOWS": 0, "DWF": 0, "RDII": 0, "GROUNDWATER": 2}
WITH_A_STAGE = ("FIXED", "TIDAL", "TIMESERIES")


def reachable(starts: Iterable[str], graph: Mapping[str, Iterable[str]]) -> dict[str, int]:
    """Return each node that can be reached, with its place in the order from nearest to farthest."""
    waiting = list(dict.fromkeys(starts))
    reached = {node: place for place, node in enumerate(waiting)}
    for node in waiting:
        for neighbor in graph.get(node, ()):
            if neighbor not in reached:
                reached[neighbor] = len(waiting)
                waiting.append(neighbor)
    return reached


def is_gated(outfall: Line) -> bool:
    return outfall.word(3 + (outfall.word(2) in WITH_A_STAGE)) == "YES"


class Routes:
    """How a model's nodes are joined. Nodes and links are known here by their names in capitals."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.unread: dict[str, list[str]] = defaultdict(list)
        self.leaving: dict[str, list[Line]] = defaultdict(list)
        self.entering: dict[str, list[Line]] = defaultdict(list)
        self.fed_aside: set[str] = set()  # the nodes that get water from neither a link nor their own land
        for link in model.links.values():
            self.leaving[link.word(1)].append(link)
            self.entering[link.word(2)].append(link)
            if (upper := model.nodes[link.word(1)]).section == "OUTFALLS":
                self.unread[link.word(2)].append(f"{link.name}, which is drawn from the outfall {upper.name}")
        self.receivers = {name: self._receiver(name) for name in model.land}
        self.with_land = set(self.receivers.values())
        self.onto = dict(self._outfalls_onto_land())
        self.below = {node: [link.word(2) for link in self.leaving[node]] for node in model.nodes}
        for outfall in model.sections["OUTFALLS"]:
            receiver = self.receivers.get(self.onto.get(outfall.word(0), ""))
            self.below[outfall.word(0)] = [receiver] if receiver else []
            self.fed_aside.update(self.below[outfall.word(0)])
        self.controlled = dict(self._controlled_links())
        for name, rule in self.controlled.items():
            link = model.links[name]
            self.unread[link.word(1)].append(f"the control rule {rule}, which sets {link.name}")
        self._note_outside_water()
        self.with_inlets = set(self._note_inlets())
        self.cut: set[tuple[str, str]] = set()  # the steps that are left out, so that no loop remains
        self._open_loops()

    def onward(self, node: str) -> list[str]:
        """Return the nodes that this one drains to, but for those that would close a loop."""
        return [lower for lower in dict.fromkeys(self.below[node]) if (node, lower) not in self.cut]

    def way_down(self, link: Line) -> list[Line]:
        """Return the link and those after it, as far as a pond, an outfall, a pump or a fork."""
        way = [link]
        while self.is_junction(node := way[-1].word(2)) and len(onward := self.onward(node)) == 1:
            after = next(leaving for leaving in self.leaving[node] if leaving.word(2) == onward[0])
            if after.section == "PUMPS":
                break
            way.append(after)
        return way

    def is_junction(self, node: str) -> bool:
        return self.model.nodes[node].section in ("JUNCTIONS", "DIVIDERS")

    def has_one_source(self, node: str) -> bool:
        """Tell whether all the node's water comes from one other node."""
        sources = {link.word(1) for link in self.entering[node]}
        return len(sources) == 1 and node not in self.with_land and node not in self.fed_aside

    def _receiver(self, land: str) -> str | None:
        """Return the node that a subcatchment's runoff reaches, over any other subcatchments."""
        crossed = set()
        while land in self.model.land and land not in crossed:
            crossed.add(land)
            if (land := self.model.land[land].word(2)) in self.model.nodes:
                return land
        return None

    def _outfalls_onto_land(self) -> Iterator[tuple[str, str]]:
        for outfall in self.model.sections["OUTFALLS"]:
            if (land := outfall.word(4 + (outfall.word(2) in WITH_A_STAGE))) not in ("", "*"):
                yield outfall.word(0), land

    def _controlled_links(self) -> Iterator[tuple[str, str]]:
        """Yield each link that a rule sets, with that rule. A link in a rule's condition is only watched."""
        rule, is_action = "", False
        for clause in self.model.sections["CONTROLS"]:
            if clause.word(0) == "RULE":
                rule = "".join(clause.words[1:2])[:40]
            if clause.word(0) != "AND":
                is_action = clause.word(0) in ("THEN", "ELSE")
            if is_action and clause.word(2) in self.model.links:
                yield clause.word(2), rule

    def _note_outside_water(self) -> None:
        for section, at in OUTSIDE_WATER.items():
            for line in self.model.sections[section]:
                is_water = section not in ("INFLOWS", "DWF") or line.word(1) == "FLOW"  # or else a pollutant
                if is_water and (node := line.word(at)) in self.model.nodes:
                    self.unread[node].append(f"the water that [{section}] adds to it")
                    self.fed_aside.add(node)

    def _note_inlets(self) -> Iterator[str]:
        """Note both ends of each street inlet, and yield the node above it."""
        for inlet in self.model.sections["INLET_USAGE"]:
            if (street := self.model.links.get(inlet.word(0))) and inlet.word(2) in self.model.nodes:
                for node in (street.word(1), inlet.word(2)):
                    self.unread[node].append(f"the share of {street.name}'s flow that its inlet takes")
                self.fed_aside.add(inlet.word(2))
                yield street.word(1)

    def _open_loops(self) -> None:
        """Make a gap of every node on a loop. Of the loop's steps, keep those that lead toward an outfall."""
        above = defaultdict(list)
        for node, lower_nodes in self.below.items():
            for lower in lower_nodes:
                above[lower].append(node)
        nearness = reachable((node for node, lower_nodes in self.below.items() if not lower_nodes), above)
        for loop in self._loops(above):
            names = shorten(listed(self.model.nodes[node].name for node in loop), 200, placeholder=" …")
            for node in loop:
                self.unread[node].append(f"the loop through {names}")
                self.cut.update(
                    (node, lower)
                    for lower in self.below[node]
                    if lower in loop and nearness.get(lower, 0) >= nearness.get(node, 0)
                )

    def _loops(self, above: Mapping[str, list[str]]) -> Iterator[dict[str, None]]:
        """Yield each group of nodes whose water can reach all the others and come back."""
        try:
            TopologicalSorter(self.below).prepare()
        except CycleError:
            seen: set[str] = set()
            for node in self.below:
                if node not in seen and node in (downstream := reachable(self.below[node], self.below)):
                    loop = dict.fromkeys(upper for upper in reachable([node], above) if upper in downstream)
                    seen.update(loop)
                    yield loop
