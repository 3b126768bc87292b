"""Dates as spreadsheets, map programs and clerks write them in a table."""

import re
from datetime import UTC, date, datetime, time, timedelta

from dateutil import parser
from django import forms
from django.utils import timezone

from casework.forms import DayField
from casework.localtime import today
from casework.words import day

WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\s", re.I)
TIME = re.compile(r"( at)?[ T]([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?( ?[ap] ?m)?$", re.I)
PACKED = re.compile(r"^((?:19|20)\d\d)(\d\d)(\d\d)$")  # as a shapefile's table has it
MILLISECONDS = re.compile(r"-?\d{11,13}")  # since 1970, as ArcGIS exports a date
ZONED = re.compile(r"\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d[\d:.]*(Z|[+-]\d\d(:?\d\d)?)")
SERIAL_NUMBER = re.compile(r"\d{5}(\.\d+)?")
DAY_FIRST = re.compile(r"(1[3-9]|[23]\d)[/-]\d\d?[/-]\d{2,4}|\d\d?\.\d\d?\.\d{2,4}")
THREE_PARTS = re.compile(r"(\d{4}|\d\d?|[a-z]+)[ ./-](\d\d?|[a-z]+)[ ./-](\d{4}|\d\d?)", re.I)
MONTH_FIRST = re.compile(r"\d+[/-]\d+[/-]\d+")  # dots and spaces are the mark of a day that comes first
SHORT_YEAR_LAST = re.compile(r"\d+/\d+/\d\d|\d+-[a-z]+-\d\d", re.I)  # 10-11-12 may start with its year
# dateutil takes what is missing from a default, so only a whole date reads the same with both of these.
UNLIKE_DEFAULTS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 20, tzinfo=UTC))


class FixedCentury(parser.parserinfo):
    """Reads a year of two digits as 1969 to 2068, so that a file means the same whenever it is read."""

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        if century_specified or year >= 100:
            return year
        return year + (1900 if year >= 69 else 2000)


def _is_written_in_order(text: str, on: date) -> bool:
    """Return whether the text's numbers are this date's, in an order that leaves no doubt.

    dateutil tries other orders until one makes a date, and would read 15/6/2023 as June 15.
    """
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    year = on.year % 100 if SHORT_YEAR_LAST.fullmatch(text) else on.year
    orders = [[on.year, on.month, on.day], [on.year, on.day], [on.day, year]]  # the last two name the month
    if MONTH_FIRST.fullmatch(text):
        orders.append([on.month, on.day, year])
    return numbers in orders


def _parse(text: str) -> date:
    """Return the date that the text gives in full, or raise ValueError."""
    if not THREE_PARTS.fullmatch(text):
        raise ValueError(text)
    first, second = (
        parser.parse(text, FixedCentury(), default=default, ignoretz=True) for default in UNLIKE_DEFAULTS
    )
    if first != second or not _is_written_in_order(text, first):
        raise ValueError(text)
    return first.date()


def _local_day(moment: datetime) -> date:
    """Return the Village's day. Map programs store a day that has no time as a midnight, in any zone."""
    if moment.time() == time():
        return moment.date()
    return moment.astimezone(timezone.get_default_timezone()).date()


def _read_day(text: str) -> date:
    if MILLISECONDS.fullmatch(text):
        return _local_day(datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=int(text)))
    if ZONED.fullmatch(text):
        return _local_day(datetime.fromisoformat(text.replace("/", "-")))
    text = PACKED.sub(r"\1-\2-\3", TIME.sub("", text))
    if SERIAL_NUMBER.fullmatch(text):
        raise forms.ValidationError(
            f"{text} is a spreadsheet's number for a date. Format the column as dates, and save it again."
        )
    if DAY_FIRST.fullmatch(text):
        raise forms.ValidationError(
            f"{text} seems to have the day first, so the file's other dates may be misread. Write "
            "month/day/year throughout."
        )
    return _parse(re.sub(r"(?<=[/-]) ", "", text).strip())


class CellDay(DayField):
    """A date in a table's cell. It is refused if it lacks a part, or has its day before a numbered month."""

    earliest_year = 1970

    def __init__(self, label: str, *, required: bool = False, past: bool = True) -> None:
        super().__init__(label=label, required=required)
        self.past = past

    def to_python(self, value: str | date | None) -> date | None:
        words = re.sub(r",|(?<=\d)(st|nd|rd|th)\b|(?<=[a-z])\.", " ", str(value or "")).split()
        if not words:
            return None
        try:
            return _read_day(WEEKDAY.sub("", " ".join(words)))
        except (ValueError, ArithmeticError):
            raise forms.ValidationError(self.error_messages["invalid"], code="invalid") from None

    def validate(self, value: date | None) -> None:
        super().validate(value)
        if self.past and value and value > today():
            raise forms.ValidationError(f"{day(value)} has not come yet.")
