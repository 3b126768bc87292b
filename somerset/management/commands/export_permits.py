"""`somerset export_permits`: write the register as CSV."""

from typing import Any

from django.core.management.base import BaseCommand

from casework.deadlines.sweep import sweep
from casework.exports import csv_lines
from somerset.database_mode import require_database
from somerset.register import blds


class Command(BaseCommand):
    help = "Write every filed application and permit to standard output, as CSV in BLDS columns."

    def handle(self, **options: Any) -> None:
        require_database()
        sweep(reminders=False)
        for line in csv_lines(blds.COLUMNS, blds.rows()):
            self.stdout.write(line, ending="")
