"""`somerset demo`: fill a new database with samples."""

from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError
from django.db import transaction

from casework.accounts.models import STAFF, User
from casework.village.models import Village
from somerset.database_mode import claim_database, require_printing
from somerset.demo.cases import describe_village, make_demo
from somerset.demo.making import PROGRESS
from somerset.demo.people import PASSWORD, PEOPLE
from somerset.demo.tables import make_tables_if_new

STEP = 10  # percent between two lines of progress


class Command(BaseCommand):
    help = "Fill a new database with sample people and cases, dated from today. Refuses a live database."
    shown: int | None = None

    def _show(self, share: float) -> None:
        if (percent := int(100 * share) // STEP * STEP) != self.shown:
            self.shown = percent
            self.stdout.write(f"{PROGRESS}{percent}%")
            self.stdout.flush()

    def handle(self, **options: Any) -> None:
        require_printing()
        make_tables_if_new()
        call_command("migrate", verbosity=0)
        claim_database(Village.Use.DEMO)
        if not User.objects.exists():
            describe_village()  # enough for a home page
        try:
            # One transaction, so that nobody sees a story half played, and a stopped run leaves none.
            with transaction.atomic():
                Village.lock()
                if not User.objects.holding(*STAFF).exists():
                    make_demo(self._show)
        except KeyboardInterrupt:
            raise CommandError("The demo was not finished. Its next start makes it again.") from None
        self.stdout.write(
            f"The demo is kept in {settings.DATA_DIR}. Sign in with the password {PASSWORD} as:"
        )
        for person in PEOPLE:
            self.stdout.write(f"  {person.email:<26}{person.name}")
