"""A released name for Django's own prefetching."""

from django.db.models import Model, prefetch_related_objects


def fetch_related(row: Model, lookups: tuple[str, ...]) -> None:
    prefetch_related_objects([row], *lookups)
