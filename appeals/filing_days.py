"""Counting days and hours as state law does, around weekends and legal holidays."""

from calendar import MONDAY, SATURDAY, SUNDAY, THURSDAY, TUESDAY
from datetime import date, datetime, time, timedelta

from casework.deadlines.calendar import DAY, LAST, Rule

NO_FILING = (
    *(Rule("Weekend", weekday=weekday) for weekday in (SATURDAY, SUNDAY)),
    *(
        Rule("Holiday", month=month, day=day, monday_after_sunday=True)
        for month, day in ((1, 1), (6, 19), (7, 4), (11, 11), (12, 25))
    ),
    *(
        Rule("Holiday", month=month, weekday=MONDAY, nth=nth)
        for month, nth in ((1, 3), (2, 3), (5, LAST), (9, 1), (10, 2))
    ),
    Rule("Thanksgiving Day", month=11, weekday=THURSDAY, nth=4),
)
PRIMARY = Rule("Partisan primary", month=8, weekday=TUESDAY, nth=2)
EVE_OF_GENERAL_ELECTION = Rule("First Monday of November", month=11, weekday=MONDAY, nth=1)


def _is_election_day(on: date) -> bool:
    return on.year % 2 == 0 and (PRIMARY.closes(on) or EVE_OF_GENERAL_ELECTION.closes(on - DAY))


def _is_closed(on: date) -> bool:
    return _is_election_day(on) or any(rule.closes(on) for rule in NO_FILING)


def last_day_to_file(start: date, days: int) -> date:
    """Return the last day to file under Wis. Stat. ch. 68. It rolls past weekends and legal holidays (Wis.
    Stat. 990.001(4), 995.20)."""
    last = start + days * DAY
    while _is_closed(last):
        last += DAY
    return last


def _has_no_hours(on: date) -> bool:
    """Say whether a count of hours skips this day, as a Sunday or a legal holiday (Wis. Stat.
    990.001(4)(a))."""
    holiday = any(rule.closes(on) for rule in NO_FILING if rule.month)
    return on.weekday() == SUNDAY or holiday or _is_election_day(on)


def hours_before(moment: datetime, period: timedelta) -> datetime:
    """Count a period of hours back from a moment in the Village's own time, skipping Sundays and legal
    holidays. Clocks change on a Sunday, so every hour counted is whole."""
    on = moment.date()
    available = moment - datetime.combine(on, time())
    while _has_no_hours(on) or available < period:
        period -= timedelta() if _has_no_hours(on) else available
        on, available = on - DAY, DAY
    return datetime.combine(on, time()) + available - period
