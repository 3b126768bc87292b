"""Released names for a plain QuerySet."""

from collections.abc import Callable
from typing import Any

from django.db.models import Model, QuerySet


class NotInMemory(Exception):
    pass


def Rows(model: type[Model], rows: list[Model], query: Callable[[], QuerySet[Any]]) -> QuerySet[Any]:
    return query()
