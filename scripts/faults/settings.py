"""The portal's settings, with a clock that the fault run moves forward for every process at once."""

from datetime import UTC, datetime

from django.utils import timezone

from somerset.settings import *  # noqa: F403
from somerset.settings import DATA_DIR

AHEAD = DATA_DIR / "seconds-ahead"


def _now() -> datetime:
    return datetime.fromtimestamp(datetime.now(UTC).timestamp() + float(AHEAD.read_text()), UTC)


timezone.now = _now
