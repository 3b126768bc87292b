"""The acres of a plan's land, for the cross-checks that weigh a claim against them."""

from collections.abc import Iterable
from decimal import Decimal

from standards.choices import CoverType, Stage
from standards.curve_numbers import IMPERVIOUS_CN
from standards.drainage import Cover, Subcatchment
from standards.plan import Plan
from standards.rules.unknowns import ZERO


def subcatchments_of(plan: Plan, stage: Stage) -> list[Subcatchment] | None:
    """Return the site's own subcatchments in a stage, or None while any, or any cover's acres, is unknown."""
    land = [part for part in plan.subcatchments or [] if part.stage in (stage, None) and not part.off_site]
    if not land or not all(subcatchment.stage and subcatchment.covers for subcatchment in land):
        return None
    return None if any(cover.acres is None for cover in covers_of(land)) else land


def off_site_covers(plan: Plan, stage: Stage) -> list[Cover]:
    return covers_of(land for land in plan.subcatchments or [] if land.stage is stage and land.off_site)


def covers_of(subcatchments: Iterable[Subcatchment]) -> list[Cover]:
    return [cover for subcatchment in subcatchments for cover in subcatchment.covers or []]


def acres_of(covers: Iterable[Cover]) -> Decimal:
    return sum((cover.acres or ZERO for cover in covers), ZERO)


def is_impervious(cover: Cover) -> bool | None:
    """Return whether the cover is impervious. One of no particular type is told by its curve number."""
    if cover.cover in (CoverType.OTHER, None):
        return None if cover.cn is None else cover.cn >= IMPERVIOUS_CN
    return cover.cover is CoverType.IMPERVIOUS


def impervious_acres(subcatchments: Iterable[Subcatchment]) -> Decimal | None:
    covers = covers_of(subcatchments)
    if any(is_impervious(cover) is None for cover in covers):
        return None
    return acres_of(filter(is_impervious, covers))
