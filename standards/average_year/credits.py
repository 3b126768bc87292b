"""What each kind of practice removes, besides the solids that go with the water that soaks away."""

from typing import NamedTuple

from standards.average_year.settings import Settings
from standards.choices import PracticeKind
from standards.drainage import Pond
from standards.hydrology.ponds import PondTable
from standards.plan import InfiltrationDevice

OF_ENGINEERED_SOIL = (PracticeKind.BIORETENTION, PracticeKind.RAIN_GARDEN)


class Credit(NamedTuple):
    """A practice's ways of removing solids. A share of None is unknown."""

    settles: bool = False
    of_filtered: float | None = 0  # the share removed from what an underdrain returns
    stated: float | None = 0  # a separator's share, which is only claimed

    @property
    def in_words(self) -> str:
        ways = ["what settles"] * self.settles
        if self.of_filtered:
            ways.append(f"{100 * self.of_filtered:g}% of what is filtered")
        if self.stated:
            ways.append(f"{100 * self.stated:g}%, as claimed")
        return " and ".join(ways)


def _settles(pond: Pond, table: PondTable) -> bool:
    """Return whether what settles in the pond stays. In a dry one it rises again in the next storm."""
    if pond.is_catch_basin:
        return False
    if pond.kind is None:
        return table.has_pool
    return pond.kind is PracticeKind.WET_POND or (
        pond.kind is PracticeKind.UNDERGROUND and bool(pond.permanent_pool_cf)
    )


def credit_of(
    pond: Pond, table: PondTable | None, device: InfiltrationDevice | None, settings: Settings
) -> Credit:
    """Return what the pond earns, by its kind or else by its shape. `device` is the one of its name."""
    if pond.kind is PracticeKind.SEPARATOR:
        stated = pond.stated_removal_pct
        return Credit(stated=None if stated is None else float(stated) / 100)
    if table is None or pond.kind is PracticeKind.STRUCTURE:
        return Credit()
    if not pond.filters:
        return Credit(_settles(pond, table))
    if pond.kind is PracticeKind.PERMEABLE_PAVEMENT:
        return Credit(of_filtered=settings.pavement_filter_pct / 100)
    if pond.kind in OF_ENGINEERED_SOIL or (device and device.engineered_media):
        return Credit(of_filtered=settings.soil_filter_pct / 100)
    return Credit(_settles(pond, table), of_filtered=None)
