"""P8's .pcp, SWMM's .dat, and a CSV of times and depths."""

import re
from datetime import timedelta
from typing import NamedTuple

from standards.average_year.settings import HOUR
from standards.importers.rain_files.readings import (
    FORMAT_ADVICE,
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
DATED = re.compile(  # so it is a reading, and no heading
    r'(^|[,;\t])\s*"?\d+[-/.]\d+[-/.]\d+[T ,;\t"]+\d'
    r"|^\s*(\S+\s+)?\d{2,4}(\s+\d\d?){4}\s"  # as SWMM and P8 write it
    r"|^\d{5}\.\d+[,;\t]"  # a spreadsheet's number for a date
)
OF_RAIN = re.compile(r"rain|precip|prcp|inch|depth|intensity", re.I)
OF_TIME = re.compile(r"date|time|(?<![a-z])(year|month|day|hour|minute)(?![a-z])", re.I)


class Columns(NamedTuple):
    separator: str
    width: int
    when: list[int]
    rain: int


def _columns(titles: list[Line], under: str) -> Columns | None:
    """Return where the time and the rain are, if the last title is a heading for each cell under it."""
    number, line = titles[-1] if titles else (0, "")
    headings = cells_of(line, separator := separator_in(line))
    if len(headings) != len(cells_of(under, separator)):
        return None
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
        if any(cells[columns.width :]):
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
    file, columns, titles = RainFile([]), None, list[Line]()
    for number, line in lines:
        is_repeated = any(line == title for _, title in titles)  # atop each printed page
        if COMMENT.match(line) or is_repeated:
            if not file.readings:
                file.headings.append((number, line))
            continue
        if not file.readings:
            columns = _columns(titles, line)
        try:
            readings = _readings_on(number, line, columns)
        except (ValueError, OverflowError, IndexError) as error:
            if file.readings or DATED.search(line):
                raise unreadable(number, line, error) from None
            if len(titles) >= HEADINGS_WITHIN:
                raise refusal(
                    f"None of its first {number} lines is a reading of rain. {FORMAT_ADVICE}"
                ) from None
            file.headings.append((number, line))
            titles.append((number, line))
            continue
        file.readings += readings
        if len(readings) > 1:  # P8's day of hours
            file.figures = Figures.DEPTHS
    return file
