"""One case bearing on another. Locks run from the higher case down: appeal, violation, application."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from somerset.core.acts.interests import note_interest
from somerset.core.cases.kinds import subject_of
from somerset.core.cases.locks import lock_case
from somerset.core.cases.models import Case
from somerset.core.cases.record import Step
from somerset.core.clocks.sweep import catch_up, settle


@contextmanager
def reaching(step: Step, other: Case) -> Iterator[tuple[Step, Any]]:
    """The same act's step on the other case, and that case's subject."""
    case = lock_case(other.pk)
    settle(case)
    there, had = step.on_case(case), len(step.effects)
    yield there, subject_of(case)
    catch_up(there)
    step.effects[had:] = [f"In {case.number}: {effect}" for effect in step.effects[had:]]


def inherit_interests(case: Case, source: Case) -> None:
    """Whoever may not act for the Village on one case may not on what grows out of it."""
    for party in source.parties.select_related("user"):
        note_interest(case, party.user.email, f"a party to {source.number}")
    for interest in source.interests.filter(cleared=False):
        note_interest(case, interest.identifier, interest.named_as)
