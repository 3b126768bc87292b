"""What every layout of rain file is read into, and the dates and figures that they share."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from dateutil import parser

from standards.choices import Choice
from standards.problems import PlanRefused, refusal
from standards.questions.answers import Unreadable, plain_digits

HEADINGS_WITHIN = 20
FIRST_YEAR = 1940  # of NOAA's hourly records, so 58 is 1958 and 05 is 2005
DAY_FIRST = re.compile(r"(1[3-9]|2\d|3[01])[/-]\d\d?[/-]\d{2,4}\b|\d\d?\.\d\d?\.\d{2,4}\b")
BARE_HOUR = re.compile(r"^(\d+[-/ ]\w+[-/ ]\d+) +(\d\d?)(\d\d)?$")  # as 7, or 700
END_OF_DAY = re.compile(r"^([\d/-]{6,}[ T]|.+ (?=24:))24(?=(:?00){0,2}$)")
WHOLE_DATE = re.compile(r"\d{8}|\d/\d\d?/\d\d|\d-[A-Za-z]+-\d\d|^(?=.*\d{4})(\W*\w+\b){3}")
FORMAT_ADVICE = (
    "Use NOAA's Hourly Precipitation Data or Local Climatological Data, P8's .pcp, SWMM's .dat, or a CSV "
    "with a date and hour, and then inches, on each line."
)
Line = tuple[int, str]  # its number, and its text


class Figures(Choice):
    """What the figures in a file stand for."""

    DEPTHS = "depths", "The depth that fell in each interval"
    INTENSITIES = "intensities", "Intensities, as a depth per hour"
    HOUR_TOTALS = "hour_totals", "A running total for each hour"
    DAY_TOTALS = "day_totals", "A running total for each day"
    STORM_TOTALS = "storm_totals", "A running total for each storm"
    CUMULATIVE = "cumulative", "A running total for the year or the record"


class Reading(NamedTuple):
    line: int
    at: datetime
    figure: float
    station: str = ""


class Doubt(NamedTuple):
    """Hours that the file itself marks as less than sure."""

    line: int
    at: datetime
    hours: int
    what: str


@dataclass
class RainFile:
    readings: list[Reading]
    figures: Figures | None = None  # None: its layout does not say
    headings: list[Line] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    is_in_hundredths: bool = False


def full_year(year: int) -> int:
    """Return the year that a two-digit one stands for."""
    return year if year >= 100 else FIRST_YEAR + (year - FIRST_YEAR) % 100


class _Years(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return full_year(year)


_MOMENTS = parser.parser(_Years())


def midnight(year: str, month: str, day: str) -> datetime:
    return datetime.combine(date(full_year(int(year)), int(month), int(day)), time())


def read_moment(typed: str) -> datetime:
    """Return a date and time in any American or ISO spelling. 24:00 is the next day's midnight."""
    text = BARE_HOUR.sub(lambda match: f"{match[1]} {match[2]}:{match[3] or '00'}", plain_digits(typed))
    text, days = END_OF_DAY.subn(r"\g<1>00", text)
    if DAY_FIRST.match(text):
        raise Unreadable("Write its date as month/day/year.")
    if WHOLE_DATE.search(text):
        with suppress(ValueError):  # far quicker, for the spelling that most long files have
            return datetime.fromisoformat(text).replace(tzinfo=None) + timedelta(days)
        with suppress(ValueError, OverflowError):
            return _MOMENTS.parse(text, ignoretz=True) + timedelta(days)
    raise Unreadable(f"It has no date and hour, such as 10/1/1958 14:00. {FORMAT_ADVICE}")


def read_figure(typed: str) -> float:
    """Return a depth. A trace is none, and no depth is so large that its comma could part thousands."""
    text = plain_digits(typed)
    try:
        return 0 if text.upper() in ("T", "TRACE") else float(text.replace(",", "."))
    except ValueError:
        raise Unreadable("Its rain is not a number. Enter 0 for a dry hour.") from None


def cells_of(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def separator_in(line: str) -> str:
    unquoted = re.sub(r'"[^"]*"', "", line.strip())
    return next((mark for mark in "\t;|" if mark in unquoted), ",")


def filled_lines(text: str) -> Iterator[Line]:
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip(' \t,;"'):
            yield number, line[:20_000]


def unreadable(number: int, line: str, error: Exception) -> PlanRefused:
    """Return the refusal for a line that cannot be read."""
    advice = error if isinstance(error, Unreadable) else FORMAT_ADVICE
    return refusal(f'Line {number} cannot be read: "{line.strip()[:50]}". {advice}')
