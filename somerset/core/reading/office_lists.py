"""The short lists that almost every page needs, such as the office's closures."""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar

from django.db.models import Model, QuerySet

from somerset.core.reading import is_only_reading, remembered
from somerset.core.reading.tables import Table, read_tables

M = TypeVar("M", bound=Model)
Query = Callable[[], QuerySet[Any]]
_QUERIES: list[Query] = []


@cache
def _compiled(query: Query) -> tuple[Table, tuple[Any, ...]]:
    sql, parameters = (rows := query()).query.sql_with_params()
    return Table(rows.model, "0", f"({sql}) t"), parameters


@remembered
def _read_all(*queries: Query) -> dict[Query, list[Any]]:
    compiled = {query: _compiled(query) for query in queries}
    found = read_tables({table: ("", parameters) for table, parameters in compiled.values()}, {})
    return {query: found[table, 0] for query, (table, _) in compiled.items()}


def office_list(query: Callable[[], QuerySet[M]]) -> Callable[[], list[M]]:
    """Inside `only_reading`, one query reads all such lists. So `query` must be the same every time."""
    _QUERIES.append(query)

    @wraps(query)
    def read() -> list[M]:
        return _read_all(*_QUERIES)[query] if is_only_reading() else list(query())

    return read
