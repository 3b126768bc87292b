"""A SWMM storage unit as a pond: its outlets, the barrels behind them, and the water that it meets."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from math import inf
from typing import NamedTuple

from pydantic import ValidationError

from standards.findings import listed
from standards.hydrology.ponds import DEEPEST_INVERT_FT
from standards.importers.notes import Notes
from standards.importers.swmm.links import culvert_of, flow_limit_cfs, has_flap_gate, limit_of, outlet_of
from standards.importers.swmm.model import Data, Line, NotUnderstood
from standards.importers.swmm.routes import Routes, is_gated
from standards.importers.swmm.storage import seepage_of, storage_of
from standards.outlets import Outlet

OPEN_SHAPES = ("RECT_OPEN", "TRAPEZOIDAL", "TRIANGULAR", "PARABOLIC", "POWER", "IRREGULAR", "STREET", "DUMMY")
FREE = -inf  # no tailwater


class Tailwater(NamedTuple):
    """The water that the outlets to one node discharge against."""

    level_ft: float
    matters_above_ft: float
    flows_back: bool


class PondReader:
    """Reads one storage unit.

    `data` is the pond, less its name. `limits_read` has the conduits whose flow limits it holds, and
    `barrels_read` those that are its culverts.
    """

    def __init__(self, routes: Routes, unit: Line, names: Mapping[str, str], notes: Notes) -> None:
        self.routes, self.model, self.notes = routes, routes.model, notes
        self.node, self.unread = unit.word(0), routes.unread[unit.word(0)]
        self.floor_ft, self.top_ft = self.model.floor_ft(self.node), self._top_ft(unit)
        self.limits_read: set[str] = set()
        self.barrels_read: set[str] = set()
        self.outlets = seepage_of(self.model, unit, notes)
        self.data: Data = {"outlets": self.outlets}
        self._tails: list[Tailwater] = []
        with self._or_a_gap():
            joined = [*routes.leaving[self.node], *routes.entering[self.node]]
            self.data |= storage_of(self.model, unit, joined, notes)
        if unit.figure(3) > 0:
            self.data["start_elevation_ft"] = round(self.floor_ft + unit.figure(3) * self.model.feet, 3)
        links_to = defaultdict(list)
        for link in routes.leaving[self.node]:
            links_to[link.word(2)].append(link)
        for lower in routes.onward(self.node):
            drains_to = self.data.setdefault("drains_to", names[lower])
            for outlet in self._read_route(links_to[lower]):
                if names[lower] != drains_to:  # the rest follow the pond
                    outlet["drains_to"] = names[lower]
        with self._or_a_gap():
            self._set_tailwater()

    @contextmanager
    def _or_a_gap(self) -> Iterator[None]:
        """Note whatever the block does not understand as a gap in the pond, and go on."""
        try:
            yield
        except NotUnderstood as what:
            self.unread.append(str(what))

    def _top_ft(self, unit: Line) -> float:
        return round((unit.figure(1) + unit.figure(2)) * self.model.feet, 3)

    def _read_route(self, links: list[Line]) -> list[Data]:
        """Add the outlets that lead to one node, and return those that their water leaves by."""
        way, by_gravity = self.routes.way_down(links[0]), [link for link in links if link.section != "PUMPS"]
        fixed_ft, barrels, last = FREE, list[Line](), list[Data]()
        with self._or_a_gap():
            fixed_ft = self._fixed_level_ft(by_gravity, self.model.nodes[way[-1].word(2)])
        with self._or_a_gap():
            barrels = list(self._barrels(links, way))
        tail_ft = max(fixed_ft, self._sill_ft(by_gravity, [link for link in way[1:] if link not in barrels]))
        for link in links:
            # One that is not understood stays, with no type, so that the place it leads to is left unchecked.
            self.outlets.append(outlet := {"name": link.name})
            with self._or_a_gap():
                outlet |= _valid(link, outlet_of(self.model, link, self.top_ft, tail_ft, self.notes))
            last += self._limited(link, [outlet])
        for barrel in barrels:
            with self._or_a_gap():
                culvert = _valid(barrel, culvert_of(self.model, barrel, self.notes))
                last = self._limited(barrel, self._through(last, {"name": barrel.name, **culvert}))
                self.barrels_read.add(barrel.word(0))
        if by_gravity:
            flows_back = any(self._is_open([link, *way[1:]], fixed_ft) for link in by_gravity)
            self._tails.append(Tailwater(tail_ft, min(self._levels_ft([*by_gravity, *barrels])), flows_back))
        return last

    def _through(self, feeders: list[Data], outlet: Data) -> list[Data]:
        """Add an outlet that these others flow through, and return it as the one that water leaves by."""
        for feeder in feeders:
            feeder["through"] = outlet["name"]
        self.outlets.append(outlet)
        return [outlet]

    def _limited(self, link: Line, feeders: list[Data]) -> list[Data]:
        """Put the link's flow limit, if it has one, behind these outlets.

        Return those that water leaves by.
        """
        if has_flap_gate(self.model, link):
            self.notes.assume(f"no head is lost at the flap gate of {link.name}")
        if not flow_limit_cfs(self.model, link):
            return feeders
        if link.word(1) == self.node or self.routes.has_one_source(link.word(1)):
            self.limits_read.add(link.word(0))
        return self._through(feeders, {"name": f"Flow limit of {link.name}", **limit_of(self.model, link)})

    def _barrels(self, links: list[Line], way: list[Line]) -> Iterator[Line]:
        """Yield each pipe behind these outlets that is narrower than those before it, or has a flow limit.
        The search ends where other water joins."""
        are_pipes = all(link.section == "CONDUITS" for link in links)
        narrowest = sum(map(self._bore, links)) if are_pipes else inf
        for upper in way:
            if not self.routes.is_junction(node := upper.word(2)) or not (after := self.routes.leaving[node]):
                return
            barrel, names = after[0], listed(link.name for link in after)
            if not self.model.has_backwater:
                self.notes.assume(f"{names} does not hold it back, since the model has no backwater")
                return
            if len(after) > 1 or barrel.section != "CONDUITS" or barrel.word(0) in self.routes.controlled:
                raise NotUnderstood(f"how far it is held back by {names}")
            if self.model.invert_ft(barrel) < self.floor_ft - DEEPEST_INVERT_FT:
                return
            if self._bore(barrel) < narrowest or flow_limit_cfs(self.model, barrel):
                narrowest = min(self._bore(barrel), narrowest)
                self._note_overflow(self.model.nodes[node])
                yield barrel
            if not self.routes.has_one_source(node):
                self.notes.assume(f"it is not held back by the other water in {barrel.name}")
                return

    def _note_overflow(self, junction: Line) -> None:
        if junction.section == "JUNCTIONS":
            rim = junction.figure(1) + junction.figure(2, 0) + junction.figure(4, 0)
            if rim * self.model.feet < self.top_ft:
                self.notes.assume(
                    f"no water spills out of {junction.name}, though its rim is below the pond's top"
                )

    def _bore(self, conduit: Line) -> float:
        """Return a closed conduit's height times its width, for comparing sizes. A channel has no bound."""
        section = self.model.cross_sections.get(conduit.word(0))
        if section is None or section.word(1) in OPEN_SHAPES:
            return inf
        is_wide = section.word(1).startswith(("RECT", "MODBASKET", "ARCH", "HORIZ", "VERT"))
        return section.figure(2) * section.figure(3 if is_wide else 2, 0) * section.figure(6, 1)

    def _fixed_level_ft(self, links: list[Line], end: Line) -> float:
        """Return the stage at the end of these links' way. A level that moves is not understood."""
        kind = end.word(2) if end.section == "OUTFALLS" else end.section
        if not self.model.has_backwater:
            if kind not in ("FREE", "NORMAL", "JUNCTIONS", "DIVIDERS"):
                self.notes.assume(f"the water at {end.name} does not hold it back, as in the model's routing")
            return FREE
        if kind in ("TIDAL", "TIMESERIES"):
            raise NotUnderstood(f"the changing water level at the outfall {end.name}")
        lower_top_ft = self._top_ft(end) if kind == "STORAGE" else FREE
        if low := [link.name for link in links if self.model.invert_ft(link) < lower_top_ft]:
            raise NotUnderstood(f"the water in {end.name}, which can rise over {listed(low)}")
        return round(end.figure(3) * self.model.feet, 3) if kind == "FIXED" else FREE

    def _sill_ft(self, links: list[Line], after: list[Line]) -> float:
        """Return the highest level that these links' water must climb, if it is above one of them."""
        sill_ft = max(self._levels_ft(after), default=FREE) if self.model.has_backwater else FREE
        return sill_ft if any(sill_ft > self.model.invert_ft(link) for link in links) else FREE

    def _levels_ft(self, way: list[Line]) -> Iterator[float]:
        for link in way:
            yield self.model.invert_ft(link)
            if link.section == "CONDUITS":
                yield self.model.invert_ft(link, 2)

    def _is_open(self, way: list[Line], level_ft: float) -> bool:
        """Tell whether an outfall's water at this level can run back up the whole way."""
        is_shut = any(has_flap_gate(self.model, link) for link in way)
        outfall = self.model.nodes[way[-1].word(2)]
        return not (is_shut or is_gated(outfall)) and level_ft > max(self._levels_ft(way))

    def _set_tailwater(self) -> None:
        """Give the pond one tailwater, if that describes what each of its outlets meets."""
        if not (felt := [tail.level_ft for tail in self._tails if tail.level_ft > tail.matters_above_ft]):
            return
        level_ft = max(felt)
        if any(tail.level_ft != level_ft and tail.matters_above_ft < level_ft for tail in self._tails):
            raise NotUnderstood(f"the tailwater of {level_ft:g} ft, which only some of its outlets meet")
        self.data["tailwater_ft"] = level_ft
        is_filled = any(tail.flows_back and tail.level_ft == level_ft for tail in self._tails)
        if is_filled and level_ft > self.data.get("start_elevation_ft", self.floor_ft):
            if level_ft > self.top_ft:
                raise NotUnderstood(f"the tailwater of {level_ft:g} ft, which would fill it over its top")
            self.data["start_elevation_ft"] = level_ft
            self.notes.assume("it starts at its tailwater, since no gate keeps that water out")


def _valid(link: Line, outlet: Data) -> Data:
    try:
        Outlet.model_validate(outlet)
    except ValidationError:
        raise NotUnderstood(f"a figure of {link.name}, on line {link.number}, that is out of range") from None
    return outlet
