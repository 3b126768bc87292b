"""Rows that are written once, because the record only grows (15-8-8(c)(7))."""

from collections.abc import Iterable
from typing import Any, NoReturn, TypeVar

from django.db import models

Row = TypeVar("Row", bound=models.Model)
Item = TypeVar("Item")


class AppendOnlyError(Exception):
    """Something tried to change or delete a row of the record."""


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


class KeptWhenStruck(AppendOnlyModel):
    """A row that even striking does not take out."""

    class Meta:
        abstract = True

    def strike(self) -> None:
        """Make the row count for nothing, or raise `ProtectedError` if a later one rests on it."""
        raise NotImplementedError


def last_of(rows: Iterable[Item]) -> Item | None:
    """Return the last of these rows, or None. Unlike a QuerySet's `last`, it uses rows already read."""
    return next(reversed(list(rows)), None)


def duplicate(row: Row, **changes: object) -> Row:
    """Save and return a new row with the same values as this one, but for these changes."""
    fields = (field for field in row._meta.concrete_fields if not field.primary_key)
    values = {field.name: getattr(row, field.name) for field in fields}
    return type(row)._default_manager.create(**values | changes)
