"""Telling what a rain file's figures stand for, and turning them into the depth that fell."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from itertools import pairwise

from standards.average_year.settings import HOUR
from standards.average_year.weather import STORMS_APART_H
from standards.importers.rain_files.readings import Figures, RainFile, Reading

LEAST_RISES, RISES_TO_A_FALL = 8, 3  # depths fall about as often as they rise, and totals seldom do
LEAST_KEPT = 0.9  # a year's total that keeps this share of its height has only drifted down
SAYS_INTENSITY = re.compile(
    r"intensit|(rain|precip)[a-z]*[ _]*rate|(in|inch|inches|mm)[ ._]*(/|per| an )[ _]*h|(?<![a-z])iph", re.I
)
SAYS_A_RATE = re.compile(r"(?<![a-z])rate", re.I)  # which may be of rain, or of sampling
SAYS_TOTAL = re.compile(r"cumul|accum|running|(?<![a-z])cum(?![a-z])", re.I)
SAYS_DEPTH = re.compile(r"depth|volume|increment|inches|\(in\.?\)", re.I)
Pair = tuple[Reading, Reading]


def _hour_of(readings: list[Reading]) -> Callable[[Reading], datetime]:
    """Return what gives the hour that a running total belongs to.

    A gauge's hour ends with its routine report, such as at 53 minutes past. Later readings are of the next.
    """
    counts = Counter(reading.at.minute or 60 for reading in readings)
    usual = max(counts.values(), default=0)
    last_minute = max((minute for minute, count in counts.items() if 2 * count > usual), default=60)
    ahead = timedelta(minutes=59 - last_minute)
    return lambda reading: (reading.at + ahead).replace(minute=0, second=0, microsecond=0)


def _last_of_each_hour(readings: list[Reading]) -> list[Reading]:
    hour_of = _hour_of(readings)
    last = {hour_of(reading): reading for reading in readings}
    return [reading._replace(at=hour) for hour, reading in last.items()]


def _from_intensities(readings: list[Reading]) -> list[Reading]:
    """Turn intensities into depths.

    Each lasts for the file's usual interval, or until the next if that is sooner.
    """
    gaps = [after.at - before.at for before, after in pairwise(readings)]
    [(interval, _)] = Counter([gap for gap in gaps if gap <= HOUR] or [HOUR]).most_common(1)
    return [
        reading._replace(figure=reading.figure * (min(gap, interval) / HOUR))
        for reading, gap in zip(readings, [*gaps, interval], strict=False)
    ]


def _starts_again(figures: Figures, before: Reading, after: Reading) -> bool:
    if figures is Figures.DAY_TOTALS and after.at.date() != before.at.date():
        return True
    if figures is Figures.STORM_TOTALS and after.at - before.at > STORMS_APART_H * HOUR:
        return True
    return after.figure < before.figure


def _without_drift(totals: list[Reading]) -> list[Reading]:
    """Hold a total at its height while it sags, as when water evaporates from a gauge that weighs it."""
    held = totals[:1]
    for total in totals[1:]:
        height = held[-1].figure
        held.append(total._replace(figure=height) if LEAST_KEPT * height <= total.figure < height else total)
    return held


def new_starts(totals: list[Reading]) -> list[Pair]:
    """Return the readings between which a year's running total starts again, other than at the new year."""
    return [
        (before, after)
        for before, after in pairwise(_without_drift(totals))
        if after.figure < before.figure and after.at.year == before.at.year
    ]


def depths_of(readings: list[Reading], figures: Figures) -> list[Reading]:
    """Return the depth that fell at each reading, given what the figures stand for."""
    if figures is Figures.DEPTHS:
        return readings
    if figures is Figures.INTENSITIES:
        return _from_intensities(readings)
    if figures is Figures.HOUR_TOTALS:
        return _last_of_each_hour(readings)
    if figures is Figures.CUMULATIVE:
        readings = _without_drift(readings)
    return readings[:1] + [
        after
        if _starts_again(figures, before, after)
        else after._replace(figure=after.figure - before.figure)
        for before, after in pairwise(readings)
    ]


def _seldom_fall(pairs: Iterable[Pair]) -> bool:
    changes = [after.figure - before.figure for before, after in pairs if before.figure and after.figure]
    rises, falls = sum(change > 0 for change in changes), sum(change < 0 for change in changes)
    return rises >= LEAST_RISES and rises > RISES_TO_A_FALL * falls


def figures_in(file: RainFile) -> Figures | None:
    """Return what a file's figures stand for, or None if only the person who has it can say."""
    if file.figures:
        return file.figures
    words, pairs = " ".join(line for _, line in file.headings), list(pairwise(file.readings))
    if _seldom_fall(pairs) and all(after.figure >= before.figure for before, after in pairs):
        return Figures.CUMULATIVE
    hour_of = _hour_of(file.readings)
    close = [(before, after) for before, after in pairs if after.at - before.at <= HOUR]
    in_one_hour = [(before, after) for before, after in close if hour_of(before) == hour_of(after)]
    if SAYS_TOTAL.search(words) or any(map(_seldom_fall, (pairs, close, in_one_hour))):
        return None
    if SAYS_INTENSITY.search(words):
        return Figures.INTENSITIES
    # Over a whole hour, an intensity and a depth are the same figure.
    is_hourly = all(after.at - before.at == HOUR for before, after in close)
    says_depth = SAYS_DEPTH.search(words) and not SAYS_A_RATE.search(words)
    return Figures.DEPTHS if is_hourly or says_depth else None
