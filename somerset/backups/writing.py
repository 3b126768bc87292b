"""Taking a backup while the portal runs."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader

from casework.cases.models import Document
from casework.localtime import now
from casework.scratch import scratch_folder
from somerset.backups import FORMAT, digest_of_entry, kept_models


@contextmanager
def _snapshot() -> Iterator[None]:
    """Let every read see the database as it was at the first, without making any writer wait."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield
            return
        cursor.execute("BEGIN DEFERRED")  # atomic() would take the write lock
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write_tables(archive: ZipFile) -> dict[str, int]:
    """Write every table to the archive, and return the number of rows in each."""
    counts = {}
    for model in kept_models(apps):
        columns, name = [field.attname for field in model._meta.concrete_fields], model._meta.db_table
        rows = model._base_manager.order_by("pk").values_list(*columns).iterator(200)
        with archive.open(f"tables/{name}.jsonl", "w", force_zip64=True) as table:
            for count, row in enumerate(chain([columns], rows)):
                # str() keeps the microseconds that events are hashed with.
                table.write(json.dumps(row, default=str).encode() + b"\n")
                counts[name] = count
    return counts


def _write_files(archive: ZipFile) -> Iterator[str]:
    """Write every document's file and preview to the archive, and yield the names of any that are gone."""
    written = {""}
    for *names, title, case in Document.objects.values_list("file", "preview", "name", "case").iterator():
        for name in set(names) - written:
            written.add(name)
            try:
                archive.write(default_storage.path(name), f"files/{name}", compresslevel=1)
            except FileNotFoundError:
                if case:  # an upload that no case claimed may have just been swept away
                    yield title


def write_backup(path: Path) -> list[str]:
    """Write a backup, and return the names of any documents whose files are gone.

    An earlier backup is replaced only by a whole one."""
    with scratch_folder(path.parent) as folder, (folder / "draft").open("w+b") as draft:
        os.chmod(draft.name, 0o600)
        with _snapshot(), ZipFile(draft, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            manifest: dict[str, object] = {"format": FORMAT, "taken_at": now().isoformat()}
            manifest["migrations"] = MigrationLoader(connection).graph.leaf_nodes()
            archive.writestr("secret-key", str(settings.SECRET_KEY))
            manifest["rows"] = _write_tables(archive)
            missing = list(_write_files(archive))
            manifest["entries"] = {name: digest_of_entry(archive, name) for name in archive.namelist()}
            archive.writestr("manifest.json", json.dumps(manifest))
        draft.flush()
        os.fsync(draft.fileno())
        os.replace(draft.name, path)
    return missing
