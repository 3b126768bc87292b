"""A released name for Django's `reverse`."""

from django.urls import reverse


def link_to(route: str, pk: int, *rest: str) -> str:
    return reverse(route, args=[pk, *rest])
