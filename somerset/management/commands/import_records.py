"""The command that imports the old register, or its sites, from a file that is too long for the page."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from casework.words import counted
from somerset.database_mode import require_database
from somerset.legacy_import.importer import import_file
from somerset.legacy_import.preview import Preview
from standards.problems import PlanRefused, open_or_refuse

HOW_TO_CONFIRM = (
    "If any was decided, withdrawn or asked for information, add that date to its row. If the list is right, "
    "run the command again with --confirm-deemed."
)


class Command(BaseCommand):
    help = (
        "Import the old register, or ponds, agreements and guarantees, from CSV or Excel. A file with any "
        "problem changes nothing."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--dry-run", action="store_true", help="list problems and deemed approvals, and save nothing"
        )
        parser.add_argument(
            "--confirm-deemed",
            action="store_true",
            help="import the file although some of its applications will be deemed approved",
        )

    def handle(self, *, file: Path, dry_run: bool, confirm_deemed: bool, **options: Any) -> None:
        def accepted(preview: Preview) -> bool:
            return not dry_run and (confirm_deemed or not preview.deemed)

        require_database()
        try:
            with open_or_refuse(Path(file)) as source:
                preview, done = import_file(source, accept=accepted, progress=self.show_progress)
        except PlanRefused as refusal:
            raise CommandError(str(refusal)) from None
        unconfirmed = not (done or dry_run or preview.problems)
        for line in preview.notes if unconfirmed else (*preview.notes, *preview.deemed):
            self.stdout.write(line)
        if preview.problems:
            lead = f"Nothing was imported. The file has {counted(len(preview.problems), 'problem')}:"
            raise CommandError("\n  ".join([lead, *map(str, preview.problems)]))
        if unconfirmed:
            deemed = counted(len(preview.deemed), "application")
            lead = f"Nothing was imported, because {deemed} would be deemed approved:"
            raise CommandError("\n  ".join([lead, *preview.deemed]) + f"\n{HOW_TO_CONFIRM}")
        self.stdout.write(
            f"{counted(len(preview.new), 'record')} {'would be ' * dry_run}imported. The portal already had "
            f"{preview.unchanged:,}."
        )

    def show_progress(self, done: int, of: int) -> None:
        if done % 100 == 0:
            self.stderr.write(f"{done:,} of {of:,}")
