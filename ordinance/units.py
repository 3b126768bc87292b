"""The kinds of number in the Chapter: how each is read, stored and put into words."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

LONGEST_PERIOD_DAYS = 3650
MOST_STORMS = 8
MOST_RAIN_IN = 30
EARLIEST_YEAR, LATEST_YEAR = 1900, 2200


class Period(NamedTuple):
    """A number of days, either business or calendar."""

    length: int
    business: bool

    def __str__(self) -> str:
        day = "business day" if self.business else "day"
        return f"{self.length:,} {day}{'' if self.length == 1 else 's'}"


class DesignStorm(NamedTuple):
    years: str  # its return period, as plan data names it
    depth_in: Decimal | None = None  # None: the Village Engineer sets it

    def __str__(self) -> str:
        return f"{self.years}-year"


@dataclass(frozen=True)
class Unit:
    parse: Callable[[Any], Any]
    in_words: Callable[[Any], str]
    as_data: Callable[[Any], Any] = str
    size: Callable[[Any], Decimal] = Decimal  # by which two values are compared for a tenfold change


def _number(typed: Any, what: str, most: int, *, places: int = 2, may_be_zero: bool = False) -> Decimal:
    """Read a number, which may have commas between its thousands. `what` begins a refusal."""
    text = str(typed).strip()
    if not re.fullmatch(r"-?([0-9]{1,12}|[1-9][0-9]{0,2}(,[0-9]{3}){1,3}|(?=\.))(\.[0-9]{1,12})?", text):
        raise ValueError("Enter a number in digits, with no unit.")
    value = Decimal(f"{Decimal(text.replace(',', '')).normalize() + 0:f}")
    if value < 0 or not (value or may_be_zero):
        raise ValueError(f"{what} {'cannot be less than' if may_be_zero else 'must be more than'} 0.")
    if value > most:
        raise ValueError(f"{what} cannot be over {most:,}.")
    if value != round(value, places):
        needed = f"can have at most {places} decimal places" if places else "must be a whole number"
        raise ValueError(f"{what} {needed}.")
    return value


def _whole(typed: Any, what: str, most: int) -> int:
    return int(_number(typed, what, most, places=0))


def _period(typed: Any, business: bool) -> Period:
    """Read a period. A bare number is counted in the kind of days that the first edition has."""
    if words := re.fullmatch(r"(\S+) (business |calendar )?days?", " ".join(str(typed).lower().split())):
        typed, business = words[1], words[2] == "business "
    if re.fullmatch(r"0+", str(typed).strip()):
        raise ValueError("A period of 0 days would end before anyone could act. Enter 1 day or more.")
    return Period(_whole(typed, "A number of days", LONGEST_PERIOD_DAYS), business)


def _date(typed: Any) -> date:
    text = str(typed).strip()
    try:
        day = datetime.strptime(text, "%m/%d/%Y" if "/" in text else "%Y-%m-%d").date()  # noqa: DTZ007
    except ValueError:
        raise ValueError("Enter a date as month/day/year, with all four digits of the year.") from None
    if not EARLIEST_YEAR <= day.year <= LATEST_YEAR:
        raise ValueError(f"Enter a date between the years {EARLIEST_YEAR} and {LATEST_YEAR}.")
    return day


def _years(typed: Any) -> str:
    return str(_number(str(typed).strip().removesuffix("-year"), "A storm's return period in years", 1000))


def _storm(typed: Any) -> DesignStorm:
    row = typed._asdict() if isinstance(typed, DesignStorm) else typed
    if not isinstance(row, Mapping) or row.get("years") in (None, ""):
        raise ValueError("Give each storm's return period in years.")
    years, depth = _years(row["years"]), row.get("depth_in")
    if depth in (None, ""):
        return DesignStorm(years)
    return DesignStorm(years, _number(depth, f"The {years}-year storm's depth in inches", MOST_RAIN_IN))


def _storms(typed: Any) -> tuple[DesignStorm, ...]:
    if not isinstance(typed, list | tuple) or not 1 <= len(typed) <= MOST_STORMS:
        raise ValueError(f"Keep at least one design storm, and at most {MOST_STORMS}.")
    storms = sorted(map(_storm, typed), key=lambda storm: Decimal(storm.years))
    for smaller, larger in pairwise(storms):
        if smaller.years == larger.years:
            raise ValueError(f"The {larger} storm is listed twice.")
    depths = [(storm, storm.depth_in) for storm in storms if storm.depth_in]
    for (smaller, less_in), (larger, more_in) in pairwise(depths):
        if less_in >= more_in:
            raise ValueError(f"The {larger} storm must bring more rain than the {smaller} storm.")
    return tuple(storms)


def _storms_in_words(storms: tuple[DesignStorm, ...]) -> str:
    *others, last = (
        f"{storm} ({_inches(storm.depth_in)})" if storm.depth_in else str(storm) for storm in storms
    )
    return f"{', '.join(others)} and {last}" if others else last


def _storms_as_data(storms: tuple[DesignStorm, ...]) -> list[dict[str, str]]:
    return [{"years": storm.years, "depth_in": str(storm.depth_in or "")} for storm in storms]


def _counted(one: str, several: str) -> Callable[[Any], str]:
    return lambda value: f"{value:,} {one if 0 < value <= 1 else several}"


def _dollars(value: Decimal) -> str:
    return f"${value:,}" if value == int(value) else f"${value:,.2f}"


def _days(business: bool) -> Unit:
    return Unit(partial(_period, business=business), str, size=lambda period: Decimal(period.length))


def _no_size(value: Any) -> Decimal:
    return Decimal(1)


_inches = _counted("inch", "inches")

UNITS = {
    "business days": _days(business=True),
    "days": _days(business=False),
    "hours": Unit(partial(_whole, what="A number of hours", most=720), _counted("hour", "hours")),
    "date": Unit(_date, lambda day: f"{day:%B} {day.day}, {day.year}", size=_no_size),
    "dollars": Unit(partial(_number, what="An amount", most=1_000_000, may_be_zero=True), _dollars),
    "percent": Unit(partial(_number, what="A percentage", most=100), "{}%".format),
    "acres": Unit(partial(_number, what="An area", most=100_000), _counted("acre", "acres")),
    "square feet": Unit(
        partial(_number, what="An area", most=10_000_000), _counted("square foot", "square feet")
    ),
    "feet": Unit(partial(_number, what="A distance", most=100_000), _counted("foot", "feet")),
    "inches": Unit(partial(_number, what="A depth of rain in inches", most=MOST_RAIN_IN), _inches),
    "curve number": Unit(partial(_whole, what="A curve number", most=100), "CN {}".format),
    "moisture condition": Unit(partial(_whole, what="A moisture condition", most=3), "AMC {}".format),
    "storm": Unit(_years, "{}-year".format),
    "storms": Unit(_storms, _storms_in_words, _storms_as_data, _no_size),
}
