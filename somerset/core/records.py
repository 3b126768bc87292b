"""The record only grows (15-8-8(c)(7))."""

from typing import Any, NoReturn

from django.db import models


class RecordIsFinal(Exception):
    pass


class Final(models.Model):
    """A row that is written once. A correction is another row."""

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise RecordIsFinal(f"{type(self).__name__} {self.pk} cannot be changed.")
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise RecordIsFinal(f"{type(self).__name__} {self.pk} cannot be deleted.")
