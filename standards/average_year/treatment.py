"""One stop through the year: its pool, and then what its filter or its separator catches."""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto

import numpy as np

from standards.average_year.credits import Credit
from standards.average_year.layout import Stop
from standards.average_year.tank import Flow, Tank
from standards.hydrology.ponds import SOAKS_AWAY
from standards.hydrology.timeline import Series


class Outlook(Enum):
    """What is made of the practices that the portal cannot model, and of the credits that are not sure."""

    AT_LEAST = auto()  # they remove nothing, and every credit counts
    AT_MOST = auto()  # they remove all that they could
    SURE = auto()  # they remove nothing, and only the sure credits count


class Treatment:
    """A stop's running totals, in `sums`. Its water includes a neighbor's, but for `own_soaked_cf`."""

    def __init__(self, stop: Stop, settles_ft_per_h: Sequence[float], outlook: Outlook) -> None:
        self.stop, credit, unknown = stop, stop.credit, float(outlook is Outlook.AT_MOST)
        if outlook is Outlook.SURE and not credit.is_sure:
            credit = Credit()
        self._coarsest_first = np.argsort(settles_ft_per_h)[::-1]
        self._caught = unknown if credit.stated is None or not stop.is_modeled else credit.stated
        self._of_filtered = unknown if credit.of_filtered is None else credit.of_filtered
        self._soaks_all = stop.may_soak and outlook is Outlook.AT_MOST
        settles = np.array(settles_ft_per_h, float)
        settles *= credit.settles & (settles >= credit.keeps_from_ft_per_h)
        self.tank = Tank(stop.table, settles) if stop.table and not self._soaks_all else None
        self.sums: dict[str, float] = defaultdict(float)

    def route(self, hours: Series, inflow: Flow) -> dict[str, Flow]:
        """Return what goes to each destination."""
        self.sums["in_cf"] += inflow.cf.sum()
        self.sums["in_lb"] += inflow.lb.sum()
        if self._caught:
            inflow = self._less(inflow, self._separated(inflow.lb))
        if self.tank:
            flows = self.tank.route(hours, inflow)
            soaked = flows.pop(SOAKS_AWAY, None)
            for to, filtered in self.tank.filtered_shares().items() if self._of_filtered else ():
                flows[to] = self._less(flows[to], flows[to].lb * (self._of_filtered * filtered))
        else:
            soaked, flows = (inflow, {}) if self._soaks_all else (None, {self.stop.drains_to: inflow})
        if soaked:
            self.sums["soaked_cf"] += soaked.cf.sum()
            self.sums["own_soaked_cf"] += soaked.own_cf
            self.sums["soaked_lb"] += soaked.lb.sum()
        for flow in flows.values():
            self.sums["out_cf"] += flow.cf.sum()
            self.sums["out_lb"] += flow.lb.sum()
        return flows

    def _separated(self, lb: Series) -> Series:
        """Return a separator's share of the solids, taken from the coarsest classes first.

        A pond below it is then not credited again with settling the same sand.
        """
        order, caught = self._coarsest_first, np.empty_like(lb)
        coarser = lb[order].cumsum(axis=0) - lb[order]
        caught[order] = np.clip(self._caught * lb.sum(axis=0) - coarser, 0, lb[order])
        return caught

    def _less(self, flow: Flow, caught_lb: Series) -> Flow:
        self.sums["caught_lb"] += caught_lb.sum()
        return flow._replace(lb=flow.lb - caught_lb)
