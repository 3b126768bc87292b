"""One pond through the year, as a level pool that is fully mixed."""

from bisect import bisect
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from standards.average_year.weather import STEPS_H
from standards.hydrology.ponds import SOAKS_AWAY, PondTable
from standards.hydrology.timeline import Series

SECONDS_AN_HOUR, TINY = 3600, 1e-12


class Flow(NamedTuple):
    cf: Series  # in each step
    lb: Series  # of each class of particle, in each step. A neighbor's solids are never among them
    off_site_cf: Series | None = None  # the part of the water that is a neighbor's

    @property
    def own_cf(self) -> float:
        """Return all the water that is the site's own."""
        return float(self.cf.sum() - (0 if self.off_site_cf is None else self.off_site_cf.sum()))

    def joined(self, other: "Flow | None") -> "Flow":
        if other is None:
            return self
        parts = [flow.off_site_cf for flow in (self, other) if flow.off_site_cf is not None]
        return Flow(self.cf + other.cf, self.lb + other.lb, np.sum(parts, axis=0) if parts else None)


def _linear_recurrence(kept: Series, added: Series, first: Series) -> Series:
    """Return the series in which each term is the one before it, times `kept`, plus `added`.

    Each pass doubles the reach, so few are needed.
    """
    kept, total, reach = kept.copy(), added.copy(), 1
    total[:, 0] += kept[:, 0] * first
    while reach < total.shape[1] and kept[:, reach:].max() > TINY:
        total[:, reach:] += kept[:, reach:] * total[:, :-reach]
        kept[:, reach:] *= kept[:, :-reach]
        reach *= 2
    return total


class Tank:
    """A pond's water and solids, with their running totals, from one part of the record to the next."""

    def __init__(self, table: PondTable, settles_ft_per_h: Series) -> None:
        self.table, self.settles = table, np.array(settles_ft_per_h)[:, None]
        self.pool_cf = float(table.pond.permanent_pool_cf)
        self.stored = table.storage + 1e-6 * table.depths  # so that it always rises
        self.area_sf = np.diff(self.stored) / np.diff(table.depths)
        top_ft = np.inf if table.top is None else float(table.top - table.bottom)
        self.full_cf = np.interp(top_ft, table.depths, self.stored)
        # It starts at the level to which it drains.
        drains_to = (
            self.stored[np.argmax(table.outflow > 0) - 1]
            if table.outflow.any()
            else np.interp(table.start_depth, table.depths, self.stored)
        )
        self.held_cf = self.first_cf = float(drains_to)
        self.held_lb = np.zeros(len(settles_ft_per_h))
        self.overflow_cf = self.settled_lb = self.held_off_site_cf = 0.0
        self._last_held = np.zeros(0)

    def _for_steps_of(self, hours: float) -> tuple[list[float], list[float], list[float]]:
        """Return a table of what is left after a step of this length, from what is held and what arrives.

        Each row but the last has the volume at which it ends, and the slope and the shift of its line.
        """
        available = self.stored + hours * SECONDS_AN_HOUR * self.table.outflow
        rises = np.diff(self.stored)
        slope = rises / np.maximum(np.diff(available), rises)  # a vast outflow can round a rise away
        return available[1:-1].tolist(), slope.tolist(), (self.stored[:-1] - slope * available[:-1]).tolist()

    def _levels(self, hours: Series, arriving_cf: Series) -> Iterator[float]:
        """Yield the cubic feet that the pond holds at the end of each step."""
        rows = {step_h: self._for_steps_of(step_h) for step_h in STEPS_H}  # too large to keep for every pond
        held, step_h = self.held_cf, 0.0
        for step, arriving in zip(hours.data, arriving_cf.data, strict=True):
            if step != step_h:
                step_h, (ends, slope, shift) = step, rows[step]
            held += arriving
            row = bisect(ends, held)
            held = held * slope[row] + shift[row]
            yield held

    def route(self, hours: Series, inflow: Flow) -> dict[str, Flow]:
        """Route the inflow, and return what goes to each destination.

        The tank keeps its own totals, and what it holds, for the next part of the record.
        """
        held = np.maximum(np.fromiter(self._levels(hours, inflow.cf), float, len(hours)), 0)
        before = np.append(self.held_cf, held[:-1])
        leaving = np.maximum(before + inflow.cf - held, 0)
        rates = {to: np.interp(held, self.stored, flows) for to, flows in self.table.flows.items()}
        whole = np.maximum(sum(rates.values(), np.zeros_like(held)), 1e-300)

        middle = (before + held) / 2
        swept_cf = self.settles * (self.area_sf[np.searchsorted(self.stored[1:-1], middle, "right")] * hours)
        turns = np.maximum((leaving + swept_cf) / np.maximum(middle + self.pool_cf, TINY), TINY)
        suspended = _linear_recurrence(np.exp(-turns), inflow.lb * -np.expm1(-turns) / turns, self.held_lb)
        lost = np.column_stack([self.held_lb, suspended[:, :-1]]) + inflow.lb - suspended
        carried_out = lost * leaving / np.maximum(leaving + swept_cf, 1e-300)

        off_site = self._off_site_leaving(inflow, before, held)
        flows = {}
        for to, rate in rates.items():
            share = rate / whole
            flows[to] = Flow(
                leaving * share, carried_out * share, None if off_site is None else off_site * share
            )
            if to != SOAKS_AWAY:
                self.overflow_cf += flows[to].cf[held > self.full_cf].sum()
        self.settled_lb += (lost * swept_cf / np.maximum(leaving + swept_cf, 1e-300)).sum()
        self.held_cf, self.held_lb = float(held[-1]), suspended[:, -1].copy()  # a view would pin the array
        self._last_held = held if self.table.pond.filters else np.zeros(0)
        return flows

    def _off_site_leaving(self, inflow: Flow, before: Series, held: Series) -> Series | None:
        """Return how much of what leaves in each step is a neighbor's water, which mixes with the site's."""
        if inflow.off_site_cf is None:
            return None
        passing = np.maximum(before + inflow.cf - self.first_cf, TINY)
        kept = np.clip((held - self.first_cf) / passing, 0, 1)[None]
        first = np.array([self.held_off_site_cf])
        (staying,) = _linear_recurrence(kept, kept * inflow.off_site_cf, first)
        self.held_off_site_cf = float(staying[-1])
        leaving: Series = np.append(first, staying[:-1]) + inflow.off_site_cf - staying
        return leaving

    def filtered_shares(self) -> dict[str, Series]:
        """Return the share of the flow to each destination that was filtered, in each step just routed."""
        return {
            to: np.interp(self._last_held, self.stored, filtered)
            / np.maximum(np.interp(self._last_held, self.stored, self.table.flows[to]), 1e-300)
            for to, filtered in self.table.filtered.items()
        }
