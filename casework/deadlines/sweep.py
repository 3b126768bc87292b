"""Running the clocks. An effect is dated when the law says it happened, whenever it is noticed."""

import logging
from collections.abc import Callable
from datetime import date
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from casework.acts.context import ActContext
from casework.cases.editions import cases_to_tell, tell_of_changes
from casework.cases.locks import lock_case, taking_turns
from casework.cases.models import Case
from casework.cases.status import refresh_status
from casework.cases.upgrading import upgrade
from casework.deadlines.clocks import CLOCKS, days_left
from casework.deadlines.models import (
    Countdown,
    Deadline,
    cases_counting,
    countdowns,
    office_calendar,
    open_deadlines,
)
from casework.deadlines.reconciling import reconcile
from casework.deadlines.reminders import keep_word_of_a_miss, reminding_of
from casework.letters.waiting import keep_true, mail_context
from casework.localtime import as_of, now, today
from casework.query_cache import query_cache

log = logging.getLogger(__name__)
UPGRADED_A_SWEEP = 1000


class Swept(NamedTuple):
    cases: int
    failed: int


def _first_past(case: Case, before: date) -> Countdown | None:
    running = (deadline for deadline in open_deadlines(case) if deadline.state == Deadline.State.RUNNING)
    return next((deadline for deadline in running if deadline.due_on < before), None)


@query_cache()
def settle(case: Case, before: date | None = None) -> list[str]:
    """Run out the deadlines that are past their last day on this locked case, oldest first, and return the
    legal effects."""
    upgrade(case)
    effects, changed = [], False
    while deadline := _first_past(case, before or today()):  # one effect can start another clock
        clock, changed = CLOCKS[deadline.clock], True
        deadline.state, deadline.next_on = Deadline.State.OVERDUE, None
        deadline.save()
        ctx = ActContext(case, clock.name, clock.citation)
        if effect := clock.run_out(ctx, deadline):
            deadline.state = Deadline.State.RAN_OUT
            deadline.save()
            effects.append(effect)
        reconcile(ctx)
        keep_word_of_a_miss(case, deadline)
        _write_what_waited(ctx)
    if changed:
        keep_true(mail_context(case))
        refresh_status(case)
    return effects


def _write_what_waited(ctx: ActContext) -> None:
    if ctx.later:
        while ctx.later:
            ctx.later.pop(0)()
        reconcile(ctx)


@query_cache()
def catch_up(ctx: ActContext) -> None:
    """Bring a locked case up to date after a change: its duties, then its clocks, then its status. What a
    clock brings about is added to the context's effects."""
    upgrade(ctx.case)  # first, or what an earlier release stored would be taken at its word
    reconcile(ctx)
    ctx.effects += settle(ctx.case)
    _write_what_waited(ctx)
    keep_true(ctx)
    refresh_status(ctx.case)


def _remind(case: Case) -> None:
    """Send the reminders that are due. After an outage only one goes out, with the days that are really
    left."""
    for deadline in countdowns(case=case, next_on__lte=today()):
        clock, calendar = CLOCKS[deadline.clock], office_calendar()
        with reminding_of(deadline):
            clock.remind(
                ActContext(case, clock.name, clock.citation), deadline, days_left(deadline, calendar)
            )
        deadline.next_on = clock.next_after(today(), deadline, calendar)
        deadline.save()
    keep_true(mail_context(case))
    refresh_status(case)


def cases_to_settle() -> QuerySet[Any]:
    """Return the ids of the cases on which a clock has run out, and has yet to take effect."""
    return cases_counting(next_on__lte=today(), due_on__lt=today())


def sweep(*, reminders: bool = True) -> Swept:
    """Settle every case that has a deadline due, and send its reminders and any word of an amendment. One
    that fails does not stop the rest."""
    pks, failed = set(cases_counting(next_on__lte=today()) if reminders else cases_to_settle()), 0
    to_tell = set(cases_to_tell()) if reminders else set()
    if reminders:
        pks.update(to_tell)
        pks.update(Case.objects.filter(awaits_upgrade=True).values_list("pk", flat=True)[:UPGRADED_A_SWEEP])
    for pk in taking_turns(sorted(pks)):
        try:
            with transaction.atomic():
                case = lock_case(pk)
                with as_of(now()):
                    settle(case)
                    if pk in to_tell:
                        tell_of_changes(case)
                        catch_up(ActContext(case, "rules_changed"))
                    if reminders:
                        _remind(case)
        except Exception:
            failed += 1
            log.exception("The clocks of case %s could not be run.", pk)
    return Swept(len(pks) - failed, failed)


def settle_first(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Return middleware that settles overdue cases before each request, so that pages are true even when no
    sweep has run."""

    def middleware(request: HttpRequest) -> HttpResponse:
        sweep(reminders=False)
        return get_response(request)

    return middleware
