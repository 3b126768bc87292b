"""Retrying what a sandbox did not finish drawing.

The failures are noted beside the file that it was to make. The note is a file and not a row, so that it
outlasts an act that is refused.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from casework.jobs.queue import NEVER_FINISHED, next_try
from casework.localtime import now
from drawings.rendering import atomic_write
from drawings.sandbox import Unfinished

WILL_TRY_AGAIN = "It could not be drawn just now, and will be tried again. Look again in a few minutes."


class RetryState:
    """How often making one file has been cut short, and when it may next be tried."""

    def __init__(self, target: Path) -> None:
        self.target, self._note = target, target.with_suffix(".setbacks")
        noted = json.loads(self._note.read_text()) if self._note.exists() else {}
        self.count: int = noted.get("count", 0)
        self.try_at = datetime.fromisoformat(noted["try_at"]) if noted.get("try_at") else None

    @property
    def problem(self) -> str:
        """Return why the file is missing, in words for a page, or "" if no try has failed."""
        if not self.count:
            return ""
        return WILL_TRY_AGAIN if self.try_at else NEVER_FINISHED

    @property
    def is_due(self) -> bool:
        return self.try_at is not None and self.try_at <= now()

    def record_failure(self) -> None:
        self.count += 1
        self.try_at = next_try(self.count)
        with atomic_write(self._note) as draft:
            draft.write_text(json.dumps({"count": self.count, "try_at": self.try_at}, default=str))

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Count a try that is cut short, and refuse one that comes before its time."""
        if self.count and not self.is_due:
            raise Unfinished(self.problem)
        try:
            yield
        except Unfinished:
            self.record_failure()
            raise Unfinished(self.problem) from None
