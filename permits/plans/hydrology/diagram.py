"""The geometry of a diagram of what drains to what. Water runs from left to right."""

from collections import defaultdict
from graphlib import TopologicalSorter
from typing import Any

WIDTH, HEIGHT, ACROSS, DOWN = 136, 42, 172, 54
MOST_NODES = 60  # past this, only the table is any use


def diagram(
    kinds: dict[str, str], nouns: dict[str, str], drains: dict[str, list[str]]
) -> dict[str, Any] | None:
    """Lay out the nodes and the arrows between them, or return None if there are too many.

    A node's kind gives its shape, and its noun, if it has one, the words under its name.
    """
    if len(kinds) > MOST_NODES:
        return None
    distance: dict[str, int] = {}
    sources = defaultdict(list)
    for name in TopologicalSorter({name: drains.get(name, []) for name in kinds}).static_order():
        distance[name] = max((distance[to] + 1 for to in drains.get(name, [])), default=0)
    for name in kinds:
        if below := drains.get(name):
            sources[max(below, key=distance.__getitem__)].append(name)  # always the next column
    rows: dict[str, float] = {}
    leaves = iter(range(len(kinds)))

    def place(name: str) -> float:
        above = [place(source) for source in sources[name]]
        rows[name] = (above[0] + above[-1]) / 2 if above else next(leaves)
        return rows[name]

    for name in kinds:
        if not drains.get(name):
            place(name)
    columns = max(distance.values())
    at = {name: (2 + (columns - distance[name]) * ACROSS, 2 + round(rows[name] * DOWN)) for name in kinds}
    arrows = [
        (at[name][0] + WIDTH, at[name][1] + HEIGHT // 2, at[to][0], at[to][1] + HEIGHT // 2)
        for name, below in drains.items()
        for to in below
    ]
    return {
        "width": columns * ACROSS + WIDTH + 4,
        "height": max(y for _, y in at.values()) + HEIGHT + 2,
        "nodes": [
            {"name": name, "kind": kind, "noun": nouns.get(name, kind), "x": at[name][0], "y": at[name][1]}
            for name, kind in kinds.items()
        ],
        "lines": [
            f"M{x},{y} H{to_x - 32} C{to_x - 18},{y} {to_x - 22},{to_y} {to_x - 7},{to_y}"
            for x, y, to_x, to_y in arrows
        ],
        "heads": sorted({f"M{x},{y} l-8,-4 v8 z" for _, _, x, y in arrows}),
    }
