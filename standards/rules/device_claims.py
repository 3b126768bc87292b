"""Whether the infiltration devices, and the ponds that model them, can be believed. No plan fails here."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import ROUND_CEILING, Decimal

from ordinance.names import section
from standards.choices import SoilGroup
from standards.drainage import Pond
from standards.findings import Finding, Status, figure
from standards.hydrology.network import title_of
from standards.hydrology.ponds import MOST_OUTLETS
from standards.plan import InfiltrationDevice, Plan
from standards.practices import devices_of, name_key
from standards.rules.base import rule
from standards.rules.devices import each_device, ponds_that_may_soak
from standards.rules.unknowns import Fact, amount, judge, missing
from standards.soaking import floor_of, rate_in_per_h
from standards.values import LARGEST
from standards.village import Village

DRAWDOWN_H = 72


@rule("Infiltration as modeled", cites=section("7(c)(3)e"), needs=("village",), cross_check=True)
def device_model(plan: Plan, village: Village) -> Iterator[Finding]:
    ponds = ponds_that_may_soak(plan)
    devices = devices_of(plan)
    by_name = {name_key(device.name): device for device in devices or []}
    if plan.ponds is None or devices is None:
        yield missing("the ponds and the infiltration devices (or say that there are none)")
    elif not ponds and not devices:
        yield Finding(Status.NOT_APPLICABLE, "No water soaks away in this plan.")
    for pond in ponds if devices is not None else []:
        yield replace(_against_its_device(pond, by_name.get(name_key(pond.name))), subject=title_of(pond))
    for device in devices or []:
        yield _against_its_soil(device, village)


def _against_its_device(pond: Pond, device: InfiltrationDevice | None) -> Finding:
    if pond.stage is None:
        return missing("whether it is before or after development")
    if pond.soaks is None:
        return missing("all its outlets, which say whether water soaks away from it")
    if device is None:
        message = (
            "Water soaks away from this pond, so it is an infiltration device. Give its kind and "
            "describe its ground, so that its soil and its setbacks are checked."
        )
        return Finding(Status.REVIEW, message, "an infiltration device of the same name", "none")
    outlets = [outlet for outlet in (pond.outlets or [])[:MOST_OUTLETS] if outlet.soaks_away]
    floor_sf, doubts = floor_of(pond), []
    area_sf = floor_sf if device.area_sf is None else device.area_sf
    rate = rate_in_per_h(outlets, area_sf) if outlets and area_sf is not None else None
    rate_in_words = (
        figure(round(rate, 3), "in/h") if rate is not None and rate < LARGEST else "a constant flow"
    )
    if rate is not None and device.rate_in_per_h is not None and rate > device.rate_in_per_h:
        doubts.append("The pond soaks faster than its device does. Use one rate for both.")
    if floor_sf is not None and device.area_sf is not None and 2 * device.area_sf < floor_sf:
        doubts.append(
            "The device covers less than half of the pond's floor, all of which is modeled as soaking."
        )
    required = (
        f"the device's rate ({figure(device.rate_in_per_h, 'in/h')}) or less, over a floor at most twice its "
        f"area ({figure(device.area_sf, 'sq ft')})"
    )
    provided = f"{rate_in_words} over a floor of {figure(floor_sf, 'sq ft')}"
    if doubts:
        return Finding(Status.REVIEW, " ".join(doubts), required, provided)
    rated = all(outlet.rate_in_per_h is not None or outlet.flow_cfs is not None for outlet in outlets)
    if not rated or None in (floor_sf, device.area_sf, device.rate_in_per_h):
        return missing("the pond's stages and exfiltration rate, and its device's area and rate")
    return Finding(Status.PASS, "The pond is modeled as its device is described.", required, provided)


def _against_its_soil(device: InfiltrationDevice, village: Village) -> Finding:
    def clause(soil: SoilGroup, rate: Decimal) -> Finding:
        limit = village.soil_limits_in_per_h[soil]
        required = f"at most {figure(limit, 'in/h')} on soil {soil}"
        if rate > limit:
            message = (
                "This soil seldom takes water so fast. Lower the rate, or show the field tests that support "
                "it."
            )
            return Finding(Status.REVIEW, message, required)
        return Finding(Status.PASS, "The rate is believable for this soil.", required)

    return judge(
        clause,
        Fact(device.soil, "its soil group", list(SoilGroup)),
        amount(device.rate_in_per_h, "its infiltration rate"),
        subject=device.name,
        provided=figure(device.rate_in_per_h, "in/h"),
    )


@rule("Time to drain", cites=section("7(c)(3)e"), cross_check=True)
@each_device
def drawdown(plan: Plan, device: InfiltrationDevice) -> Finding:
    def clause(depth_ft: Decimal, rate: Decimal) -> Finding:
        required = f"at most {DRAWDOWN_H} hours"
        if 12 * depth_ft > DRAWDOWN_H * rate:
            message = (
                "It would still hold water when the next storm comes. Make it shallower, or check its rate."
            )
            return Finding(Status.REVIEW, message, required)
        return Finding(Status.PASS, "The device drains between storms.", required)

    provided = ""
    if device.depth_ft is not None and device.rate_in_per_h:
        hours = (12 * device.depth_ft / device.rate_in_per_h * 10).to_integral_value(ROUND_CEILING) / 10
        provided = figure(hours, "hours")
    facts = amount(device.depth_ft, "its depth"), amount(device.rate_in_per_h, "its infiltration rate")
    return judge(clause, *facts, provided=provided)
