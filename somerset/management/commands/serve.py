"""`somerset serve`: run the portal and its clocks."""

import os
import subprocess
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from somerset.embedded import start_worker_and_beat


def _run_in_subprocess(command: str) -> None:
    """Run a command in a process of its own, since migrating takes 45 MB that Python never gives back."""
    path = os.pathsep.join([str(settings.PACKAGE.parent), *filter(None, [os.environ.get("PYTHONPATH")])])
    env = os.environ | {"SOMERSET_URL": settings.PORTAL_URL, "PYTHONPATH": path}
    if status := subprocess.call([sys.executable, "-m", "django", command], env=env):
        sys.exit(status)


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
        _run_in_subprocess("demo" if demo else "prepare")
        if settings.REDIS_URL:
            self.stdout.write(
                "Run `celery -A somerset worker` and `celery -A somerset beat` beside this, for reminders "
                "and mail."
            )
        else:
            start_worker_and_beat()
        self.stdout.write(f"The portal is at {settings.PORTAL_URL}/ (Ctrl+C stops it).")
        self.stdout.flush()
        server.run()
