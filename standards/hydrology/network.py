"""One stage's drainage network: its nodes in the order in which water reaches them, and its gaps."""

from collections.abc import Iterator
from graphlib import TopologicalSorter
from textwrap import shorten

from standards.choices import Stage
from standards.drainage import Junction, Node, Pond, Subcatchment
from standards.hydrology.gaps import CannotCompute, Unknown
from standards.hydrology.ponds import PondTable
from standards.hydrology.reaches import ReachTable
from standards.hydrology.results import Gap, NodeKind
from standards.hydrology.runoff import Runoff
from standards.plan import Plan

MOST_POINTS_NAMED = 10


def nodes_of(plan: Plan) -> list[Subcatchment | Pond | Junction]:
    return [*(plan.subcatchments or []), *(plan.ponds or []), *plan.junctions]


def kind_of(node: Node) -> NodeKind:
    if isinstance(node, Subcatchment):
        return "subcatchment"
    if isinstance(node, Junction) and node.reach:
        return "reach"
    return "pond" if isinstance(node, Pond) else "junction"


def title_of(node: Node) -> str:
    return f"{node.name} ({node.stage.label.lower()})" if node.stage else node.name


def destinations(node: Node) -> list[str | None]:
    """Return the places to which the node's surface water goes. None is one that the plan does not name."""
    if not isinstance(node, Pond) or node.outlets is None or node.is_in_line:
        return [node.drains_to]
    surface = (outlet for outlet in node.outlets if not (outlet.through or outlet.soaks_away))
    return list(dict.fromkeys(outlet.drains_to or node.drains_to for outlet in surface))


def drainage(plan: Plan, stage: Stage) -> dict[str, list[str]]:
    """Return the places to which each node of the stage is known to drain."""
    return {
        node.name: [to for to in destinations(node) if to] for node in nodes_of(plan) if node.stage is stage
    }


def points_reached(plan: Plan, stage: Stage) -> dict[str, dict[str, None]]:
    """Return the discharge points that each node's water reaches, in order."""
    drains = drainage(plan, stage)
    reached: dict[str, dict[str, None]] = {
        point.name: {point.name: None} for point in plan.discharge_points or []
    }
    for name in TopologicalSorter(drains).static_order():
        if name in drains:
            reached[name] = {point: None for to in drains[name] for point in reached.get(to, ())}
    return reached


class Network:
    """The nodes of one stage, made ready to compute. A gap blocks every node and point below it."""

    def __init__(self, plan: Plan, stage: Stage) -> None:
        self.stage = stage
        self.points = [point.name for point in plan.discharge_points or []]
        self.nodes = {node.name: node for node in nodes_of(plan) if node.stage is stage}
        self.runoff: dict[str, Runoff] = {}
        self.ponds: dict[str, PondTable] = {}
        self.reaches: dict[str, ReachTable] = {}
        self.gaps: list[Gap] = []
        self.gap_at: dict[str, Gap] = {}
        self.has_all_land = True  # every node has its stage, and all runoff can be figured and placed
        self.blocked: set[str] = set()
        self._has_unrouted_water = False
        self._drains = drainage(plan, stage)
        self._order = list(TopologicalSorter(self._drains).static_order())  # downstream first
        self._points_below = points_reached(plan, stage)
        for node in nodes_of(plan):
            if node.stage in (stage, None):
                self._prepare(node, plan)
        if not any(subcatchment.stage in (stage, None) for subcatchment in plan.subcatchments or []):
            self.gaps.append(Gap(stage.label, "State its subcatchments.", True, self._named(self.points)))
            self._has_unrouted_water, self.has_all_land = True, False
        if self._has_unrouted_water:
            self.blocked |= {*self.points, *self.nodes.keys() - self.runoff.keys()}
        for name in reversed(self._order):
            if name in self.blocked:
                self.blocked.update(self._drains.get(name, ()))

    def in_order(self) -> Iterator[Node]:
        """Return the nodes from upstream down."""
        return (self.nodes[name] for name in reversed(self._order) if name in self.nodes)

    def computable(self) -> Iterator[Node]:
        """Return the nodes that no gap blocks, from upstream down."""
        return (node for node in self.in_order() if node.name not in self.blocked)

    def _prepare(self, node: Node, plan: Plan) -> None:
        try:
            if node.stage is None:
                raise Unknown("whether it is before or after development")
            if node.unread:
                raise CannotCompute(
                    f"Its model has an input that the import did not understand: {shorten(node.unread, 300)} "
                    "If the plan data can describe it, enter it and then clear that note."
                )
            if isinstance(node, Subcatchment):
                self.runoff[node.name] = Runoff(node, (plan.method.rainfall_in or {}).get("2"))
            elif isinstance(node, Pond) and not node.is_in_line:
                self.ponds[node.name] = PondTable(node)
            elif isinstance(node, Junction) and node.reach:
                self.reaches[node.name] = ReachTable(node.reach)
        except CannotCompute as why:
            if node.stage:
                self.blocked.add(node.name)
            self._note_gap(node, why)
        else:
            if None in destinations(node):
                self._note_gap(node, Unknown("where it drains"))

    def _note_gap(self, node: Node, why: CannotCompute) -> None:
        targets = destinations(node)
        if None in targets:  # its water could reach any pond, junction or point
            self._has_unrouted_water = True
            points = self.points
        else:
            self.blocked.update(filter(None, targets))
            points = [point for to in filter(None, targets) for point in self._points_below.get(to, ())]
        self.gaps.append(Gap(title_of(node), str(why), isinstance(why, Unknown), self._named(points)))
        if node.stage is None or isinstance(node, Subcatchment):
            self.has_all_land = False
        if node.stage:
            self.gap_at[node.name] = self.gaps[-1]

    @staticmethod
    def _named(points: list[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(points))[:MOST_POINTS_NAMED]
