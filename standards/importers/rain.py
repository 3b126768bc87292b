"""An hourly rain record, from one of NOAA's files, P8's .pcp, SWMM's .dat or a CSV."""

import re
from collections import defaultdict
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from math import gcd, isfinite
from typing import IO, NamedTuple

from drawings.decoding import decode
from standards.average_year.settings import DAYS_A_YEAR, HOUR, RainRecord
from standards.importers.rain_files.figures import depths_of, figures_in, new_starts
from standards.importers.rain_files.noaa import read_noaa
from standards.importers.rain_files.plain import read_plain
from standards.importers.rain_files.readings import (
    FORMAT_ADVICE,
    Doubt,
    Figures,
    RainFile,
    Reading,
    filled_lines,
)
from standards.problems import refusal

MOST_MB, MOST_YEARS, LEAST_DAYS = 25, 60, 60
MOST_IN_AN_HOUR, MOST_IN_A_YEAR, MM_AN_INCH = 5, 70, 25.4
USUAL_IN_A_YEAR, LONGEST_DRY = (15, 50), timedelta(days=60)
MOST_AT_THE_START, ENOUGH_TO_SHOW_A_STEP = 0.5, 20
SAYS_MILLIMETERS = re.compile(r"(?<![a-z:/-])(mm(?![a-z:]|[/-](?!h))|millimet)", re.I)
SAYS_CENTIMETERS = re.compile(r"(?<![a-z])(cm(?![a-z])|centimet)", re.I)
UNITS_ADVICE = (
    "If it is in millimeters, or its figures are not depths, say so below. If it is in hundredths of an "
    "inch, change it to inches."
)


class Rain(NamedTuple):
    record: RainRecord
    doubts: list[str]  # for a person to confirm


class UnclearFigures(Exception):
    """The file does not show what its figures stand for. The message asks."""


def _check_order(file: RainFile) -> None:
    may_repeat = file.figures is Figures.HOUR_TOTALS  # a corrected report has the time of the first
    for before, after in pairwise(file.readings):
        if after.at > before.at or (may_repeat and (after.at, after.station) == (before.at, before.station)):
            continue
        if after.station != before.station:
            raise refusal(
                f"It has more than one station: {before.station[:20]}, and {after.station[:20]} on line "
                f"{after.line}. Use a file with one."
            )
        raise refusal(
            f"Line {after.line} is out of order, or repeats an hour: {after.at:%m/%d/%Y %H:%M} follows "
            f"{before.at:%m/%d/%Y %H:%M}."
        )


def _in_inches(file: RainFile, in_millimeters: bool) -> list[Reading]:
    for number, line in file.headings:
        if SAYS_MILLIMETERS.search(line) and not in_millimeters:
            raise refusal(
                f"Line {number} says that the depths are in millimeters. If they are, say so below."
            )
        if SAYS_CENTIMETERS.search(line):
            raise refusal(f"Line {number} says that the depths are in centimeters. Change them to inches.")
    for reading in file.readings:
        if not (isfinite(reading.figure) and reading.figure >= 0):
            raise refusal(
                f"Line {reading.line} has {reading.figure:g} inches, which cannot be. Take out any code for "
                "a missing hour."
            )
    to_an_inch = MM_AN_INCH if in_millimeters else 1
    if file.is_in_hundredths:
        to_an_inch *= 10 if in_millimeters else 100  # NOAA's whole numbers are tenths of a millimeter
    return [
        reading._replace(figure=reading.figure / to_an_inch) if reading.figure else reading
        for reading in file.readings
    ]


def _question(readings: list[Reading]) -> UnclearFigures:
    """Return the error that asks what the figures stand for, with the total that each answer would give."""
    totals = "; ".join(
        f"{figures.label.lower()}, {sum(depth.figure for depth in depths_of(readings, figures)):,.2f}"
        for figures in Figures
    )
    return UnclearFigures(
        f"The file does not show this, so choose an answer. Its inches of rain for each would be: {totals}."
    )


