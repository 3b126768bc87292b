"""Waking Celery's worker, and keeping its threads free."""

from collections.abc import Callable
from functools import wraps
from threading import Lock
from time import monotonic

from celery import current_app

PATIENCE_S, QUIET_S = 1, 15
_quiet_until = 0.0


def wake(task: str) -> None:
    """Ask the worker to run this task at once.

    It is tried only once, so that no page waits on a broker that is down or stalled. The next sweep finds
    the work anyway."""
    global _quiet_until
    if monotonic() < _quiet_until:
        return
    options = {"max_retries": 0, "socket_connect_timeout": PATIENCE_S, "socket_timeout": PATIENCE_S}
    try:
        with current_app.connection_for_write(transport_options=options) as connection:
            current_app.send_task(task, connection=connection, retry=False, ignore_result=True)
    except Exception:  # each broker fails in its own ways
        _quiet_until = monotonic() + QUIET_S


def one_at_a_time(run: Callable[[], None]) -> Callable[[], None]:
    """Make a task return at once if this process is already running it, so that it takes only one thread."""
    running = Lock()

    @wraps(run)
    def alone() -> None:
        if running.acquire(blocking=False):
            try:
                run()
            finally:
                running.release()

    return alone
