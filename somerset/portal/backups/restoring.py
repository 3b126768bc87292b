"""Restoring a backup into an empty portal. One from an earlier release is loaded as it was, and then
migrated."""

import json
import os
import zlib
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.apps.registry import Apps
from django.core.files import File
from django.core.files.storage import FileSystemStorage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from somerset import datadir
from somerset.core.accounts.models import User
from somerset.core.cases.models import Case
from somerset.portal.backups import FORMAT, BackupRefused, kept_models


def _refuse_unless_empty() -> None:
    tables = connection.introspection.table_names()
    if any(model._meta.db_table in tables and model._base_manager.exists() for model in (User, Case)):
        raise BackupRefused(
            "This database already has accounts or cases. Point SOMERSET_DATA_DIR, and DATABASE_URL if it "
            "is set, at an empty one."
        )


def _migrate_to(manifest: dict[str, Any]) -> Apps:
    executor, targets = MigrationExecutor(connection), [(app, name) for app, name in manifest["migrations"]]
    if manifest["format"] != FORMAT or not all(target in executor.loader.graph.nodes for target in targets):
        raise BackupRefused("The backup is from a later release. Upgrade the portal, and then restore it.")
    for backwards in (True, False):  # a plan may run only one way
        executor = MigrationExecutor(connection)
        executor.migrate(targets, [step for step in executor.migration_plan(targets) if step[1] == backwards])
    return executor.loader.project_state(targets).apps


@transaction.atomic
def _load_tables(archive: ZipFile, apps: Apps) -> None:
    models = list(kept_models(apps))
    with connection.cursor() as cursor:
        for model in models:  # rows that migrations put in
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
        for model in models:
            fields = {field.attname: field for field in model._meta.concrete_fields}
            with archive.open(f"tables/{model._meta.db_table}.jsonl") as table:
                columns = json.loads(next(table))
                rows = (
                    model(
                        **{
                            name: value if value is None else fields[name].to_python(value)
                            for name, value in zip(columns, json.loads(line), strict=True)
                        }
                    )
                    for line in table
                )
                while batch := list(islice(rows, 500)):
                    model._base_manager.bulk_create(batch)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _load_files(archive: ZipFile) -> None:
    storage = FileSystemStorage(allow_overwrite=True)  # which refuses a name that leads out of its folder
    for name in archive.namelist():
        if name.startswith("files/"):
            with archive.open(name) as source:
                storage.save(name.removeprefix("files/"), File(source))


def restore_backup(path: Path) -> tuple[str, bool]:
    """Returns when it was taken, and whether its secret key is the one now in use."""
    _refuse_unless_empty()
    try:
        with ZipFile(path) as archive:
            manifest, key = json.loads(archive.read("manifest.json")), archive.read("secret-key").decode()
            if archive.testzip():
                raise BadZipFile
            apps = _migrate_to(manifest)
            _load_files(archive)
            _load_tables(archive, apps)
    except (BadZipFile, KeyError, EOFError, zlib.error, json.JSONDecodeError):
        raise BackupRefused(
            "That is not a backup of the portal, or it is damaged. Nothing was restored."
        ) from None
    datadir.keep_secret_key(key)
    call_command("migrate", verbosity=0)
    return manifest["taken_at"], os.environ.get("SECRET_KEY", key) in ("", key)
