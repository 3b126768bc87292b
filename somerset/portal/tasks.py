from somerset.celery import app
from somerset.portal import work


@app.task(name="send_digests")
def send_digests() -> None:
    work.send_digests()
