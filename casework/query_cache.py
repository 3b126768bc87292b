"""A cache of query results that lasts until something is written."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from django.db import connection
from django.db.models import Model, QuerySet

P = ParamSpec("P")
T = TypeVar("T")
_answers: ContextVar[dict[Hashable, Any] | None] = ContextVar("answers", default=None)


@contextmanager
def query_cache() -> Iterator[None]:
    """Keep the results of `cached` functions within this block.

    Any write empties the cache. So does locking a row, before which another person may have written."""
    if _answers.get() is not None:
        yield
        return
    answers: dict[Hashable, Any] = {}

    def watch(execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        if not sql.lstrip("(").startswith("SELECT") or "FOR UPDATE" in sql:
            answers.clear()
        return execute(sql, *arguments)

    token = _answers.set(answers)
    try:
        with connection.execute_wrapper(watch):
            yield
    finally:
        _answers.reset(token)


def cached(function: Callable[P, T]) -> Callable[P, T]:
    """Cache a function's result for as long as `query_cache` holds it.

    Outside one it is called each time, so an act's own function always reads afresh."""

    @wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        if (answers := _answers.get()) is None:
            return function(*args, **kwargs)
        if (key := (function, args, tuple(kwargs.items()))) not in answers:
            answers[key] = function(*args, **kwargs)
        result: T = answers[key]
        return result

    return wrapper


M = TypeVar("M", bound=Model)


def cached_list(query: Callable[[], QuerySet[M]]) -> Callable[[], list[M]]:
    """Turn a function that returns a QuerySet into a `cached` one that returns its rows."""
    return cached(lambda: list(query()))
