"""A small plan is recomputed at once. A large one waits in a row for the worker."""

import json
from datetime import timedelta
from hashlib import sha256

from django.db import transaction
from django.db.models import F

from permits.hydrology.models import Recomputation
from somerset.celery import wake
from somerset.core.localtime import now
from standards.hydrology.engine import INPUTS, recompute, work_in
from standards.hydrology.results import ENGINE_VERSION, Gap, Hydrology
from standards.plan import Plan
from standards.validation import validate_plan

MOST_WORK_IN_A_REQUEST = 2000
LEASE = timedelta(minutes=5)  # if a worker dies, another takes over after this long
MOST_ATTEMPTS = 3
UNUSED_KEPT_FOR = timedelta(days=30)


def recomputation_of(plan: Plan, *, keep: bool) -> Recomputation:
    """`keep` is for a plan version. A small working copy is quicker to run again than to store."""
    small = work_in(plan) <= MOST_WORK_IN_A_REQUEST
    if small and not keep:
        run = Recomputation(engine=ENGINE_VERSION)
        run.hydrology = recompute(plan)
        return run
    inputs = {key: value for key, value in plan.as_data().items() if key in INPUTS}
    digest = sha256(json.dumps([ENGINE_VERSION, inputs], sort_keys=True).encode()).hexdigest()
    first = {"results": lambda: recompute(plan).as_data()} if small else {"inputs": inputs, "try_at": now()}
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

    return recompute(validate_plan(run.inputs), show)
