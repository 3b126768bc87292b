"""Functions that keep something stored in line with the facts of a case."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

from somerset.core.cases.record import Step

EVERY_KIND = ""
Follower = Callable[[Step, Any], object]
AnyFollower = TypeVar("AnyFollower", bound=Follower)
FOLLOWERS: dict[str, list[Follower]] = defaultdict(list)


def registers(lists: dict[str, list[Follower]]) -> Callable[[str], Callable[[AnyFollower], AnyFollower]]:
    def for_kind(kind: str) -> Callable[[AnyFollower], AnyFollower]:
        def register(follower: AnyFollower) -> AnyFollower:
            lists[kind].append(follower)
            return follower

        return register

    return for_kind


# Declare a function that keeps one stored thing in line with the facts. Running it twice changes nothing.
follows = registers(FOLLOWERS)
