from celery import shared_task

from casework.jobs.workers import one_at_a_time
from permits.plans.hydrology.runs import discard_unused, run_next
from permits.plans.versions import finish_provisional_checks


@shared_task(name="recompute_plans")
@one_at_a_time
def recompute_plans() -> None:
    try:
        while run_next():
            finish_provisional_checks()  # now, since the next plan may be long
    finally:
        finish_provisional_checks()
    discard_unused()
