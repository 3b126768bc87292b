"""What the commands that need no database share."""

from argparse import ArgumentTypeError
from datetime import date
from pathlib import Path

from django.db import connection
from django.db.models import Model


def iso_date(text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a date such as 2027-03-01") from None
    if not 1900 <= day.year <= 2999:
        raise ArgumentTypeError(f"check the year of {text!r}")
    return day


def has_table(model: type[Model]) -> bool:
    """Say whether there is a database with this model's table, without making one."""
    # Connecting to SQLite would make the file.
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
        return False
    return model._meta.db_table in connection.introspection.table_names()
