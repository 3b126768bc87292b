"""Putting a report's nodes into a plan, once someone has said what each stands for."""

from collections import Counter
from copy import deepcopy
from typing import Any

from standards.comparison import entries, label_of, place_in_words, place_of
from standards.importers.earlier_answers import NOT_IN_A_MODEL, keep_answers
from standards.importers.hydrocad.nodes import PLAN_LISTS, Key, Node, Report
from standards.importers.hydrocad.suggestions import NodeRole
from standards.importers.notes import Notes
from standards.plan import FORMAT, Plan
from standards.validation import validate_plan


class ReportImport:
    """The plan with the report in it. Each stage that the report covers replaces that stage's nodes."""

    def __init__(
        self, report: Report, parts: dict[Key, NodeRole], before: dict[str, Any] | None = None
    ) -> None:
        self.report, self.parts = report, parts
        self.notes = Notes("", list(report.notes.skipped), list(report.notes.assumed))
        self._data = data = deepcopy(before or {"format": FORMAT})
        self._names = self._unique_names()
        self._pages: dict[tuple[str, ...], int] = {}  # by the place of a node, a claim or a depth
        method = data.setdefault("method", {})
        rainfall = method.get("rainfall_in", {}) | report.method["rainfall_in"]
        method |= report.method | {"rainfall_in": rainfall}
        self.stages = {part.stage for part in parts.values()}
        for name in dict.fromkeys(PLAN_LISTS.values()):
            if name in data:
                data[name] = [node for node in data[name] if node.get("stage") not in self.stages]
        for key, node in report.nodes.items():
            if key not in parts:
                self.notes.skip(f"{node}, which you left out")
            elif not self._is_point(key):
                data.setdefault(node.list_name, []).append(self._entry(node))
                row = {"name": self._names[key]} | ({"stage": parts[key].stage} if parts[key].stage else {})
                self._pages[place_of({node.list_name: [row]})] = node.page
            for storm, page in node.claim_pages.items():
                self._pages.setdefault(place_of({"method": {"rainfall_in": {storm: 0}}}), page)
        self._claim()
        keep_answers(data, before, self.notes)
        self.plan: Plan = validate_plan(data)

    def pages(self) -> dict[str, tuple[str, int]]:
        """Return each value that came from a PDF, with the page where its summary starts, by its place."""
        sources, kept = {}, {label_of(field) for fields in NOT_IN_A_MODEL.values() for field in fields}
        for place, value in entries(self.plan.as_data()):
            pages = (self._pages.get(place[:length]) for length in range(2, len(place) + 1))
            if (page := next(filter(None, pages), None)) and place[-1] not in kept:
                sources[place_in_words(place)] = value, page
        return sources

    def _is_point(self, key: Key) -> bool:
        """Say whether a node becomes its discharge point, and no junction.

        A reach that is routed stays a junction above its point. So does a link with a gap, so that the point
        is not recomputed.
        """
        node = self.report.nodes[key]
        return bool(self.parts[key].point) and node.list_name == "junctions" and not node.data

    def _unique_names(self) -> dict[Key, str]:
        points = {part.point for part in self.parts.values()}
        points |= {point["name"] for point in self._data.get("discharge_points", [])}
        nodes = {key: self.report.nodes[key] for key in self.parts if not self._is_point(key)}
        uses = Counter((node.name, self.parts[key].stage) for key, node in nodes.items())
        names = {key: part.point for key, part in self.parts.items()}
        for key, node in nodes.items():
            is_taken = node.name in points or uses[node.name, self.parts[key].stage] > 1
            names[key] = f"{node.name} ({key[1]})" if is_taken else node.name
        return names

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
        entry = deepcopy(node.data)
        entry |= {"name": self._names[node.key], "stage": self.parts[node.key].stage}
        ways = [outlet.pop("routing", None) for outlet in entry.get("outlets") or []]
        if not ways or "primary" in ways or self.parts[node.key].point:
            entry["drains_to"] = self._destination(node, "primary")
        for outlet, way in zip(entry.get("outlets") or [], ways, strict=True):
            if way not in ("secondary", "tertiary"):
                continue
            to = self._destination(node, way)
            if to != entry.get("drains_to"):
                outlet["drains_to"] = to
                if to is None:
                    self.notes.on(str(node)).assume(f"its {way} outflow goes where its primary outflow does")
        return entry

    def _claim(self) -> None:
        """Put the report's results on each discharge point, where one node gives the whole flow there."""
        points = {point["name"]: point for point in self._data.get("discharge_points", [])}
        feeding = Counter((part.point, part.stage) for part in self.parts.values())
        for key, part in self.parts.items():
            if not part.point:
                continue
            point, node = points.setdefault(part.point, {"name": part.point}), self.report.nodes[key]
            if not node.claims:
                continue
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
                for storm, page in node.claim_pages.items():
                    claim = {"name": part.point, part.stage.value: {storm: 0}}
                    self._pages[place_of({"discharge_points": [claim]})] = page
        if points:
            self._data["discharge_points"] = list(points.values())
