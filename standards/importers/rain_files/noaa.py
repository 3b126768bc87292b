"""NOAA's hourly files, as they download.

Hourly Precipitation Data comes as a line for each wet hour (Climate Data Online), or a line for each day
(the DSI-3240 archive, and version 2 of the data set). Local Climatological Data has a line for each report.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import partial
from itertools import pairwise
from typing import NamedTuple, TypeVar

from standards.average_year.settings import HOUR
from standards.importers.rain_files.readings import (
    HEADINGS_WITHIN,
    Doubt,
    Figures,
    Line,
    RainFile,
    Reading,
    cells_of,
    midnight,
    read_figure,
    read_moment,
    separator_in,
    unreadable,
)
from standards.questions.answers import plain

MISSING, SPREAD = "missing, and counted as dry", "known only by their total, which is spread evenly"
SUSPECT = "suspect, and counted as they stand"
MISSING_CODES = (999.99, 9999, 99999, 25399.75, -9999)  # the fourth is the first, in millimeters
FAILED_A_CHECK = set("QqRXNYKGO")
LONGEST_ACCUMULATION_H = 92 * 24
ARCHIVE_DAY = re.compile(
    r"(?:HPD)?(?P<station>\d{6}).{2,40}?HPCP[ ,]?H[IT][ ,]?(?P<year>\d{4})[ ,]?(?P<month>\d\d)"
    r"(?:[ ,](?P<day>\d\d)|00(?P<packed_day>\d\d)\d{3})"
)
ARCHIVE_HOUR = re.compile(r"[ ,]*(\d\d)00[ ,]*0?(\d{5})(\D*)")
HOUR_COLUMNS = [f"hr{hour:02}val" for hour in range(24)]
ARCHIVE_TOTAL = 25  # the hour under which a day's sum stands
# Special reports and summaries, which repeat rain that the routine reports have.
NOT_ROUTINE = ("fm16", "saosp", "fm12", "sod", "som")
Row = dict[str, str]  # by its plain headings
Parsed = TypeVar("Parsed")


class Flagged(NamedTuple):
    reading: Reading  # at the start of its interval
    flags: str


def _each_line(lines: Iterable[Line], read: Callable[[int, str], Iterable[Parsed]]) -> Iterator[Parsed]:
    """Yield what `read` yields for each line, and refuse the file at a line that it cannot read."""
    for number, line in lines:
        try:
            yield from read(number, line)
        except (ValueError, OverflowError, KeyError) as error:
            raise unreadable(number, line, error) from None


def _hours_through(first: Reading, last: Reading) -> int:
    return (last.at - first.at) // HOUR + 1


def _add_missing(file: RainFile, period: list[Reading]) -> None:
    if period:
        file.readings += [reading._replace(figure=0) for reading in period]
        file.doubts.append(
            Doubt(period[0].line, period[0].at, _hours_through(period[0], period[-1]), MISSING)
        )


def _add_accumulation(file: RainFile, first: Reading, total: Reading) -> None:
    hours = min(max(_hours_through(first, total), 1), LONGEST_ACCUMULATION_H)
    file.doubts.append(Doubt(first.line, first.at, hours, SPREAD))
    file.readings += [
        total._replace(at=total.at - back * HOUR, figure=total.figure / hours) for back in range(hours)[::-1]
    ]


def _without_flags(entries: Iterable[Flagged], *, is_in_hundredths: bool) -> RainFile:
    """Apply NOAA's flags: [ to ] is missing, { to } was deleted, and a to A has one total, at its end."""
    file = RainFile([], Figures.DEPTHS, is_in_hundredths=is_in_hundredths)
    period: list[Reading] = []  # the lines so far that have no figure
    for reading, flags in entries:
        if reading.figure in MISSING_CODES:
            if set(flags) & set("[{a"):
                _add_missing(file, period)
                period = []
            period.append(reading)
            if set(flags) & set("]}"):
                _add_missing(file, period)
                period = []
            continue
        if "A" in flags:
            _add_accumulation(file, period[0] if period else reading, reading)
        else:
            _add_missing(file, period)
            file.readings.append(reading)
        period = []
        if set(flags) & FAILED_A_CHECK:
            file.doubts.append(Doubt(reading.line, reading.at, 1, SUSPECT))
    _add_missing(file, period)
    return file


def _archive_day(number: int, line: str) -> Iterator[Flagged]:
    if not (match := ARCHIVE_DAY.match(line := line.strip())):
        raise ValueError(line)
    day = midnight(match["year"], match["month"], match["day"] or match["packed_day"])
    if ARCHIVE_HOUR.sub("", hours := line[match.end() :]):
        raise ValueError(line)
    for hour, figure, flags in ARCHIVE_HOUR.findall(hours):
        if int(hour) != ARCHIVE_TOTAL:
            yield Flagged(Reading(number, day + (int(hour) - 1) * HOUR, int(figure), match["station"]), flags)


