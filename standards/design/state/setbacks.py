"""NR 151 on community wells and protective areas."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

from ordinance.edition import Edition
from standards.choices import LandUse, WaterKind, WellKind
from standards.design.checks import Outcome
from standards.design.limits import Limits
from standards.design.state.base import StateTest, Stricter, outcome_of
from standards.findings import figure
from standards.plan import Plan, ProtectiveArea
from standards.practices import devices_of
from standards.rules.protective_areas import protected_kinds, widths_ft
from standards.rules.unknowns import INFINITY, ZERO

# Each width of the Chapter's, and the limit that stands for it in NR 151.
STATE_WIDTHS = {
    "outstanding_water_ft": "state_outstanding",
    "stream_ft": "state_stream",
    "lake_ft": "state_stream",
    "highly_susceptible_ft": "state_susceptible",
    "less_susceptible_pct": "state_wetland_share",
    "less_susceptible_least_ft": "state_wetland_least",
    "less_susceptible_most_ft": "state_wetland_most",
    "channel_ft": "state_channel",
    "channel_over_acres": "state_channel_acres",
}


def wells(plan: Plan, edition: Edition, limits: Limits) -> StateTest | None:
    if not (devices := devices_of(plan)):
        return None
    limit = limits["state_well"]
    near = [well for device in devices for well in device.wells or [] if well.kind is not WellKind.PRIVATE]
    results: list[bool | None] = [None if device.wells is None else True for device in devices]
    for well in near:
        is_far = None if well.distance_ft is None else well.distance_ft > limit.figure
        results.append(is_far if is_far or well.kind else None)
    nearest = min((well.distance_ft for well in near if well.distance_ft is not None), default=None)
    none_named = "" if None in results else "None is near, as claimed"
    chapter_ft = ZERO if plan.site.land_use is LandUse.RESIDENTIAL else edition.community_well_ft
    return StateTest(
        "Infiltration near a community well",
        "NR 151.124",
        f"More than {figure(chapter_ft, 'ft')}, on a business site"
        if chapter_ft
        else "Nothing of a residential site",
        f"More than {limit}",
        Stricter.of([limit.figure - chapter_ft]) if plan.site.land_use else Stricter.UNKNOWN,
        (limit,),
        none_named if nearest is None else f"{figure(nearest, 'ft')} to the nearest, as claimed",
        outcome_of(results),
    )


def _width_ft(area: ProtectiveArea, edition: Edition) -> Decimal | None:
    """Return the width of the area under these figures, or None if the plan data does not settle it."""
    if area.kinds is None:
        return None
    widths = set()
    for unknown in (ZERO, INFINITY):
        acres = unknown if area.drainage_acres is None else area.drainage_acres
        by_kind = widths_ft(edition, unknown if area.average_width_ft is None else area.average_width_ft)
        kinds = protected_kinds(edition, area, area.kinds, acres)
        if WaterKind.OTHER_WETLAND in kinds:
            return None
        widths.add(max((by_kind[kind] for kind in kinds), default=ZERO))
    return widths.pop() if len(widths) == 1 else None


def protective_area(area: ProtectiveArea, edition: Edition, limits: Limits) -> StateTest:
    """Work the width out as the Chapter does, once with its figures and once with the State's."""
    state_figures: dict[str, Any] = {name: limits[limit].figure for name, limit in STATE_WIDTHS.items()}
    chapter, state = _width_ft(area, edition), _width_ft(area, replace(edition, **state_figures))
    setback = area.impervious_setback_ft

    def asks(width: Decimal | None) -> str:
        if width is None:
            return "A width that depends on the kind and size of the water"
        return f"At least {figure(width, 'ft')}" if width else "None for this water"

    outcome = Outcome.of(None if state is None or setback is None else setback >= state)
    return StateTest(
        f"Protective area: {area.name}",
        "NR 151.125",
        asks(chapter),
        asks(state),
        Stricter.UNKNOWN if chapter is None or state is None else Stricter.of([state - chapter]),
        tuple(limits[name] for name in dict.fromkeys(STATE_WIDTHS.values())),
        "" if setback is None else f"{figure(setback, 'ft')} to impervious surface, as claimed",
        None if state == 0 else outcome,
    )
