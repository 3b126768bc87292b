"""What the map layers show near a site. It is advice for the reviewer, and never a finding."""

from collections.abc import Iterator
from typing import Any

from maps.distances import FEET_A_DEGREE
from permits.land.models import Feature, Layer, touching
from permits.land.shapes import in_feet
from standards.findings import listed

Kind = Layer.Kind
WITHIN_FT = {Kind.WETLANDS: 300, Kind.STREAMS: 300, Kind.WELLS: 400, Kind.SOILS: 0}


def _plan_lists(data: dict[str, Any], kind: str) -> bool:
    """Say whether a plan's data lists any well, wetland or other water of this kind."""
    if kind == Kind.WELLS:
        return any(device.get("wells") for device in data.get("infiltration_devices") or [])
    waters = [name for area in data.get("protective_areas") or [] for name in area.get("kinds") or []]
    return any(("wetland" in name) == (kind == Kind.WETLANDS) for name in waters)


def _near(layer: Layer, parcels: list[Feature]) -> list[tuple[float, Feature]]:
    """Return a layer's features near these parcels, each after its distance in feet, nearest first."""
    feet, site = WITHIN_FT[Kind(layer.kind)], in_feet(parcels)
    across, up = (feet / degree_ft for degree_ft in FEET_A_DEGREE)
    box = touching(
        min(parcel.west for parcel in parcels) - across,
        min(parcel.south for parcel in parcels) - up,
        max(parcel.east for parcel in parcels) + across,
        max(parcel.north for parcel in parcels) + up,
    )
    distances = ((site.distance(in_feet([feature])), feature) for feature in layer.features.filter(box))
    return sorted((pair for pair in distances if pair[0] <= feet), key=lambda pair: pair[0])


def advice(layers: list[Layer], parcels: list[Feature], data: dict[str, Any] | None) -> Iterator[str]:
    """Yield a sentence for each layer on what lies near the parcels, and whether the plan lists it."""
    for layer in layers:
        near, one = _near(layer, parcels), layer.kind.removesuffix("s")
        if layer.kind == Kind.SOILS:
            names = sorted({soil.name for _, soil in near if soil.name})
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
