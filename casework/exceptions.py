"""The refusal that a person reads when something may not be done."""

from __future__ import annotations

from datetime import date

from casework.words import day


class Refused(Exception):
    """Something may not be done. The message is for the person who asked."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


def refuse_if_before(on: date, earliest: date | None, what: str, field: str) -> None:
    """Refuse a day that is before the earliest one. `what` opens the message: "The letter was written"."""
    if earliest and on < earliest:
        raise Refused(f"{what} on {day(earliest)}. Enter that day or a later one.", field)
