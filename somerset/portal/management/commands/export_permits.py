from typing import Any

from django.core.management.base import BaseCommand

from somerset.core.clocks.sweep import sweep
from somerset.core.tables import csv_lines
from somerset.portal.register import blds
from somerset.portal.use import require_database


class Command(BaseCommand):
    help = "Write every filed application and permit to standard output, as CSV in BLDS columns."

    def handle(self, **options: Any) -> None:
        require_database()
        sweep(reminders=False)
        for line in csv_lines(blds.COLUMNS, blds.rows()):
            self.stdout.write(line, ending="")
