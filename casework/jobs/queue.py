"""Declaring long work, asking for it and doing it."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from time import perf_counter, sleep
from typing import Any, TypeVar
from uuid import UUID

from celery import shared_task
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest

from casework.jobs.models import Job
from casework.jobs.workers import one_at_a_time, wake
from casework.localtime import now
from casework.pages import Refused
from drawings.sandbox import Unfinished, Unreadable

log = logging.getLogger(__name__)
Progress = Callable[[float], None]  # given the share that is done
Thing = TypeVar("Thing")
TURN_S, PAUSE_S = 1, 0.15
LEASE = timedelta(minutes=3)  # if a worker dies, another takes over after this long with no progress
WAITS = (timedelta(minutes=1), timedelta(minutes=10), timedelta(hours=1))  # after each try that is cut short
MOST_ATTEMPTS, KEPT_FOR = len(WAITS) + 1, timedelta(days=7)
GAVE_UP = f"The portal tried {MOST_ATTEMPTS} times and could not finish. Tell whoever runs it."
NEVER_FINISHED = (
    f"It took too long or too much memory, each of the {MOST_ATTEMPTS} times that the portal tried. "
    "A simpler copy may work."
)


class PutOff(Exception):
    """Raised by long work that cannot go on yet. It costs no attempt, so the work must limit its waits."""

    def __init__(self, until: datetime) -> None:
        self.until = until


def next_try(setbacks: int) -> datetime | None:
    """Return when to try again what has been cut short this often, or None to give it up."""
    return now() + WAITS[setbacks - 1] if setbacks <= len(WAITS) else None


@dataclass(frozen=True)
class BackgroundJob:
    run: Callable[..., Any]

    def start(self, key: object, *, again: bool = False, **arguments: object) -> Job:
        """`again` is for work whose result is no longer there."""
        job, _ = Job.objects.get_or_create(
            name=self.run.__name__, key=str(key), defaults={"arguments": arguments}
        )
        if again and job.has_ended and job.problem in ("", GAVE_UP):
            job.try_at, job.arguments, job.problem = now(), arguments, ""
            job.attempts = job.percent = 0
            job.save()
        if not (job.has_ended or job.attempts or job.is_put_off):
            transaction.on_commit(lambda: wake("run_jobs"), robust=True)
        return job

    def now_or_later(self, key: object, *, is_small: object, again: bool = False, **arguments: object) -> Job:
        """Small work is done at once, unless it has already kept someone waiting in vain."""
        job = self.start(key, again=again, **arguments)
        if is_small and not job.is_put_off and job.try_at and job.try_at <= now():
            _do(job)
            job.refresh_from_db()
        return job


JOBS: dict[str, BackgroundJob] = {}


def background_job(run: Callable[..., Any]) -> BackgroundJob:
    """It is given a `Progress` and its arguments, returns JSON, and must be safe to run twice."""
    JOBS[run.__name__] = BackgroundJob(run)
    return JOBS[run.__name__]


def with_progress(things: Sequence[Thing], progress: Progress) -> Iterator[Thing]:
    """It also pauses, since SQLite's other writers look for their turn only every 0.1 s."""
    turn_began = perf_counter()
    for done, thing in enumerate(things):
        if perf_counter() - turn_began > TURN_S:
            progress(done / len(things))
            sleep(PAUSE_S)
            turn_began = perf_counter()
        yield thing


def job_named(request: HttpRequest) -> Job | None:
    try:
        return Job.objects.filter(token=UUID(request.GET.get("job", ""))).first()
    except ValueError:
        return None


def _do(job: Job) -> None:
    mine = Job.objects.filter(pk=job.pk)
    claim = {"try_at": now() + LEASE, "attempts": F("attempts") + 1, "is_put_off": False}
    if not mine.filter(try_at=job.try_at).update(**claim):
        return

    def progress(share: float) -> None:
        mine.update(percent=int(share * 100), try_at=now() + LEASE)

    try:
        if job.attempts >= MOST_ATTEMPTS:
            raise Refused(GAVE_UP)
        mine.update(result=JOBS[job.name].run(progress, **job.arguments), try_at=None, percent=100)
    except PutOff as wait:
        mine.update(try_at=max(wait.until, now()), attempts=job.attempts, is_put_off=True)
    except Unfinished:
        if try_at := next_try(job.attempts + 1):
            mine.update(try_at=try_at, is_put_off=True)
        else:
            mine.update(problem=NEVER_FINISHED, try_at=None)
    except (Refused, Unreadable) as why:
        mine.update(problem=str(why), try_at=None)
    except Exception:
        log.exception("%s failed, and will be tried again.", job.name)


@shared_task(name="run_jobs")
@one_at_a_time
def run_jobs() -> None:
    while job := Job.objects.filter(try_at__lte=now()).order_by("is_put_off", "try_at", "id").first():
        _do(job)
    Job.objects.filter(try_at=None, asked_at__lt=now() - KEPT_FOR).delete()
