"""Making a pond's volumes larger or smaller, each by the one size that an engineer would change."""

from decimal import Decimal
from math import floor, pi, sqrt
from typing import Any, NamedTuple

from standards.choices import SliceShape, VolumeType
from standards.drainage import Pond
from standards.storage import DIMENSIONS, Volume, column

Data = dict[str, Any]
PLACES = 2


class Size(NamedTuple):
    amount: float
    unit: str  # blank for a count
    measure: str  # in words


def _has_dimensions(volume: Volume) -> bool:
    """Return whether its stages are made from its dimensions."""
    needed = ("invert_ft", *DIMENSIONS.get(volume.type, ()))
    return volume.type in DIMENSIONS and all(getattr(volume, name) is not None for name in needed)


def size_of(volume: Volume) -> Size | None:
    """Return the size by which a volume is changed, or None if the plan does not give enough of it."""
    stages, elevations = volume.stages or [], column(volume.stages or [], "elevation_ft")
    if not elevations or len(elevations) < 2:
        return None
    if volume.type is VolumeType.PIPE:
        return Size(float(volume.length_ft or 0), "ft", "length") if _has_dimensions(volume) else None
    if volume.type is VolumeType.CHAMBER or (volume.inside and volume.count != 1):
        return Size(volume.count, "", "number")
    if areas := column(stages, "area_sf"):
        return Size(round(areas[0], PLACES), "sq ft", "floor")
    if stored := column(stages, "storage_cf"):
        floor_sf = (stored[1] - stored[0]) / (elevations[1] - elevations[0])
        return Size(round(floor_sf, PLACES), "sq ft", "floor")
    return None


def sizes_of(pond: Pond) -> dict[int, Size]:
    """Return the size of each volume that can be changed, by its place. What is buried follows its bed."""
    sizes = {place: size_of(volume) for place, volume in enumerate(pond.storage) if not volume.inside}
    return {place: size for place, size in sizes.items() if size}


def resized(pond: Pond, amounts: dict[int, Decimal]) -> Data:
    """Return the pond's stages or volumes as plan data, with these new sizes. Whatever is inside a bed
    grows or shrinks in the same proportion."""
    sizes, volumes = sizes_of(pond), []
    places = {volume.name: place for place, volume in enumerate(pond.storage)}
    for place, volume in enumerate(pond.storage):
        bed = place
        while inside := pond.storage[bed].inside:
            bed = places[inside]
        size = size_of(volume)
        if size is None or bed not in amounts or float(amounts[bed]) == sizes[bed].amount:
            volumes.append(_as_data(volume))
        elif bed == place:
            volumes.append(_with_size(volume, size, float(amounts[bed])))
        else:
            growth = float(amounts[bed]) / sizes[bed].amount if sizes[bed].amount else 1
            volumes.append(_with_size(volume, size, size.amount * growth))
    if pond.stages:
        return {"stages": volumes[0]["stages"]}
    return {"volumes": volumes} if volumes else {}


def _as_data(volume: Volume) -> Data:
    return volume.model_dump(mode="json", exclude_unset=True)


def _with_size(volume: Volume, size: Size, amount: float) -> Data:
    data = _as_data(volume)
    if not size.unit:
        return data | {"count": floor(round(amount, 6))}
    if volume.outside_cf is not None and size.amount:
        data["outside_cf"] = round(data["outside_cf"] * amount / size.amount, PLACES)
    if not _has_dimensions(volume):
        return data | {"stages": _widened(volume, size.amount, amount)}
    del data["stages"]  # they are made again from the dimensions
    if volume.type is VolumeType.PIPE:
        return data | {"length_ft": round(amount, PLACES)}
    if volume.type is VolumeType.CYLINDER:
        return data | {"diameter_ft": round(2 * sqrt(amount / pi), 4)}
    shape = data["length_ft"] / data["width_ft"] if size.amount else 1
    return data | {"width_ft": round(sqrt(amount / shape), 4), "length_ft": round(sqrt(amount * shape), 4)}


def _widened(volume: Volume, floor_sf: float, new_floor_sf: float) -> list[Data]:
    """Return the stages over a new floor. Each gains as much area as the floor does, or, in a conic volume,
    as much width, which keeps the slope of its sides."""
    stages = _as_data(volume)["stages"]
    bottom_ft, floor_gain_sf = stages[0]["elevation_ft"], new_floor_sf - floor_sf
    for stage in stages:
        gain_sf = floor_gain_sf
        if (area_sf := stage.get("area_sf")) is not None:
            if volume.shape is SliceShape.CONIC:
                gain_sf = max(sqrt(area_sf) + sqrt(new_floor_sf) - sqrt(floor_sf), 0) ** 2 - area_sf
            stage["area_sf"] = round(max(area_sf + gain_sf, 0), PLACES)
            if area_sf and "perimeter_ft" in stage:
                stage["perimeter_ft"] = round(
                    stage["perimeter_ft"] * sqrt(stage["area_sf"] / area_sf), PLACES
                )
        if "wetted_sf" in stage:
            stage["wetted_sf"] = round(max(stage["wetted_sf"] + gain_sf, 0), PLACES)
        if "storage_cf" in stage:
            depth_ft = stage["elevation_ft"] - bottom_ft
            stage["storage_cf"] = round(stage["storage_cf"] + floor_gain_sf * depth_ft, PLACES)
    return stages
