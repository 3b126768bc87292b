"""When entries in the erosion log are owed (15-8-8(d)(14)), in plain Python with no database."""

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

Span = tuple[date, date]  # a first day and a last


class OwedEntry(NamedTuple):
    """An entry that the log is owed, whether it was missed or is still to come."""

    since: date
    due_on: date
    missed: bool
    open: bool  # no entry has been made since
    due_at: datetime | None = None  # after a rain, the hour counts


def _paused_until(on: date, shutdowns: Sequence[Span]) -> date | None:
    """Return the last day of the shutdown that covers this day, or None if none does."""
    return max((last for first, last in shutdowns if first <= on <= last), default=None)


def owed_regularly(
    active: Span,
    entries: Sequence[date],
    shutdowns: Sequence[Span],
    today: date,
    next_due: Callable[[date], date],
) -> Iterator[OwedEntry]:
    """Yield each regular entry that was missed, and the next one due. A shutdown starts the interval afresh
    when it ends."""
    since, last_active = active
    while (due_on := next_due(since)) <= last_active:
        later = [on for on in entries if on > since]
        if in_time := [on for on in later if on <= due_on]:
            since = max(in_time)
        elif resumes := _paused_until(due_on, shutdowns):
            since = resumes
        else:
            yield OwedEntry(since, due_on, missed=due_on < today, open=not later)
            if due_on >= today:
                return
            since = due_on


def owed_after_rain(
    active: Span,
    entries: Sequence[datetime],
    rains: Sequence[datetime],
    shutdowns: Sequence[Span],
    now: datetime,
    within: timedelta,
) -> Iterator[OwedEntry]:
    """Yield an entry for each rain, outside a shutdown, that no inspection has followed in time."""
    for ended_at in rains:
        if active[0] <= ended_at.date() <= active[1] and not _paused_until(ended_at.date(), shutdowns):
            # Whole hours, even as clocks change.
            due_at = (ended_at.astimezone(UTC) + within).astimezone(ended_at.tzinfo)
            later = [at for at in entries if at >= ended_at]
            if not any(at <= due_at for at in later):
                yield OwedEntry(ended_at.date(), due_at.date(), due_at < now, not later, due_at)
