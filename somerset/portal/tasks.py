from somerset.celery import app
from somerset.portal import digest


@app.task(name="send_digests")
def send_digests() -> None:
    digest.send_digests()
