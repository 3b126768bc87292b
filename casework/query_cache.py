"""Until something is written, a question need be put to the database only once."""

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
    """Any write forgets every answer. So does locking a row, before which another person may have written."""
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


def cached(ask: Callable[P, T]) -> Callable[P, T]:
    """Only inside `remembering`. An act's own function always reads afresh."""

    @wraps(ask)
    def answer(*args: P.args, **kwargs: P.kwargs) -> T:
        if (answers := _answers.get()) is None:
            return ask(*args, **kwargs)
        if (key := (ask, args, tuple(kwargs.items()))) not in answers:
            answers[key] = ask(*args, **kwargs)
        found: T = answers[key]
        return found

    return answer


M = TypeVar("M", bound=Model)


def cached_list(query: Callable[[], QuerySet[M]]) -> Callable[[], list[M]]:
    """Read once for as long as answers are remembered."""
    return cached(lambda: list(query()))
