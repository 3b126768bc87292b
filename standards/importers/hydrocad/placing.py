"""Putting a report's nodes into a plan, once someone has said what each stands for."""

import re
from collections import Counter
from copy import deepcopy
from typing import Any, NamedTuple

from standards.choices import Stage
from standards.importers.hydrocad.notes import Notes
from standards.importers.hydrocad.report import Key, Node, Report
from standards.plan import FORMAT, Plan
from standards.validation import validate_plan

LISTS = {"Subcatchment": "subcatchments", "Pond": "ponds", "Link": "junctions", "Reach": "junctions"}
STAGE_WORDS = {Stage.PRE: r"\b(existing|pre)\b", Stage.POST: r"\b(proposed|post)\b"}


class Part(NamedTuple):
    """What one node stands for. A node with no Part is left out."""

    stage: Stage | None
    point: str = ""  # the discharge point at which its water leaves the site
    drains_to: Key | None = None  # where an older report does not say


def suggested_parts(report: Report) -> dict[Key, Part]:
    """A stage from words such as "Proposed", and a discharge point for each link or reach that leads
    nowhere."""
    routed = any(node.routes for node in report.nodes.values())
    parts = {}
    for key, node in report.nodes.items():
        hints = (
            [stage for stage, words in STAGE_WORDS.items() if re.search(words, text, re.I)]
            for text in (node.name, key[0])
        )
        stage = next((found[0] for found in hints if len(found) == 1), None)
        last = not node.routes and (routed or LISTS[node.kind] == "junctions")
        parts[key] = Part(
            stage,
            node.name
            if last
            and (LISTS[node.kind] == "junctions" or any(each["peak_cfs"] for each in node.claims.values()))
            else "",
        )
    return parts


class Placing:
    """The plan with the report in it. Each stage that the report covers replaces that stage's nodes."""

    def __init__(self, report: Report, parts: dict[Key, Part], data: dict[str, Any] | None = None) -> None:
        self.report, self.parts = report, parts
        self.notes = Notes("", list(report.notes.skipped), list(report.notes.assumed))
        self._data = data = deepcopy(data or {"format": FORMAT})
        self._names = self._unique_names()
        method = data.setdefault("method", {})
        method |= report.method | {
            "rainfall_in": method.get("rainfall_in", {}) | report.method["rainfall_in"]
        }
        stages = {part.stage for part in parts.values()}
        for name in dict.fromkeys(LISTS.values()):
            if name in data:
                data[name] = [node for node in data[name] if node.get("stage") not in stages]
        for key, node in report.nodes.items():
            if key not in parts:
                self.notes.skip(f"{node}, which you left out")
            elif not self._is_point(key):
                data.setdefault(LISTS[node.kind], []).append(self._entry(node))
        self._claim()
        self.plan: Plan = validate_plan(data)

    def _is_point(self, key: Key) -> bool:
        return bool(self.parts[key].point) and LISTS[self.report.nodes[key].kind] == "junctions"

    def _unique_names(self) -> dict[Key, str]:
        points = {part.point for part in self.parts.values()} | {
            each["name"] for each in self._data.get("discharge_points", [])
        }
        nodes = {key: self.report.nodes[key] for key in self.parts if not self._is_point(key)}
        uses = Counter((node.name, self.parts[key].stage) for key, node in nodes.items())
        return {key: part.point for key, part in self.parts.items()} | {
            key: f"{node.name} ({key[1]})"
            if node.name in points or uses[node.name, self.parts[key].stage] > 1
            else node.name
            for key, node in nodes.items()
        }

    def _destination(self, node: Node, way: str) -> str | None:
        part = self.parts[node.key]
        target = node.routes.get(way) or (None if part.point or way != "primary" else part.drains_to)
        if part.point and (way == "primary" or not target):
            return part.point
        if target in self.parts and self.parts[target].stage is part.stage:
            return self._names[target]
        self.notes.on(str(node)).skip(f"where its {way} outflow goes")
        return None

    def _entry(self, node: Node) -> dict[str, Any]:
        entry: dict[str, Any] = deepcopy(node.data) | {
            "name": self._names[node.key],
            "stage": self.parts[node.key].stage,
        }
        ways = [outlet.pop("routing", None) for outlet in entry.get("outlets") or []]
        if not ways or "primary" in ways or self.parts[node.key].point:
            entry["drains_to"] = self._destination(node, "primary")
        for outlet, way in zip(entry.get("outlets") or [], ways, strict=True):
            if way in ("secondary", "tertiary") and (to := self._destination(node, way)) != entry.get(
                "drains_to"
            ):
                outlet["drains_to"] = to
                if to is None:
                    self.notes.on(str(node)).assume(f"its {way} outflow goes where its primary outflow does")
            elif way and outlet.get("type") and (way == "discarded") != (outlet["type"] == "exfiltration"):
                self.notes.on(str(node)).assume(
                    "exfiltration soaks away and all else is discharge, though the report routes one "
                    f"outlet as {way}"
                )
        return entry

    def _claim(self) -> None:
        points = {point["name"]: point for point in self._data.get("discharge_points", [])}
        feeding = Counter((part.point, part.stage) for part in self.parts.values())
        for key, part in self.parts.items():
            if not part.point:
                continue
            point, node = points.setdefault(part.point, {"name": part.point}), self.report.nodes[key]
            if part.stage is None:
                self.notes.on(str(node)).skip(
                    "its results, because nothing says whether it is before or after development"
                )
            elif feeding[part.point, part.stage] > 1 or node.routes.keys() - {"primary"}:
                point.pop(part.stage.value, None)
                self.notes.on(str(node)).skip(
                    f"its results, which are not the whole flow at {part.point}. Enter that flow yourself"
                )
            else:
                point[part.stage.value] = node.claims
        if points:
            self._data["discharge_points"] = list(points.values())
