"""A fixture that runs the portal's commands as real processes."""

import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from tests.support import ROOT


class Processes(ExitStack):
    """The portal's own commands as real processes, with a data folder of their own and SQLite."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.env = {
            name: value
            for name, value in os.environ.items()
            if name not in ("DATABASE_URL", "DJANGO_SETTINGS_MODULE")
        }
        self.env["SOMERSET_DATA_DIR"] = str(folder / "data")

    def run(self, *arguments):
        return subprocess.run(
            [sys.executable, "manage.py", *arguments], cwd=ROOT, env=self.env, capture_output=True, text=True
        )

    def start(self, name, *arguments):
        log = self.enter_context((self.folder / f"{name}.log").open("w"))
        process = self.enter_context(
            subprocess.Popen([sys.executable, *arguments], cwd=ROOT, env=self.env, stdout=log, stderr=log)
        )
        self.callback(process.kill)

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def wait_for(self, condition):
        give_up = time.monotonic() + 120
        while not (result := condition()):
            assert time.monotonic() < give_up, [log.read_text() for log in self.folder.glob("*.log")]
            time.sleep(0.2)
        return result

    def serve(self, *options):
        self.start("serve", "manage.py", "serve", "--port", "0", *options)
        return self.wait_for(lambda: re.search(r"portal is at (\S+)/ ", self.log("serve")))[1]


@pytest.fixture
def processes(tmp_path):
    with Processes(tmp_path) as running:
        yield running
