"""`somerset backup`: write everything to one file."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from somerset.backups.writing import write_backup
from somerset.database_mode import require_database


class Command(BaseCommand):
    help = "Write the database, the files and the secret key to one file. The portal may keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--demo", action="store_true", help="back up the demo, from its own folder")

    def handle(self, *, file: Path, **options: Any) -> None:
        require_database()
        try:
            missing = write_backup(Path(file))
        except OSError as error:
            raise CommandError(f"{file} cannot be written: {error.strerror}.") from None
        if missing:
            raise CommandError(
                f"{file} was written, but these files were already gone: {', '.join(missing)}. Run "
                "verify_record."
            )
        self.stdout.write(
            f"{file} was written. It holds every private record, so keep it safe and off this machine."
        )
