from somerset.celery import app
from somerset.core.notices.delivery import deliver


@app.task(name="deliver_notices")
def deliver_notices() -> None:
    deliver()
