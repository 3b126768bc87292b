from argparse import ArgumentParser, ArgumentTypeError
from datetime import date
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand
from django.db import connection

from casework.deadlines.calendar import OfficeCalendar
from casework.deadlines.models import Closure, office_calendar
from ordinance.edition import Period

LONGEST = 36_500


def length(text: str) -> int:
    if not text.isdecimal() or int(text) > LONGEST:
        raise ArgumentTypeError(f"give a whole number from 0 to {LONGEST}, not {text!r}")
    return int(text)


def iso_date(text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a date such as 2027-03-01") from None
    if not 1900 <= day.year <= 2999:
        raise ArgumentTypeError(f"check the year of {text!r}")
    return day


def _calendar() -> OfficeCalendar:
    # Connecting to SQLite would make the file.
    no_file = connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists()
    if no_file or Closure._meta.db_table not in connection.introspection.table_names():
        return OfficeCalendar()
    return office_calendar()


class Command(BaseCommand):
    help = "Print the last day of a period that starts on each date, by the Village's calendar."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        period = parser.add_mutually_exclusive_group(required=True)
        period.add_argument("--business-days", type=length, metavar="N")
        period.add_argument("--days", type=length, metavar="N")
        parser.add_argument("--explain", action="store_true", help="show the counting under each date")
        parser.add_argument("dates", nargs="+", type=iso_date, metavar="DATE")

    def handle(
        self, *, business_days: int | None, days: int, explain: bool, dates: list[date], **options: Any
    ) -> None:
        period = Period(days, False) if business_days is None else Period(business_days, True)
        calendar = _calendar()
        for start in dates:
            self.stdout.write(calendar.last_day(start, period).isoformat())
            if explain:
                self.stdout.write(f"  {start:%a %Y-%m-%d}  starts the {period} and is not counted")
                for day, number, closed_for in calendar.counting(start, period):
                    self.stdout.write(
                        f"  {day:%a %Y-%m-%d}  {f'day {number}' if number else f'closed: {closed_for}'}"
                    )
