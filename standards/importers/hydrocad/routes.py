"""Routes for an older report, which prints none. Each node's inflow says what must drain to it."""

from collections.abc import Iterator
from itertools import accumulate, islice, takewhile
from typing import NamedTuple

from standards.importers.hydrocad.nodes import Key, Node

# The search stops after so many steps, and leaves the rest to the applicant.
MOST_STEPS, MOST_STEPS_A_NODE = 400_000, 20_000
ACRES_OFF, ACRE_FEET_OFF, CFS_OFF = 0.0006, 0.0006, 0.011  # by rounding, for each figure in a sum
KIND_ORDER = {"Pond": 0, "Reach": 1, "Link": 2}


class Proposal(NamedTuple):
    routes: dict[Key, Key]
    uncertain: list[Node]  # that other nodes could feed as well
    unexplained: list[Node]  # whose inflow no nodes add up to


def propose_routes(nodes: list[Node]) -> Proposal:
    """Propose where each node of one model drains. Receivers are settled from upstream down."""
    search = _Search([node for node in nodes if node.kind == "Subcatchment"])
    waiting = [node for node in nodes if node.kind != "Subcatchment"]
    waiting.sort(key=lambda node: (node.acres or 0, KIND_ORDER[node.kind]))
    proposal = Proposal({}, [], [])
    while waiting:
        receiver, choices = search.next_of(waiting)
        waiting.remove(receiver)
        if len(choices) != 1:
            (proposal.uncertain if choices else proposal.unexplained).append(receiver)
        for node in choices[0] if choices else []:
            proposal.routes[node.key] = receiver.key
        search.loose = [node for node in (*search.loose, receiver) if node.key not in proposal.routes]
    return proposal


class _Search:
    def __init__(self, loose: list[Node]) -> None:
        self.loose = loose  # the nodes whose water has no place yet
        self.steps = MOST_STEPS

    def next_of(self, waiting: list[Node]) -> tuple[Node, list[list[Node]]]:
        """Return the receiver to settle next, with up to two sets of nodes that could feed it.

        It is the first whose flows are explained too, or else the first of all, by its area alone.
        """
        first = waiting[0]
        for receiver in takewhile(lambda node: node.acres == first.acres and self.steps > 0, waiting):
            fitting = (feeders for feeders in self._adding_up(receiver) if _flows_agree(receiver, feeders))
            if choices := list(islice(fitting, 2)):
                return receiver, choices
        return first, list(islice(self._adding_up(first), 2)) if first.acres else []

    def _adding_up(self, receiver: Node) -> Iterator[list[Node]]:
        """Yield sets of loose nodes with the receiver's area or, where it prints none, its volume of
        inflow."""
        if self.steps <= 0:
            return
        if receiver.acres:
            whole, off = float(receiver.acres), ACRES_OFF
            sized = [(float(node.acres), node) for node in self.loose if node.acres]
        elif receiver.inflows:
            storm = max(receiver.inflows, key=float)
            whole, off = float(receiver.inflows[storm].volume_acft), ACRE_FEET_OFF
            flows = ((node.primary[storm], node) for node in self.loose if storm in node.primary)
            sized = [(float(flow.volume_acft), node) for flow, node in flows if flow.volume_acft]
        else:
            return
        sized.sort(key=lambda pair: -pair[0])
        from_here_on = list(accumulate((size for size, _ in reversed(sized)), initial=0.0))[::-1]
        stack: list[tuple[int, float, tuple[Node, ...]]] = [(0, whole, ())]
        self.steps -= len(sized)
        last_step = max(self.steps - MOST_STEPS_A_NODE, 0)
        while stack and self.steps > last_step:
            self.steps -= 1
            at, short, chosen = stack.pop()
            slack = off * (len(chosen) + 2)
            if chosen and abs(short) <= slack:
                yield list(chosen)
            elif at < len(sized) and 0 < short <= from_here_on[at] + slack + off * (len(sized) - at):
                size, node = sized[at]
                stack += [(at + 1, short, chosen), (at + 1, short - size, (*chosen, node))]


def _flows_agree(receiver: Node, feeders: list[Node]) -> bool:
    figures = len(feeders) + 1
    for storm, inflow in receiver.inflows.items():
        flows = [node.primary[storm] for node in feeders if storm in node.primary]
        peaks = [float(flow.peak_cfs) for flow in flows] or [0]
        if abs(sum(flow.volume_acft for flow in flows) - inflow.volume_acft) > ACRE_FEET_OFF * figures:
            return False
        if not max(peaks) - CFS_OFF <= inflow.peak_cfs <= sum(peaks) + CFS_OFF * figures:
            return False
    return True
