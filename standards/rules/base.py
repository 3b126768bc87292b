"""How a rule is declared."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from standards.findings import Finding

Check = Callable[..., Iterator[Finding]]


@dataclass(frozen=True)
class Rule:
    name: str
    title: str
    citation: str
    check: Check
    needs: tuple[str, ...]  # inputs besides the plan, passed by name
    cross_check: bool  # tests whether claims can be believed, and never fails a plan


def rule(
    title: str, *, cites: str, needs: tuple[str, ...] = (), cross_check: bool = False
) -> Callable[[Check], Rule]:
    """Turn a check into a Rule of the same name, to be listed in `standards.rules`.

    Findings and determinations store that name, so the function must keep it.
    """

    def declare(check: Check) -> Rule:
        return Rule(check.__name__, title, cites, check, needs, cross_check)

    return declare
