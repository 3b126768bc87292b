"""P8's .pcp, SWMM's .dat, and a CSV of times and depths."""

import re
from datetime import timedelta
from typing import NamedTuple

from standards.average_year.settings import HOUR
from standards.importers.rain_files.readings import (
    HEADINGS_WITHIN,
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
from standards.problems import refusal

P8_WORDS, SWMM_WORDS = 3 + 24, 7
COMMENT = re.compile(r"\s*[;#]")
# A line that has a date and an hour is a reading, and no heading.
DATED = re.compile(r'(^|[,;\t])\s*"?\d+[-/.]\d+[-/.]\d+[T ,;\t"]+\d|^\s*(\S+\s+)?\d{2,4}(\s+\d\d?){4}\s')
OF_RAIN = re.compile(r"rain|precip|prcp|inch|depth|intensity", re.I)
OF_TIME = re.compile(r"date|time|(?<![a-z])(year|month|day|hour|minute)(?![a-z])", re.I)


class Columns(NamedTuple):
    separator: str
    count: int
    when: list[int]
    rain: int


def _columns(number: int, line: str) -> Columns | None:
    """Return where a line of headings puts the time and the rain, if it names both."""
    headings = cells_of(line, separator := separator_in(line))
    rain = [at for at, heading in enumerate(headings) if OF_RAIN.search(heading)]
    when = [at for at, heading in enumerate(headings) if OF_TIME.search(heading) and at not in rain]
    if not (rain and when):
        return None
    if len(rain) > 1:
        names = " and ".join(f'"{headings[at][:30]}"' for at in rain[:3])
        raise refusal(f"Line {number} has more than one column of rain: {names}. Keep one.")
    when.sort(key=lambda at: "date" not in headings[at].lower())
    return Columns(separator, len(headings), when, rain[0])


def _from_csv(number: int, line: str, columns: Columns | None) -> Reading:
    if columns:
        cells = cells_of(line, columns.separator)
        if any(cells[columns.count :]):
            raise ValueError(line)
        when, figure = [cells[at] for at in columns.when], cells[columns.rain]
    else:
        *when, figure = cells_of(line.strip(" \t,;"), separator_in(line))
    return Reading(number, read_moment(" ".join(when)), read_figure(figure))


def _readings_on(number: int, line: str, columns: Columns | None) -> list[Reading]:
    words = re.split(r"[\s,;]+", line.strip(" \t,;"))
    if len(words) == P8_WORDS and all(word.isdecimal() for word in words[:3]):
        day = midnight(*words[:3])
        return [Reading(number, day + hour * HOUR, float(word) / 100) for hour, word in enumerate(words[3:])]
    if len(words) == SWMM_WORDS and all(word.isdecimal() for word in words[1:6]):
        at = midnight(*words[1:4]) + timedelta(hours=int(words[4]), minutes=int(words[5]))
        return [Reading(number, at, float(words[6]), station=words[0])]
    return [_from_csv(number, line, columns)]


def read_plain(lines: list[Line]) -> RainFile:
    """Read each line by its own shape. Those before the first reading are a title or headings."""
    file, columns, titles = RainFile([]), None, list[str]()
    for number, line in lines:
        if COMMENT.match(line) or line in titles:  # headings come again atop each printed page
            if not file.readings:
                file.headings.append((number, line))
            continue
        try:
            readings = _readings_on(number, line, columns)
        except (ValueError, OverflowError, IndexError):
            if file.readings or DATED.search(line) or len(titles) >= HEADINGS_WITHIN:
                raise unreadable(number, line) from None
            file.headings.append((number, line))
            titles.append(line)
            columns = _columns(number, line)
            continue
        file.readings += readings
        if len(readings) > 1:  # P8's day of hours
            file.figures = Figures.DEPTHS
    return file
