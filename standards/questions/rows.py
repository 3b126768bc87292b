"""Plan data as rows of answers, and back.

Each answer keeps the place where it was typed, so that a problem can point there.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from standards.problems import Problem
from standards.questions.base import Question, Table

Data = dict[str, Any]
Path = tuple[str, ...]


@dataclass
class Row:
    """The answers of one page or one row of a table, with the rows of the tables that it holds."""

    answers: Data = field(default_factory=dict)  # by the question's path
    tables: dict[str, list["Row"]] = field(default_factory=dict)
    origins: dict[str, str] = field(default_factory=dict)  # "" is the row's own


def path_of(dotted: str, storm: str = "") -> Path:
    """Split a dotted path into its steps, with the storm in place of "*"."""
    return tuple(storm if step == "*" else step for step in dotted.split("."))


def value_at(data: Any, path: Path) -> Any:
    for step in path:
        data = (data or {}).get(step)
    return data


def put(data: Data, path: Path, value: Any) -> None:
    """Set the value at a path. None takes the value out, with any group that it leaves empty."""
    first, *rest = path
    if rest:
        put(group := data.get(first) or {}, tuple(rest), value)
        value = group or None
    if value is None:
        data.pop(first, None)
    else:
        data[first] = value


def _storm_groups(table: Table) -> list[Path]:
    return list(dict.fromkeys(path_of(question.path.partition(".*")[0]) for question in table.questions[1:]))


def with_storms(rows: list[Row], storms: Sequence[str]) -> list[Row]:
    """Return the rows of a table by storm, with an empty one for each of these storms that it lacks."""
    by_storm = {storm: Row({"storm": storm}) for storm in storms} | {
        row.answers["storm"]: row for row in rows
    }
    return [by_storm[storm] for storm in sorted(by_storm, key=float)]


def _is_derived(table: Table, data: Data) -> bool:
    return table.derived and table.when is not None and data.get(table.when.path) not in table.when.answers


def row_of(data: Data, questions: Sequence[Question], tables: Sequence[Table]) -> Row:
    """Return the answers that plan data gives to these questions and tables."""
    row = Row({question.path: value_at(data, path_of(question.path)) for question in questions})
    for table in tables:
        if table.by_storm:
            storms = {storm for group in _storm_groups(table) for storm in value_at(data, group) or {}}
            row.tables[table.path] = [
                Row(
                    {
                        question.path: value_at(data, path_of(question.path, storm))
                        for question in table.questions
                    }
                    | {"storm": storm}
                )
                for storm in sorted(storms, key=float)
            ]
        else:
            items = None if _is_derived(table, data) else value_at(data, path_of(table.path))
            row.answers[table.path] = None if items is None else bool(items)
            row.tables[table.path] = [row_of(item, table.questions, table.tables) for item in items or []]
            _empty_the_inherited(table, row)
    return row


def _empty_the_inherited(table: Table, holder: Row) -> None:
    """Leave out an answer that only repeats its holder's.

    Otherwise an outlet would stay on the old outfall when its pond is given a new one.
    """
    for path in (question.path for question in table.questions if question.inherited):
        for row in holder.tables[table.path]:
            if row.answers[path] == holder.answers.get(path):
                row.answers[path] = None


class PlanDataBuilder:
    """Writes rows of answers into plan data, and keeps where each was typed and the problems that it met."""

    def __init__(self) -> None:
        self.origins: dict[str, str] = {}
        self.problems: list[Problem] = []

    def fill(
        self, data: Data, row: Row, questions: Sequence[Question], tables: Sequence[Table], at: Path = ()
    ) -> Data:
        """Write the row's answers into `data`. A question that it was not asked keeps its value."""
        self._note(at, row.origins.get(""))
        for question in questions:
            if question.path in row.answers:
                self._set(data, path_of(question.path), row, question, at)
        for table in tables:
            rows = row.tables.get(table.path, [])
            if table.by_storm:
                self._by_storm(data, table, rows, at)
                continue
            path = path_of(table.path)
            said_none = bool(table.asks_any) and row.answers.get(table.path) is False
            if rows and said_none:
                message = (
                    f"This says that there are none, but {len(rows)} {'is' if len(rows) == 1 else 'are'} "
                    "listed."
                )
                self.problems.append(Problem(row.origins.get(table.path, ""), message))
            self._note((*at, *path), rows[0].origins.get("") if rows else None)
            items = [
                self.fill({}, inner, table.questions, table.tables, (*at, *path, str(index)))
                for index, inner in enumerate(rows)
            ]
            put(data, path, items if items or said_none else None)
        return data

    def _by_storm(self, data: Data, table: Table, rows: list[Row], at: Path) -> None:
        for group in _storm_groups(table):
            put(data, group, None)
        seen = set()
        for row in rows:
            storm = row.answers.get("storm")
            if not storm or storm in seen:
                twice = f"The {storm}-year storm is listed twice."
                message = twice if storm else "Say which storm this is, such as 10."
                self.problems.append(Problem(row.origins.get("storm", row.origins.get("", "")), message))
                continue
            seen.add(storm)
            for group in _storm_groups(table):
                self._note((*at, *group, storm), row.origins.get("storm"))
            for question in table.questions[1:]:
                self._set(data, path_of(question.path, storm), row, question, at)

    def _set(self, data: Data, path: Path, row: Row, question: Question, at: Path) -> None:
        put(data, path, row.answers.get(question.path))
        self._note((*at, *path), row.origins.get(question.path))

    def _note(self, path: Path, origin: str | None) -> None:
        if origin:
            self.origins[".".join(path)] = origin

    def located(self, problem: Problem) -> Problem:
        """Return the problem, moved to the nearest place where something was typed."""
        path = problem.path
        while path and path not in self.origins:
            path = path.rpartition(".")[0]
        return Problem(self.origins.get(path, ""), problem.message)


def labels_of(rows: Sequence[Data], noun: str) -> list[str]:
    """Return a label for each row that no other has.

    Two nodes may share a name, and an outlet may have none.
    """
    names = [row.get("name") or f"{noun.capitalize()} {index}" for index, row in enumerate(rows, 1)]
    shared = Counter(names)
    stages = {"pre": " (before)", "post": " (after)"}
    labels: dict[str, None] = {}
    for index, (name, row) in enumerate(zip(names, rows, strict=True), 1):
        label = name + (stages.get(row.get("stage") or "", "") if shared[name] > 1 else "")
        while label in labels:
            label += f" #{index}"
        labels[label] = None
    return list(labels)
