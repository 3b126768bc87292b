"""Which of a plan's subcatchments are likely to be a neighbor's land."""

import re
from decimal import Decimal

from standards.choices import Stage
from standards.drainage import Subcatchment
from standards.plan import Plan

AREA_TOLERANCE = Decimal("0.01")
# How far the acres proposed may miss the excess, as a share of the site. Models seldom follow lot lines.
NEAR = Decimal("0.05")
NAMED_SO = re.compile(r"off[\W_]?site|neighbou?r|upstream|run[\W_]?on\b|\b(os|off)[\W_]?\d*\b", re.IGNORECASE)


def own_land(plan: Plan, stage: Stage) -> list[Subcatchment]:
    """Return the stage's subcatchments that are not marked as off site."""
    return [land for land in plan.subcatchments or [] if land.stage is stage and not land.off_site]


def excess_acres(plan: Plan, stage: Stage) -> Decimal:
    """Return the acres beyond the whole site's that the model counts as the site's own, if it has any."""
    if not plan.site.acres:
        return Decimal(0)
    excess = sum(land.acres for land in own_land(plan, stage)) - plan.site.acres
    return excess if excess > AREA_TOLERANCE * plan.site.acres else Decimal(0)


def likely_off_site(plan: Plan) -> list[Subcatchment]:
    """Propose the unmarked subcatchments, of both stages, that would account for the model's excess acres.

    It proposes none where the model fits the site, or where nothing singles any out.
    """
    return [land for stage in Stage for land in _likely_in(plan, stage)]


def _ground(land: Subcatchment) -> frozenset[tuple[Decimal | None, Decimal | None]]:
    return frozenset((cover.acres, cover.cn) for cover in land.covers or [])


def _likely_in(plan: Plan, stage: Stage) -> list[Subcatchment]:
    """Take land that is named as off site, and then land that development leaves as it was."""
    if not (left := excess_acres(plan, stage)):
        return []
    slack = NEAR * (plan.site.acres or 0)
    others = {_ground(land) for land in plan.subcatchments or [] if land.stage is not stage}
    own = sorted((land for land in own_land(plan, stage) if land.acres), key=lambda land: -land.acres)
    named = [land for land in own if NAMED_SO.search(land.name)]
    unchanged = [land for land in own if _ground(land) in others and not NAMED_SO.search(land.name)]
    chosen: list[Subcatchment] = []
    for group in (named, unchanged):
        for land in _alone(group, left, slack) or group:
            if land.acres <= left + slack and land.acres < 2 * left:
                chosen.append(land)
                left -= land.acres
    return chosen or _alone(own, left, min(slack, NEAR * left))


def _alone(group: list[Subcatchment], acres: Decimal, slack: Decimal) -> list[Subcatchment]:
    """Return the one subcatchment of about these acres, if there is just one."""
    near = [land for land in group if abs(land.acres - acres) <= slack]
    return near if len(near) == 1 else []
