"""The `check_plan` command, which checks plan files against the Chapter."""

import json
import sys
from argparse import ArgumentParser
from datetime import date
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand
from django.db import OperationalError

from casework.editions.history import amendments_in, edition_of, key_on
from casework.editions.models import Amendment
from casework.localtime import today
from casework.management.inputs import has_table, iso_date
from casework.words import day
from ordinance.edition import Edition
from ordinance.names import NAMES
from standards.check import check_against
from standards.findings import Finding, Status, listed
from standards.hydrology.engine import recompute
from standards.importers.plan_file import read_plan_file
from standards.importers.workbook import read_workbook
from standards.plan import Plan
from standards.problems import PlanRefused, open_or_refuse
from standards.village import Village

MEETS, FALLS_SHORT, REFUSED = 0, 1, 2


def _amendments_on(when: date) -> tuple[Amendment, ...] | None:
    """Return the amendments in force on a day, or None if there is no database to ask."""
    try:
        return amendments_in(key_on(when)) if has_table(Amendment) else None
    except OperationalError:
        return None


def _read(name: str, edition: Edition) -> Plan:
    with open_or_refuse(Path(name)) as file:
        return read_workbook(file, edition).plan if name.lower().endswith(".xlsx") else read_plan_file(file)


class Command(BaseCommand):
    help = (
        f"Check plan data against Chapter {NAMES.chapter}. Exits 1 if a finding fails or is missing, and 2 "
        "if a file is refused."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print one line of JSON for each file")
        parser.add_argument(
            "--date", type=iso_date, help="use the Chapter as it stands on this day, not today"
        )
        parser.add_argument("files", nargs="+", metavar="FILE")

    def handle(self, *, files: list[str], **options: Any) -> None:
        when = options["date"] or today()
        amendments = _amendments_on(when)
        self.edition = edition_of(amendments or ())
        self.ordinances = None if amendments is None else [amendment.number for amendment in amendments]
        status = max(self.check_file(name, options["json"]) for name in files)
        if not options["json"]:
            self.name_the_edition(when)
        if status:
            sys.exit(status)

    def name_the_edition(self, when: date) -> None:
        if self.ordinances is None:
            self.stdout.write("Checked by the Chapter as first adopted. There is no database of amendments.")
        elif self.ordinances:
            self.stdout.write(
                f"Checked by the Chapter on {day(when)}, as amended by {listed(self.ordinances)}."
            )

    def check_file(self, name: str, as_json: bool) -> int:
        try:
            plan = _read(name, self.edition)
        except PlanRefused as refusal:
            if as_json:
                self.stdout.write(
                    json.dumps({"file": name, "errors": [problem._asdict() for problem in refusal.problems]})
                )
            else:
                self.stderr.write("\n  ".join([f"{name} was refused:", *map(str, refusal.problems)]))
            return REFUSED
        hydrology = recompute(plan)
        findings = check_against(plan, Village(self.edition), hydrology)
        if as_json:
            result: dict[str, Any] = {
                "file": name,
                "plan": plan.as_data(),
                "findings": [finding.as_data() for finding in findings],
                "hydrology": hydrology.rows(),
                "amendments": self.ordinances,
            }
            if year := hydrology.average_year and hydrology.average_year.figures():
                result["average_year"] = year
            self.stdout.write(json.dumps(result))
        else:
            self.print_table(name, findings)
        falls_short = any(finding.status in (Status.FAIL, Status.MISSING) for finding in findings)
        return FALLS_SHORT if falls_short else MEETS

    def print_table(self, name: str, findings: list[Finding]) -> None:
        rows = [("STATUS", "RULE", "CLAUSE", "SUBJECT", "")]
        for finding in sorted(findings, key=lambda finding: list(Status).index(finding.status)):
            advice = finding.message if finding.status.needs_attention else ""
            status = finding.status.value + (f" ({finding.basis.label.lower()})" if finding.basis else "")
            rows.append(
                (status, finding.rule, finding.citation, finding.subject, f"{finding.figures} {advice}")
            )
        widths = [max(len(row[column]) for row in rows) for column in range(3)]
        self.stdout.write(name)
        for *cells, subject, detail in rows:
            columns = "  ".join(cell.ljust(width) for cell, width in zip(cells, widths, strict=True))
            self.stdout.write(f"  {columns}  {subject}{'. ' * bool(detail.strip())}{detail.strip()}")
