"""Plan data from a HydroCAD report, once someone has said what each of its nodes stands for."""

from dataclasses import dataclass
from typing import Any

from django import forms

from casework.cases.models import Document
from casework.documents.uploads import UploadField
from casework.jobs.models import Job
from permits.plans.forms.proposals import ModelImportForm
from permits.plans.model_detection import result_of, survey_job
from standards.choices import Stage
from standards.importers.hydrocad.nodes import Node
from standards.importers.hydrocad.placing import ReportImport
from standards.importers.hydrocad.suggestions import NodeRole, doubts, models_of, suggested_parts
from standards.plan import Plan

LEAVE_OUT = "out"
STAGES = [(stage.value, stage.label) for stage in Stage] + [(LEAVE_OUT, "Leave it out")]


class ReportField(UploadField):
    """An upload that is stored once, however often the form asks."""

    _stored: Document | None = None

    def to_python(self, value: Any) -> Document | None:
        self._stored = self._stored or super().to_python(value)
        return self._stored


@dataclass(frozen=True)
class NodeRow:
    node: Node
    fields: list[forms.BoundField]
    goes: str  # where its water goes, by the answers as they stand
    doubt: str
    page_url: str

    @property
    def needs_a_look(self) -> bool:
        return bool(self.doubt or not self.goes or any(field.errors for field in self.fields))


@dataclass(frozen=True)
class ModelRows:
    name: str
    stage: forms.BoundField
    is_proposed: bool  # it prints no routes
    rows: list[NodeRow]


class ReportForm(ModelImportForm):
    """A form in three steps on one page: the file, what its nodes stand for, and what would change."""

    template = "permits/plans/import_report.html"
    button = "Read the report"
    file_field = "report"
    report = ReportField(
        "Report or HydroCAD project file",
        types=("pdf", "txt", "hcp"),
        help_text="The engineer's whole report as a PDF, of up to 200 MB and 1,000 pages: the portal finds "
        "HydroCAD's pages in it. It also reads a report as text, and the project file (.hcp).",
    )
    mapped = forms.CharField(widget=forms.HiddenInput, required=False)
    job: Job | None = None  # while the file is still being read
    problem = ""

    def prepare(self) -> None:
        super().prepare()
        self.nodes: list[tuple[Node, list[str]]] = []
        self.just_read = False
        if self.is_bound:
            try:
                self.document = self.fields["report"].clean(self["report"].data)
            except forms.ValidationError:
                self.document = None
        if self.document is None:
            return
        job = survey_job(self.document, wait_if_small=True)
        if (survey := result_of(job)) is None:
            self.job = job
        elif survey.problem:
            self.problem, self.fields["report"].widget.kept = survey.problem, None
        else:
            self.read, self.found_on = survey.report, survey.model_pages_in_words
            self._ask_about_nodes(str(self.document.pk))

    def _ask_about_nodes(self, document: str) -> None:
        self.just_read = self.data.get("mapped") != document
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
        if not self.is_bound:
            self.initial |= {"mapped": document, **self._suggestions()}
        elif self.just_read:
            self.revise(mapped=document, **self._suggestions())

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
        models = {
            name: ModelRows(name, self[field], name in self.unrouted, [])
            for name, field in self.stage_fields.items()
        }
        doubted = doubts(self.read)
        for number, (node, fields) in enumerate(self.rows()):
            models[node.key[0]].rows.append(
                NodeRow(
                    node,
                    fields,
                    self._goes(number, node),
                    doubted.get(node.key, ""),
                    self.page_url(node.page),
                )
            )
        return list(models.values())

    def _goes(self, number: int, node: Node) -> str:
        """Say where a node's water goes, by the answers as they stand. Blank if they do not tell."""
        answers = self.data if self.is_bound else self.initial
        if answers.get(f"stage-{number}") == LEAVE_OUT:
            return "is left out"
        if point := answers.get(f"point-{number}", "").strip():
            return f"leaves the site at {point}"
        to = node.routes.get("primary") or (node.key[0], answers.get(f"to-{number}", "").strip())
        return f"drains to {self.read.nodes[to]}" if to in self.read.nodes else ""

    def should_redisplay(self) -> bool:
        if self.just_read or self.job:
            self.errors.clear()
            return True
        return super().should_redisplay()

    def clean(self) -> dict[str, Any]:
        if self.job or self.problem:
            raise forms.ValidationError({"report": self.problem or "It is still being read."})
        self.parts = {} if self.errors else self._parts(dict(self.cleaned_data))
        return super().clean()

    def placed(self) -> tuple[Plan, set[Stage | None]]:
        placed = ReportImport(self.read, self.parts, self.before())
        self.skipped = list(dict.fromkeys(placed.notes.skipped))
        self.assumed = list(dict.fromkeys(placed.notes.assumed))
        self.pages = placed.pages()
        return placed.plan, placed.stages

    def _parts(self, answers: dict[str, Any]) -> dict[tuple[str, str], NodeRole]:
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
                parts[node.key] = NodeRole(Stage(stage), answers[f"point-{number}"], target)
        return parts
