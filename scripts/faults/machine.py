"""The database server and the disk, as things that can fail."""

import os
import signal
import subprocess
from contextlib import AbstractContextManager, closing, suppress
from pathlib import Path
from shutil import disk_usage

import psycopg2

from scripts.processes import wait_for


class SmallDisk(AbstractContextManager["SmallDisk"]):
    """A file system of its own, for the uploads and the database's tables."""

    def __init__(self, folder: Path) -> None:
        if os.geteuid():
            raise SystemExit("The fault run mounts a small disk to fill, so run it as root.")
        self.folder, self.filler = folder, folder / "filler"
        folder.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1g,mode=755", "tmpfs", folder], check=True)

    def kill(self) -> None:
        with self.filler.open("ab", buffering=0) as filler:
            while free := disk_usage(self.folder).free:
                with suppress(OSError):  # something else took a part of it first
                    os.posix_fallocate(filler.fileno(), os.fstat(filler.fileno()).st_size, free)

    def start(self) -> None:
        self.filler.unlink()

    def __exit__(self, *_: object) -> None:
        subprocess.run(["umount", "--lazy", self.folder], check=True)


class Postgres:
    """The throwaway server of `scripts/with_servers`, with a new database in this folder."""

    def __init__(self, url: str, tables: Path) -> None:
        with closing(psycopg2.connect(url)) as connection, connection.cursor() as cursor:
            connection.autocommit = True
            cursor.execute("SHOW data_directory")
            self.folder = Path(cursor.fetchall()[0][0])
            self.owner = self.folder.stat().st_uid
            tables.mkdir()
            os.chown(tables, self.owner, -1)
            cursor.execute("CREATE TABLESPACE small LOCATION %s", [str(tables)])
            cursor.execute("CREATE DATABASE faults TABLESPACE small")
        self.url = f"{url.rpartition('/')[0]}/faults"
        self.control = Path((self.folder / "postmaster.opts").read_text().split()[0]).with_name("pg_ctl")

    def kill(self) -> None:
        pid = (self.folder / "postmaster.pid").read_text().split()[0]
        for process in (pid, *Path(f"/proc/{pid}/task/{pid}/children").read_text().split()):
            with suppress(ProcessLookupError):
                os.kill(int(process), signal.SIGKILL)

    def start(self) -> None:
        command = [str(self.control), "restart", "-w", "-D", str(self.folder), "-l", str(self.folder / "log")]
        wait_for(
            lambda: not subprocess.run(command, user=self.owner, cwd="/", capture_output=True).returncode,
            "PostgreSQL to recover",
        )
