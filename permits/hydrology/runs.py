"""A small plan is recomputed at once. A large one waits in a row for the worker."""

import json
from collections.abc import Callable
from datetime import timedelta
from functools import lru_cache
from hashlib import sha256
from itertools import chain
from typing import Any

from django.db import transaction
from django.db.models import F

from permits.hydrology.models import Recomputation, YearSettings, year_settings
from somerset.celery import wake
from somerset.core.localtime import now
from standards.average_year.settings import Settings
from standards.hydrology.engine import INPUTS, recompute, work_in
from standards.hydrology.results import ENGINE_VERSION, Gap, Hydrology
from standards.plan import Plan
from standards.validation import validate_plan

MOST_WORK_IN_A_REQUEST = 2000
LEASE = timedelta(minutes=5)  # if a worker dies, another takes over after this long
MOST_ATTEMPTS = 3
YEAR = "average_year"  # its settings, among the inputs
UNUSED_KEPT_FOR = timedelta(days=30)


def _recomputed(inputs: dict[str, Any], progress: Callable[[float], None] = lambda share: None) -> Hydrology:
    plan = validate_plan({key: value for key, value in inputs.items() if key != YEAR})
    return recompute(plan, progress, Settings.from_data(inputs.get(YEAR, {})))


@lru_cache(maxsize=8)
def _at_once(inputs: str) -> Hydrology:
    """Most pages of a draft ask about a plan whose ponds have not changed."""
    return _recomputed(json.loads(inputs))


def _inputs(plan: Plan, year: Settings) -> dict[str, Any]:
    return {key: value for key, value in plan.as_data().items() if key in INPUTS} | {YEAR: year.as_data()}


def _digest(engine: str, inputs: dict[str, Any]) -> str:
    return sha256(f"{engine} {json.dumps(inputs, sort_keys=True)}".encode()).hexdigest()


def settings_behind(plan: Plan, engine: str, digest: str) -> Settings | None:
    """Return the settings of the average year with which a stored run was made. A run keeps only a digest
    of its inputs, so each that the Village has ever had is tried. The first engine had none."""
    confirmed = (Settings.from_data(row.data) for row in YearSettings.objects.iterator(1))
    candidates = chain([Settings()], confirmed)
    return next((year for year in candidates if _digest(engine, _inputs(plan, year)) == digest), None)


def recomputation_of(plan: Plan, *, keep: bool, year: Settings | None = None) -> Recomputation:
    """`keep` is for a plan version. A small working copy is quicker to run again than to store."""
    year = year or year_settings()
    small = work_in(plan) * year.record.years <= MOST_WORK_IN_A_REQUEST
    inputs = _inputs(plan, year)
    as_text = json.dumps(inputs, sort_keys=True)
    if small and not keep:
        run = Recomputation(engine=ENGINE_VERSION)
        run.hydrology = _at_once(as_text)
        return run
    digest = _digest(ENGINE_VERSION, inputs)
    first = {"results": lambda: _at_once(as_text).as_data()} if small else {"inputs": inputs, "try_at": now()}
    run, _ = Recomputation.objects.get_or_create(digest=digest, defaults={"engine": ENGINE_VERSION, **first})
    if run.results is None:
        transaction.on_commit(lambda: wake("recompute_plans"), robust=True)
    return run


def run_waiting() -> None:
    for pk, try_at in Recomputation.objects.filter(try_at__lte=now()).values_list("pk", "try_at"):
        mine = Recomputation.objects.filter(pk=pk)
        if mine.filter(try_at=try_at).update(try_at=now() + LEASE, attempts=F("attempts") + 1):
            found = _run(mine.get())
            mine.filter(results__isnull=True).update(
                results=found.as_data(), engine=found.engine, inputs=None, try_at=None, percent=100
            )
    Recomputation.objects.filter(checks=None, asked_at__lt=now() - UNUSED_KEPT_FOR).delete()


def _run(run: Recomputation) -> Hydrology:
    if run.attempts > MOST_ATTEMPTS:
        return Hydrology(
            gaps=[Gap("Whole plan", f"The portal tried {MOST_ATTEMPTS} times and could not finish.", False)]
        )

    def show(share: float) -> None:
        if share * 100 >= run.percent + 5:
            run.percent = int(share * 100)
            run.save(update_fields=["percent"])

    return _recomputed(run.inputs or {}, show)
