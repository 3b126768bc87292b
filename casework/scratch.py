"""Temporary folders that do not outlast a process that is killed.

Each is locked by the process that uses it. The system frees the lock however that process ends, so a folder
that is not locked can be removed."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO

from casework import datadir

PREFIX, LOCK = ".somerset-scratch-", "lock"


def _claim(parent: Path) -> tuple[Path, IO[bytes]]:
    """Return a new folder, and the lock that keeps it for as long as that stays open."""
    discard_abandoned(parent)
    folder = Path(tempfile.mkdtemp(prefix=PREFIX, dir=parent))
    lock = (folder / "claiming").open("wb")
    fcntl.flock(lock, fcntl.LOCK_EX)
    os.rename(lock.name, folder / LOCK)  # only now, or another process could find it unlocked
    return folder, lock


def discard_abandoned(parent: Path) -> None:
    """Remove the temporary folders in `parent` whose processes have ended."""
    for folder in parent.glob(f"{PREFIX}*"):
        with suppress(OSError), (folder / LOCK).open("r+b") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(folder)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Yield a temporary folder in `parent`. If this process is killed, the next one made there removes it."""
    folder, lock = _claim(parent)
    try:
        with lock:
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@cache  # which keeps the lock open until the process ends
def keep_temporary_files_in_the_data_folder() -> IO[bytes] | None:
    """Send all this process's temporary files to a folder of its own, which the sweep removes after it."""
    datadir.prepare()
    try:
        folder, lock = _claim(datadir.location())
    except OSError:  # a portal whose disk is full must still start, and be backed up
        return None
    tempfile.tempdir = str(folder)
    return lock
