"""Whether two street addresses are the same. Whatever compares addresses, or finds by one, asks here."""

import re
from enum import Enum, auto
from functools import reduce
from operator import and_, or_
from typing import TypeVar

from django.db.models import Model, Q, QuerySet

from casework.spelling import normalize_spelling
from casework.words import searchable

# A house number and its street's own name, however the rest of the address is spelled.
HOUSE = re.compile(r"\b(\d+)\s+(?:(?:[nsew]|north|south|east|west)\b\.?\s+)?(\w+)")
NUMBER = re.compile(r"\b\d+\b")
Row = TypeVar("Row", bound=Model)


class Match(Enum):
    """How alike two addresses must be. Case, accents, marks and abbreviations never count."""

    WHOLE = auto()  # the same words in the same order: "Lot 2, Block 3" is not "Lot 3, Block 2"
    ANY_ORDER = auto()  # the same words, for files that each arrange an address in their own way
    HOUSE = auto()  # whole, or else one house number and street, for where a miss is worse than a false match


def normalize_address(address: str) -> str:
    """Return an address in its one spelling: "410 North Second Street" is "410 n 2nd st".

    Parcels' search columns and loaded practices' keys store the result, so a change needs a migration."""
    return normalize_spelling(address)


def _houses_in(address: str) -> set[tuple[str, str]]:
    return {(number, normalize_address(street)) for number, street in HOUSE.findall(searchable(address))}


def _keys(address: str, match: Match) -> set[object]:
    """Return what an address is known by. Two addresses are the same if they share a key."""
    normalized = normalize_address(address)
    if match is Match.ANY_ORDER:
        return {frozenset(normalized.split()) - {"and"}}
    whole = normalized or address  # "?" has no words, but is not the same as no address
    return {whole, *_houses_in(address)} if match is Match.HOUSE else {whole}


def same_address(one: str, other: str, match: Match = Match.WHOLE) -> bool:
    """Say whether two addresses name the same place, however each is spelled."""
    return not _keys(one, match).isdisjoint(_keys(other, match))


def at_address(rows: QuerySet[Row], column: str, address: str, match: Match = Match.WHOLE) -> QuerySet[Row]:
    """Return the rows whose `column` holds the same address as this one. A blank address finds none."""
    if not address:
        return rows.none()
    likely = Q()
    # A number has one spelling, so the database can leave out most rows.
    if numbers := [Q(**{f"{column}__contains": number}) for number in NUMBER.findall(searchable(address))]:
        likely = reduce(or_ if match is Match.HOUSE else and_, numbers) | Q(**{f"{column}__iexact": address})
    keys = _keys(address, match)
    stored = rows.filter(likely).order_by().values_list(column, flat=True).distinct()
    spellings = [spelling for spelling in stored if not keys.isdisjoint(_keys(spelling, match))]
    return rows.filter(**{f"{column}__in": spellings})
