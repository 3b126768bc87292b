"""A backup is a ZIP file that either database can read.

`manifest.json` names the format and the migrations that had been applied, and gives the SHA-256 of every
other entry and the number of rows in every table. `tables/` has a file for each table: a line of column
names, then a JSON list for each row. `files/` has the uploads, and `secret-key` the key that signs the links
in letters."""

from collections.abc import Iterator
from hashlib import file_digest
from typing import cast
from zipfile import ZipExtFile, ZipFile

from django.apps.registry import Apps
from django.db.models import Model

FORMAT = "somerset-backup/1"
APPS_LEFT_OUT = ("auth", "contenttypes", "sessions")


class BackupRefused(Exception):
    """A backup cannot be restored. The message tells the operator why."""


def kept_models(apps: Apps) -> Iterator[type[Model]]:
    """Yield the models whose tables a backup holds."""
    return (
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label not in APPS_LEFT_OUT
    )


def digest_of_entry(archive: ZipFile, name: str) -> str:
    with archive.open(name) as entry:
        return file_digest(cast(ZipExtFile, entry), "sha256").hexdigest()
