"""Faults in how a plan's nodes connect.

These read the raw data, so that they are reported together with faults in single fields.
"""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from standards.choices import Stage
from standards.problems import Problem

Row = dict[str, Any]
NOUNS = {
    key: key[:-1].replace("_", " ") for key in ("discharge_points", "ponds", "junctions", "subcatchments")
}
RECEIVERS = ("discharge_points", "ponds", "junctions")


class Link(NamedTuple):
    """How one of a pond's outlets or volumes names another."""

    rows: str
    field: str
    noun: str
    one: str
    joiner: str
    loop: str


LINKS = (
    Link("outlets", "through", "outlet", "an outlet", " to ", "Water would run in a loop: {}."),
    Link("volumes", "inside", "volume", "a volume", " inside ", "A volume cannot be inside itself: {}."),
)


def connection_problems(data: Row) -> list[Problem]:
    """Return each repeated name, unknown destination and loop in the plan's nodes, outlets and volumes."""
    problems = [problem for stage in Stage for problem in _stage_problems(data, stage)]
    problems += _unstaged_problems(data)
    for path, pond in _rows(data, "ponds"):
        problems += (problem for link in LINKS for problem in _link_problems(path, pond, link))
    return list(dict.fromkeys(problems))


def _rows(holder: Row, key: str) -> Iterator[tuple[str, Row]]:
    rows = holder.get(key)
    for index, row in enumerate(rows if isinstance(rows, list) else []):
        if isinstance(row, dict):
            yield f"{key}.{index}", row


def _text(row: Row, key: str) -> str:
    value = row.get(key)
    return value.strip() if isinstance(value, str) else ""


def _nodes(data: Row, stage: str) -> Iterator[tuple[str, Row]]:
    for key in ("ponds", "junctions", "subcatchments"):
        yield from ((path, row) for path, row in _rows(data, key) if _text(row, "stage").casefold() == stage)


def _targets(path: str, node: Row) -> Iterator[tuple[str, str]]:
    for place, row in [(path, node), *((f"{path}.{at}", outlet) for at, outlet in _rows(node, "outlets"))]:
        if target := _text(row, "drains_to"):
            yield f"{place}.drains_to", target


def _receivers(data: Row, stages: set[str]) -> set[str]:
    rows = (row for key in RECEIVERS for _, row in _rows(data, key))
    return {_text(row, "name") for row in rows if _text(row, "stage").casefold() in stages}


def _stage_problems(data: Row, stage: Stage) -> Iterator[Problem]:
    """Yield the faults among the nodes of one stage."""
    receivers = _receivers(data, {stage, ""})
    paths: dict[str, str] = {}
    drains: dict[str, list[str]] = {}
    for path, node in [*_rows(data, "discharge_points"), *_nodes(data, stage)]:
        name = _text(node, "name")
        if name and paths.setdefault(name, path) != path:
            noun = NOUNS[paths[name].partition(".")[0]]
            yield Problem(f"{path}.name", f'"{name}" is already the name of a {noun}. Rename one.')
            continue
        for place, target in _targets(path, node):
            if target in receivers:
                drains.setdefault(name, []).append(target)
            else:
                yield Problem(
                    place, f'No pond, junction or discharge point {stage.label.lower()} is named "{target}".'
                )
    if loop := _loop(drains):
        yield Problem(f"{paths[loop[0]]}.drains_to", f"Water would run in a loop: {' to '.join(loop)}.")


def _unstaged_problems(data: Row) -> Iterator[Problem]:
    """Yield the unknown destinations of the nodes that state no stage."""
    receivers = _receivers(data, {*Stage, ""})
    for path, node in _nodes(data, ""):
        for place, target in _targets(path, node):
            if target not in receivers:
                yield Problem(place, f'No pond, junction or discharge point is named "{target}".')


def _link_problems(pond_path: str, pond: Row, link: Link) -> Iterator[Problem]:
    rows = [(f"{pond_path}.{path}", row) for path, row in _rows(pond, link.rows)]
    paths: dict[str, str] = {}
    for path, row in rows:
        if (name := _text(row, "name")) and paths.setdefault(name, path) != path:
            yield Problem(f"{path}.name", f'This pond already has {link.one} named "{name}". Rename one.')
    named: dict[str, list[str]] = {}
    for path, row in rows:
        if (other := _text(row, link.field)) in paths:
            named[_text(row, "name")] = [other]
        elif other:
            yield Problem(f"{path}.{link.field}", f'This pond has no {link.noun} named "{other}".')
    if loop := _loop(named):
        yield Problem(f"{paths[loop[0]]}.{link.field}", link.loop.format(link.joiner.join(loop)))


def _loop(graph: dict[str, list[str]]) -> list[str]:
    """Return the names around a loop in the graph, or none if it has no loop."""
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as cycle:
        return cycle.args[1][::-1]
    return []
