"""Declaring background jobs, asking for them and running them.

The queue has two lanes, each of which runs one job at a time on a thread of its own. Long jobs therefore
keep no short job waiting, and neither kind holds up letters or clocks."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from time import perf_counter, sleep
from typing import Any, TypeVar
from uuid import UUID

from celery import shared_task
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.http import HttpRequest

from casework.exceptions import Refused
from casework.jobs.models import Job
from casework.jobs.workers import one_at_a_time, wake
from casework.localtime import now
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
    """Raised by a job that cannot go on yet. It costs no attempt, so the job must limit its waits."""

    def __init__(self, until: datetime) -> None:
        self.until = until


class _GiveWay(Exception):
    """A job that does not give way is waiting behind one that does."""


def next_try(setbacks: int) -> datetime | None:
    """Return when to try again what has been cut short this often, or None to give it up."""
    return now() + WAITS[setbacks - 1] if setbacks <= len(WAITS) else None


@dataclass(frozen=True)
class BackgroundJob:
    """A function that the worker runs, once for each key that it is started with."""

    run: Callable[..., Any]
    is_long: bool = False
    follow_ups: list[Callable[[], None]] = field(default_factory=list)

    @property
    def jobs(self) -> QuerySet[Job]:
        return Job.objects.filter(name=self.run.__name__)

    def follow_up(self, chore: Callable[[], None]) -> Callable[[], None]:
        """Register a function that the worker calls after each job of this lane, and at each sweep."""
        self.follow_ups.append(chore)
        return chore

    def start(self, key: object, *, again: bool = False, gives_way: bool = False, **arguments: object) -> Job:
        """Return the job with this key, queuing it if it is new.

        `again` reruns one that has ended, for work whose result is gone. A job gives way only while
        everyone who has asked for it said that it may."""
        job, _ = Job.objects.get_or_create(
            name=self.run.__name__, key=str(key), defaults={"arguments": arguments, "gives_way": gives_way}
        )
        if job.gives_way and not gives_way:
            job.gives_way = False
            job.save(update_fields=["gives_way"])
        if again and job.has_ended and job.problem in ("", GAVE_UP):
            job.try_at, job.arguments, job.problem = now(), arguments, ""
            job.attempts = job.percent = 0
            job.save()
        if not (job.has_ended or job.attempts or job.is_put_off):
            transaction.on_commit(lambda: wake("run_long_jobs" if self.is_long else "run_jobs"), robust=True)
        return job

    def now_or_later(self, key: object, *, is_small: object, again: bool = False, **arguments: object) -> Job:
        """Start a job, and run a small one at once unless it has already kept someone waiting in vain."""
        job = self.start(key, again=again, gives_way=False, **arguments)
        if is_small and not job.is_put_off and job.try_at and job.try_at <= now():
            _attempt(job)
            job.refresh_from_db()
        return job


JOBS: dict[str, BackgroundJob] = {}


def background_job(run: Callable[..., Any], *, is_long: bool = False) -> BackgroundJob:
    """Declare a background job.

    The function is given a `Progress` and its arguments, returns JSON, and must be safe to run twice."""
    JOBS[run.__name__] = BackgroundJob(run, is_long)
    return JOBS[run.__name__]


long_background_job = partial(background_job, is_long=True)  # for work that can take many minutes


def with_progress(things: Sequence[Thing], progress: Progress) -> Iterator[Thing]:
    """Yield each thing, reporting progress about once a second.

    It pauses then too, since SQLite's other writers look for their turn only every 0.1 s."""
    turn_began = perf_counter()
    for done, thing in enumerate(things):
        if perf_counter() - turn_began > TURN_S:
            progress(done / len(things))
            sleep(PAUSE_S)
            turn_began = perf_counter()
        yield thing


def job_named(request: HttpRequest) -> Job | None:
    """Return the job whose token is in the query string, if there is one."""
    try:
        return Job.objects.filter(token=UUID(request.GET.get("job", ""))).first()
    except ValueError:
        return None


def _lane(is_long: bool) -> QuerySet[Job]:
    long_jobs = Q(name__in=[name for name, declared in JOBS.items() if declared.is_long])
    return Job.objects.filter(long_jobs if is_long else ~long_jobs)


def _must_give_way(job: Job) -> bool:
    job.refresh_from_db(fields=["gives_way"])  # someone who cannot wait may have asked for it since
    waiting = _lane(JOBS[job.name].is_long).filter(try_at__lte=now(), gives_way=False)
    return job.gives_way and waiting.exists()


def _attempt(job: Job) -> None:
    """Claim a job and run it, unless another worker has claimed it first."""
    row = Job.objects.filter(pk=job.pk)
    claim = {"try_at": now() + LEASE, "attempts": F("attempts") + 1, "is_put_off": False}
    if not row.filter(try_at=job.try_at).update(**claim):
        return

    def progress(share: float) -> None:
        if job.gives_way and _must_give_way(job):
            raise _GiveWay
        row.update(percent=int(share * 100), try_at=now() + LEASE)

    try:
        if job.attempts >= MOST_ATTEMPTS:
            raise Refused(GAVE_UP)
        row.update(result=JOBS[job.name].run(progress, **job.arguments), try_at=None, percent=100)
    except _GiveWay:
        row.update(try_at=job.try_at, attempts=job.attempts, percent=0)  # it keeps its place
    except PutOff as wait:
        row.update(try_at=max(wait.until, now()), attempts=job.attempts, is_put_off=True)
    except Unfinished:
        if try_at := next_try(job.attempts + 1):
            row.update(try_at=try_at, is_put_off=True)
        else:
            row.update(problem=NEVER_FINISHED, try_at=None)
    except (Refused, Unreadable) as why:
        row.update(problem=str(why), try_at=None)
    except Exception:
        log.exception("%s failed, and will be tried again.", job.name)


def _run_lane(*, is_long: bool) -> None:
    """Run the lane's jobs that are due, and then clear away its old ones."""
    lane = _lane(is_long).order_by("gives_way", "is_put_off", "try_at", "id")
    chores = [
        chore for declared in JOBS.values() if declared.is_long == is_long for chore in declared.follow_ups
    ]
    while True:
        if job := lane.filter(try_at__lte=now()).first():
            _attempt(job)
        for chore in chores:
            chore()
        if job is None:
            break
    lane.filter(try_at=None, asked_at__lt=now() - KEPT_FOR).delete()


@shared_task(name="run_jobs")
@one_at_a_time
def run_jobs() -> None:
    _run_lane(is_long=False)


@shared_task(name="run_long_jobs")
@one_at_a_time
def run_long_jobs() -> None:
    _run_lane(is_long=True)
