"""Recomputing a plan's hydrology: a small plan at once, and a large one in a background job."""

import json
from datetime import timedelta
from functools import lru_cache
from hashlib import sha256
from itertools import chain
from time import monotonic
from typing import Any

from django.db.models import QuerySet

from casework.jobs.queue import MOST_ATTEMPTS, Progress, long_background_job
from casework.localtime import now
from permits.plans.models import Recomputation, YearSettings, year_settings
from standards.average_year.settings import Settings
from standards.hydrology.engine import INPUTS, estimated_work, recompute
from standards.hydrology.results import ENGINE_VERSION, Gap, Hydrology
from standards.plan import Plan
from standards.validation import validate_plan

MOST_WORK_IN_A_REQUEST = 2000
YEAR = "average_year"  # its settings, among the inputs
UNUSED_KEPT_FOR = timedelta(days=30)
MOST_WAITING_WITH_NO_CASE = 20
REPORTS_EVERY_S = 0.5  # the engine reports far more often than the database should be told


class QueueFull(Exception):
    """Too many plans that belong to no case are waiting."""


def _recomputed(inputs: dict[str, Any], progress: Progress = lambda share: None) -> Hydrology:
    plan = validate_plan({key: value for key, value in inputs.items() if key != YEAR})
    return recompute(plan, progress, Settings.from_data(inputs.get(YEAR, {})))


@lru_cache(maxsize=8)
def _at_once(inputs: str) -> Hydrology:
    """Recompute a small plan. It is cached, since most pages of a draft ask about the same ponds."""
    return _recomputed(json.loads(inputs))


def _inputs(plan: Plan, year: Settings) -> dict[str, Any]:
    return {key: value for key, value in plan.as_data().items() if key in INPUTS} | {YEAR: year.as_data()}


def _digest(engine: str, inputs: dict[str, Any]) -> str:
    return sha256(f"{engine} {json.dumps(inputs, sort_keys=True)}".encode()).hexdigest()


def settings_behind(plan: Plan, engine: str, digest: str) -> Settings | None:
    """Return the settings of the average year with which a stored run was made.

    A run keeps only a digest of its inputs, so each that the Village has ever had is tried. The
    first engine had none."""
    confirmed = (Settings.from_data(row.data) for row in YearSettings.objects.iterator(1))
    candidates = chain([Settings()], confirmed)
    return next((year for year in candidates if _digest(engine, _inputs(plan, year)) == digest), None)


def recomputation_of(
    plan: Plan, *, keep: bool, year: Settings | None = None, has_case: bool = True
) -> Recomputation:
    """Return a plan's recomputation, which for a large plan has no results until its job has run.

    `keep` is for a plan version: a small working copy is quicker to run again than to store. A plan with no
    case gives way to those that have one, and raises `QueueFull` if too many such are waiting."""
    year = year or year_settings()
    small = estimated_work(plan) * year.record.years <= MOST_WORK_IN_A_REQUEST
    inputs = _inputs(plan, year)
    as_text = json.dumps(inputs, sort_keys=True)
    if small and not keep:
        run = Recomputation(engine=ENGINE_VERSION)
        run.hydrology = _at_once(as_text)
        return run
    digest = _digest(ENGINE_VERSION, inputs)
    if not has_case and _is_full_without(digest):
        raise QueueFull
    defaults = {"engine": ENGINE_VERSION, "results": lambda: _at_once(as_text).as_data() if small else None}
    run, _ = Recomputation.objects.get_or_create(digest=digest, defaults=defaults)
    if run.results is None:
        recompute_plan.start(digest, again=True, gives_way=not has_case, digest=digest, inputs=inputs)
    return run


def _is_full_without(digest: str) -> bool:
    waiting = recompute_plan.jobs.filter(gives_way=True, try_at__isnull=False)
    is_new = not Recomputation.objects.filter(digest=digest).exists()
    return is_new and waiting.count() >= MOST_WAITING_WITH_NO_CASE


def _unfinished(digest: str) -> QuerySet[Recomputation]:
    return Recomputation.objects.filter(digest=digest, results__isnull=True)


def _store(digest: str, hydrology: Hydrology) -> None:
    _unfinished(digest).update(results=hydrology.as_data(), engine=hydrology.engine)


@long_background_job
def recompute_plan(progress: Progress, *, digest: str, inputs: dict[str, Any]) -> None:
    reported_at = monotonic()

    def report(share: float) -> None:
        nonlocal reported_at
        if monotonic() - reported_at >= REPORTS_EVERY_S:
            progress(share)
            reported_at = monotonic()

    if _unfinished(digest).exists():
        _store(digest, _recomputed(inputs, report))


@recompute_plan.follow_up
def tidy_up() -> None:
    """Record a gap for each plan that the worker gave up on, and discard what is not needed any more."""
    ended = recompute_plan.jobs.filter(try_at=None)
    gap = Gap("Whole plan", f"The portal tried {MOST_ATTEMPTS} times and could not finish.", False)
    for digest in ended.exclude(problem="").values_list("key", flat=True):
        _store(digest, Hydrology(gaps=[gap]))
    ended.exclude(arguments={}).update(arguments={})  # a large plan's inputs run to megabytes
    Recomputation.objects.filter(checks=None, asked_at__lt=now() - UNUSED_KEPT_FOR).delete()
