"""Locks, always taken in this order: the office calendar, then a case."""

from django.db import connection

from somerset.core.cases.models import Case

CALENDAR = 158  # any number that no other lock in the database uses


def _hold(function: str) -> None:
    if connection.vendor == "postgresql":  # SQLite lets in one writer at a time
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s)", [CALENDAR])


def lock_calendar() -> None:
    """Waits for every act in progress, so that none starts a clock on a calendar that is about to change."""
    _hold("pg_advisory_xact_lock")


def lock_case(pk: int) -> Case:
    _hold("pg_advisory_xact_lock_shared")
    return Case.objects.select_for_update().get(pk=pk)
