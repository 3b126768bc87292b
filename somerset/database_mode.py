"""A database is the demo's or the Village's, for good."""

from django.conf import settings
from django.core.management.base import CommandError
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from casework import datadir
from casework.accounts.models import User
from casework.letters.pdf import lacking_library
from casework.village.models import Village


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
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    where = f"in {settings.DATA_DIR}" if connection.vendor == "sqlite" else "at DATABASE_URL"
    if executor.loader.applied_migrations:
        raise CommandError(f"The database {where} is not up to date. Run `somerset migrate`.")
    demo = datadir.default(demo=True)
    found = (
        f"The demo's is in {demo}." if (demo / "somerset.sqlite3").exists() else f"The demo would use {demo}."
    )
    raise CommandError(
        f"The database {where} is not set up, so it holds no records. {found} To use another folder, set "
        "SOMERSET_DATA_DIR to it."
    )


def require_printing() -> None:
    if lacking := lacking_library():
        raise CommandError(lacking)
