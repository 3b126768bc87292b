from permits.hydrology.runs import run_waiting
from permits.plans.versions import finish_provisional_checks
from somerset.celery import app


@app.task(name="recompute_plans")
def recompute_plans() -> None:
    try:
        run_waiting()
    finally:
        finish_provisional_checks()
