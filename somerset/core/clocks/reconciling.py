"""Derive, then reconcile. Each subject says what its facts call for, and this opens or closes the
difference. No act starts or stops a deadline."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, TypeVar

from django.utils.text import Truncator

from somerset.core.cases.following import EVERY_KIND, FOLLOWERS
from somerset.core.cases.kinds import subject_of
from somerset.core.cases.record import Step
from somerset.core.clocks.deadlines import CLOCKS, Clock
from somerset.core.clocks.models import Deadline, office_calendar, shown_deadlines
from somerset.core.reading import remembering

State = Deadline.State
STOOD = (State.MET, State.UNSENT, State.LATE)  # it was ended by something done in time


@dataclass(frozen=True)
class Due:
    """A deadline that the facts call for."""

    clock: Clock
    why: str = ""  # what happened on the day that it counts from
    since: date | None = None  # None: the day on which it is first owed
    key: object = ""
    title: str = ""
    due_on: date | None = None  # a day that someone chose, in place of the clock's own period
    days: int | None = None  # or a length from the settings, which it keeps once it has started
    owed_by: str = ""
    arose_on: date | None = None  # with no `since`: time alone brought it about, on this day
    ended: State | None = None  # it is no longer running, and this is how it shows
    on_start: Callable[[Step], object] | None = None

    def is_kept_by(self, row: Deadline) -> bool:
        if self.due_on:
            return row.due_on == self.due_on
        return self.since in (None, row.started_on)


Deriver = Callable[[Any], Iterable[Due]]
AnyDeriver = TypeVar("AnyDeriver", bound=Deriver)
DERIVERS: dict[str, list[Deriver]] = defaultdict(list)
DERIVED_CLOCKS: set[str] = set()


def derives(kind: str, *clocks: Clock) -> Callable[[AnyDeriver], AnyDeriver]:
    """Declare the function of the facts that says when these clocks run. It writes nothing."""

    def register(deriver: AnyDeriver) -> AnyDeriver:
        DERIVERS[kind].append(deriver)
        DERIVED_CLOCKS.update(clock.name for clock in clocks)
        return deriver

    return register


@remembering()
def reconcile(step: Step) -> None:
    case = step.case
    if not case.number:  # a draft has no duties
        return
    subject = subject_of(case)
    for follow in (*FOLLOWERS[case.kind], *FOLLOWERS[EVERY_KIND]):
        follow(step, subject)
    derivers = (*DERIVERS[case.kind], *DERIVERS[EVERY_KIND])
    wanted = {(due.clock.name, str(due.key)): due for derive in derivers for due in derive(subject)}
    kept = set()
    for row in sorted(shown_deadlines(case), key=lambda each: each.pk, reverse=True):
        due = None if (row.clock, row.key) in kept else wanted.get((row.clock, row.key))
        if due and not due.ended and row.state not in STOOD and due.is_kept_by(row):
            kept.add((row.clock, row.key))
            _restate(row, due)
        else:
            _end(step, row, _ending(step, row, due))
    for key, due in wanted.items():
        if not (due.ended or key in kept or _revived(step, due)):
            _start(step, due)


def _ending(step: Step, row: Deadline, due: Due | None) -> str:
    if row.owed_by:  # a duty is met only by an act that discharges it
        acts = CLOCKS[row.clock].act.split()
        return State.MET if step.name in acts or (not acts and not step.struck) else State.STOPPED
    if due is None:
        return row.state if row.state in (State.MET, State.LATE) else State.STOPPED
    if due.ended and row.state == State.RAN_OUT and row.due_on == due.due_on:
        return row.state
    return due.ended if due.ended and row.state in (State.RUNNING, *STOOD) else State.STOPPED


def _end(step: Step, row: Deadline, state: str) -> None:
    if state == row.state:
        return
    if step.entry:
        step.entry.closed.setdefault(str(row.pk), row.state)
    row.state, row.next_on = state, None
    row.save(update_fields=["state", "next_on"])


def _restate(row: Deadline, due: Due) -> None:
    title, owed_by = Truncator(due.title or due.clock.title).chars(300), due.owed_by or due.clock.owed_by
    # The same last day may have come to count from something else.
    why = due.why if due.since == row.started_on else row.started_by
    if (row.title, row.owed_by, row.started_by) != (title, owed_by, why):
        row.title, row.owed_by, row.started_by = title, owed_by, why
        row.save(update_fields=["title", "owed_by", "started_by"])


def _revived(step: Step, due: Due) -> bool:
    """What a struck entry had ended goes on as if it never had."""
    closed = step.struck.closed if step.struck else {}
    rows = step.case.deadlines.filter(pk__in=closed, clock=due.clock.name, key=str(due.key)) if closed else []
    row = next((each for each in rows if due.is_kept_by(each) and closed[str(each.pk)] not in STOOD), None)
    if row:
        row.state = closed[str(row.pk)]
        if row.state == State.RUNNING:
            row.next_on = due.clock.next_after(step.today, row, office_calendar())
        row.save(update_fields=["state", "next_on"])
        _restate(row, due)
    return row is not None


def _start(step: Step, due: Due) -> None:
    since = due.since or due.arose_on or step.today
    due_on = due.due_on or (None if due.days is None else since + timedelta(days=due.days))
    due.clock.start(
        step.case, since, due.why, key=due.key, title=due.title, due_on=due_on, owed_by=due.owed_by
    )
    if due.on_start:
        due.on_start(step)
