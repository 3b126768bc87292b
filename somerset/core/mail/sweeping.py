from collections.abc import Callable

from django.conf import settings

from somerset.celery import app
from somerset.core.cases.sheets import discard_unused
from somerset.core.cases.typing import discard_stale
from somerset.core.cases.uploads import discard_unclaimed
from somerset.core.clocks.escalation import escalate
from somerset.core.clocks.sweep import Swept, sweep
from somerset.core.localtime import now
from somerset.core.mail.delivery import deliver
from somerset.core.village.models import Village
from somerset.scratch import discard_abandoned

CHORES: list[Callable[[], None]] = []  # what the apps above look into at each sweep, before its mail goes out


@app.task(name="run_clocks")
def run_clocks() -> tuple[Swept, int]:
    """Returns what the sweep did, and the number of notices sent."""
    swept = sweep()
    if not swept.failed:
        Village.objects.update_or_create(pk=1, defaults={"last_swept_at": now()})
    escalate()
    for chore in CHORES:
        chore()
    sent = deliver()
    discard_unclaimed()
    discard_stale()
    discard_unused()
    discard_abandoned(settings.DATA_DIR)
    return swept, sent
