"""Taking a backup while the portal runs."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader

from somerset.core.cases.models import Document
from somerset.core.localtime import now
from somerset.portal.backups import FORMAT, kept_models


@contextmanager
def _one_moment() -> Iterator[None]:
    """Every read sees the database as it was at the first, and no writer waits."""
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


def _write_tables(archive: ZipFile) -> None:
    for model in kept_models(apps):
        columns = [field.attname for field in model._meta.concrete_fields]
        with archive.open(f"tables/{model._meta.db_table}.jsonl", "w", force_zip64=True) as table:
            for row in chain(
                [columns], model._base_manager.order_by("pk").values_list(*columns).iterator(200)
            ):
                # str() keeps the microseconds that events are hashed with.
                table.write(json.dumps(row, default=str).encode() + b"\n")


def _write_files(archive: ZipFile) -> Iterator[str]:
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
    """Returns the names of any documents whose files are gone. An earlier backup is replaced only by a
    whole one."""
    with TemporaryDirectory(dir=path.parent) as folder, open(f"{folder}/draft", "wb") as draft:
        os.chmod(draft.name, 0o600)
        with _one_moment(), ZipFile(draft, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            migrations = MigrationLoader(connection).graph.leaf_nodes()
            archive.writestr(
                "manifest.json",
                json.dumps({"format": FORMAT, "taken_at": now().isoformat(), "migrations": migrations}),
            )
            archive.writestr("secret-key", str(settings.SECRET_KEY))
            _write_tables(archive)
            missing = list(_write_files(archive))
        draft.flush()
        os.fsync(draft.fileno())
        os.replace(draft.name, path)
    return missing
