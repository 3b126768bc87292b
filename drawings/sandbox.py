"""Opening users' files in a process of their own, which can crash, hang or swell without harm to the portal.

It gives all its memory back when it ends.
"""

import json
import os
import pickle
import resource
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import BoundedSemaphore
from typing import Any

MOST_BYTES = 2 * 2**30  # of address space
DEFAULT_SECONDS = 30
CRASHED = "It is damaged, or needs more memory than the portal gives to one file."
CUT_SHORT = "It could not be read just now. Try again in a few minutes, or send a simpler copy."
CRASH_SIGNALS = (signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT, signal.SIGFPE, signal.SIGILL, signal.SIGTRAP)
# By urgency, so that a person's page never waits behind work in the background.
_turns = {True: BoundedSemaphore(3), False: BoundedSemaphore(2)}


class Unreadable(Exception):
    """A file cannot be read. The message is for the person who asked."""


class Unfinished(Unreadable):
    """The process was killed or ran out of time. The file may be good, so this is no verdict to keep."""


def _failure(status: int) -> Exception:
    """Return what a process's exit status means. A negative one is the signal that ended it."""
    if -status in (signal.SIGINT, signal.SIGTERM):
        return InterruptedError()  # the portal is stopping
    return Unreadable(CRASHED) if status > 0 or -status in CRASH_SIGNALS else Unfinished(CUT_SHORT)


def run_in_sandbox(
    work: Callable[..., Any], *arguments: object, seconds: float = DEFAULT_SECONDS, urgent: bool = True
) -> Any:
    """Call `work` in a process of its own, and return its result as JSON carries it."""
    with _turns[urgent], TemporaryDirectory() as folder:  # a process that is killed cannot tidy up
        try:
            done = subprocess.run(
                [sys.executable, "-c", f"from {__name__} import serve; serve()"],
                input=pickle.dumps((work, arguments, seconds, urgent)),
                cwd=Path(__file__).parent.parent,
                env=os.environ | {"TMPDIR": folder},
                stdout=subprocess.PIPE,
                timeout=seconds,
                check=True,
            )
        except subprocess.TimeoutExpired:
            raise Unfinished(CUT_SHORT) from None
        except subprocess.CalledProcessError as error:
            raise _failure(error.returncode) from None
    answer = json.loads(done.stdout)
    if "errno" in answer:
        raise OSError(answer["errno"], os.strerror(answer["errno"]))
    if "refused" in answer:
        raise Unreadable(answer["refused"])
    return answer["result"]


def serve() -> None:
    """Do the work that standard input names, within limits, and print the answer. The sandbox starts here."""
    work, arguments, seconds, urgent = pickle.load(sys.stdin.buffer)
    signal.setitimer(signal.ITIMER_REAL, seconds)  # which ends it even if the portal was killed first
    os.nice(0 if urgent else 10)
    with suppress(ValueError):  # which macOS raises
        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    try:
        answer = {"result": work(*arguments)}
    except Unreadable as refusal:
        answer = {"refused": str(refusal)}
    except OSError as error:
        if not error.errno:
            raise
        answer = {"errno": error.errno}  # the machine's fault, such as a full disk, and not the file's
    json.dump(answer, sys.stdout)
