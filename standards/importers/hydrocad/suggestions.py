"""What each node of a report probably stands for, for the applicant to confirm."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from standards.choices import Stage
from standards.importers.hydrocad.nodes import Key, Node, Report
from standards.importers.hydrocad.routes import Proposal, propose_routes

STAGE_WORDS = {
    Stage.PRE: r"(?<![a-z])(existing|pre|predev\w*)(?![a-z])",
    Stage.POST: r"(?<![a-z])(proposed|post|postdev\w*)(?![a-z])",
}


class NodeRole(NamedTuple):
    """What one node stands for. A node that has none is left out."""

    stage: Stage | None
    point: str = ""  # the discharge point at which its water leaves the site
    drains_to: Key | None = None  # where an older report does not say


def models_of(report: Report) -> dict[str, list[Node]]:
    models = defaultdict(list)
    for (project, _), node in report.nodes.items():
        models[project].append(node)
    return dict(models)


def proposals(report: Report) -> dict[str, Proposal]:
    """Return the proposed routes of each model that has results and prints no routes."""
    return {
        project: propose_routes(nodes)
        for project, nodes in models_of(report).items()
        if not any(node.routes for node in nodes) and any(node.claims for node in nodes)
    }


def suggested_parts(report: Report) -> dict[Key, NodeRole]:
    """Return what each node probably stands for.

    Its stage comes from the model's name, and its route from what the inflows allow. A node that leads
    nowhere is a discharge point.
    """
    parts, proposed = {}, proposals(report)
    for project, nodes in models_of(report).items():
        routes, _, unexplained = proposed.get(project, Proposal({}, [], []))
        printed = {node.key: node.routes["primary"] for node in nodes if "primary" in node.routes}
        stages = _stages(project, nodes, routes | printed, report.dividers.get(project, ""))
        for node in nodes:
            discharges = not node.claims or any(claim["peak_cfs"] for claim in node.claims.values())
            is_last = not node.routes and node.key not in routes
            is_point = is_last and (node.list_name == "junctions" or (discharges and not unexplained))
            parts[node.key] = NodeRole(stages[node.key], node.name if is_point else "", routes.get(node.key))
    return {key: parts[key] for key in report.nodes}


def doubts(report: Report) -> dict[Key, str]:
    """Return the nodes whose proposed routes need a closer look, each with the reason."""
    reasons: dict[Key, str] = {}
    for proposal in proposals(report).values():
        reasons |= {node.key: "Other nodes add up to its inflow too" for node in proposal.uncertain}
        reasons |= {node.key: "No nodes add up to its inflow" for node in proposal.unexplained}
    return reasons


def assumptions(report: Report, parts: dict[Key, NodeRole]) -> Iterator[str]:
    """Yield the suggestions in words, where nobody is there to confirm them."""
    for key, part in parts.items():
        if part.point:
            yield f"{report.nodes[key]} is a discharge point, since it drains to no other node"
        elif part.drains_to:
            yield f"{report.nodes[key]} drains to {report.nodes[part.drains_to]}, as the inflow areas allow"
    for key, doubt in doubts(report).items():
        yield f"{report.nodes[key]}: {doubt}, so check what drains to it"


def stage_named_in(text: str) -> Stage | None:
    """Return the stage that a word such as "Existing" or "Proposed" names, unless the text names both."""
    stages = [stage for stage, words in STAGE_WORDS.items() if re.search(words, text, re.I)]
    return stages[0] if len(stages) == 1 else None


def _stages(project: str, nodes: list[Node], routes: dict[Key, Key], divider: str) -> dict[Key, Stage | None]:
    """Return each node's stage, which is that of its model's name.

    Where the name does not say, all the model's land must agree, or else it holds whole networks of each
    stage. One node named "Existing" says nothing. Failing those, the page that announces the model may say.
    """
    said: dict[Key, set[Stage | None]] = defaultdict(set)
    for node in nodes:
        if node.kind == "Subcatchment":
            said[_end_of(node.key, routes)].add(stage_named_in(node.name))
    if stage_named_in(project) or not all(stages in ({Stage.PRE}, {Stage.POST}) for stages in said.values()):
        return {node.key: stage_named_in(project) or stage_named_in(divider) for node in nodes}
    return {node.key: next(iter(said[_end_of(node.key, routes)]), None) for node in nodes}


def _end_of(key: Key, routes: dict[Key, Key]) -> Key:
    """Return the last node that a node's water reaches."""
    passed = set()
    while key in routes and key not in passed:
        passed.add(key)
        key = routes[key]
    return key
