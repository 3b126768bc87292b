"""What a case is about: an application, a request for a determination, a complaint, a violation or an
appeal."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from django.db import models
from typing_extensions import TypeVar  # for `default`, which `typing` has from Python 3.13

from casework.cases.models import Case

if TYPE_CHECKING:
    from casework.letters.issuing import Addressee


class Subject(models.Model):
    """The row that owns a case. Each kind of case has its own model, with its own choices of `state`."""

    case = models.OneToOneField(Case, models.PROTECT, related_name="%(class)s")
    state = models.CharField(max_length=24)

    get_state_display: Callable[[], str]  # which Django adds, once `state` has choices

    class Meta:
        abstract = True

    @property
    def addressee(self) -> Addressee:
        """Return whom the case's letters go to."""
        raise NotImplementedError

    @property
    def is_outside_the_chapter(self) -> bool:
        """Say whether the Village acts on it under some other authority, or under none."""
        return False


# Contravariant, so that a form or a hook that takes any subject can stand where one kind's is wanted.
S = TypeVar("S", bound=Subject, default=Subject, contravariant=True)
