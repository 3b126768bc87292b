"""The limits of the technical standards and of NR 151, each with its source.

The portal does not hold those documents, so each figure in limits.csv is only a starting point until the
Village Engineer confirms it.
"""

import csv
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from standards.findings import figure

GROUPS = {
    "ponds": "Wet and dry ponds",
    "infiltration": "Infiltration basins, trenches and buried storage",
    "bioretention": "Bioretention",
    "rain-gardens": "Rain gardens",
    "swales": "Swales",
    "pavement": "Permeable pavement",
    "state": "NR 151",
    "state-curve-numbers": "NR 151's curve numbers",
}
# In each pair, the first may not be above the second.
LEAST_AND_MOST = (
    ("forebay_least", "forebay_most"),
    ("sand_least", "sand_most"),
    ("state_low_share", "state_moderate_share"),
    ("state_kept_high", "state_kept_moderate"),
    ("state_kept_moderate", "state_kept_low"),
    ("state_wetland_least", "state_wetland_most"),
)


@dataclass(frozen=True)
class Limit:
    name: str
    group: str
    title: str
    figure: Decimal
    unit: str
    was_read: bool  # otherwise it was recalled, and seen in no source
    source: str
    confirmed: str = ""  # by whom, and when

    def __str__(self) -> str:
        return self.with_unit(self.figure)

    def with_unit(self, value: Decimal) -> str:
        if self.unit == "year":
            return f"{figure(value)}-year"
        unit = self.unit.removesuffix("s") if value == 1 and self.unit in ("acres", "hours") else self.unit
        return figure(value, "" if unit == "CN" else unit)

    @property
    def storm(self) -> str:
        """Return a limit that is a return period as plan data names its storm."""
        return str(int(self.figure))

    @property
    def provenance(self) -> str:
        """Say where the portal's own figure comes from, and whether it was read there or recalled."""
        origin = f"Read in {self.source}." if self.was_read else f"Recalled from {self.source}, not read."
        own = LIMITS[self.name]
        return origin if self.figure == own.figure else f"The Village's figure, in place of {own}. {origin}"


Limits = Mapping[str, Limit]


def _read() -> dict[str, Limit]:
    with Path(__file__).with_name("limits.csv").open(encoding="utf-8", newline="") as file:
        return {
            row["name"]: Limit(
                name=row["name"],
                group=row["group"],
                title=row["title"],
                figure=Decimal(row["figure"]),
                unit=row["unit"],
                was_read=row["basis"] == "read",
                source=row["source"],
            )
            for row in csv.DictReader(file)
        }


LIMITS = _read()
