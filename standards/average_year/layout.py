"""A stage's network as the year sees it: its land, and the stops that water makes on its way out."""

from collections.abc import Iterator
from typing import NamedTuple

from standards.average_year.credits import OF_A_SWALE, Credit, credit_of
from standards.average_year.results import YearGap
from standards.average_year.settings import Settings
from standards.choices import OutletType, PracticeKind, Stage
from standards.drainage import Junction, Node, Pond, Subcatchment
from standards.hydrology.network import Network, destinations
from standards.hydrology.ponds import PondTable
from standards.hydrology.reaches import ReachTable
from standards.plan import InfiltrationDevice, Plan
from standards.practices import practices_of
from standards.values import LARGEST

OFF_THE_SITE = ""  # no node has this name
SWALE_ROWS = slice(0, -10, 3)  # of a reach's table: enough for a year's flows, to far above its banks


class Stop(NamedTuple):
    """A pond or a swale. One with no table passes its inflow on, as it comes, to `drains_to`."""

    name: str
    drains_to: str
    table: PondTable | None = None
    credit: Credit = Credit()
    is_practice: bool = True
    is_modeled: bool = True
    may_soak: bool = False  # in a way that is not modeled

    @property
    def is_dry_pond(self) -> bool:
        """Return whether it is called a dry pond, or is of no stated kind and has no pool."""
        if self.table is None or not self.is_practice or self.credit != Credit():
            return False
        return self.table.pond.kind in (PracticeKind.DRY_POND, None)


def _swale_as_a_pond(swale: Junction, reach: ReachTable, device: InfiltrationDevice | None) -> PondTable:
    """Return the table of a pool that has the swale's shape and flow, and soaks at its device's rate."""
    floor_sf, top_sf = (float(width) * reach.length_ft for width in reach.widths[[0, -1]])
    rows = zip(reach.depths[SWALE_ROWS].tolist(), reach.outflow[SWALE_ROWS].tolist(), strict=True)
    points = [{"elevation_ft": depth, "flow_cfs": min(cfs, LARGEST)} for depth, cfs in rows]
    outlets: list[dict[str, object]] = [{"type": "rating", "points": points}]
    if device and device.rate_in_per_h:
        covered = (
            1 if device.area_sf is None or device.area_sf >= floor_sf else float(device.area_sf) / floor_sf
        )
        outlets.append({"type": "exfiltration", "rate_in_per_h": float(device.rate_in_per_h) * covered})
    stages = [{"elevation_ft": 0, "area_sf": floor_sf}, {"elevation_ft": reach.full_ft, "area_sf": top_sf}]
    pond = {"name": swale.name, "drains_to": swale.drains_to, "stages": stages, "outlets": outlets}
    return PondTable(Pond.model_validate(pond))


def _says_what_drains_to_it(node: Node | None) -> bool:
    """Return whether the node that bears a device's name is a pond or a swale."""
    return isinstance(node, Pond) or (isinstance(node, Junction) and node.kind is not None)


class Layout:
    """One stage's land and stops, from upstream down, with a gap for all that the year cannot model."""

    def __init__(self, plan: Plan, network: Network, settings: Settings) -> None:
        self.stage, self._network, self._settings = network.stage, network, settings
        practices = practices_of(plan) if network.stage is Stage.POST else []
        self._devices = {practice.name: practice.device for practice in practices if practice.device}
        self.gaps: list[YearGap] = []
        self.unmodeled: list[str] = []  # the practices among those gaps
        nodes = list(network.in_order() if network.has_all_land else network.computable())
        if not network.has_all_land:
            self.gaps += (YearGap(gap.subject, gap.reason, gap.unknown) for gap in network.gaps)
        self.has_all_land = network.has_all_land
        self.land = [node for node in nodes if isinstance(node, Subcatchment)]
        self.stops = {stop.name: stop for node in nodes for stop in self._stop(node)}
        # A junction passes its inflow on unchanged, so water is gathered at the first stop below it.
        self._below: dict[str, str] = {}
        for node in reversed(nodes):
            self._below[node.name] = node.name if node.name in self.stops else self.stop_below(node.drains_to)
        self.unplaced = [
            name for name in self._devices if not _says_what_drains_to_it(network.nodes.get(name))
        ]
        for name in self.unplaced:
            self._note(
                name,
                "Enter this device as a pond of the same name too, with its exfiltration, so that the "
                "portal knows what drains to it.",
            )

    def stop_below(self, name: str | None) -> str:
        """Return the first stop at or below this node, or OFF_THE_SITE."""
        return self._below.get(name or "", OFF_THE_SITE)

    def _note(self, name: str, reason: str, *, unknown: bool = True) -> None:
        self.gaps.append(YearGap(name, reason, unknown))
        self.unmodeled.append(name)

    def _stop(self, node: Node) -> Iterator[Stop]:
        """Yield the stop that water makes at this node, if it makes one."""
        network, device = self._network, self._devices.get(node.name)
        if isinstance(node, Subcatchment):
            return
        if gap := network.gap_at.get(node.name):
            yield self._left_out(node, gap.reason, unknown=gap.unknown)
        elif isinstance(node, Pond):
            yield self._pond(node, device)
        elif isinstance(node, Junction) and node.kind:
            reach = network.reaches.get(node.name)
            if reach is None or reach.is_pipe:
                yield self._left_out(node, "State its channel: length, slope, roughness and cross section.")
            elif device and device.rate_in_per_h is None:
                yield self._left_out(node, "State its infiltration rate.")
            else:
                table = _swale_as_a_pond(node, reach, device)
                yield Stop(node.name, node.drains_to or OFF_THE_SITE, table, OF_A_SWALE)

    def _pond(self, pond: Pond, device: InfiltrationDevice | None) -> Stop:
        table = self._network.ponds.get(pond.name)
        credit = credit_of(pond, table, device, self._settings)
        way_out = pond.drains_to or OFF_THE_SITE
        if table and pond.is_catch_basin and len(table.flows) == 1 and not (pond.soaks or pond.filters):
            (way_out,), table = table.flows, None  # it neither holds nor divides what passes
        stop = Stop(pond.name, way_out, table, credit, pond.is_practice)
        if device and all(outlet.type is not OutletType.EXFILTRATION for outlet in pond.outlets or []):
            self._note(pond.name, "It is an infiltration device. Add its exfiltration to its outlets.")
            return stop._replace(may_soak=True)
        if credit.stated is None:
            self._note(pond.name, "State the share of solids that this separator removes.")
        elif credit.of_filtered is None:
            reason = (
                "The portal has a figure for the solids that a filter removes only where it is bioretention, "
                "a rain garden, other engineered soil or permeable pavement."
            )
            self._note(pond.name, reason, unknown=False)
        return stop

    def _left_out(self, node: Node, reason: str, *, unknown: bool = True) -> Stop:
        """Return the stop of a node that cannot be routed. With no sure way on, its water leaves."""
        ways = destinations(node)
        way_out = ways[0] if len(ways) == 1 and not node.unread else None
        if isinstance(node, Pond):
            is_practice, may_soak = node.is_practice, node.soaks is not False
        else:
            is_practice = isinstance(node, Junction) and node.kind is not None
            may_soak = node.name in self._devices
        if way_out and not (is_practice or may_soak):
            return Stop(node.name, way_out, is_practice=False)
        self._note(node.name, reason, unknown=unknown)
        may_soak = may_soak or not way_out
        return Stop(node.name, way_out or OFF_THE_SITE, None, Credit(), is_practice, False, may_soak)