def _reading(number: int, row: Row, at: datetime, figure: float) -> Reading:
    return Reading(number, at, figure, row.get("station") or row.get("stnid", ""))


def _wet_hour(number: int, row: Row) -> Iterator[Flagged]:
    """Yield a line of Climate Data Online, whose time is the end of its hour."""
    flags = row.get("measurementflag", "") + row.get("qualityflag", "")
    yield Flagged(_reading(number, row, read_moment(row["date"]) - HOUR, read_figure(row["hpcp"])), flags)


def _day_of_hours(number: int, row: Row) -> Iterator[Flagged]:
    day = read_moment(row.get("date") or row["yearmonthday"])
    figures = [int(row[column]) for column in HOUR_COLUMNS]
    for hour, figure in enumerate(figures):
        # Most hours are dry. One is needed only to begin a day, or to end a period that has no figures.
        if figure or hour == 0 or figures[hour - 1]:
            flags = row.get(f"hr{hour:02}mf", "") + row.get(f"hr{hour:02}qf", "")
            yield Flagged(_reading(number, row, day + hour * HOUR, figure), flags)


def _report(number: int, row: Row) -> Iterator[Flagged]:
    """Yield a routine report of Local Climatological Data, whose figure is empty if it tells of no rain."""
    if plain(row.get("reporttype", "")) in NOT_ROUTINE:
        return
    typed = row["hourlyprecipitation"]
    is_unknown = typed in ("M", "*")
    figure = 0 if is_unknown else read_figure(typed.removesuffix("s") or "0")
    flags = MISSING if is_unknown else SUSPECT * typed.endswith("s")
    if typed or "reporttype" in row:
        yield Flagged(_reading(number, row, read_moment(row["date"]), figure), flags)


def _reports(reports: list[Flagged], *, lists_every_hour: bool) -> RainFile:
    readings = [report.reading for report in reports]
    doubts = [Doubt(reading.line, reading.at, 1, flags) for reading, flags in reports if flags]
    if lists_every_hour:
        doubts += [
            Doubt(before.line, before.at, hours, MISSING)
            for before, after in pairwise(readings)
            if (hours := round((after.at - before.at) / HOUR) - 1) > 0
        ]
    return RainFile(readings, Figures.HOUR_TOTALS, doubts=doubts)


def _splitter(heading: str, under: str) -> Callable[[str], list[str]]:
    """Return what parts a line into cells. A text file underlines each column, and a CSV has separators."""
    if re.fullmatch(r"[- ]+", under):
        starts = [rule.start() for rule in re.finditer("-+", under)]
        return lambda line: [line[start:end].strip() for start, end in pairwise([*starts, None])]
    return partial(cells_of, separator=separator_in(heading))


def _table(lines: list[Line]) -> RainFile | None:
    """Read a table whose first line has NOAA's headings."""
    heading, under = lines[0][1], lines[1][1]
    split = _splitter(heading, under)
    names = [plain(cell) for cell in split(heading)]
    body = [line for line in lines[1:] if line[1] != heading and line[1].strip("- ")]

    def entries(read: Callable[[int, Row], Iterable[Flagged]]) -> Iterator[Flagged]:
        def read_line(number: int, line: str) -> Iterable[Flagged]:
            if any((cells := split(line))[len(names) :]):
                raise ValueError(line)
            return read(number, dict(zip(names, cells, strict=False)))

        return _each_line(body, read_line)

    if HOUR_COLUMNS[0] in names:
        return _without_flags(entries(_day_of_hours), is_in_hundredths=True)
    if {"date", "hpcp"} <= set(names):
        hours = list(entries(_wet_hour))
        is_whole = all(float(hour.reading.figure).is_integer() for hour in hours)  # in older downloads
        return _without_flags(hours, is_in_hundredths=is_whole)
    if {"date", "hourlyprecipitation"} <= set(names):
        return _reports(list(entries(_report)), lists_every_hour="reporttype" in names)
    return None


def read_noaa(lines: list[Line]) -> RainFile | None:
    """Return the readings of a file in one of NOAA's layouts, or None if it is in none of them."""
    for at, (_, line) in enumerate(lines[:HEADINGS_WITHIN]):
        if ARCHIVE_DAY.match(line.strip()):
            return _without_flags(_each_line(lines[at:], _archive_day), is_in_hundredths=True)
        if len(lines) > at + 1 and (file := _table(lines[at:])):
            return file
    return None
