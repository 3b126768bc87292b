"""A pond's stage-discharge curve, and which outlet governs along it."""

from itertools import groupby

import numpy as np

from standards.choices import Stage
from standards.hydrology.ponds import SOAKS_AWAY, PondTable
from standards.hydrology.results import Control, Rating

CHART_POINTS = np.linspace(0, 1, 40)
ABOVE_THE_PEAK_FT = 0.5


def rating(table: PondTable, stage: Stage, peak_ft: float) -> Rating:
    """Return the pond's stage-discharge curve, up to a little over the highest water.

    The rest of a spillway's range would flatten what matters.
    """
    bottom = float(table.bottom)
    reach = peak_ft + ABOVE_THE_PEAK_FT
    if table.top is not None:
        reach = max(peak_ft, min(reach, float(table.top)))
    row_count = max(int(table.depths.searchsorted(reach - bottom - 1e-6)), 1) + 1
    elevations = table.depths[:row_count] + bottom
    discharge = np.maximum(table.outflow - table.flows.get(SOAKS_AWAY, 0), 0)[:row_count]
    governing = table.governing()[: len(elevations)]
    controls = []
    for _, run in groupby(range(1, len(elevations)), lambda row: id(governing[row])):
        rows = list(run)
        if outlet := governing[rows[0]]:
            from_ft, to_ft = (round(float(elevations[row]), 3) for row in (rows[0] - 1, rows[-1]))
            controls.append(Control(outlet.description, from_ft, to_ft, round(float(discharge[rows[-1]]), 3)))
    corners = [level for control in controls for level in (control.from_ft, control.to_ft)]
    levels = np.unique(np.append(bottom + (elevations[-1] - bottom) * CHART_POINTS, corners).round(3))
    flows = np.interp(levels, elevations, discharge).round(3)
    return Rating(table.pond.name, stage, list(zip(levels.tolist(), flows.tolist(), strict=True)), controls)
