"""Checks that commands make first: whose database this is, that it is migrated, and that PDFs print."""

from django.conf import settings
from django.core.management.base import CommandError
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from casework import datadir
from casework.accounts.models import User
from casework.letters.pdf import missing_pango_advice
from casework.village.models import Village


@transaction.atomic
def claim_database(use: Village.Use) -> bool:
    """Mark the database for good as the demo's or the Village's, and return whether it was new.

    One that is already marked for the other use is refused."""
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
    """Stop the command, saying what to do, unless the database is set up and fully migrated."""
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    where = f"in {settings.DATA_DIR}" if connection.vendor == "sqlite" else "at DATABASE_URL"
    if executor.loader.applied_migrations:
        raise CommandError(f"The database {where} is not up to date. Run `somerset migrate`.")
    demo = datadir.default(demo=True)
    demo_hint = (
        f"The demo's is in {demo}." if (demo / "somerset.sqlite3").exists() else f"The demo would use {demo}."
    )
    raise CommandError(
        f"The database {where} is not set up, so it holds no records. {demo_hint} To use another folder, set "
        "SOMERSET_DATA_DIR to it."
    )


def require_printing() -> None:
    """Stop the command if a system library that PDFs need is missing."""
    if lacking := missing_pango_advice():
        raise CommandError(lacking)