def _wet_hours(depths: list[Reading], start: datetime) -> dict[int, float]:
    hourly = defaultdict[int, float](float)
    for depth in depths:
        hourly[hour := (depth.at - start) // HOUR] += depth.figure
        if hourly[hour] > MOST_IN_AN_HOUR:
            raise refusal(
                f"Line {depth.line} has {hourly[hour]:g} inches in an hour, which cannot be. "
                f"{UNITS_ADVICE} Take out any code for a missing hour."
            )
    return {hour: round(inches, 4) for hour, inches in hourly.items() if round(inches, 4)}


def _check_record(record: RainRecord, last_line: int) -> None:
    if not LEAST_DAYS <= record.days <= MOST_YEARS * DAYS_A_YEAR:
        advice = " Give the first and last days to use below." if record.days > LEAST_DAYS else ""
        raise refusal(
            f"It has {record.inches:,.2f} inches in {record.days:,} days, to line {last_line}. A record "
            f"needs a season at least, and {MOST_YEARS} years at most.{advice}"
        )
    hours = [hour for hour, _ in record.wet_hours]
    step = gcd(*(after - before for before, after in pairwise(hours)))
    if step % 24 == 0:
        raise refusal(
            "All its rain falls at one hour of the day, so it looks like a daily record. The estimate needs "
            "hours."
        )
    if step > 1 and len(hours) >= ENOUGH_TO_SHOW_A_STEP:
        raise refusal(f"Its readings are {step} hours apart. The estimate needs every hour.")
    if (a_year := record.inches / record.years) > MOST_IN_A_YEAR:
        raise refusal(
            f"By line {last_line}, it adds up to {a_year:,.0f} inches in a year, which cannot be. "
            f"{UNITS_ADVICE}"
        )


def _marked_in_the_file(doubts: list[Doubt], record: RainRecord) -> list[str]:
    """Return a sentence for each kind of hour that the file itself marks as less than sure."""
    start = datetime.combine(record.first_day, time())
    hours, first_lines = defaultdict[str, int](int), dict[str, int]()
    for doubt in doubts:
        first = (doubt.at - start) // HOUR
        if (within := min(first + doubt.hours, record.days * 24) - max(first, 0)) > 0:
            hours[doubt.what] += within
            first_lines.setdefault(doubt.what, doubt.line)
    return [
        f"Hours that are {what}: {count:,}, from line {first_lines[what]}." for what, count in hours.items()
    ]


def _unusual(record: RainRecord, wet: list[Reading]) -> list[str]:
    """Return a sentence for an unusual total, and for each long dry spell."""
    doubts = [
        f"No rain falls for {(after.at - before.at).days} days, between lines {before.line} and "
        f"{after.line}. Part of the record may be missing."
        for before, after in pairwise(wet)
        if after.at - before.at > LONGEST_DRY
    ]
    least, most = USUAL_IN_A_YEAR
    if record.inches / record.years > most or record.inches * DAYS_A_YEAR / record.days < least:
        usual = "A usual year here has about 32."
        doubts.insert(0, f"It adds up to {record.inches:,.1f} inches in {record.days:,} days. {usual}")
    return doubts


def _beyond_the_file(record: RainRecord, readings: list[Reading]) -> list[str]:
    """Return a sentence if the record has days that the file does not reach.

    A file may leave out dry hours, so those days may be dry or may be missing.
    """
    first, last = readings[0].at.date(), readings[-1].at.date()
    after_it = record.first_day + timedelta(record.days - 1) - last
    if first <= record.first_day and after_it.days <= 0:
        return []
    return [f"The file runs only from {first:%m/%d/%Y} to {last:%m/%d/%Y}. The other days count as dry."]


def read_rain(
    source: IO[bytes],
    name: str,
    *,
    figures: Figures | None = None,
    in_millimeters: bool = False,
    first_day: date | None = None,
    last_day: date | None = None,
) -> Rain:
    """Return a file's rain by the hour, with what a person should confirm. The keywords are their answers."""
    if len(content := source.read(MOST_MB * 2**20 + 1)) > MOST_MB * 2**20:
        raise refusal(f"The file is larger than {MOST_MB} MB. Leave out its dry hours, or use fewer years.")
    lines = list(filled_lines(decode(content).text))
    file = read_noaa(lines) or read_plain(lines)
    _check_order(file)
    readings = _in_inches(file, in_millimeters)
    if not any(reading.figure for reading in readings):
        raise refusal(f"No rain was found in it. {FORMAT_ADVICE}")
    if not (figures := figures or figures_in(file)):
        raise _question(readings)
    depths = depths_of(readings, figures)
    first_day, last_day = first_day or depths[0].at.date(), last_day or depths[-1].at.date()
    wet = [depth for depth in depths if depth.figure and first_day <= depth.at.date() <= last_day]
    if not wet:
        raise refusal(
            f"It has no rain between those days. It runs from {depths[0].at:%m/%d/%Y} to "
            f"{depths[-1].at:%m/%d/%Y}."
        )
    hourly = _wet_hours(wet, datetime.combine(first_day, time()))
    record = RainRecord(name, first_day, (last_day - first_day).days + 1, tuple(hourly.items()))
    _check_record(record, wet[-1].line)
    doubts = [*_marked_in_the_file(file.doubts, record), *_beyond_the_file(record, depths)]
    if figures is Figures.CUMULATIVE and wet[0] is depths[0] and wet[0].figure > MOST_AT_THE_START:
        doubts.append(f"Its total starts at {wet[0].figure:g} inches, which is counted as one hour's rain.")
    if figures is Figures.CUMULATIVE:
        doubts += [
            f"Its total falls from {before.figure:g} to {after.figure:g} inches on line {after.line}, which "
            "is taken as a new start."
            for before, after in new_starts(readings)
            if first_day <= after.at.date() <= last_day
        ]
    return Rain(record, [*doubts, *_unusual(record, wet)][:10])
