"""Plan data from a file. Nothing is replaced until the applicant has seen what would change."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Any

from django import forms

from somerset.core.cases.forms import ActForm, digest_of
from somerset.core.cases.uploads import UploadField
from somerset.core.pages import Refused
from standards.choices import Stage
from standards.comparison import Change, changes
from standards.importers.hydrocad.nodes import Node, Report
from standards.importers.hydrocad.placing import Placing
from standards.importers.hydrocad.report import read_report
from standards.importers.hydrocad.suggestions import Part, doubts, models_of, suggested_parts
from standards.importers.plan_file import read_plan_file
from standards.importers.workbook import Imported, Workbook, open_workbook
from standards.plan import Plan
from standards.problems import PlanRefused

MOST_PROBLEMS_SHOWN = 50
LEAVE_OUT = "out"
STAGES = [(stage.value, stage.label) for stage in Stage] + [(LEAVE_OUT, "Leave it out")]


def errors_of(refusal: PlanRefused) -> forms.ValidationError:
    shown = [str(problem) for problem in refusal.problems[:MOST_PROBLEMS_SHOWN]]
    more = len(refusal.problems) - len(shown)
    return forms.ValidationError(shown + [f"And {more:,} more."] * bool(more))


class ReadField(UploadField):
    """Cleans to what a reader makes of the file. It is read once, however often the form asks."""

    def __init__(self, label: str, readers: dict[str, Callable[[IO[bytes]], Any]], **kwargs: Any) -> None:
        super().__init__(label, types=tuple(readers), **kwargs)
        self.readers = readers
        self._outcome: Any = None

    def clean(self, value: Any) -> Any:
        if self._outcome is None:
            document = super().clean(value)
            read = self.readers.get(document.name.rpartition(".")[2].lower(), read_plan_file)
            with document.file.open("rb") as file:
                try:
                    self._outcome = read(file)
                except PlanRefused as refusal:
                    self.widget.kept, self._outcome = None, errors_of(refusal)
        if isinstance(self._outcome, forms.ValidationError):
            raise self._outcome
        return self._outcome


class ImportForm(ActForm):
    template = "plans/import.html"
    keeps_typing = False
    reviewed = forms.CharField(widget=forms.HiddenInput, required=False)
    always_reviewed = False
    reviewing = False
    skipped: list[str] = []
    assumed: list[str] = []
    changes: list[Change] = []
    as_downloaded: dict[str, Any] | None = None

    def before(self) -> dict[str, Any] | None:
        return self.subject.working_data

    def guard(self, subject: Any) -> None:
        if subject.working_data != self.subject.working_data:
            raise Refused(
                "The plan data changed a moment ago. Send this again to see what the file would replace."
            )

    @cached_property
    def undone(self) -> list[Change]:
        """Edits that were made in the portal after the workbook was downloaded."""
        if self.as_downloaded is None:
            return []
        edited = {each.place for each in changes(self.as_downloaded, self.before() or {})}
        return [each for each in self.changes if each.place in edited]

    def change_groups(self) -> list[tuple[str, list[Change]]]:
        undone = set(self.undone)
        own = [each for each in self.changes if each not in undone]
        return [
            ("Later edits that would be undone", self.undone),
            ("Answers that would be changed or removed", [each for each in own if each.before]),
            ("New answers that were read", [each for each in own if not each.before]),
        ]

    def paused(self) -> bool:
        if not self.is_valid():
            return False
        before, after = self.before(), self.cleaned_data["plan"].as_data()
        self.changes, digest = changes(before or {}, after), digest_of([before, after])
        needs_review = self.always_reviewed or self.skipped or (before and self.changes)
        if needs_review and self.data.get("reviewed") != digest:
            self.revise(reviewed=digest)
            self.reviewing, self.button = True, "Use this plan data"
        return self.reviewing


class PlanDataForm(ImportForm):
    button = "Upload and check"
    replaces_all = True
    plan = ReadField(
        "Workbook or plan file",
        {"xlsx": open_workbook, "json": lambda file: Workbook(Imported(read_plan_file(file), []), None)},
        most_mb=5,
        help_text="The portal's Excel workbook (.xlsx), or a plan file (.json). Up to 5 MB.",
    )

    def clean(self) -> dict[str, Any]:
        if read := self.cleaned_data.get("plan"):
            self.cleaned_data["plan"], self.skipped = read.imported
            self.as_downloaded = read.as_downloaded
        self.cleaned_data.pop("reviewed", None)
        return super().clean()


class PaperPlanDataForm(PlanDataForm):
    def before(self) -> dict[str, Any] | None:
        return self.subject.plan.data


class PartialImportForm(ImportForm):
    """What it reads is only a part of the plan data, and is joined to the rest."""

    button = "Show what will change"
    always_reviewed = True

    def joined(self) -> Plan:
        """Raises PlanRefused. It is asked only of valid answers."""
        raise NotImplementedError

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        try:
            return {"plan": self.joined(), "once": self.cleaned_data["once"]}
        except PlanRefused as refusal:
            raise errors_of(refusal) from None


@dataclass(frozen=True)
class NodeRow:
    node: Node
    fields: list[forms.BoundField]
    goes: str  # where its water goes, by the answers as they stand
    doubt: str

    @property
    def needs_a_look(self) -> bool:
        return bool(self.doubt or not self.goes or any(field.errors for field in self.fields))


@dataclass(frozen=True)
class ModelRows:
    name: str
    stage: forms.BoundField
    is_proposed: bool  # it prints no routes
    rows: list[NodeRow]


class ReportForm(PartialImportForm):
    """Three steps on one page: the file, what its nodes stand for, and what would change."""

    template = "plans/import_report.html"
    button = "Read the report"
    report = ReadField(
        "HydroCAD report or project file",
        {"pdf": read_report, "txt": read_report, "hcp": read_report},
        most_mb=25,
        help_text="A PDF or text file with the node summaries for each storm, or the project file (.hcp). Up "
        "to 25 MB and 1,000 pages.",
    )
    mapped = forms.CharField(widget=forms.HiddenInput, required=False)

    def prepare(self) -> None:
        self.nodes: list[tuple[Node, list[str]]] = []
        self.just_read = False
        field: Any = self.fields["report"]
        try:
            self.read: Report = field.clean(self["report"].data if self.is_bound else None)
        except forms.ValidationError:
            return
        self.just_read = self.data.get("mapped") != str(field.widget.kept.pk)
        self.button = "Show what will change"
        self.models = models_of(self.read)
        self.unrouted = {
            name for name, nodes in self.models.items() if not any(node.routes for node in nodes)
        }
        self.stage_fields = {name: f"model-{number}" for number, name in enumerate(self.models)}
        for name in self.stage_fields.values():
            self.fields[name] = forms.ChoiceField(
                label="This model is", choices=[("", "Choose"), *STAGES], required=False
            )
        for number, node in enumerate(self.read.nodes.values()):
            asked = self._questions(number, node)
            self.fields |= asked
            self.nodes.append((node, list(asked)))
        self.needed_sometimes = set(self.fields)
        if self.just_read:
            self.revise(mapped=str(field.widget.kept.pk), **self._suggestions())

    def _questions(self, number: int, node: Node) -> dict[str, forms.Field]:
        asked: dict[str, forms.Field] = {
            f"stage-{number}": forms.ChoiceField(
                label="Before or after", choices=[("", "The same as its model"), *STAGES], required=False
            ),
            f"point-{number}": forms.CharField(label="Leaves the site at", max_length=200, required=False),
        }
        if node.key[0] in self.unrouted:
            asked[f"to-{number}"] = forms.CharField(
                label="Or drains to node number", max_length=40, required=False
            )
        return asked

    def _suggestions(self) -> dict[str, str]:
        parts, answers = suggested_parts(self.read), {}
        for name, nodes in self.models.items():
            stages = {parts[node.key].stage or "" for node in nodes}
            answers[self.stage_fields[name]] = stages.pop() if len(stages) == 1 else ""
        for number, (key, part) in enumerate(parts.items()):
            answers[f"stage-{number}"] = "" if answers[self.stage_fields[key[0]]] else part.stage or ""
            answers[f"point-{number}"] = part.point
            answers[f"to-{number}"] = part.drains_to[1] if part.drains_to else ""
        return answers

    def rows(self) -> list[tuple[Node, list[forms.BoundField]]]:
        return [(node, [self[name] for name in names]) for node, names in self.nodes]

    def by_model(self) -> list[ModelRows]:
        shown = {
            name: ModelRows(name, self[field], name in self.unrouted, [])
            for name, field in self.stage_fields.items()
        }
        doubted = doubts(self.read)
        for number, (node, fields) in enumerate(self.rows()):
            shown[node.key[0]].rows.append(
                NodeRow(node, fields, self._goes(number, node), doubted.get(node.key, ""))
            )
        return list(shown.values())

    def _goes(self, number: int, node: Node) -> str:
        if self.data.get(f"stage-{number}") == LEAVE_OUT:
            return "is left out"
        if point := self.data.get(f"point-{number}", "").strip():
            return f"leaves the site at {point}"
        to = node.routes.get("primary") or (node.key[0], self.data.get(f"to-{number}", "").strip())
        return f"drains to {self.read.nodes[to]}" if to in self.read.nodes else ""

    def paused(self) -> bool:
        if self.just_read:
            self.errors.clear()
        return self.just_read or super().paused()

    def clean(self) -> dict[str, Any]:
        self.parts = {} if self.errors else self._parts(dict(self.cleaned_data))
        return super().clean()

    def joined(self) -> Plan:
        placed = Placing(self.read, self.parts, self.before())
        self.skipped = list(dict.fromkeys(placed.notes.skipped))
        self.assumed = list(dict.fromkeys(placed.notes.assumed))
        return placed.plan

    def _parts(self, answers: dict[str, Any]) -> dict[tuple[str, str], Part]:
        parts = {}
        for number, (node, _) in enumerate(self.nodes):
            of_model, to = self.stage_fields[node.key[0]], answers.get(f"to-{number}")
            stage, target = answers[f"stage-{number}"] or answers[of_model], (node.key[0], to) if to else None
            if target and target not in self.read.nodes:
                self.add_error(
                    f"to-{number}", "The report has no node with that number. Enter one such as 1P."
                )
            elif not stage and of_model not in self.errors:
                self.add_error(
                    of_model, f'Say whether "{node.key[0] or "it"}" is before or after development.'
                )
            elif stage and stage != LEAVE_OUT:
                parts[node.key] = Part(Stage(stage), answers[f"point-{number}"], target)
        return parts
