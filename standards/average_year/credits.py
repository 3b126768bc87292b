"""What each kind of practice removes, besides the solids that go with the water that soaks away."""

from typing import NamedTuple

from standards.average_year.settings import Settings
from standards.choices import PracticeKind
from standards.drainage import Pond
from standards.hydrology.ponds import PondTable
from standards.plan import InfiltrationDevice

OF_ENGINEERED_SOIL = (PracticeKind.BIORETENTION, PracticeKind.RAIN_GARDEN)
LEAST_SURE_POOL_FT = 0.5  # a shallower one is all but a dry pond
SAND_FT_PER_H = 1  # what settles more slowly is silt and clay


class Credit(NamedTuple):
    """A practice's ways of removing solids. A share of None is unknown."""

    settles: bool = False
    of_filtered: float | None = 0  # the share removed from what an underdrain returns
    stated: float | None = 0  # a separator's share, which is only claimed
    keeps_from_ft_per_h: float = 0  # slower particles rise again
    is_sure: bool = True  # whether a standard may be called recomputed on it

    @property
    def in_words(self) -> str:
        ways = ["the sand that settles" if self.keeps_from_ft_per_h else "what settles"] * self.settles
        if self.of_filtered:
            ways.append(f"{100 * self.of_filtered:g}% of what is filtered")
        if self.stated:
            ways.append(f"{100 * self.stated:g}%, as claimed")
        return " and ".join(ways)


# No published figure supports more, and Dane County's manual says that a swale alone cannot reach 80%.
OF_A_SWALE = Credit(settles=True, keeps_from_ft_per_h=SAND_FT_PER_H, is_sure=False)


def _by_settling(pond: Pond, table: PondTable) -> Credit:
    """Return the credit for what settles in the pond. In a dry one it rises again in the next storm."""
    if pond.kind is None:
        settles = table.pool_ft > 0
    else:
        is_a_vault = pond.kind is PracticeKind.UNDERGROUND and bool(pond.permanent_pool_cf)
        settles = is_a_vault or pond.kind is PracticeKind.WET_POND
    if pond.is_catch_basin or not settles:
        return Credit()
    return Credit(settles=True, is_sure=table.pool_ft >= LEAST_SURE_POOL_FT)


def credit_of(
    pond: Pond, table: PondTable | None, device: InfiltrationDevice | None, settings: Settings
) -> Credit:
    """Return what the pond earns, by its kind or else by its shape. `device` is the one of its name."""
    if pond.kind is PracticeKind.SEPARATOR:
        stated = pond.stated_removal_pct
        return Credit(stated=None if stated is None else float(stated) / 100, is_sure=not stated)
    if table is None or pond.kind is PracticeKind.STRUCTURE:
        return Credit()
    if not pond.filters:
        return _by_settling(pond, table)
    if pond.kind is PracticeKind.PERMEABLE_PAVEMENT:
        return Credit(of_filtered=settings.pavement_filter_pct / 100)
    if pond.kind in OF_ENGINEERED_SOIL or (device and device.engineered_media):
        return Credit(of_filtered=settings.soil_filter_pct / 100)
    return _by_settling(pond, table)._replace(of_filtered=None)
