"""What each of the Chapter's numbers means, where it stands, and what may replace it."""

from dataclasses import dataclass
from typing import Any

from ordinance.names import NAMES, section
from ordinance.source import CHAPTER_FILE
from ordinance.units import UNITS, DesignStorm

QUESTIONED_FROM_TIMES = 10


@dataclass(frozen=True)
class Figure:
    name: str  # its attribute on an Edition
    group: str
    description: str
    unit: str  # a key of UNITS
    cites: str
    first: Any  # its value in the first edition

    @property
    def citation(self) -> str:
        return section(self.cites)

    def parse(self, typed: Any) -> Any:
        """Return a typed or stored value as an edition holds it, or raise ValueError in plain words."""
        value = UNITS[self.unit].parse(typed)
        if self.unit == "storms":
            _check_depths(value, self.first)
        return value

    def as_data(self, value: Any) -> Any:
        """Return a value as JSON can hold it: text that a person could have typed, or a list of storms."""
        return UNITS[self.unit].as_data(value)

    def in_words(self, value: Any) -> str:
        return UNITS[self.unit].in_words(value)

    def doubt(self, old: Any, new: Any) -> str:
        """Return a question if the change is tenfold or more, which is more often a slip than meant."""
        before, after = UNITS[self.unit].size(old), UNITS[self.unit].size(new)
        if before == after or max(before, after) < QUESTIONED_FROM_TIMES * min(before, after):
            return ""
        change = "ten times as much, or more" if after > before else "a tenth as much, or less"
        return f"From {self.in_words(old)} to {self.in_words(new)} is {change}. Is that what is meant?"


def _check_depths(storms: tuple[DesignStorm, ...], first: tuple[DesignStorm, ...]) -> None:
    """Refuse an added storm with no depth. The Village Engineer sets those of the first edition's storms."""
    for storm in storms:
        if storm.depth_in is None and storm not in first:
            raise ValueError(f"The {storm} storm has no rainfall depth. Give its depth in inches.")
        if storm.depth_in is not None and DesignStorm(storm.years) in first:
            raise ValueError(
                f"The depth of the {storm} storm is a setting of the {NAMES.engineer}'s. Leave it blank here."
            )


# In the order of the file, which keeps each group together.
FIGURES = {
    name: Figure(
        name, group, row["description"], row["unit"], row["cites"], UNITS[row["unit"]].parse(row["value"])
    )
    for group, rows in CHAPTER_FILE["figures"].items()
    for name, row in rows.items()
}
