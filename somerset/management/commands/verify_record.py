from typing import Any

from django.core.management.base import BaseCommand, CommandError

from casework.cases.models import Case
from casework.words import counted
from somerset.database_mode import require_database
from somerset.verification import faults


class Command(BaseCommand):
    help = "Find altered or missing events, letters, plans and documents. Exits 1 if there are any."

    def handle(self, **options: Any) -> None:
        require_database()
        found = 0
        for fault in faults():
            found += 1
            self.stdout.write(fault)
        if found:
            raise CommandError(f"The record has {counted(found, 'fault')}. Compare it with a backup.")
        self.stdout.write(f"The record of {counted(Case.objects.count(), 'case')} is whole.")
