"""The `somerset` command, which is also `manage.py`."""

import os
import sys

from django.core.management import execute_from_command_line

from casework import datadir
from casework.scratch import keep_temporary_files_in_the_data_folder

COMMANDS_WITHOUT_DATA = {"check_plan", "due_date", "help", "--help", "--version"}


def main() -> None:
    """Run a management command. The demo has a data folder of its own, unless one is set."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "somerset.settings")
    command, *arguments = sys.argv[1:] or ["help"]
    if (command == "demo" or "--demo" in arguments) and not os.environ.get("SOMERSET_DATA_DIR"):
        os.environ["SOMERSET_DATA_DIR"] = str(datadir.default(demo=True))
    if command not in COMMANDS_WITHOUT_DATA:
        keep_temporary_files_in_the_data_folder()
    execute_from_command_line(sys.argv)
