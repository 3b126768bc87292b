"""Whether there is room to write."""

import errno
import os
import shutil
import sqlite3
from tempfile import TemporaryFile, gettempdir

from django.conf import settings

from casework import datadir

LEAST_FREE_BYTES = 50 * 2**20
POSTGRES_DISK_FULL = "53100"


def is_disk_full(error: BaseException | None) -> bool:
    """Say whether this error, or one that caused it, comes of a full disk or a quota."""
    if error is None:
        return False
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(error, "pgcode", None) == POSTGRES_DISK_FULL
        or is_disk_full(error.__cause__)
    )


def has_room() -> bool:
    """Say whether there is free space in the data folder, and where uploads wait on their way to it."""
    folders = [str(folder) for folder in (settings.DATA_DIR, settings.MEDIA_ROOT, gettempdir())]
    return all(
        shutil.disk_usage(folder).free >= LEAST_FREE_BYTES for folder in folders if os.path.isdir(folder)
    )


def can_write() -> bool:
    """Say whether a file can really be written in the data folder.

    A quota, or a disk that has gone read-only, leaves room that cannot be used."""
    try:
        datadir.prepare()
        with TemporaryFile(dir=settings.DATA_DIR, buffering=0) as probe:
            probe.write(bytes(4096))
    except OSError:
        return False
    return True
