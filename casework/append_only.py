"""The record only grows (15-8-8(c)(7))."""

from collections.abc import Iterable
from typing import Any, NoReturn, TypeVar

from django.db import models

Row = TypeVar("Row")


class AppendOnlyError(Exception):
    pass


class AppendOnlyModel(models.Model):
    """A row that is written once. A correction is another row."""

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise AppendOnlyError(f"{type(self).__name__} {self.pk} cannot be changed.")
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise AppendOnlyError(f"{type(self).__name__} {self.pk} cannot be deleted.")


def last_of(rows: Iterable[Row]) -> Row | None:
    """As a QuerySet's `last`, for rows that have been read."""
    return next(reversed(list(rows)), None)


def duplicate(row: Any, **changes: Any) -> Any:
    """A new row with the same values, but for these."""
    fields = (field for field in row._meta.concrete_fields if not field.primary_key)
    return type(row).objects.create(**{field.name: getattr(row, field.name) for field in fields} | changes)
