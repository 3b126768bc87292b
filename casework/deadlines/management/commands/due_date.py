from argparse import ArgumentParser, ArgumentTypeError
from datetime import date
from typing import Any

from django.core.management.base import BaseCommand

from casework.deadlines.calendar import OfficeCalendar
from casework.deadlines.models import Closure, office_calendar
from casework.management.inputs import has_table, iso_date
from ordinance.edition import Period

LONGEST = 36_500


def length(text: str) -> int:
    if not text.isdecimal() or int(text) > LONGEST:
        raise ArgumentTypeError(f"give a whole number from 0 to {LONGEST}, not {text!r}")
    return int(text)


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
        calendar = office_calendar() if has_table(Closure) else OfficeCalendar()
        for start in dates:
            self.stdout.write(calendar.last_day(start, period).isoformat())
            if explain:
                self.stdout.write(f"  {start:%a %Y-%m-%d}  starts the {period} and is not counted")
                for day, number, closed_for in calendar.counting(start, period):
                    self.stdout.write(
                        f"  {day:%a %Y-%m-%d}  {f'day {number}' if number else f'closed: {closed_for}'}"
                    )
