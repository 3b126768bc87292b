import os
from collections.abc import Callable
from functools import wraps
from threading import Lock
from time import monotonic

from celery import Celery
from celery.signals import worker_init

from somerset.scratch import keep_temporary_files_in_the_data_folder

PATIENCE_S, QUIET_S = 1, 15

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "somerset.settings")

app = Celery("somerset")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.conf.include = ["somerset.core.mail.tasks", "somerset.core.mail.sweeping", "somerset.core.jobs.running"]


@worker_init.connect
def _prepare_worker(**_: object) -> None:
    keep_temporary_files_in_the_data_folder()


_quiet_until = 0.0


def wake(task: str) -> None:
    """Tried once, so that no page waits on a broker that is down or stalled. The next sweep finds the work
    anyway."""
    global _quiet_until
    if monotonic() < _quiet_until:
        return
    options = {"max_retries": 0, "socket_connect_timeout": PATIENCE_S, "socket_timeout": PATIENCE_S}
    try:
        with app.connection_for_write(transport_options=options) as connection:
            app.send_task(task, connection=connection, retry=False, ignore_result=True)
    except Exception:  # each broker fails in its own ways
        _quiet_until = monotonic() + QUIET_S


def one_at_a_time(run: Callable[[], None]) -> Callable[[], None]:
    """For long work, which must not take every thread of the embedded worker."""
    running = Lock()

    @wraps(run)
    def alone() -> None:
        if running.acquire(blocking=False):
            try:
                run()
            finally:
                running.release()

    return alone
