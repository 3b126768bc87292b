"""A database is the demo's or the Village's, for good."""

from django.core.management.base import CommandError
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from somerset.core.accounts.models import User
from somerset.core.village.models import Village


@transaction.atomic
def claim(use: Village.Use) -> bool:
    """Returns whether the database was new."""
    village = Village.lock()
    # One that was migrated and served by other means has accounts, though nothing marked it.
    marked = village.use or (Village.Use.LIVE if User.objects.exists() else "")
    if marked not in ("", use):
        holds = "the demo" if marked == Village.Use.DEMO else "the Village's real records"
        raise CommandError(
            f"This database holds {holds}. Point SOMERSET_DATA_DIR, or DATABASE_URL, somewhere else."
        )
    village.use = use
    village.save(update_fields=["use"])
    return not marked


def require_database() -> None:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise CommandError(
            "The database is not set up or not up to date. Check SOMERSET_DATA_DIR or DATABASE_URL, and "
            "run `somerset migrate`."
        )
