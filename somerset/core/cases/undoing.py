"""How an act is taken back: struck, corrected, or not at all, and why."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from somerset.core.cases.record import Step


@dataclass(frozen=True)
class Undo:
    # What the act writes, as lookups from its subject: lists such as "ledger", or fields such as "state".
    # Striking puts those back. Its letters and files need no mention. None: it cannot be struck.
    writes: str | None = None
    also: Callable[[Any, Mapping[str, Any]], Iterable[QuerySet[Any]]] | None = None  # that no lookup reaches
    needed_by: str = ""  # later acts that rest on it, and so must be struck first
    first: Callable[[Step, Any], object] | None = None  # run before its rows are put back
    then: Callable[[Step, Any], object] | None = None  # run once it is struck
    final_once_sent: str = ""  # why it stands when its letter has gone out
    corrected_by: str = ""  # acts. In "name/{}", the item is the first row that it wrote
    why_final: str = ""


def struck(writes: str = "", **details: Any) -> Undo:
    return Undo(writes, **details)


def corrected(by: str) -> Undo:
    return Undo(corrected_by=by)


def final(why: str, instead: str = "") -> Undo:
    return Undo(why_final=why, corrected_by=instead)


WORKING_COPY = final("It changed only a working copy, which its owner can change again.")
AS_SENT = final("It is what the applicant sent. They can send another in its place.")
DECISION_STANDS = (
    "Its letter has gone out, so the decision stands. It can be changed only on review or appeal, or by an "
    "order."
)
