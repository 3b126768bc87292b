"""Real processes on loopback, for the scripts that try the whole portal."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parent.parent
T = TypeVar("T")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port: int = taken.getsockname()[1]
        return port


def wait_for(condition: Callable[[], T | None], what: str, seconds: float = 120) -> T:
    """Return the condition's first true result, or exit after this many seconds."""
    give_up = time.monotonic() + seconds
    while time.monotonic() < give_up:
        with suppress(OSError):
            if result := condition():
                return result
        time.sleep(0.2)
    raise SystemExit(f"Gave up waiting for {what}.")


class Process(AbstractContextManager["Process"]):
    def __init__(
        self, command: Sequence[str], log: Path, env: Mapping[str, str] | None = None, cwd: Path = ROOT
    ) -> None:
        self.command, self.log, self.env, self.cwd = command, log, env, cwd
        self.start()

    def start(self) -> None:
        with self.log.open("a") as log:
            self.running = subprocess.Popen(
                self.command, env=self.env, cwd=self.cwd, stdout=log, stderr=log, start_new_session=True
            )

    def kill(self) -> None:
        """Kill the process and its children, with no chance to tidy up."""
        with suppress(ProcessLookupError):
            os.killpg(self.running.pid, signal.SIGKILL)
        self.running.wait()

    def __exit__(self, failed: object, *_: object) -> None:
        self.kill()
        if failed:
            print(f"{self.log.name}:\n{self.log.read_text()[-3000:]}")
