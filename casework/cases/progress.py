"""Where a case is on its way, for the step indicator on its overview."""

from collections.abc import Sequence
from typing import NamedTuple


class Progress(NamedTuple):
    """The steps that a case goes through, and the index of the one that it is at."""

    steps: Sequence[str]
    at: int
    has_ended: bool = False  # so the last step is its result, and none is still to do

    @classmethod
    def ended(cls, steps: Sequence[str], after: int, result: str) -> "Progress":
        """Return the progress of a case that went through this many steps, and goes no further."""
        return cls([*steps[:after], result], after, has_ended=True)
