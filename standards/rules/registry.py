"""How a rule is declared."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from standards.findings import Finding

Check = TypeVar("Check", bound=Callable[..., Iterator[Finding]])


@dataclass(frozen=True)
class Rule:
    name: str
    title: str
    citation: str
    check: Callable[..., Iterator[Finding]]
    needs: tuple[str, ...]  # inputs besides the plan, passed by name
    cross_check: bool  # tests whether claims can be believed, and never fails a plan


RULES: dict[str, Rule] = {}


def rule(
    title: str, *, cites: str, needs: tuple[str, ...] = (), cross_check: bool = False
) -> Callable[[Check], Check]:
    def register(check: Check) -> Check:
        RULES[check.__name__] = Rule(check.__name__, title, cites, check, needs, cross_check)
        return check

    return register
