"""How an act declares that it is taken back: struck, corrected, or not at all, and why."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic

from django.db.models import QuerySet

from casework.acts.context import ActContext
from casework.cases.subjects import S


@dataclass(frozen=True)
class Undo(Generic[S]):
    """How one act is taken back. Make it with `struck`, `corrected` or `final`."""

    # What the act writes, as lookups from its subject: lists such as "ledger", or fields such as "state".
    # Striking puts those back. Its letters and files need no mention. None: it cannot be struck.
    writes: str | None = None
    also: Callable[[S, Mapping[str, Any]], Iterable[QuerySet[Any]]] | None = None  # that no lookup reaches
    needed_by: str = ""  # later acts that rest on it, and so must be struck first
    first: Callable[[ActContext, S], object] | None = None  # run before its rows are put back
    then: Callable[[ActContext, S], object] | None = None  # run once it is struck
    final_once_sent: str = ""  # why it stands when its letter has gone out
    corrected_by: str = ""  # acts. In "name/{}", the item is the first row that it wrote
    why_final: str = ""


def struck(
    writes: str = "",
    *,
    also: Callable[[S, Mapping[str, Any]], Iterable[QuerySet[Any]]] | None = None,
    needed_by: str = "",
    first: Callable[[ActContext, S], object] | None = None,
    then: Callable[[ActContext, S], object] | None = None,
    final_once_sent: str = "",
    corrected_by: str = "",
) -> Undo[S]:
    """Declare that an act can be struck, and what it writes. The arguments are `Undo`'s fields."""
    return Undo(writes, also, needed_by, first, then, final_once_sent, corrected_by)


def corrected(by: str) -> Undo:
    """Declare that an act is put right by another act."""
    return Undo(corrected_by=by)


def final(why: str, instead: str = "") -> Undo:
    """Declare that an act cannot be taken back, with the reason that its user is given and any act to use
    instead."""
    return Undo(why_final=why, corrected_by=instead)


WORKING_COPY = final("It changed only a working copy, which its owner can change again.")
AS_SENT = final("It is what the applicant sent. They can send another in its place.")
DECISION_STANDS = (
    "Its letter has gone out, so the decision stands. It can be changed only on review or appeal, or by an "
    "order."
)
