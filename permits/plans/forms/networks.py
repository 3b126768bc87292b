"""Forms that read plan data from a SWMM model, or from a pasted table of pipes."""

import re
from typing import Any

from casework.forms import ProseField, radios
from permits.plans.forms.imports import PartialImportForm, ReadField
from permits.plans.forms.proposals import ModelImportForm
from standards.choices import Stage
from standards.importers.pasted_pipes import pipes_in
from standards.importers.swmm.model import read_model
from standards.importers.swmm.placing import place
from standards.plan import FORMAT, Plan
from standards.problems import PlanRefused, Problem
from standards.questions.sewers import PIPES
from standards.validation import validate_plan


class SwmmForm(ModelImportForm):
    file_field = "model"
    model = ReadField(
        "SWMM input file",
        {"inp": read_model},
        most_mb=25,
        help_text="An .inp file, up to 25 MB. XP-SWMM and SewerGEMS can export one.",
    )
    stage = radios("This model is", [(stage.value, stage.label) for stage in Stage])

    def placed(self) -> tuple[Plan, list[Stage]]:
        model, stage = self.cleaned_data["model"], Stage(self.cleaned_data["stage"])
        plan, self.skipped, self.assumed = place(model, stage, self.before())
        return plan, [stage]


class PastedPipesForm(PartialImportForm):
    table = ProseField(
        "Pipes",
        rows=12,
        max_length=200_000,
        strip=False,
        help_text=(
            "Copy the rows from a spreadsheet. Without headings, the columns are: "
            f"{', '.join(question.heading for question in PIPES.questions)}."
        ),
    )

    def joined(self) -> Plan:
        data, rows = self.before() or {"format": FORMAT}, []
        self.skipped = []
        try:
            rows = pipes_in(self.cleaned_data["table"], self.skipped)
            sewers = data.get("storm_sewers", {}) | {"pipes": [pipe for _, pipe in rows]}
            return validate_plan(data | {"storm_sewers": sewers})
        except PlanRefused as refusal:
            raise PlanRefused(*(_on_its_line(problem, rows) for problem in refusal.problems)) from None


def _on_its_line(problem: Problem, rows: list[tuple[int, dict[str, Any]]]) -> Problem:
    """Return a pipe's problem with the pasted line and the column in place of its path in the plan."""
    if not (named := re.fullmatch(r"storm_sewers\.pipes\.(\d+)\.(\w+)", problem.path)):
        return problem
    label = next(question.label for question in PIPES.questions if question.path == named[2])
    return Problem(f"Line {rows[int(named[1])][0]}, {label}", problem.message)
