"""One test of NR 151, set beside the Chapter's."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from standards.choices import Choice
from standards.design.checks import Outcome
from standards.design.limits import Limit


class Stricter(Choice):
    STATE = "state", "NR 151"
    CHAPTER = "chapter", "The Chapter"
    NEITHER = "neither", "Neither"
    EACH = "each", "Each, in part"
    UNKNOWN = "unknown", "Not known yet"

    @classmethod
    def of(cls, margins: Iterable[Decimal]) -> "Stricter":
        """Return the stricter, given how much more NR 151 asks than the Chapter on each point."""
        sides = {cls.STATE if margin > 0 else cls.CHAPTER for margin in margins if margin}
        return cls.EACH if len(sides) > 1 else next(iter(sides), cls.NEITHER)


@dataclass(frozen=True)
class StateTest:
    title: str
    citation: str
    chapter_asks: str
    state_asks: str
    stricter: Stricter
    limits: tuple[Limit, ...] = ()
    provided: str = ""
    outcome: Outcome | None = Outcome.UNKNOWN  # under NR 151. None: it does not reach this site

    @property
    def is_unconfirmed(self) -> bool:
        return not all(limit.confirmed for limit in self.limits)


def outcome_of(results: Iterable[bool | None]) -> Outcome:
    """Return the worst of several results. With none, nothing is known."""
    found = set(results)
    return Outcome.of(False if False in found else True if found == {True} else None)
