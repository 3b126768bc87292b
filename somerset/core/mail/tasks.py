from somerset.celery import app
from somerset.core.mail.delivery import deliver


@app.task(name="deliver_notices")
def deliver_notices() -> None:
    deliver()
