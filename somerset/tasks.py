"""The project's Celery tasks."""

from celery import shared_task

from somerset.work_lists import digest


@shared_task(name="send_digests")
def send_digests() -> None:
    digest.send_digests()
