"""The command that imports the old register, or its sites, from a file that is too long for the page."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from casework.words import counted
from somerset.database_mode import require_database
from somerset.legacy_import.importer import import_file
from somerset.legacy_import.preview import preview_of
from standards.problems import PlanRefused, open_or_refuse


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

    def handle(self, *, file: Path, dry_run: bool, **options: Any) -> None:
        require_database()
        try:
            with open_or_refuse(Path(file)) as source:
                preview = (
                    preview_of(source) if dry_run else import_file(source, progress=self.show_progress)[0]
                )
        except PlanRefused as refusal:
            raise CommandError(str(refusal)) from None
        for line in (*preview.notes, *preview.deemed):
            self.stdout.write(line)
        if preview.problems:
            lead = f"Nothing was imported. The file has {counted(len(preview.problems), 'problem')}:"
            raise CommandError("\n  ".join([lead, *map(str, preview.problems)]))
        self.stdout.write(
            f"{counted(len(preview.new), 'record')} {'would be ' * dry_run}imported. The portal already had "
            f"{preview.unchanged:,}."
        )

    def show_progress(self, done: int, of: int) -> None:
        if done % 100 == 0:
            self.stderr.write(f"{done:,} of {of:,}")
