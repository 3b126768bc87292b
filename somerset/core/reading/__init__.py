"""While nothing is being written, a question need be put to the database only once."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
_answers: ContextVar[dict[Hashable, Any] | None] = ContextVar("answers", default=None)


@contextmanager
def only_reading() -> Iterator[None]:
    token = _answers.set(_answers.get() or {})
    try:
        yield
    finally:
        _answers.reset(token)


def is_only_reading() -> bool:
    return _answers.get() is not None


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
