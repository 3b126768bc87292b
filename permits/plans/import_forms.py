"""Plan data from a file. Nothing is replaced until the applicant has seen what would change."""

from collections.abc import Callable
from typing import IO, Any

from django import forms

from somerset.core.cases.forms import ActForm, digest_of
from somerset.core.cases.uploads import UploadField
from somerset.core.pages import Refused
from standards.choices import Stage
from standards.comparison import Change, changes
from standards.importers.hydrocad.placing import Part, Placing, suggested_parts
from standards.importers.hydrocad.report import Node, Report, read_report
from standards.importers.plan_file import read_plan_file
from standards.importers.workbook import Imported, read_workbook
from standards.problems import PlanRefused

MOST_PROBLEMS_SHOWN = 50
LEAVE_OUT = "out"


def _errors(refusal: PlanRefused) -> forms.ValidationError:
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
            with document.file.open("rb") as file:
                try:
                    self._outcome = self.readers.get(
                        document.name.rpartition(".")[2].lower(), read_plan_file
                    )(file)
                except PlanRefused as refusal:
                    self.widget.kept, self._outcome = None, _errors(refusal)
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

    def before(self) -> dict[str, Any] | None:
        return self.subject.working_data

    def guard(self, subject: Any) -> None:
        if subject.working_data != self.subject.working_data:
            raise Refused(
                "The plan data changed a moment ago. Send this again to see what the file would replace."
            )

    def change_groups(self) -> list[tuple[str, list[Change]]]:
        return [
            ("Answers that would be changed or removed", [each for each in self.changes if each.before]),
            ("New answers that were read", [each for each in self.changes if not each.before]),
        ]

    def paused(self) -> bool:
        if not self.is_valid():
            return False
        before, after = self.before(), self.cleaned_data["plan"].as_data()
        self.changes, digest = changes(before or {}, after), digest_of([before, after])
        if self.data.get("reviewed") != digest and (
            self.always_reviewed or self.skipped or (before and self.changes)
        ):
            self.revise(reviewed=digest)
            self.reviewing, self.button = True, "Use this plan data"
        return self.reviewing


class PlanDataForm(ImportForm):
    button = "Upload and check"
    plan = ReadField(
        "Workbook or plan file",
        {"xlsx": read_workbook, "json": lambda file: Imported(read_plan_file(file), [])},
        most_mb=5,
        help_text="The portal's Excel workbook (.xlsx), or a plan file (.json). Up to 5 MB.",
    )

    def clean(self) -> dict[str, Any]:
        if imported := self.cleaned_data.get("plan"):
            self.cleaned_data["plan"], self.skipped = imported
        self.cleaned_data.pop("reviewed", None)
        return super().clean()


class PaperPlanDataForm(PlanDataForm):
    def before(self) -> dict[str, Any] | None:
        return self.subject.plan.data


class ReportForm(ImportForm):
    """Three steps on one page: the file, what each node stands for, and what would change."""

    template = "plans/import_report.html"
    button = "Read the report"
    always_reviewed = True
    report = ReadField(
        "HydroCAD report",
        {"pdf": read_report, "txt": read_report},
        most_mb=25,
        help_text="A PDF or text file with the node summaries for each storm. Up to 25 MB and 1,000 pages.",
    )
    mapped = forms.CharField(widget=forms.HiddenInput, required=False)

    def prepare(self) -> None:
        self.nodes: list[tuple[Node, list[str]]] = []
        self.just_read = False
        field: Any = self.fields["report"]
        try:
            report: Report = field.clean(self["report"].data if self.is_bound else None)
        except forms.ValidationError:
            return
        self.just_read, self.button = (
            self.data.get("mapped") != str(field.widget.kept.pk),
            "Show what will change",
        )
        routed, suggestions = (
            any(node.routes for node in report.nodes.values()),
            {"mapped": str(field.widget.kept.pk)},
        )
        for number, (key, part) in enumerate(suggested_parts(report).items()):
            asked: dict[str, forms.Field] = {
                f"stage-{number}": forms.ChoiceField(
                    label="Before or after",
                    choices=[
                        ("", "Choose"),
                        *((stage.value, stage.label) for stage in Stage),
                        (LEAVE_OUT, "Leave it out"),
                    ],
                ),
                f"point-{number}": forms.CharField(
                    label="Leaves the site at", max_length=200, required=False
                ),
            }
            if not routed:
                asked[f"to-{number}"] = forms.CharField(
                    label="Or drains to node number", max_length=40, required=False
                )
            self.fields |= asked
            self.nodes.append((report.nodes[key], list(asked)))
            suggestions |= {
                f"stage-{number}": part.stage or "",
                f"point-{number}": part.point,
                f"to-{number}": "",
            }
        self.needed_sometimes = set(self.fields)
        if self.just_read:
            self.revise(**suggestions)

    def rows(self) -> list[tuple[Node, list[forms.BoundField]]]:
        return [(node, [self[name] for name in names]) for node, names in self.nodes]

    def paused(self) -> bool:
        if self.just_read:
            self.errors.clear()
        return self.just_read or super().paused()

    def clean(self) -> dict[str, Any]:
        answers = self.cleaned_data
        if self.errors:
            return answers
        report, parts = answers["report"], {}
        for number, (node, _) in enumerate(self.nodes):
            target = (node.key[0], to) if (to := answers.get(f"to-{number}")) else None
            if target and target not in report.nodes:
                self.add_error(
                    f"to-{number}", "The report has no node with that number. Enter one such as 1P."
                )
            elif (stage := answers[f"stage-{number}"]) != LEAVE_OUT:
                parts[node.key] = Part(Stage(stage), answers[f"point-{number}"], target)
        try:
            placed = Placing(report, parts, self.before())
        except PlanRefused as refusal:
            raise _errors(refusal) from None
        self.skipped, self.assumed = (
            list(dict.fromkeys(each)) for each in (placed.notes.skipped, placed.notes.assumed)
        )
        return {"plan": placed.plan, "once": answers["once"]}
