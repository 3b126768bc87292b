"""What the estimate rests on besides the plan: the rain, the particles and the loads."""

import csv
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from ordinance.names import NAMES

HOUR = timedelta(hours=1)
SEASON_UNDER_DAYS, SEVERAL_YEARS_OVER_DAYS, DAYS_A_YEAR = 300, 400, 365.25


@dataclass(frozen=True)
class RainRecord:
    """A record of hourly rain."""

    name: str
    first_day: date
    days: int
    wet_hours: tuple[tuple[int, float], ...]  # each hour from the first day's midnight, with its inches

    @property
    def inches(self) -> float:
        return sum(inches for _, inches in self.wet_hours)

    @property
    def years(self) -> float:
        """Return the number of years by which totals are divided. A season is never stretched to a year."""
        return self.days / DAYS_A_YEAR if self.days > SEVERAL_YEARS_OVER_DAYS else 1

    def __str__(self) -> str:
        first, last = (
            f"{day:%B} {day.day}, {day.year}"
            for day in (self.first_day, self.first_day + timedelta(self.days - 1))
        )
        span = ", which is one season and not a whole year" * (self.days < SEASON_UNDER_DAYS)
        span += f", averaged over its {self.years:.1f} years" * (self.years > 1)
        return f"{self.name}: {self.inches:,.2f} inches from {first} to {last}{span}"


@cache
def usual_record() -> RainRecord:
    """Return NOAA's observations at the Minneapolis-St. Paul airport, as the EPA publishes them for SWMM."""
    start = datetime.combine(date(1994, 10, 1), time())
    with Path(__file__).with_name("minneapolis_1995.csv").open() as file:
        wet = [
            ((datetime.fromisoformat(row["hour"]) - start) // HOUR, float(row["inches"]))
            for row in csv.DictReader(file)
        ]
    return RainRecord("Minneapolis airport", start.date(), 365, tuple(wet))


@dataclass(frozen=True)
class Particle:
    """One class of suspended solids: how fast it settles, and its share of the load."""

    settles_ft_per_h: float
    share_pct: float


USUAL_PARTICLES = (Particle(0.03, 20), Particle(0.3, 20), Particle(1.5, 20), Particle(15, 40))
FILTER_CREDITS = ("soil_filter_pct", "pavement_filter_pct")


@dataclass(frozen=True)
class Settings:
    record: RainRecord = field(default_factory=usual_record)
    particles: tuple[Particle, ...] = USUAL_PARTICLES
    impervious_mg_per_l: float = 100
    pervious_mg_per_l: float = 100
    held_on_pavement_in: float = 0.05  # of each storm, which wets it and dries away
    confirmed: str = ""  # by whom and when
    # Of the solids in what an underdrain returns. They are recalled from the DNR's standards 1004 and 1008.
    soil_filter_pct: float = 80
    pavement_filter_pct: float = 65

    def as_data(self) -> dict[str, Any]:
        """Return the settings for JSON.

        A usual filter credit is left out, since stored runs are found by a digest that may predate them.
        """
        usual = {name for name in FILTER_CREDITS if getattr(self, name) == getattr(Settings, name)}
        return _STORED.dump_python(self, mode="json", exclude=usual)

    @staticmethod
    def from_data(data: dict[str, Any]) -> "Settings":
        return _STORED.validate_python(data)

    def in_words(self) -> list[str]:
        classes = "; ".join(
            f"{particle.share_pct:g}% at {particle.settles_ft_per_h:g}" for particle in self.particles
        )
        return [
            f"Rain at {self.record}." if self.record == usual_record() else f"Rain from {self.record}.",
            f"Solids settle, in feet an hour: {classes}.",
            f"Runoff carries {self.impervious_mg_per_l:g} mg/L from impervious ground, and "
            f"{self.pervious_mg_per_l:g} from the rest.",
            f"Impervious ground holds back {self.held_on_pavement_in:g} inch of each storm.",
            f"Over an underdrain, engineered soil removes {self.soil_filter_pct:g}% of the solids that it "
            f"filters, and permeable pavement {self.pavement_filter_pct:g}%.",
            f"Confirmed by {self.confirmed}."
            if self.confirmed
            else f"The {NAMES.engineer} has not yet confirmed these settings.",
        ]


_STORED = TypeAdapter(Settings)
