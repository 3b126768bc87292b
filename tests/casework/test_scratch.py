"""A process that is killed leaves no temporary files for long."""

import os
import subprocess
import sys
from contextlib import contextmanager

from casework.scratch import discard_abandoned, scratch_folder
from casework.tasks import run_clocks
from tests.support import ROOT

A_JOB = """
import tempfile
from casework.scratch import keep_temporary_files_in_the_data_folder
keep_temporary_files_in_the_data_folder()
with tempfile.TemporaryDirectory() as folder:
    print(folder, flush=True)
    input()
"""
A_BACKUP = """
import sys, pathlib
from casework.scratch import scratch_folder
with scratch_folder(pathlib.Path(sys.argv[1])) as folder:
    print(folder, flush=True)
    input()
"""


@contextmanager
def killed_afterward(program, folder):
    """Yield the temporary folder that the program is working in."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    env = os.environ | {"SOMERSET_DATA_DIR": str(folder)}
    with subprocess.Popen([sys.executable, "-c", program, folder], cwd=ROOT, env=env, **pipes) as running:
        try:
            yield running.stdout.readline().strip()
        finally:
            running.kill()


def test_the_sweep_removes_what_a_killed_job_left_and_nothing_else(db, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    (tmp_path / "files").mkdir()
    with killed_afterward(A_JOB, tmp_path) as folder:
        run_clocks()
        assert folder.startswith(str(tmp_path))
        assert os.path.isdir(folder)
    run_clocks()
    assert os.listdir(tmp_path) == ["files"]


def test_a_backup_removes_what_a_killed_one_left(tmp_path):
    with killed_afterward(A_BACKUP, tmp_path) as folder:
        pass
    assert os.path.isdir(folder)
    with scratch_folder(tmp_path) as own:
        discard_abandoned(tmp_path)
        assert list(tmp_path.iterdir()) == [own]
    assert os.listdir(tmp_path) == []
