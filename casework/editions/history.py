"""Which edition of the Chapter was in force on a day.

An edition's key is the codes of its amendments in their order, and the first edition's is blank. A case
stores a key, so an amendment that is entered late rejudges nothing by itself."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date
from functools import lru_cache
from typing import Any
from uuid import UUID, uuid4

from casework.editions.models import FEE_FIGURES, Amendment
from casework.localtime import today
from casework.village.models import Village
from ordinance.edition import FIGURES, FIRST_EDITION, Edition


def adopted() -> tuple[Amendment, ...]:
    """Return the adopted amendments in the order of their effect, those still to come included.

    Every page reads the Village's row anyway, and its stamp tells each process when to read these again."""
    stamp = Village.current().amendments_stamp
    return _adopted_under(stamp) if stamp else ()


@lru_cache(maxsize=4)
def _adopted_under(stamp: UUID) -> tuple[Amendment, ...]:
    return tuple(Amendment.objects.filter(state=Amendment.State.ADOPTED))


def restamp() -> None:
    """Tell every process that an amendment was adopted or withdrawn."""
    Village.objects.update_or_create(pk=1, defaults={"amendments_stamp": uuid4()})


def key_of(amendments: Iterable[Amendment]) -> str:
    return " ".join(amendment.code for amendment in amendments)


def key_on(day: date) -> str:
    """Return the key of the edition in force on a day, as far as the portal now knows."""
    return key_of(amendment for amendment in adopted() if amendment.effective_on <= day)


@lru_cache(maxsize=256)
def amendments_in(key: str) -> tuple[Amendment, ...]:
    by_code = Amendment.objects.in_bulk(key.split(), field_name="code")
    return tuple(by_code[code] for code in key.split())


def figures_of(amendments: Iterable[Amendment]) -> dict[str, Any]:
    """Return the figures that these amendments set. The later of two prevails."""
    return {name: value for amendment in amendments for name, value in amendment.figures.items()}


def edition_with(figures: Mapping[str, Any]) -> Edition:
    """Return the first edition with these stored figures. Whether they agree is checked on adoption."""
    return replace(FIRST_EDITION, **{name: FIGURES[name].parse(value) for name, value in figures.items()})


def edition_of(amendments: Iterable[Amendment]) -> Edition:
    return edition_with(figures_of(amendments))


@lru_cache(maxsize=256)
def edition_named(key: str) -> Edition:
    return edition_of(amendments_in(key)) if key else FIRST_EDITION


def edition_on(day: date) -> Edition:
    return edition_named(key_on(day))


def todays_edition() -> Edition:
    return edition_on(today())


def differences(key: str, other: str) -> list[str]:
    """Return the names of the figures in which two editions would treat a case differently."""
    if key == other:
        return []
    return [name for name in edition_named(key).changes_from(edition_named(other)) if name not in FEE_FIGURES]


def coming(by: date) -> list[Amendment]:
    """Return the amendments that will change the rules for a case after today, and no later than this day."""
    return [
        amendment
        for amendment in adopted()
        if today() < amendment.effective_on <= by and amendment.bears_on_cases
    ]
