"""The short lists that almost every page needs, such as the office's closures."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.db.models import Model, QuerySet

from somerset.core.reading import remembered

M = TypeVar("M", bound=Model)
Query = Callable[[], QuerySet[Any]]


def office_list(query: Callable[[], QuerySet[M]]) -> Callable[[], list[M]]:
    """Read once for as long as answers are remembered."""
    return remembered(lambda: list(query()))
