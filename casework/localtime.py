"""The one place that reads the time. Every date is the Village's."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date, datetime

from django.utils import timezone

_fixed: ContextVar[datetime | None] = ContextVar("fixed", default=None)


def now() -> datetime:
    """Return the time in the Village's zone, or the moment that `as_of` holds."""
    return (_fixed.get() or timezone.now()).astimezone(timezone.get_default_timezone())


def today() -> date:
    return now().date()


@contextmanager
def as_of(moment: datetime) -> Iterator[None]:
    """Hold the time still, so that an act that straddles midnight happens on one day."""
    token = _fixed.set(moment)
    try:
        yield
    finally:
        _fixed.reset(token)
