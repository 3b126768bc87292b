"""`somerset verify_record`: check the record against its fingerprints."""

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
        count = 0
        for fault in faults():
            count += 1
            self.stdout.write(fault)
        if count:
            raise CommandError(f"The record has {counted(count, 'fault')}. Compare it with a backup.")
        self.stdout.write(f"The record of {counted(Case.objects.count(), 'case')} is whole.")
