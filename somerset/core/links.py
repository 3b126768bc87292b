"""A page has up to a hundred links, and `reverse` works out each from the start."""

from functools import cache

from django.urls import reverse

STAND_IN = 987_654_321


@cache
def _pattern(route: str, *rest: str) -> str:
    return reverse(route, args=[STAND_IN, *rest]).replace(str(STAND_IN), "{}")


def link_to(route: str, pk: int, *rest: str) -> str:
    """For a route that starts with a row's id. `rest` must be one of a few values, such as an act's name."""
    return _pattern(route, *rest).format(pk)
