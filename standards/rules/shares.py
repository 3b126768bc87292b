"""The shares by which the two infiltration tests are met: as the plan claims, and as the portal finds."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from ordinance.edition import Edition
from standards.choices import Stage
from standards.drainage import Node
from standards.findings import percent
from standards.hydrology.results import Hydrology
from standards.hydrology.timeline import SQ_FT_AN_ACRE
from standards.measures import OF_ANNUAL, of_storm
from standards.plan import Plan
from standards.rules.devices import ponds_that_may_soak
from standards.rules.unknowns import ZERO


@dataclass(frozen=True)
class Share:
    """The figures of one test. None is unknown."""

    infiltrated_cf: Decimal | None = None
    reused_cf: Decimal = ZERO
    whole_cf: Decimal | None = None

    def reaches(self, least_pct: Decimal, *, with_reuse: bool = True) -> bool | None:
        """Return whether the share is at least this percentage, or None if an unknown decides it."""
        if self.whole_cf is None:
            return None
        taken_cf = (self.infiltrated_cf or ZERO) + (self.reused_cf if with_reuse else ZERO)
        if taken_cf * 100 >= least_pct * self.whole_cf:
            return True
        return None if self.infiltrated_cf is None else False

    @property
    def pct(self) -> Decimal | None:
        if self.infiltrated_cf is None or not self.whole_cf:
            return None
        return (self.infiltrated_cf + self.reused_cf) * 100 / self.whole_cf

    def in_words(self, unit: str) -> str:
        """Return words such as "12.5% of the annual volume before development", or none if it is unknown."""
        return "" if self.pct is None else percent(self.pct, Decimal(100)) + unit.removeprefix("%")


def claimed_shares(plan: Plan, edition: Edition) -> dict[str, Share]:
    """Return the plan's own figures for each test, by the test's unit."""
    annual, storm = plan.infiltration.annual, plan.infiltration.two_year
    return {
        OF_ANNUAL: Share(annual.post_cf, annual.reused_cf, annual.pre_cf),
        of_storm(edition): Share(storm.infiltrated_cf, storm.reused_cf, storm.runoff_cf),
    }


def recomputed_shares(plan: Plan, hydrology: Hydrology | None, edition: Edition) -> dict[str, Share]:
    """Return the portal's figures for each test. Nothing recomputes reuse, so that stays as claimed."""
    if hydrology is None:
        return {OF_ANNUAL: Share(), of_storm(edition): Share()}
    year = hydrology.average_year
    before_cf, after_cf = (
        Decimal(round(totals.infiltration_cf)) if totals else None
        for totals in ((year.pre, year.post) if year else (None, None))
    )
    land = [node for node in plan.subcatchments or [] if node.stage is not Stage.PRE and not node.off_site]
    runoff_cf = _storm_cf(hydrology, edition.infiltration_storm, land, "volume_acft") if land else None
    ponds = ponds_that_may_soak(plan)
    soaked_cf = (
        None
        if plan.ponds is None
        else _storm_cf(hydrology, edition.infiltration_storm, ponds, "own_soaked_acft")
    )
    return {
        OF_ANNUAL: Share(after_cf, plan.infiltration.annual.reused_cf, before_cf),
        of_storm(edition): Share(soaked_cf, plan.infiltration.two_year.reused_cf, runoff_cf),
    }


def _storm_cf(hydrology: Hydrology, storm: str, nodes: Sequence[Node], field: str) -> Decimal | None:
    """Return one storm's total over these nodes, if each of them was recomputed."""
    results = [node.stage and hydrology.at(node.name, node.stage, storm) for node in nodes]
    if None in results:
        return None
    return Decimal(round(SQ_FT_AN_ACRE * sum(getattr(result, field) for result in results)))
