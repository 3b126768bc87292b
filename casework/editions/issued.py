"""An order or a determination, and whether the edition under which it was written was the right one."""

from collections.abc import Collection
from datetime import date
from typing import Any, NamedTuple

from casework.editions.history import edition_named, edition_on
from ordinance.edition import FIGURES


class Issued(NamedTuple):
    """Something that the Village issued by the Chapter of its own day, and that cannot be counted again."""

    name: str
    on: date
    key: str  # of the edition that the portal then took to be in force
    rests_on: Collection[str]  # the names of figures

    @property
    def right_figures(self) -> dict[str, Any]:
        """Return the figures that it should have had, where it had others."""
        changes = edition_on(self.on).changes_from(edition_named(self.key))
        return {name: value for name, value in changes.items() if name in self.rests_on}

    def __str__(self) -> str:
        used, right = edition_named(self.key), edition_on(self.on)
        slips = (
            f"{FIGURES[name].description}: it used {used.in_words(name)}, but the Chapter of that day gave "
            f"{right.in_words(name)}."
            for name in self.right_figures
        )
        return " ".join([f"{self.name}.", *slips])
