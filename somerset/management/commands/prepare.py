"""`somerset prepare`: make a live database ready to serve."""

from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand

from casework.accounts.views.first_account import first_account_link
from casework.letters.outbox import has_mail_server
from casework.village.models import Village
from somerset.database_mode import claim_database, require_printing


class Command(BaseCommand):
    help = "Migrate a live database before it is served, and print the link that makes its first account."

    def handle(self, **options: Any) -> None:
        require_printing()
        call_command("migrate", verbosity=0)
        claim_database(Village.Use.LIVE)
        self.stdout.write(f"Records are kept in {settings.DATA_DIR}.")
        if not has_mail_server():
            self.stdout.write(
                "No mailbox is connected under Office, and EMAIL_URL is not set, so no mail is sent. "
                f"It is written to {settings.EMAIL_FILE_PATH}."
            )
        if link := first_account_link():
            self.stdout.write(f"Make the first staff account at this link, which works once:\n  {link}")
