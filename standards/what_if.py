"""Trying a change to a pond, with the portal's own figures standing in for the plan's claims."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from ordinance.edition import Edition
from standards.choices import OutletType, Stage
from standards.drainage import Pond
from standards.hydrology.results import Hydrology
from standards.measures import OF_ANNUAL, of_storm
from standards.plan import Plan
from standards.resizing import resized
from standards.rules.shares import recomputed_shares
from standards.soaking import floor_of
from standards.validation import validate_plan

Data = dict[str, Any]


def orifices_of(pond: Pond) -> list[int]:
    """Return the indexes of the pond's round orifices."""
    return [
        at
        for at, outlet in enumerate(pond.outlets or [])
        if outlet.type is OutletType.ORIFICE and outlet.diameter_in
    ]


def with_pond_changed(
    plan: Plan, at: int, sizes: dict[int, Decimal], pool_cf: Decimal, diameters_in: dict[int, Decimal]
) -> Plan:
    """Return the plan with one pond changed. A device of the pond's name gains as much area as its floor."""
    data, was = plan.as_data(), (plan.ponds or [])[at]
    pond = data["ponds"][at]
    pond |= resized(was, sizes) | {"permanent_pool_cf": pool_cf}
    for outlet, diameter in diameters_in.items():
        pond["outlets"][outlet]["diameter_in"] = diameter
    old_sf, new_sf = floor_of(was), floor_of((validate_plan(data).ponds or [])[at])
    for device in data.get("infiltration_devices") or []:
        if device["name"] == was.name and "area_sf" in device and old_sf is not None and new_sf is not None:
            device["area_sf"] = max(Decimal(str(device["area_sf"])) + new_sf - old_sf, Decimal(0))
    return validate_plan(data)


def _claims(point: str, stage: Stage, hydrology: Hydrology, edition: Edition) -> Iterator[tuple[str, Data]]:
    for storm in edition.storms:
        if result := hydrology.at(point, stage, storm):
            yield storm, {"peak_cfs": round(result.peak_cfs, 2), "volume_acft": round(result.volume_acft, 3)}


def as_recomputed(plan: Plan, hydrology: Hydrology, edition: Edition) -> Plan:
    """Return the plan with the portal's own figures in place of its claims.

    What the portal could not compute is left unknown, and never at its old claim.
    """
    data, year = plan.as_data(), hydrology.average_year
    for point in data.get("discharge_points") or []:
        point |= {stage.value: dict(_claims(point["name"], stage, hydrology, edition)) for stage in Stage}
    data["infiltration"] = {"explanation": plan.infiltration.explanation}
    data["water_quality"] = data.get("water_quality", {}) | {"areas": None}
    shares = recomputed_shares(plan, hydrology, edition)
    storm, annual = shares[of_storm(edition)], shares[OF_ANNUAL]
    if storm.whole_cf is not None and storm.infiltrated_cf is not None:
        data["infiltration"]["two_year"] = {
            "runoff_cf": storm.whole_cf,
            "infiltrated_cf": storm.infiltrated_cf,
            "reused_cf": storm.reused_cf,
        }
    if not (year and year.post):
        return validate_plan(data)
    data["infiltration"]["annual"] = {
        "pre_cf": annual.whole_cf,
        "post_cf": annual.infiltrated_cf,
        "reused_cf": annual.reused_cf,
    }
    if year.removed_pct is not None:
        # Each area keeps its share of the load, since that weighs new development against redevelopment.
        areas = [area for area in plan.water_quality.areas or [] if area.load_lb]
        whole = float(sum(area.load_lb or 0 for area in areas))
        parts = [(area.name, area.development, float(area.load_lb or 0) / whole) for area in areas] or [
            ("Site", None, 1)
        ]
        data["water_quality"]["areas"] = [
            {
                "name": name,
                "development": kind,
                "load_lb": round(share * year.post.load_lb, 1),
                "discharged_lb": round(share * year.post.discharged_lb, 1),
            }
            for name, kind, share in parts
        ]
    return validate_plan(data)
