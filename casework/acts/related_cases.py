"""Letting an act on one case bear on another. Locks run from the higher case down: appeal, violation,
application."""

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
    """Lock and settle another case, and yield the act's context there with that case's subject. On leaving,
    bring that case's deadlines and status up to date."""
    case = lock_case(other.pk)
    settle(case)
    there, had = ctx.on_case(case), len(ctx.effects)
    yield there, subject_of(case)
    catch_up(there)
    ctx.effects[had:] = [f"In {case.number}: {effect}" for effect in ctx.effects[had:]]
