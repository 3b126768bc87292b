"""Starting a site's inventory of practices from its plan data."""

import re
from decimal import Decimal
from graphlib import TopologicalSorter
from typing import Any

from permits.applications.models import Application
from permits.maintenance.models import Practice
from standards.choices import Stage
from standards.hydrology.network import drainage
from standards.plan import Plan
from standards.rules.land import acres_of, covers_of
from standards.validation import validate_plan

POND_CARE = (
    "Twice a year, and after heavy rain: inspect the inlets, outlet and banks, and clear debris.\nEvery "
    "year: mow the banks, remove woody growth and repair erosion.\nEvery 5 years: measure the sediment, "
    "and remove it before it lessens treatment."
)
DEVICE_CARE = (
    "Twice a year: check that it drains within 72 hours of rain, and clear debris and sediment from the "
    "inlets and pretreatment.\nEvery year: replant bare ground, and keep vehicles and snow piles off "
    "it.\nIf it stops draining: restore the soil."
)
_POND = r"[ -]+((extended|bottom|[dr]etention|storm ?water)[ -]+)*(pond|basin)"
KIND_PATTERNS = (  # the surest words first
    (Practice.Kind.UNDERGROUND, r"underground|subsurface|chamber|vault"),
    (Practice.Kind.WET_POND, rf"(?<![a-z])wet{_POND}"),
    (Practice.Kind.DRY_POND, rf"(?<![a-z])dry{_POND}"),
    (Practice.Kind.RAIN_GARDEN, r"rain.?garden|bio.?(retention|filt)"),
    (Practice.Kind.SWALE, r"swale|ditch"),
    (Practice.Kind.INFILTRATION_BASIN, r"infiltrat"),
    (Practice.Kind.WET_POND, r"(?<![a-z])wet(?![a-z])"),
    (Practice.Kind.DRY_POND, r"(?<![a-z])dry(?![a-z]|.?(well|creek|run)\b)"),
    (Practice.Kind.WET_POND, r"retention"),
)
EITHER_KIND = re.compile(r"wet\W+((or|and)\W+)?dry|dry\W+((or|and)\W+)?wet", re.I)


def _acres_served(plan: Plan, pond: str) -> Decimal | None:
    """Return the acres that drain to a pond after development, or None if the plan data shows none."""
    drains, upstream = drainage(plan, Stage.POST), set[str]()
    for name in TopologicalSorter(drains).static_order():  # downstream first
        if any(below == pond or below in upstream for below in drains.get(name, ())):
            upstream.add(name)
    served = (area for area in plan.subcatchments or [] if area.stage is Stage.POST and area.name in upstream)
    return acres_of(covers_of(served)) or None


def ponds_after_development(plan: Plan) -> list[str]:
    return [pond.name for pond in plan.ponds or [] if pond.stage is Stage.POST and not pond.is_catch_basin]


def kind_in(plan: Plan, name: str) -> str:
    """Return the kind of the plan's pond or device with this name, or "" where the plan data does not settle
    it."""
    is_device = any(device.name == name for device in plan.infiltration_devices or [])
    named = kind_named(name)
    return named or (Practice.Kind.INFILTRATION_BASIN if is_device else "")


def kind_named(words: str) -> str:
    """Return the kind of practice that words such as "North wet pond" or "Bioretention" name, or "" if they
    do not tell."""
    if EITHER_KIND.search(words):
        return ""
    return next((kind for kind, pattern in KIND_PATTERNS if re.search(pattern, words, re.I)), "")


def add_practices_from_plan(application: Application, data: dict[str, Any] | None) -> int:
    """Add each of the plan's ponds and devices that is not yet listed, and return how many. It never changes
    what someone typed."""
    if data is None:
        return 0
    plan = validate_plan(data)
    ponds = ponds_after_development(plan)
    details = {name: {"schedule": POND_CARE} for name in ponds} | {
        device.name: {"schedule": DEVICE_CARE, "location": device.location or ""}
        for device in plan.infiltration_devices or []
    }
    listed_names = {name for pair in application.practices.values_list("source", "name") for name in pair}
    new = [name for name in details if name not in listed_names]
    for name in new:
        application.practices.create(
            source=name,
            kind=kind_in(plan, name),
            name=name,
            drainage_acres=_acres_served(plan, name) if name in ponds else None,
            **details[name],
        )
    return len(new)
