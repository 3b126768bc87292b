"""Where infiltration is prohibited, 15-8-7(c)(3)i and j."""

from dataclasses import replace
from decimal import Decimal
from typing import TypeVar

from ordinance.edition import Edition
from ordinance.names import section
from standards.choices import Position, Source, WellKind
from standards.findings import NOT_GIVEN, Finding, Status, figure, listed, yes_no
from standards.measures import measured
from standards.plan import InfiltrationDevice, Plan, SoilLayer
from standards.rules.base import rule
from standards.rules.devices import by_land_use, each_device, land_use, named_sources, sources
from standards.rules.unknowns import INFINITY, ZERO, Fact, amount, any_of, judge, unanimous

ROOF_ONLY = Finding(Status.NOT_APPLICABLE, "The device takes only roof runoff.")

Kind = TypeVar("Kind", Position, WellKind)
Feature = tuple[Kind | None, Decimal | None]  # a karst feature or a well, and its distance


@rule("Runoff that may not be infiltrated", cites=f"{section('7(c)(3)i.1')}-3, j")
@each_device
def infiltration_source(plan: Plan, device: InfiltrationDevice) -> Finding:
    def clause(drained: set[Source]) -> Finding:
        required = "no runoff from fueling, vehicle maintenance or Tier 1 or 2 industrial areas"
        industrial = drained & {Source.TIER1_INDUSTRIAL, Source.TIER2_STORAGE_LOADING}
        if Source.FUELING_OR_MAINTENANCE in drained:
            return Finding(Status.FAIL, "Send fueling and vehicle maintenance runoff elsewhere.", required)
        if industrial and device.no_exposure_certified:
            return Finding(Status.REVIEW, "The Village must accept the No Exposure certification.", required)
        if industrial:
            message = "Send the industrial runoff elsewhere, or provide a No Exposure certification."
            return Finding(Status.FAIL, message, required)
        return Finding(Status.PASS, "Its runoff may be infiltrated.", required)

    return judge(clause, sources(device), provided=named_sources(device))


@rule("Distance from karst", cites=section("7(c)(3)i.4"), needs=("edition",))
@each_device
def karst_setback(plan: Plan, device: InfiltrationDevice, edition: Edition) -> Finding:
    setbacks = {
        Position.UPGRADIENT: edition.karst_upgradient_ft,
        Position.DOWNGRADIENT: edition.karst_downgradient_ft,
    }

    def clause(too_close: bool) -> Finding:
        required = "more than " + ", or ".join(f"{ft:,} ft {side}" for side, ft in setbacks.items())
        if too_close:
            return Finding(Status.FAIL, "Move the device farther from the karst feature.", required)
        return Finding(Status.PASS, "No karst feature is too close.", required)

    karst = device.karst
    features = None if karst is None else [(feature.position, feature.distance_ft) for feature in karst]
    unknown = "the position and distance of each karst feature (or say that there are none)"
    too_close = Fact(_is_any_too_close(setbacks, features), unknown)
    finding = judge(clause, too_close, provided=_distances(features))
    return replace(finding, measures=measured("ft", _nearest_too_close(setbacks, features)))


@rule("Depth to groundwater or bedrock", cites=section("7(c)(3)i.5"), needs=("edition",))
@each_device
def groundwater_separation(plan: Plan, device: InfiltrationDevice, edition: Edition) -> Finding:
    @by_land_use
    def clause(business: bool, drained: set[Source], separation_ft: Decimal) -> Finding:
        if drained == {Source.ROOF}:
            return ROOF_ONLY
        paved = business and drained & {Source.PARKING, Source.ROAD}
        under_traffic = paved or Source.RESIDENTIAL_ARTERIAL in drained
        least = edition.traffic_separation_ft if under_traffic else edition.separation_ft
        required = f"at least {least} ft"
        if separation_ft >= least:
            return Finding(Status.PASS, "The device is far enough above groundwater and bedrock.", required)
        return Finding(Status.FAIL, "Raise the bottom of the device, or move it to deeper soil.", required)

    finding = judge(
        clause,
        land_use(plan),
        sources(device),
        amount(device.separation_ft, "its separation from groundwater or bedrock"),
        provided=figure(device.separation_ft, "ft"),
    )
    return replace(finding, measures=measured("ft", device.separation_ft))


