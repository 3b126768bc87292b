"""One case bearing on another. Locks run from the higher case down: appeal, violation, application."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from casework.acts.context import ActContext
from casework.cases.kinds import subject_of
from casework.cases.locks import lock_case
from casework.cases.models import Case
from casework.deadlines.sweep import catch_up, settle


@contextmanager
def lock_related_case(ctx: ActContext, other: Case) -> Iterator[tuple[ActContext, Any]]:
    """The same act's step on the other case, and that case's subject."""
    case = lock_case(other.pk)
    settle(case)
    there, had = ctx.on_case(case), len(ctx.effects)
    yield there, subject_of(case)
    catch_up(there)
    ctx.effects[had:] = [f"In {case.number}: {effect}" for effect in ctx.effects[had:]]
