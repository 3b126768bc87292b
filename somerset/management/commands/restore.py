"""`somerset restore`: load a backup into an empty portal."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError

from somerset.backups import BackupRefused
from somerset.backups.restoring import has_checksums, restore_backup


class Command(BaseCommand):
    help = "Restore a backup from either database into an empty portal, and verify its record."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            taken_at, same_key = restore_backup(Path(file))
        except BackupRefused as refusal:
            raise CommandError(str(refusal)) from None
        except OSError as error:
            raise CommandError(f"{error.filename or file}: {error.strerror}. Nothing was restored.") from None
        self.stdout.write(f"Restored as of {taken_at}. Start the portal, or restart it.")
        self.stdout.write(
            "Every table and file matches the backup's manifest."
            if has_checksums(Path(file))
            else "This older backup has no manifest of its tables. Its events, letters, plans and files are "
            "checked, but not its deadlines, dates or money."
        )
        if not same_key:
            self.stdout.write(
                "SECRET_KEY is not the backup's, so links in old letters will not open. Unset it to use "
                "the backup's."
            )
        call_command("verify_record", stdout=self.stdout)
