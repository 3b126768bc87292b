"""Adopting an amendment and withdrawing one. Each needs the lock that `lock_history` takes."""

from collections.abc import Iterator

from django.db import transaction
from django.db.models import F, Q, QuerySet

from casework.accounts.models import User
from casework.acts.context import ActContext
from casework.cases.editions import FORETOLD, awaits_its_edition
from casework.cases.locks import lock_calendar, lock_case
from casework.cases.models import Audience, Case, Event
from casework.deadlines.models import Deadline
from casework.deadlines.sweep import catch_up
from casework.editions.changes import changes_by, check_fits, check_history, others_than
from casework.editions.history import restamp
from casework.editions.models import Amendment, new_code
from casework.jobs.queue import Progress, background_job, with_progress
from casework.letters.facts import AN_EVENT
from casework.letters.models import Letter
from casework.letters.outbox import notify_parties
from casework.localtime import as_of, now, today
from casework.village.models import OfficeChange
from casework.words import day

MOST_CASES_AT_ONCE = 25


def lock_history() -> None:
    """Wait for every act in progress, so that none takes an edition that is about to change."""
    lock_calendar()


def _with_corrected(amendment: Amendment) -> list[Amendment]:
    corrected = amendment.corrects
    return [amendment, corrected] if corrected and corrected.is_adopted else [amendment]


def cases_reached_by(amendment: Amendment) -> QuerySet[Case]:
    """Return the cases whose edition was fixed, or that with none had a letter, on a day that this amendment
    bears on."""
    reached = Q(pk__in=[])
    for row in _with_corrected(amendment):
        written_to = Letter.objects.filter(dated__gte=row.effective_on).values("case")
        reached |= Q(edition_day=None, pk__in=written_to)
        if row.bears_on_cases:
            reached |= Q(edition_day__gte=row.effective_on)
        else:  # a fee decides the day from which a clock runs
            timed = Deadline.objects.filter(state=Deadline.State.RUNNING).values("case")
            reached |= Q(edition_day__gte=row.effective_on, pk__in=timed)
    return Case.objects.filter(reached)


@background_job
def look_again_at_editions(progress: Progress, *, cases: list[int]) -> None:
    """Bring these cases' tasks up to date, so that each says whether it has the wrong edition."""
    for pk in with_progress(cases, progress):
        with transaction.atomic():
            case = lock_case(pk)
            with as_of(now()):
                catch_up(ActContext(case, "amendment"))


def _look_again(amendment: Amendment, cases: list[int]) -> None:
    key = f"{amendment.code} {amendment.state}"
    if cases:
        look_again_at_editions.now_or_later(key, is_small=len(cases) <= MOST_CASES_AT_ONCE, cases=cases)


def _latest_first(cases: QuerySet[Case]) -> list[int]:
    """Return the cases' ids, beginning with those that are likeliest to have a clock running."""
    return list(cases.order_by(F("edition_day").desc(nulls_first=True)).values_list("pk", flat=True))


def _take_back_warnings(amendment: Amendment) -> None:
    """Tell those who were warned of an amendment that was still to come that it no longer stands."""
    if amendment.effective_on <= today():
        return
    warnings = Event.objects.filter(name=FORETOLD, data__edition__icontains=amendment.code)
    text = (
        f"You were told that the Chapter would change on {day(amendment.effective_on)}. That entry of "
        f"{amendment} was {amendment.state}. If the rules are still to change, you will get a new notice."
    )
    for case in filter(awaits_its_edition, Case.objects.filter(pk__in=warnings.values("case"))):
        audience = Audience.RECORD if case.number else Audience.PARTIES
        ActContext(case, "amendment").record(text, audience=audience)
        notify_parties(case, "A notice of new rules no longer holds", text, tells=AN_EVENT)


def _log_lines(amendment: Amendment) -> Iterator[str]:
    yield f"{amendment} was entered as adopted. It amends the Chapter from {day(amendment.effective_on)}."
    for corrected in _with_corrected(amendment)[1:]:
        yield f"It takes the place of the earlier entry of {corrected}, from {day(corrected.effective_on)}."
    yield from map(str, changes_by(amendment))


def adopt(by: User, amendment: Amendment) -> None:
    """Make a draft part of the Chapter, in place of any amendment that it corrects."""
    check_fits(amendment)
    OfficeChange.objects.create(by=by, text="\n".join(_log_lines(amendment)))
    cases = _latest_first(cases_reached_by(amendment))
    for corrected in _with_corrected(amendment)[1:]:
        corrected.state = Amendment.State.CORRECTED
        corrected.save(update_fields=["state"])
        _take_back_warnings(corrected)
    amendment.state, amendment.adopted_at, amendment.adopted_by = Amendment.State.ADOPTED, now(), by
    amendment.code = new_code()  # a restore can make it a draft again, and a process may know its old figures
    amendment.save()
    restamp()
    _look_again(amendment, cases)


def withdraw(by: User, amendment: Amendment, reason: str) -> None:
    """Take an adopted amendment that nothing rests on out of the Chapter."""
    check_history(others_than(amendment))
    OfficeChange.objects.create(by=by, text=f"{amendment} was withdrawn, and amends nothing.\n{reason}")
    amendment.state = Amendment.State.WITHDRAWN
    amendment.save(update_fields=["state"])
    _take_back_warnings(amendment)
    restamp()
    _look_again(amendment, _latest_first(cases_reached_by(amendment)))
