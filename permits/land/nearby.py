"""What the map layers show near a site. It is advice for the reviewer, and never a finding."""

from collections.abc import Iterator
from typing import Any

from casework.accounts.models import OFFICE, Role
from maps.distances import FEET_A_DEGREE
from permits.applications.models import Application
from permits.land.lookup import parcels_of
from permits.land.models import Feature, Layer, touching
from permits.land.shapes import in_feet
from standards.findings import listed

Kind = Layer.Kind
WITHIN_FT = {Kind.WETLANDS: 300, Kind.STREAMS: 300, Kind.WELLS: 400, Kind.SOILS: 0}


def _plan_lists(data: dict[str, Any], kind: str) -> bool:
    if kind == Kind.WELLS:
        return any(each.get("wells") for each in data.get("infiltration_devices") or [])
    waters = [name for each in data.get("protective_areas") or [] for name in each.get("kinds") or []]
    return any(("wetland" in name) == (kind == Kind.WETLANDS) for name in waters)


def _near(layer: Layer, parcels: list[Feature]) -> list[tuple[float, Feature]]:
    feet, site = WITHIN_FT[Kind(layer.kind)], in_feet(parcels)
    across, up = (feet / each for each in FEET_A_DEGREE)
    box = touching(
        min(each.west for each in parcels) - across,
        min(each.south for each in parcels) - up,
        max(each.east for each in parcels) + across,
        max(each.north for each in parcels) + up,
    )
    found = ((site.distance(in_feet([each])), each) for each in layer.features.filter(box))
    return sorted((each for each in found if each[0] <= feet), key=lambda each: each[0])


def advice(layers: list[Layer], parcels: list[Feature], data: dict[str, Any] | None) -> Iterator[str]:
    for layer in layers:
        near, one = _near(layer, parcels), layer.kind.removesuffix("s")
        if layer.kind == Kind.SOILS:
            names = sorted({each.name for _, each in near if each.name})
            if names:
                yield f"The mapped soils on the site are: {listed(names)}."
            else:
                yield "The soil map names nothing on the site."
        elif not near:
            yield f"No mapped {one} lies within {WITHIN_FT[Kind(layer.kind)]} ft."
        else:
            feet, nearest = near[0]
            where = f"{feet:,.0f} ft away" if feet >= 1 else "on the site"
            if data is not None and not _plan_lists(data, layer.kind):
                where += ", and the plan lists none"
            yield f"A mapped {one}{nearest.name and f' ({nearest.name})'} lies {where}."


def nearby_panel(application: Application, roles: set[Role]) -> dict[str, Any] | None:
    if not roles & set(OFFICE):
        return None
    layers = list(Layer.objects.filter(in_use=True).exclude(kind=Kind.PARCELS).order_by("id"))
    if not layers:
        return None
    parcels, plan = list(parcels_of(application)), application.plan
    return {"advice": list(advice(layers, parcels, plan.data if plan else None)) if parcels else []}
