"""A real `serve` on SQLite in a scratch folder, with the sample people, for the scripts that time it."""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPResponse
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread
from typing import TYPE_CHECKING, Any
from urllib.request import Request, urlopen

import django

from scripts.processes import Process, free_port, wait_for

if TYPE_CHECKING:  # models cannot be imported until Django is set up
    from somerset.demo.site_story import SiteStory


@dataclass
class Peak:
    seconds: float = 0
    megabytes: float = 0

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, and {self.megabytes:.0f} MB in the largest process"


class Served:
    def __init__(self, folder: Path) -> None:
        from django.core.management import call_command
        from django.test import Client

        from casework.accounts.models import Token
        from somerset.demo.people import make_people

        call_command("migrate", verbosity=0)
        self.folder, self.people, port = folder, make_people(), free_port()
        (browser := Client()).force_login(clerk := self.people["clerk"])
        self.headers = {
            "Cookie": f"sessionid={browser.cookies['sessionid'].value}",
            "Authorization": f"Bearer {Token.issue(clerk, 'api', 'Benchmark')}",
        }
        self.address = f"http://127.0.0.1:{port}"
        self.server = Process(
            [sys.executable, "manage.py", "serve", "--port", str(port)], folder / "serve.log"
        )
        self._wait()

    def _wait(self) -> None:
        wait_for(
            lambda: "portal is at" in self.server.log.read_text() and self.open("/").read(), "the portal"
        )

    def restart(self) -> None:
        self.server.kill()
        self.server.log.write_text("")
        self.server.start()
        self._wait()

    def story(self) -> "SiteStory":
        """Return the story of a new application that is filed and paid for."""
        from somerset.demo.site_story import SiteStory
        from somerset.demo.story import site

        started = SiteStory.start(self.people, site("Sample store", "1 Sample Street", "6", 1, "A store"))
        return started.meet().fill_in().file().pay()

    def open(self, path: str) -> HTTPResponse:
        response: HTTPResponse = urlopen(Request(self.address + path, headers=self.headers), timeout=600)
        return response

    def post(self, path: str, body: dict[str, Any]) -> bytes:
        """Post a form, and return the answer. A file is a pair of its name and content."""
        from django.core.files.base import ContentFile
        from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

        fields = {
            name: ContentFile(value[1], value[0]) if isinstance(value, tuple) else value
            for name, value in body.items()
        }
        headers = self.headers | {"Content-Type": MULTIPART_CONTENT}
        answer: bytes = urlopen(
            Request(self.address + path, encode_multipart(BOUNDARY, fields), headers)
        ).read()
        return answer

    def _processes(self) -> list[Path]:
        server = Path(f"/proc/{self.server.running.pid}")
        children = (pid for task in server.glob("task/*/children") for pid in task.read_text().split())
        return [server, *(Path("/proc", pid) for pid in children)]

    def _most_memory(self) -> float:
        megabytes = 0.0
        for process in self._processes():
            with suppress(OSError, IndexError):
                kilobytes = re.findall(r"VmHWM:\s+(\d+)", (process / "status").read_text())[0]
                megabytes = max(megabytes, int(kilobytes) / 1024)
        return megabytes

    @contextmanager
    def watched(self) -> Iterator[Peak]:
        """Measure the time of a block, and the most memory that any of the server's processes takes in it.

        A process that draws is short-lived, so the high-water marks are read every 20 ms.
        """
        for process in self._processes():
            with suppress(OSError):
                (process / "clear_refs").write_text("5")  # which starts its high-water mark again
        peak, ended, started = Peak(), Event(), time.monotonic()

        def watch() -> None:
            while not ended.wait(0.02):
                with suppress(OSError):
                    peak.megabytes = max(peak.megabytes, self._most_memory())

        (watcher := Thread(target=watch, daemon=True)).start()
        yield peak
        peak.seconds = time.monotonic() - started
        ended.set()
        watcher.join()
        peak.megabytes = max(peak.megabytes, self._most_memory())


@contextmanager
def served(settings: str = "somerset.settings") -> Iterator[Served]:
    with TemporaryDirectory() as folder:
        for name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "SOMERSET_URL"):
            os.environ.pop(name, None)
        os.environ.update(
            DJANGO_SETTINGS_MODULE=settings, SOMERSET_DATA_DIR=folder, SOMERSET_SECOND_FACTOR="0"
        )
        django.setup()
        portal = Served(Path(folder))
        with portal.server:
            yield portal
