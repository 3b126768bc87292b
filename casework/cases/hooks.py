"""The functions that casework calls on a case, which the apps above it supply."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic

from casework.cases.subjects import S, Subject

if TYPE_CHECKING:
    from casework.acts.context import ActContext
    from casework.deadlines.reconciling import Deriver


@dataclass
class Hooks(Generic[S]):
    """A kind of case's hooks. Each list is run in its own order, with the case locked."""

    # After every act, each brings one stored thing in line with the facts. A second run changes nothing.
    followers: list[Callable[[ActContext, S], object]] = field(default_factory=list)
    # Then each says which deadlines the facts call for.
    deadlines: list[Deriver[S]] = field(default_factory=list)
    # Once an entry is struck, each works something out again, or refuses the striking.
    after_striking: list[Callable[[ActContext, S], object]] = field(default_factory=list)
    # Once after an upgrade, each corrects something that an earlier release stored wrongly.
    upgrades: list[Callable[[ActContext, S], object]] = field(default_factory=list)


# These run on cases of every kind, after the kind's own. Their upgrades run first, and reach drafts too.
EVERY_KIND = Hooks[Subject]()
