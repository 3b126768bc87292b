"""The context that every act is given, through which it writes to its case's record."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Any

from casework.accounts.models import Role, User
from casework.cases.models import Audience, Case, ChainEnd, Document, Event, UndoRecord
from casework.cases.record import hash_of
from casework.exceptions import Refused
from casework.localtime import now


@dataclass
class AddedParagraph:
    """A paragraph in staff's own words. It goes on an act's first letter, and on the same letter to anyone
    else."""

    text: str = ""
    taken_by: str = ""  # a kind of letter

    def for_letter(self, kind: str) -> str:
        return self.text if self.taken_by in ("", kind) else ""


@dataclass
class ActContext:
    """Who is doing what to a locked case, and when. Every act and every clock's effect is given one."""

    case: Case
    name: str
    citation: str = ""
    actor: User | None = None
    now: datetime = field(default_factory=now)
    effects: list[str] = field(default_factory=list)  # legal effects that the actor must confirm
    on_behalf: str = ""  # who acted through a link, with no account
    _attached: dict[str, str] = field(default_factory=dict)
    undo_record: UndoRecord | None = None  # of an act that can be struck
    struck: UndoRecord | None = None  # the one that this step strikes
    later: list[Callable[[], object]] = field(default_factory=list)
    paragraph: AddedParagraph = field(default_factory=AddedParagraph)

    def on_case(self, case: Case) -> "ActContext":
        """Return this context for another case that the act bears on."""
        if self.undo_record and case.pk not in (self.undo_record.case_id, *self.undo_record.reached):
            self.undo_record.reached.append(case.pk)
        return replace(self, case=case, _attached={}, later=[])

    def afterward(self, write: Callable[[], object]) -> None:
        """Put off writing until the case's clocks have caught up, for words that say where it stands."""
        self.later.append(write)

    def confirm_if_duplicate(self, is_twin: object, what: str) -> None:
        """Have the actor confirm an entry that repeats one on the record."""
        if is_twin:
            self.effects.append(f"{what} is already on the record, so it will be there twice.")

    @property
    def today(self) -> date:
        return self.now.date()

    @property
    def by(self) -> User:
        """Return the actor, in an act that only a person can do."""
        assert self.actor is not None
        return self.actor

    @property
    def by_party(self) -> bool:
        """Return whether the actor is on the applicant's side, or has no account."""
        return self.actor is None or Role.APPLICANT in self.case.roles_of(self.actor)

    def received(self, on: date | None) -> date:
        """Return the day on which something arrived. Only staff can say that it was before today."""
        return on if on and not self.by_party else self.today

    def record(
        self,
        text: str,
        *,
        on: date | None = None,
        audience: Audience = Audience.RECORD,
        citation: str = "",
        **data: Any,
    ) -> Event:
        """Add an event to the case's history, chained to the one before. `data` is kept with it."""
        end = ChainEnd.objects.filter(case=self.case).first() or ChainEnd(case=self.case)
        if self.on_behalf:
            data["by"] = self.on_behalf
        if self._attached:
            data["documents"], self._attached = self._attached, {}
        event = Event(
            case=self.case,
            sequence=end.sequence + 1,
            name=self.name,
            text=text,
            citation=citation or self.citation,
            actor=self.actor,
            actor_name=self.actor.name if self.actor else "",
            undo_record=self.undo_record,
            happened_on=on or self.today,
            recorded_at=self.now,
            audience=audience,
            data=data,
        )
        event.hash = hash_of(event, end.hash)
        event.save()
        end.sequence, end.hash = event.sequence, event.hash
        end.save()
        return event

    def sum_up(self, text: str, on: date | None = None) -> None:
        """Record the whole of an act that was recorded in parts. It is what the actor is told afterward."""
        self.record(text, on=on, sums_up=True)

    def attach(
        self, document: Document | None, title: str = "", audience: Audience = Audience.RECORD
    ) -> None:
        """Put an upload in the case file. The next event carries its fingerprint."""
        if document is None:
            return
        if document.case_id not in (None, self.case.pk):
            raise Refused(f"{document} is already part of another case. Choose the file again.")
        if document.case_id is None or document.audience != Audience.RECORD:  # what is filed stays filed
            document.audience = audience
        document.case = self.case
        document.title = (title or document.title)[:200]
        document.uploaded_by = document.uploaded_by or self.actor
        # Not its content, which a seal may have replaced since this row was read.
        document.save(update_fields=["case", "audience", "title", "uploaded_by"])
        self._attached[str(document.pk)] = document.sha256
