"""Derive, then reconcile. Each subject says what its facts call for, and this opens or closes the
difference. No act starts or stops a deadline."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Generic

from django.utils.text import Truncator

from casework.acts.context import ActContext
from casework.cases.hooks import EVERY_KIND
from casework.cases.kinds import KINDS, subject_of
from casework.cases.models import Case
from casework.cases.models.counted import Counted
from casework.cases.subjects import S
from casework.deadlines.clocks import CLOCKS, Clock
from casework.deadlines.models import Countdown, Deadline, countdowns, office_calendar, standing
from casework.query_cache import query_cache
from ordinance.edition import Period

State = Deadline.State
ENDED_IN_TIME = (State.MET, State.UNSENT, State.LATE)  # it was ended by something done in time


@dataclass(frozen=True)
class Due:
    """A deadline that the facts call for."""

    clock: Clock
    why: str = ""  # what happened on the day that it counts from
    since: date | None = None  # None: the day on which it is first owed
    key: object = ""
    title: str = ""
    due_on: date | None = None  # a day that someone chose, in place of the clock's own period
    period: Period | None = None  # by which `due_on` was counted, if it was, so that a closure can move it
    days: int | None = None  # or a length from the settings, which it keeps once it has started
    owed_by: str = ""
    arose_on: date | None = None  # with no `since`: time alone brought it about, on this day
    ended: Counted.State | None = None  # it is no longer running, and this is how it shows
    on_start: Callable[[ActContext], object] | None = None

    def is_kept_by(self, row: Countdown, case: Case) -> bool:
        """Return whether this stored deadline is still the one that is called for."""
        if self.due_on:
            return row.due_on == self.due_on
        if isinstance(self.clock.runs_for, str) and row.period != self.clock.period_on(case):
            return False  # the case has moved to another edition
        return self.since in (None, row.started_on)


@dataclass(frozen=True)
class Deriver(Generic[S]):
    """A function of a case's facts that says when its clocks run. It writes nothing."""

    clocks: tuple[Clock, ...]
    run: Callable[[S], Iterable[Due]]

    def __call__(self, subject: S) -> Iterable[Due]:
        return self.run(subject)


def derives(*clocks: Clock) -> Callable[[Callable[[S], Iterable[Due]]], Deriver[S]]:
    """Declare the function that yields these clocks' deadlines. List it in its kind's `Hooks.deadlines`."""
    return lambda run: Deriver(clocks, run)


@query_cache()
def reconcile(ctx: ActContext) -> None:
    """Run the case's followers, and then start, restate or end deadlines until they are the ones that its
    facts call for."""
    case = ctx.case
    if not case.number:  # a draft has no duties
        return
    subject, hooks = subject_of(case), KINDS[case.kind].hooks
    for follow in (*hooks.followers, *EVERY_KIND.followers):
        follow(ctx, subject)
    derivers = (*hooks.deadlines, *EVERY_KIND.deadlines)
    wanted = {(due.clock.name, str(due.key)): due for derive in derivers for due in derive(subject)}
    kept = set()
    for row in sorted(standing(case), key=lambda row: row.number, reverse=True):
        due = None if (row.clock, row.key) in kept else wanted.get((row.clock, row.key))
        if due and not due.ended and row.state not in ENDED_IN_TIME and due.is_kept_by(row, case):
            kept.add((row.clock, row.key))
            _restate(case, row, due)
        else:
            _end(ctx, row, _ending(ctx, row, due))
    for key, due in wanted.items():
        if not (due.ended or key in kept or _revived(ctx, due)):
            _start(ctx, due)


def _ending(ctx: ActContext, row: Countdown, due: Due | None) -> str:
    """Return the state in which a deadline that is no longer wanted ends."""
    if row.owed_by:  # a duty is met only by an act that discharges it
        acts = CLOCKS[row.clock].act.split()
        return State.MET if ctx.name in acts or (not acts and not ctx.struck) else State.STOPPED
    if due is None:
        return row.state if row.state in (State.MET, State.LATE) else State.STOPPED
    if due.ended and row.state == State.RAN_OUT and row.due_on == due.due_on:
        return row.state
    return due.ended if due.ended and row.state in (State.RUNNING, *ENDED_IN_TIME) else State.STOPPED


def _end(ctx: ActContext, row: Countdown, state: str) -> None:
    if state == row.state:
        return
    if ctx.undo_record:
        ctx.undo_record.closed.setdefault(str(row.number), row.state)
    row.state, row.next_on = state, None
    row.save(update_fields=["state", "next_on"])


def _restate(case: Case, row: Countdown, due: Due) -> None:
    """Update the title, owner and reason of a deadline that keeps running, to what the facts now say."""
    title = Truncator(due.title or due.clock.title_on(case)).chars(300)
    owed_by = due.owed_by or due.clock.owed_by
    # The same last day may have come to count from something else.
    why = due.why if due.since == row.started_on else row.started_by
    if (row.title, row.owed_by, row.started_by) != (title, owed_by, why):
        row.title, row.owed_by, row.started_by = title, owed_by, why
        row.save()


def _revived(ctx: ActContext, due: Due) -> bool:
    """Reopen the deadline if the entry that is being struck had ended it, and return whether it did."""
    closed = ctx.struck.closed if ctx.struck else {}
    rows = countdowns(case=ctx.case, clock=due.clock.name, key=str(due.key)) if closed else []
    were_open = (row for row in rows if closed.get(str(row.number), State.MET) not in ENDED_IN_TIME)
    row = next((row for row in were_open if due.is_kept_by(row, ctx.case)), None)
    if row:
        row.state = closed[str(row.number)]
        if row.state == State.RUNNING:
            row.next_on = due.clock.next_after(ctx.today, row, office_calendar())
        row.save(update_fields=["state", "next_on"])
        _restate(ctx.case, row, due)
    return row is not None


def _start(ctx: ActContext, due: Due) -> None:
    since = due.since or due.arose_on or ctx.today
    due_on = due.due_on or (None if due.days is None else since + timedelta(days=due.days))
    due.clock.start(
        ctx.case,
        since,
        due.why,
        key=due.key,
        title=due.title,
        due_on=due_on,
        period=due.period,
        owed_by=due.owed_by,
    )
    if due.on_start:
        due.on_start(ctx)
