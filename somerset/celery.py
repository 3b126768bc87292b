import os
from contextlib import suppress

from celery import Celery
from kombu.exceptions import OperationalError

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "somerset.settings")

app = Celery("somerset")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.conf.include = ["somerset.core.mail.tasks", "somerset.core.mail.sweeping"]


def wake(task: str) -> None:
    """Tried once, so that no page waits on a broker that is down. The next sweep finds the work anyway."""
    with (
        suppress(OperationalError),
        app.connection_for_write(
            transport_options={"max_retries": 0, "socket_connect_timeout": 1}
        ) as connection,
    ):
        app.send_task(task, connection=connection, retry=False, ignore_result=True)
