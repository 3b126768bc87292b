"""The NRCS 24-hour storms, from their published tables."""

from functools import cache
from pathlib import Path

import numpy as np

from standards.choices import Distribution
from standards.hydrology.timeline import STEP_H, STORM_H, Series

TABLE_STEP_H = 0.1
TYPE_II_CUSP = 119  # the row of 11.9 hours


@cache
def fraction_fallen(distribution: Distribution) -> Series:
    """Return the share of the storm that has fallen by each step.

    It follows a monotone cubic, since straight lines between the table's rows would flatten short peaks.
    """
    storms = np.genfromtxt(Path(__file__).with_name("storms.csv"), delimiter=",", names=True)
    table = storms[distribution.value]
    rise = np.diff(table)
    slope = np.concatenate([rise[:1], 2 * rise[:-1] * rise[1:] / (rise[:-1] + rise[1:]), rise[-1:]])
    if distribution is Distribution.TYPE_II:
        # The table averages away a cusp, from which the intensity falls in a straight line to 12.0 hours.
        noon = TYPE_II_CUSP + 1
        slope[noon] = 1.5 * rise[noon] - 0.5 * rise[noon + 1]
        slope[TYPE_II_CUSP] = 2 * rise[TYPE_II_CUSP] - slope[noon]
    row, step = np.divmod(np.arange(round(STORM_H / STEP_H)), round(TABLE_STEP_H / STEP_H))
    t = step * STEP_H / TABLE_STEP_H
    hermite = (
        table[row]
        + rise[row] * t**2 * (3 - 2 * t)
        + t * (1 - t) * (slope[row] * (1 - t) - slope[row + 1] * t)
    )
    return np.append(hermite, table[-1])
