"""A model's storms and nodes, before anyone has said what each node stands for."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise
from textwrap import shorten
from typing import Any

from ordinance.names import NAMES
from standards.choices import Distribution
from standards.comparison import label_of
from standards.importers.hydrocad.results import Flow
from standards.importers.hydrocad.summaries import Event
from standards.importers.notes import Notes
from standards.plan import FORMAT
from standards.problems import PlanRefused, refusal
from standards.validation import validate_plan

MOST_NODES = 2500
PLAN_LISTS = {"Subcatchment": "subcatchments", "Pond": "ponds", "Link": "junctions", "Reach": "junctions"}
OUTFLOWS = ("primary", "secondary", "tertiary")
Key = tuple[str, str]  # the project and the node's number: two models may share a file


@dataclass
class Node:
    """A subcatchment, pond, link or reach, with its inputs as plan data and the results that it claims."""

    key: Key
    kind: str
    name: str
    data: dict[str, Any]
    routes: dict[str, Key] = field(default_factory=dict)  # by "primary", "secondary" or "tertiary"
    claims: dict[str, dict[str, Any]] = field(default_factory=dict)  # by storm
    acres: Decimal | None = None  # all that drains to it
    inflows: dict[str, Flow] = field(default_factory=dict)  # by storm
    primary: dict[str, Flow] = field(default_factory=dict)
    is_undescribed: bool = False  # a pond that only marks a place
    page: int = 0  # of its first summary, in a PDF
    claim_pages: dict[str, int] = field(default_factory=dict)  # by storm

    @property
    def list_name(self) -> str:
        """Return the list of the plan data that the node belongs in."""
        return "junctions" if self.is_undescribed else PLAN_LISTS[self.kind]

    @property
    def gist(self) -> str:
        """Return a line that says what was read of the node."""
        counts = {
            part: len(self.data.get(f"{part}s") or []) for part in ("cover", "stage", "volume", "outlet")
        }
        said = [f"{count} {part}{'s' if count > 1 else ''}" for part, count in counts.items() if count]
        if reach := self.data.get("reach"):
            said.append(f"a {'pipe' if 'diameter_in' in reach else 'channel'}")
        said += [f"Tc {self.data['tc_min']} min"] if self.data.get("tc_min") else []
        return "; ".join(
            [*said, *(f"{storm}-year peak {claim['peak_cfs']} cfs" for storm, claim in self.claims.items())]
        )

    def __str__(self) -> str:
        return f"{self.kind} {self.key[1]} ({self.name})"

    def settle(self, notes: Notes) -> None:
        """Validate the node's data, and take out each figure that plan data refuses.

        Such a figure makes this node a gap, and does not cost the whole import.
        """
        entry: dict[str, Any] = self.data | {"name": "Node"}
        if entry.get("outlets"):
            entry["outlets"] = [
                {name: value for name, value in outlet.items() if name != "routing"}
                for outlet in entry["outlets"]
            ]
        try:
            validate_plan({"format": FORMAT, self.list_name: [entry]})
        except PlanRefused as refused:
            dropped = [self._drop(problem.path.split(".")[2:]) for problem in refused.problems]
            for problem, place in zip(refused.problems, dropped, strict=True):
                notes.gap(f"{place or 'a figure'} could not be used. {problem.message.removesuffix('.')}")
            if any(dropped):
                self.settle(notes)
        if notes.unread:
            self.data["unread"] = shorten(" ".join(dict.fromkeys(notes.unread)), 2000, placeholder=" …")

    def _drop(self, path: list[str]) -> str:
        """Take the value at this path out of the node's data, and return in words what it was."""
        holder: Any = self.data
        try:
            for key in path[:-1]:
                holder = holder[int(key) if key.isdigit() else key]
            del holder[path[-1]]
        except (LookupError, TypeError):
            return ""
        rows = [f" of {part.removesuffix('s')} {int(at) + 1}" for part, at in pairwise(path) if at.isdigit()]
        return f'the "{label_of(path[-1])}"{"".join(reversed(rows))}'


@dataclass
class Report:
    """What was read from a HydroCAD report or project file."""

    method: dict[str, Any]
    nodes: dict[Key, Node]
    notes: Notes
    dividers: dict[str, str] = field(default_factory=dict)  # by model, the page that announces it


def method_of(printed: list[Event | None], notes: Notes) -> dict[str, Any]:
    """Return the plan data's `method` from a model's storms, and note what cannot be recomputed."""
    events = list(dict.fromkeys(filter(None, printed)))
    if None in printed:
        notes.skip("Results on pages whose header names no storm")
    depths: dict[str, Any] = {}
    for event in events:
        if event.years is None:
            notes.skip(f'The event "{event.name}", whose name gives no return period')
            continue
        if depths.setdefault(event.years, event.depth_in) != event.depth_in:
            raise refusal(
                f"The report gives the {event.years}-year storm as both {depths[event.years]} and "
                f"{event.depth_in} inches. Print one of them."
            )
        if event.distribution is Distribution.OTHER:
            notes.skip(
                f'The storm "{event.storm}" is not recomputed. The portal recomputes only Type II, MSE3 and '
                f"MSE4 storms, so the {NAMES.engineer} will judge these flows"
            )
        if abstraction := re.search(r"Ia/S ?= ?(?!0\.20*\b)[\d.]+", event.rest):
            notes.skip(f'The setting "{abstraction[0]}". The portal recomputes with the usual 0.2')
    conditions = {
        (event.distribution.value, event.hours, int(re.findall(r"AMC ?= ?([123])|$", event.rest)[0] or 2))
        for event in events
        if event.years
    }
    method: dict[str, Any] = {"software": "HydroCAD", "rainfall_in": depths}
    if len(conditions) == 1:
        method |= zip(("distribution", "duration_h", "amc"), conditions.pop(), strict=True)
        if not any("AMC" in event.rest for event in events):
            notes.assume("The antecedent moisture condition is 2, since the report names no other")
    elif conditions:
        notes.skip("The distribution, duration and moisture condition, which differ from storm to storm")
    return method
