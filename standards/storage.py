"""A pond's storage, as plan data: its stages, or its volumes."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from math import isclose, sqrt
from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator, model_validator

from standards import dimensions
from standards.choices import SliceShape, VolumeType
from standards.findings import figure
from standards.values import Amount, Count, Name, Number, Part, Percent, fits_the_type, rises

# What each type must be given, in the words that ask for it.
DIMENSIONS = {
    VolumeType.PRISMATOID: {"width_ft": "width", "length_ft": "length", "height_ft": "height"},
    VolumeType.CYLINDER: {"diameter_ft": "diameter", "height_ft": "height"},
    VolumeType.PIPE: {"diameter_in": "diameter", "length_ft": "length"},
    VolumeType.CHAMBER: {"height_in": "height", "storage_cf": "storage"},
}
VOLUME_FIELDS = {
    VolumeType.STAGES: ("shape",),
    VolumeType.PRISMATOID: ("invert_ft", *DIMENSIONS[VolumeType.PRISMATOID], "side_slope"),
    VolumeType.CYLINDER: ("invert_ft", *DIMENSIONS[VolumeType.CYLINDER], "side_slope"),
    VolumeType.PIPE: ("invert_ft", *DIMENSIONS[VolumeType.PIPE], "slope"),
    VolumeType.CHAMBER: ("invert_ft", *DIMENSIONS[VolumeType.CHAMBER]),
}
ROUNDING_FT, ROUNDING_SHARE = Decimal("0.02"), 0.01  # what a model's printed figures may be off by
Height = Annotated[Amount, Field(ge=Decimal("0.01"), le=1000)]
Size = Annotated[Amount, Field(le=10_000)]
Slope = Annotated[Amount, Field(le=100)]


class PondStage(Part):
    elevation_ft: Number | None = None
    area_sf: Amount | None = None
    storage_cf: Amount | None = None
    perimeter_ft: Amount | None = None
    wetted_sf: Amount | None = None
    voids_pct: Percent | None = None  # of the layer under this stage, as in a rain garden's soil and stone


def rising_stages(stages: list[PondStage]) -> list[PondStage]:
    """Return the stages, or raise ValueError if their elevations or their storage do not rise."""
    if not rises([stage.elevation_ft for stage in stages]):
        raise ValueError("Each stage must be higher than the one before it.")
    if not rises([stage.storage_cf for stage in stages]):
        raise ValueError("Each stage must store more than the one before it. Give cumulative storage.")
    return stages


def column(stages: list[PondStage], field: str) -> list[float] | None:
    """Return one figure of every stage, or None unless every stage gives it."""
    values = [float(value) for stage in stages if (value := getattr(stage, field)) is not None]
    return values if values and len(values) == len(stages) else None


def held_cf(stages: list[PondStage], shape: SliceShape = SliceShape.PRISMATIC) -> float | None:
    """Return all that the stages hold, or None if they do not say."""
    elevations, areas = column(stages, "elevation_ft"), column(stages, "area_sf")
    if elevations and areas:
        return sum(
            (top - floor)
            * ((low + high + sqrt(low * high)) / 3 if shape is SliceShape.CONIC else (low + high) / 2)
            for (floor, low), (top, high) in pairwise(zip(elevations, areas, strict=True))
        )
    stored = column(stages, "storage_cf")
    return stored[-1] - stored[0] if stored else None


class Volume(Part):
    """One that is given by its dimensions keeps them, beside the stages that they make."""

    name: Name | None = None
    type: VolumeType = VolumeType.STAGES
    voids_pct: Percent = Decimal(100)
    count: Count = 1
    inside: Name | None = None
    outside_cf: Amount | None = None  # of one, with its walls: what it takes from its bed
    shape: SliceShape = SliceShape.PRISMATIC
    invert_ft: Number | None = None
    width_ft: Size | None = None
    length_ft: Size | None = None
    height_ft: Height | None = None
    diameter_ft: Size | None = None
    side_slope: Slope | None = None
    diameter_in: Height | None = None
    slope: Slope | None = None
    height_in: Height | None = None
    storage_cf: Amount | None = None
    stages: list[PondStage] | None = None

    @model_validator(mode="before")
    @classmethod
    def _dimensions_ask_for_stages(cls, data: Any) -> Any:
        if isinstance(data, dict) and data.get("invert_ft") is not None and data.get("stages") is None:
            return data | {"stages": []}
        return data

    @field_validator(*{field for fields in VOLUME_FIELDS.values() for field in fields})
    @classmethod
    def _fits_the_type(cls, value: Any, info: ValidationInfo) -> Any:
        return fits_the_type(value, info, VOLUME_FIELDS)

    @field_validator("voids_pct")
    @classmethod
    def _is_a_percentage(cls, voids_pct: Decimal) -> Decimal:
        if 0 < voids_pct < 1:
            raise ValueError("Enter a percentage, such as 40, not a fraction.")
        return voids_pct

    @field_validator("stages")
    @classmethod
    def _stages_of_its_dimensions(cls, stated: list[PondStage], info: ValidationInfo) -> list[PondStage]:
        derived = _stages_from(info.data)
        if stated and derived and not _alike(stated, derived):
            raise ValueError(
                "These stages are not those of its dimensions. Remove the stages or the dimensions."
            )
        return rising_stages(stated or derived)

    @cached_property
    def elevations(self) -> list[Decimal]:
        return [stage.elevation_ft for stage in self.stages or [] if stage.elevation_ft is not None]

    @cached_property
    def whole_cf(self) -> float | None:
        """Return what all its copies hold, as if they were empty."""
        one_cf = held_cf(self.stages or [], self.shape)
        return None if one_cf is None else one_cf * self.count

    @property
    def displaced_cf(self) -> float | None:
        return self.whole_cf if self.outside_cf is None else float(self.outside_cf) * self.count


def _stages_from(fields: Mapping[str, Any]) -> list[PondStage]:
    """Return the stages that a volume's dimensions make, or none if any dimension is missing."""
    kind = fields.get("type")
    if kind not in DIMENSIONS or any(fields.get(name) is None for name in ("invert_ft", *DIMENSIONS[kind])):
        return []

    def size(name: str) -> float:
        return float(fields.get(name) or 0)

    if kind is VolumeType.PRISMATOID:
        profile = dimensions.prismatoid(*map(size, ("width_ft", "length_ft", "height_ft", "side_slope")))
    elif kind is VolumeType.CYLINDER:
        profile = dimensions.cylinder(*map(size, ("diameter_ft", "height_ft", "side_slope")))
    elif kind is VolumeType.PIPE:
        profile = dimensions.pipe(size("diameter_in") / 12, size("length_ft"), size("slope"))
    else:
        profile = dimensions.chamber(size("height_in") / 12, size("storage_cf"))
    stages = []
    for depth, area, wet in zip(*(series.tolist() for series in profile), strict=True):
        elevation_ft = round(size("invert_ft") + depth, 6)
        stages.append(PondStage(elevation_ft=elevation_ft, area_sf=round(area, 3), wetted_sf=round(wet, 3)))
    return stages


