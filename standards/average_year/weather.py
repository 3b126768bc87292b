"""A rain record as steps: short while it rains, and longer as the ponds drain."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from standards.average_year.settings import RainRecord
from standards.hydrology.runoff import runoff_in
from standards.hydrology.timeline import Series

STORMS_APART_H = 6
STEPS_A_WET_HOUR = 4
# How many steps of each length follow rain, until more falls. After them, each is a day.
DRY_STEPS = ((0.25, 8), (1, 22), (3, 24))
STEPS_H = (0.25, 1, 3, 24)
STEPS_AT_ONCE = 12_000


@dataclass(frozen=True)
class Weather:
    """A run of whole storms."""

    hours: Series
    rain_in: Series
    fallen_in: Series  # in this storm, by the end of the step

    def off_pavement_in(self, held_in: float) -> Series:
        """Return each step's inches of runoff from pavement that holds back this much of a storm."""
        return np.clip(self.fallen_in - held_in, 0, self.rain_in)

    def off_ground_in(self, cn: float) -> Series:
        """Return each step's inches of runoff from ground of this curve number."""
        return np.maximum(runoff_in(self.fallen_in, cn) - runoff_in(self.fallen_in - self.rain_in, cn), 0)

    def times(self, factor: float) -> "Weather":
        return Weather(self.hours, self.rain_in * factor, self.fallen_in * factor)


@lru_cache(maxsize=500)
def _dry_steps(hours: int) -> tuple[float, ...]:
    """Return the lengths of the steps that fill a dry spell of this many hours."""
    steps: list[float] = []
    left = float(hours)
    for length, most in (*DRY_STEPS, (24, hours), (3, hours), (1, hours)):
        count = min(int(left / length), most)
        steps += [length] * count
        left -= length * count
    return tuple(steps)


def weather_in(record: RainRecord) -> Iterator[Weather]:
    """Yield the record as steps, a part at a time, so that memory does not grow with the record."""
    hours: list[float] = []
    rain: list[float] = []
    fallen: list[float] = []
    reached, so_far = 0, 0.0
    for hour, inches in (*record.wet_hours, (record.days * 24, 0)):
        dry = _dry_steps(hour - reached)
        hours += dry
        rain += [0] * len(dry)
        fallen += [0] * len(dry)
        so_far *= hour - reached < STORMS_APART_H
        if not inches or len(hours) > STEPS_AT_ONCE:
            yield Weather(np.array(hours, float), np.array(rain, float), np.array(fallen, float))
            hours, rain, fallen = [], [], []
        hours += [1 / STEPS_A_WET_HOUR] * STEPS_A_WET_HOUR
        rain += [inches / STEPS_A_WET_HOUR] * STEPS_A_WET_HOUR
        fallen += [so_far + inches * (step + 1) / STEPS_A_WET_HOUR for step in range(STEPS_A_WET_HOUR)]
        reached, so_far = hour + 1, so_far + inches