@rule("Distance from wells", cites=section("7(c)(3)i.6"), needs=("edition",))
@each_device
def well_setback(plan: Plan, device: InfiltrationDevice, edition: Edition) -> Finding:
    setbacks = {WellKind.COMMUNITY: edition.community_well_ft, WellKind.PRIVATE: edition.private_well_ft}

    @by_land_use
    def clause(business: bool, too_close: bool) -> Finding:
        required = "more than " + listed(f"{ft:,} ft from a {of} well" for of, ft in setbacks.items())
        if not business:
            return Finding(Status.NOT_APPLICABLE, "The setback does not reach residential sites.")
        if too_close:
            return Finding(Status.FAIL, "Move the device farther from the well.", required)
        return Finding(Status.PASS, "No well is too close.", required)

    wells = None if device.wells is None else [(well.kind, well.distance_ft) for well in device.wells]
    unknown = "the kind and distance of each well (or say that there are none)"
    too_close = Fact(_is_any_too_close(setbacks, wells), unknown)
    finding = judge(clause, land_use(plan), too_close, provided=_distances(wells))
    return replace(finding, measures=measured("ft", _nearest_too_close(setbacks, wells)))


@rule("Contaminated soil", cites=section("7(c)(3)i.7"))
@each_device
def contaminated_soil(plan: Plan, device: InfiltrationDevice) -> Finding:
    def clause(contaminated: bool) -> Finding:
        required = "no contaminants of concern"
        if contaminated:
            return Finding(Status.FAIL, "Move the device to soil that is not contaminated.", required)
        return Finding(Status.PASS, "The soil under the device is not contaminated.", required)

    is_contaminated = device.contaminated_soil
    provided = f"contaminants present: {yes_no(is_contaminated)}"
    return judge(
        clause, Fact(is_contaminated, "whether the soil under it is contaminated"), provided=provided
    )


@rule("Filtering soil", cites=section("7(c)(3)i.8"), needs=("edition",))
@each_device
def soil_filter(plan: Plan, device: InfiltrationDevice, edition: Edition) -> Finding:
    """Check that enough fine soil lies under the device. Only that above groundwater and bedrock counts."""
    soils = (
        (edition.finer_soil_fines_pct, edition.finer_soil_ft),
        (edition.coarser_soil_fines_pct, edition.coarser_soil_ft),
    )

    def clause(drained: set[Source], filters: bool) -> Finding:
        required = (
            f"{edition.finer_soil_ft} ft of soil with at least {edition.finer_soil_fines_pct}% fines, "
            f"or {edition.coarser_soil_ft} ft with at least {edition.coarser_soil_fines_pct}%"
        )
        if drained == {Source.ROOF}:
            return ROOF_ONLY
        if filters:
            return Finding(Status.PASS, "The soil under the device filters the runoff.", required)
        if device.engineered_media:
            message = "The Village must judge whether the engineered media protects as well."
            return Finding(Status.REVIEW, message, required)
        return Finding(Status.FAIL, "Add engineered media, or move the device to finer soil.", required)

    least, most = (
        {fines: _filtering_ft(device, fines, hopeful) for fines, _ in soils} for hopeful in (False, True)
    )
    filters = unanimous(
        any(feet_by_fines[fines] >= needed for fines, needed in soils) for feet_by_fines in (least, most)
    )
    provided = "; ".join(f"{figure(feet, 'ft')} with at least {fines}%" for fines, feet in least.items())
    return judge(
        clause,
        sources(device),
        Fact(filters, "the soil layers under it and its separation from groundwater or bedrock"),
        provided=provided if least == most else "",
    )


def _filtering_ft(device: InfiltrationDevice, fines_pct: Decimal, hopeful: bool) -> Decimal:
    """Return the feet of soil with enough fines, taking each unknown at its best or at its worst."""
    left = device.separation_ft
    if left is None:
        left = Decimal(10**15) if hopeful else ZERO
    filtering_ft = ZERO
    for layer in [SoilLayer()] if device.soil_layers is None else device.soil_layers:
        filters = hopeful if layer.fines_pct is None else layer.fines_pct >= fines_pct
        thickness = layer.thickness_ft
        if thickness is None:
            thickness = INFINITY if filters == hopeful else ZERO
        counted = min(thickness, left)
        left -= counted
        filtering_ft += counted if filters else 0
    return filtering_ft


def _is_any_too_close(setbacks: dict[Kind, Decimal], features: list[Feature[Kind]] | None) -> bool | None:
    """Return whether any feature lies within its setback, or None if an unknown decides it."""
    if features is None:
        return None
    return any_of(
        None
        if distance is None
        else unanimous(distance <= setbacks[possible] for possible in ([kind] if kind else setbacks))
        for kind, distance in features
    )


def _nearest_too_close(setbacks: dict[Kind, Decimal], features: list[Feature[Kind]] | None) -> Decimal | None:
    distances = [
        feet for kind, feet in features or [] if _is_any_too_close(setbacks, [(kind, feet)]) is not False
    ]
    return None if None in distances else min((feet for feet in distances if feet is not None), default=None)


def _distances(features: list[Feature[Kind]] | None) -> str:
    if features is None:
        return NOT_GIVEN
    described = (f"{kind.label if kind else 'Distance'}: {figure(feet, 'ft')}" for kind, feet in features)
    return "; ".join(described) or "none nearby"