def _alike(stated: list[PondStage], derived: list[PondStage]) -> bool:
    ends = [(stated[at].elevation_ft, derived[at].elevation_ft) for at in (0, -1)]
    same_ends = all(one is not None and abs(one - (other or 0)) <= ROUNDING_FT for one, other in ends)
    return same_ends and isclose(held_cf(stated) or 0, held_cf(derived) or 0, rel_tol=ROUNDING_SHARE / 10)


def misfits(volumes: list[Volume]) -> Iterator[tuple[int, str]]:
    """Yield the index of each volume that does not fit in the one that it is inside, with the reason."""
    named = {volume.name: volume for volume in volumes}
    taken_cf = dict.fromkeys(named, 0.0)
    for index, volume in enumerate(volumes):
        if volume.inside is None:
            continue
        bed = named[volume.inside]
        if len(volume.elevations) < 2 or len(bed.elevations) < 2 or bed.whole_cf is None:
            continue
        taken_cf[bed.name] += volume.displaced_cf or 0
        low, high = volume.elevations[0], volume.elevations[-1]
        floor, top = bed.elevations[0], bed.elevations[-1]
        if low < floor - ROUNDING_FT or high > top + ROUNDING_FT:
            why = (
                f"It runs from {figure(round(low, 2))} to {figure(round(high, 2), 'ft')}, and that volume "
                f"from {figure(round(floor, 2))} to {figure(round(top, 2), 'ft')}. Check the elevations and "
                "heights."
            )
        elif taken_cf[bed.name] > bed.whole_cf * (1 + ROUNDING_SHARE):
            why = (
                f"That volume is {bed.whole_cf:,.0f} cu ft, and would have {taken_cf[bed.name]:,.0f} cu ft "
                "inside it. Check the sizes and the count."
            )
        else:
            continue
        yield index, f'This does not fit inside "{bed.name}". {why}'
