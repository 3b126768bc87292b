"""A case page asks the same few questions many times, and of many tables that are empty. While nothing is
being written, each is asked once."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from django.db import connection
from django.db.models import Model

P = ParamSpec("P")
T = TypeVar("T")
_answers: ContextVar[dict[Hashable, Any] | None] = ContextVar("answers", default=None)


@contextmanager
def only_reading() -> Iterator[None]:
    token = _answers.set({})
    try:
        yield
    finally:
        _answers.reset(token)


def remembered(ask: Callable[P, T]) -> Callable[P, T]:
    """Only inside `only_reading`. An act always reads afresh."""

    @wraps(ask)
    def answer(*args: P.args, **kwargs: P.kwargs) -> T:
        if (answers := _answers.get()) is None:
            return ask(*args, **kwargs)
        if (key := (ask, args, tuple(kwargs.items()))) not in answers:
            answers[key] = ask(*args, **kwargs)
        found: T = answers[key]
        return found

    return answer


def note_empty_relations(*rows: Model) -> None:
    """One query finds which of these rows' lists are empty. Reading one of those then needs none."""
    lists = [
        (row, relation) for row in rows for relation in row._meta.related_objects if relation.one_to_many
    ]
    tests = ", ".join(
        f"EXISTS (SELECT 1 FROM {each.field.model._meta.db_table} WHERE {each.field.column} = %s)"
        for _, each in lists
    )
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {tests}", [row.pk for row, _ in lists])
        for (row, relation), has_rows in zip(lists, cursor.fetchone(), strict=True):
            if not has_rows:  # kept where prefetch_related would keep it
                vars(row).setdefault("_prefetched_objects_cache", {})[relation.accessor_name] = (
                    relation.field.model._default_manager.none()
                )
