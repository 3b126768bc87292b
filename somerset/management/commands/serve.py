"""`somerset serve`: run the portal and its clocks."""

import os
import subprocess
import sys
from argparse import ArgumentParser
from threading import Thread
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from somerset.demo.making import PROGRESS, making
from somerset.embedded import start_worker_and_beat


def _start(command: str) -> subprocess.Popen[str]:
    """Start a command in a process of its own, since migrating takes 45 MB that Python never gives back.

    The demo's moving of the clock stays there too."""
    path = os.pathsep.join([str(settings.PACKAGE.parent), *filter(None, [os.environ.get("PYTHONPATH")])])
    env = os.environ | {"SOMERSET_URL": settings.PORTAL_URL, "PYTHONPATH": path, "PYTHONUNBUFFERED": "1"}
    return subprocess.Popen(
        [sys.executable, "-m", "django", command], env=env, stdout=subprocess.PIPE, text=True
    )


class Command(BaseCommand):
    help = "Migrate the database and serve the portal on 127.0.0.1, with the legal clocks running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--demo", action="store_true", help="serve sample data, from a database of its own"
        )
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *, demo: bool, port: int, **options: Any) -> None:
        try:
            server = create_server(
                get_wsgi_application(),
                host="127.0.0.1",
                port=port,
                threads=8,
                channel_timeout=130,  # longer than Caddy keeps an idle connection
                clear_untrusted_proxy_headers=not settings.PROXIES,
            )
        except (OSError, ValueError, OverflowError) as error:
            raise CommandError(f"Port {port} cannot be used ({error}). Choose another with --port.") from None
        if not os.environ.get("SOMERSET_URL"):
            settings.PORTAL_URL = f"http://127.0.0.1:{server.effective_port}"  # type: ignore[union-attr]
        self._say("Getting the database ready...")
        self.preparing = _start("demo" if demo else "prepare")
        if self._relay(until=PROGRESS):
            making.done.clear()
            self._say(f"You can open {settings.PORTAL_URL}/ while the rest is made.")
            Thread(target=self._finish_the_demo, daemon=True).start()
        elif status := self.preparing.wait():
            sys.exit(status)
        else:
            self._open()
        server.run()
        if making.is_under_way:
            self.preparing.terminate()

    def _say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()

    def _relay(self, until: str | None = None) -> bool:
        """Pass on what the other process prints, and say whether it stopped at a line starting so."""
        for line in self.preparing.stdout or ():
            self._say(line)
            if line.startswith(PROGRESS):
                making.percent = int(line.removeprefix(PROGRESS).strip("%\n"))
            if until and line.startswith(until):
                return True
        return False

    def _finish_the_demo(self) -> None:
        self._relay()
        if self.preparing.wait():
            os._exit(1)  # nothing was saved, and requests wait for it in vain
        else:
            self._open()

    def _open(self) -> None:
        """Start the clocks, and let every request in."""
        if settings.REDIS_URL:
            self._say(
                "Run `celery -A somerset worker` and `celery -A somerset beat` beside this, for reminders "
                "and mail."
            )
        else:
            start_worker_and_beat()
        making.done.set()
        self._say(f"The portal is at {settings.PORTAL_URL}/ (Ctrl+C stops it).")
