"""The Celery app, set up as Celery documents it for Django."""

import os

from celery import Celery
from celery.signals import worker_init

from casework.scratch import keep_temporary_files_in_the_data_folder

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "somerset.settings")

app = Celery("somerset")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()  # or a web server's other threads would each find an app with no settings
app.autodiscover_tasks()


@worker_init.connect
def _prepare_worker(**_: object) -> None:
    keep_temporary_files_in_the_data_folder()
