"""`somerset demo`: fill a new database with samples."""

from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand
from django.db import transaction

from casework.village.models import Village
from somerset.database_mode import claim_database, require_printing
from somerset.demo.cases import make_demo
from somerset.demo.people import PASSWORD, PEOPLE


class Command(BaseCommand):
    help = "Fill a new database with sample people and cases, dated from today. Refuses a live database."

    def handle(self, **options: Any) -> None:
        require_printing()
        call_command("migrate", verbosity=0)
        with transaction.atomic():
            if claim_database(Village.Use.DEMO):
                self.stdout.write("Making the sample cases...")
                self.stdout.flush()
                make_demo()
        self.stdout.write(
            f"The demo is kept in {settings.DATA_DIR}. Sign in with the password {PASSWORD} as:"
        )
        for person in PEOPLE:
            self.stdout.write(f"  {person.email:<26}{person.name}")
