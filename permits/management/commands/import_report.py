"""The `import_report` command, which reads HydroCAD and SWMM files into plan data."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Collection
from pathlib import Path
from typing import IO, Any

from django.core.management.base import BaseCommand

from standards.choices import Stage
from standards.comparison import entries, place_in_words
from standards.importers.hydrocad.placing import ReportImport
from standards.importers.hydrocad.report import read_report
from standards.importers.hydrocad.suggestions import assumptions, stage_named_in, suggested_parts
from standards.importers.proposals import proposals_for
from standards.importers.swmm.model import read_model
from standards.importers.swmm.placing import place
from standards.plan import Plan
from standards.problems import PlanRefused, open_or_refuse


class Command(BaseCommand):
    help = (
        "Read HydroCAD reports and project files, and SWMM input files, into plan data. Exits 2 if a file "
        "is refused."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print one line of JSON for each file")
        parser.add_argument(
            "--stage",
            type=Stage,
            choices=list(Stage),
            help='of every node; otherwise from a word such as "Proposed" in the name of its model',
        )
        parser.add_argument("files", nargs="+", metavar="FILE")

    def handle(self, *, files: list[str], stage: Stage | None, **options: Any) -> None:
        refused = False
        for name in files:
            try:
                result = _import(Path(name), stage)
            except PlanRefused as refusal:
                refused, result = True, {"errors": [problem._asdict() for problem in refusal.problems]}
                if not options["json"]:
                    self.stderr.write(f"{name} was refused: {refusal}")
            if options["json"]:
                self.stdout.write(json.dumps({"file": name, **result}))
            elif "plan" in result:
                read = [f"{place_in_words(place)}: {value}" for place, value in entries(result["plan"])]
                notes = [
                    f"{kind.capitalize()}: {note}" for kind in ("assumed", "skipped") for note in result[kind]
                ]
                self.stdout.write("\n  ".join([name, *read, *notes]))
        if refused:
            sys.exit(2)


def _import_swmm(file: IO[bytes], name: str, stage: Stage | None) -> dict[str, Any]:
    named = None if stage else stage_named_in(name)
    plan, skipped, assumed = place(read_model(file), stage or named)
    if named:
        assumed.append(f"Nodes are {named.label.lower()}, since the name of the file says so.")
    return _with_proposals(plan, [stage or named], skipped, assumed)


def _with_proposals(
    plan: Plan, stages: Collection[Stage | None], skipped: list[str], assumed: list[str]
) -> dict[str, Any]:
    """Return the result of an import, with each proposal taken and listed as an assumption."""
    proposals = proposals_for(plan, None, stages)
    return {
        "plan": proposals.applied_to(plan).as_data(),
        "skipped": list(dict.fromkeys(skipped)),
        "assumed": [*dict.fromkeys(assumed), *proposals.in_words()],
    }


def _import(path: Path, stage: Stage | None) -> dict[str, Any]:
    with open_or_refuse(path) as file:
        if path.suffix.lower() == ".inp":
            return _import_swmm(file, path.stem, stage)
        report = read_report(file)
    parts = {key: part._replace(stage=stage or part.stage) for key, part in suggested_parts(report).items()}
    placed = ReportImport(report, parts)
    for what in assumptions(report, parts):
        placed.notes.assume(what)
    if not stage:
        for inferred in dict.fromkeys(part.stage for part in parts.values() if part.stage):
            placed.notes.assume(
                f"Nodes are {inferred.label.lower()} where the name of their model, or of all its land, "
                "says so"
            )
    return _with_proposals(placed.plan, placed.stages, placed.notes.skipped, placed.notes.assumed)
