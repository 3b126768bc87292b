"""`somerset reset_second_factor`: let someone set up another phone."""

from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from casework.accounts.models import User
from casework.accounts.second_factor import reset_second_factor
from somerset.database_mode import require_database


class Command(BaseCommand):
    help = "Let someone who has lost their phone and spare codes set up another, where no clerk can do it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")

    def handle(self, *, email: str, **options: Any) -> None:
        require_database()
        if (user := User.objects.filter(email=email.lower()).first()) is None:
            raise CommandError(f"No account has the address {email}.")
        reset_second_factor(user, None)
        self.stdout.write(f"{user} can now sign in with a password, and set up a phone.")
