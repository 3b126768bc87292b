"""What the rules on infiltration devices share."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import wraps
from typing import Any

from standards.choices import LandUse, Source, Stage
from standards.drainage import Pond
from standards.findings import NOT_GIVEN, Finding, Status
from standards.plan import InfiltrationDevice, Plan
from standards.practices import devices_of
from standards.rules.base import Check
from standards.rules.unknowns import Fact, missing

BUSINESS = (LandUse.COMMERCIAL, LandUse.INDUSTRIAL, LandUse.INSTITUTIONAL)


def each_device(check: Callable[..., Finding]) -> Check:
    """Turn a check of one infiltration device into a check of all the plan's devices."""

    @wraps(check)
    def over_devices(plan: Plan, **needs: Any) -> Iterator[Finding]:
        devices = devices_of(plan)
        if devices is None:
            yield missing("the infiltration devices (or say that there are none)")
        elif not devices:
            yield Finding(Status.NOT_APPLICABLE, "The plan has no infiltration device.")
        for device in devices or []:
            yield replace(check(plan, device, **needs), subject=device.name)

    return over_devices


def ponds_that_may_soak(plan: Plan) -> list[Pond]:
    """Return the ponds after development from which water may soak away.

    One whose stage or outlets are unknown counts.
    """
    return [pond for pond in plan.ponds or [] if pond.stage is not Stage.PRE and pond.soaks is not False]


def by_land_use(clause: Callable[..., Finding]) -> Callable[..., Finding]:
    """Turn a clause whose first fact is "a business site?" into one whose first fact is the land use."""

    def for_land_use(use: LandUse, *facts: Any) -> Finding:
        if use in BUSINESS or use is LandUse.RESIDENTIAL:
            return clause(use in BUSINESS, *facts)
        strict, lenient = clause(True, *facts), clause(False, *facts)
        if strict.status is not Status.FAIL:
            return strict
        if lenient.status is Status.FAIL:
            return lenient
        message = (
            "The Village must judge whether this runoff comes from commercial, industrial or "
            f"institutional land. If it does: {strict.message}"
        )
        return replace(strict, status=Status.REVIEW, message=message)

    return for_land_use


def land_use(plan: Plan) -> Fact:
    return Fact(plan.site.land_use, "the site's land use", list(LandUse))


def sources(device: InfiltrationDevice) -> Fact:
    stated = None if device.sources is None else set(device.sources)
    return Fact(stated, "the surfaces that drain to it", [{source} for source in Source])


def named_sources(device: InfiltrationDevice) -> str:
    if device.sources is None:
        return NOT_GIVEN
    return ", ".join(source.label for source in Source if source in device.sources) or "none"
