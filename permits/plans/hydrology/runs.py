"""A small plan is recomputed at once. A large one waits in a row for the worker, where a case's plan comes
first."""

import json
from collections.abc import Callable
from datetime import timedelta
from functools import lru_cache
from hashlib import sha256
from itertools import chain
from time import monotonic
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from casework.jobs.workers import wake
from casework.localtime import now
from permits.plans.models import Recomputation, YearSettings, year_settings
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
MOST_WAITING_WITH_NO_CASE = 20
LOOKS_UP_EVERY_S = 0.5


class QueueFull(Exception):
    """Too many plans that belong to no case are waiting."""


class _GiveWay(Exception):
    """A case's plan has come to wait behind one that belongs to none."""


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


def recomputation_of(
    plan: Plan, *, keep: bool, year: Settings | None = None, has_case: bool = True
) -> Recomputation:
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
    if not has_case and _is_full_without(digest):
        raise QueueFull
    defaults = {"engine": ENGINE_VERSION, "has_case": has_case, **first}
    run, _ = Recomputation.objects.get_or_create(digest=digest, defaults=defaults)
    if has_case and not run.has_case:
        run.has_case = True
        run.save(update_fields=["has_case"])
    if run.results is None:
        transaction.on_commit(lambda: wake("recompute_plans"), robust=True)
    return run


def _is_full_without(digest: str) -> bool:
    waiting = Recomputation.objects.filter(has_case=False, try_at__isnull=False)
    is_new = not Recomputation.objects.filter(digest=digest).exists()
    return is_new and waiting.count() >= MOST_WAITING_WITH_NO_CASE


def _due() -> QuerySet[Recomputation]:
    return Recomputation.objects.filter(try_at__lte=now())


def run_next() -> bool:
    """Run the plan whose turn it is. Return whether any was waiting."""
    if not (first := _due().order_by("-has_case", "id").values_list("pk", "try_at").first()):
        return False
    pk, try_at = first
    mine = Recomputation.objects.filter(pk=pk)
    if mine.filter(try_at=try_at).update(try_at=now() + LEASE, attempts=F("attempts") + 1):
        try:
            found = _run(mine.get())
        except _GiveWay:
            mine.update(try_at=now(), attempts=F("attempts") - 1, percent=0)
        else:
            mine.filter(results__isnull=True).update(
                results=found.as_data(), engine=found.engine, inputs=None, try_at=None, percent=100
            )
    return True


def discard_unused() -> None:
    Recomputation.objects.filter(checks=None, asked_at__lt=now() - UNUSED_KEPT_FOR).delete()


def _must_give_way(run: Recomputation) -> bool:
    run.refresh_from_db(fields=["has_case"])  # an applicant may have asked for the same plan since
    return not run.has_case and _due().filter(has_case=True).exists()


def _run(run: Recomputation) -> Hydrology:
    if run.attempts > MOST_ATTEMPTS:
        return Hydrology(
            gaps=[Gap("Whole plan", f"The portal tried {MOST_ATTEMPTS} times and could not finish.", False)]
        )

    looked_up_at = monotonic()

    def show(share: float) -> None:
        nonlocal looked_up_at
        if not run.has_case and monotonic() - looked_up_at >= LOOKS_UP_EVERY_S:
            if _must_give_way(run):
                raise _GiveWay
            looked_up_at = monotonic()
        if share * 100 >= run.percent + 5:
            run.percent = int(share * 100)
            run.save(update_fields=["percent"])

    return _recomputed(run.inputs or {}, show)
