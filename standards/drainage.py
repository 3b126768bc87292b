"""The parts of plan data that describe where water goes."""

from decimal import Decimal
from itertools import pairwise
from typing import Annotated, Any

from pydantic import ValidationInfo, field_validator

from standards.choices import CoverType, FlowType, OutletType, SoilGroup, Stage, Weighting
from standards.values import BY_STORM, Amount, Angle, CurveNumber, Name, Number, Part, Storm, YesNo

FLOW_FIELDS = {
    FlowType.SHEET: ("n",),
    FlowType.SHALLOW: ("paved",),
    FlowType.CHANNEL: ("n", "area_sf", "wetted_perimeter_ft"),
}
OUTLET_FIELDS = {
    OutletType.ORIFICE: ("invert_ft", "diameter_in", "coefficient"),
    OutletType.RISER: ("invert_ft", "diameter_in", "coefficient"),
    OutletType.WEIR: ("invert_ft", "length_ft", "coefficient"),
    OutletType.V_NOTCH: ("invert_ft", "angle_deg"),
    OutletType.CULVERT: ("invert_ft", "diameter_in"),
    OutletType.RATING: ("points",),
    OutletType.EXFILTRATION: ("rate_in_per_h",),
}


def _belongs(value: Any, info: ValidationInfo, fields: dict[Any, tuple[str, ...]]) -> Any:
    kind = info.data.get("type")
    if kind and info.field_name not in fields[kind]:
        raise ValueError(f'The type "{kind}" has no such field. It takes: {", ".join(fields[kind])}.')
    return value


def _rises(values: list[Decimal | None]) -> bool:
    return all(low < high for low, high in pairwise(value for value in values if value is not None))


class Claim(Part):
    peak_cfs: Amount | None = None
    volume_acft: Amount | None = None


class DischargePoint(Part):
    name: Name
    positive_outlet: YesNo | None = None
    pre: Annotated[dict[Storm, Claim], *BY_STORM] | None = None
    post: Annotated[dict[Storm, Claim], *BY_STORM] | None = None

    def claim(self, stage: Stage, storm: str) -> Claim:
        return ((self.pre if stage is Stage.PRE else self.post) or {}).get(storm, Claim())


class Node(Part):
    name: Name
    stage: Stage | None = None
    drains_to: Name | None = None


class Junction(Node):
    pass


class Cover(Part):
    cover: CoverType | None = None
    soil: SoilGroup | None = None
    acres: Amount | None = None
    cn: CurveNumber | None = None


class FlowSegment(Part):
    type: FlowType | None = None
    length_ft: Amount | None = None
    slope: Amount | None = None
    n: Amount | None = None
    paved: YesNo | None = None
    area_sf: Amount | None = None
    wetted_perimeter_ft: Amount | None = None

    @field_validator("n", "paved", "area_sf", "wetted_perimeter_ft")
    @classmethod
    def _fits_the_type(cls, value: Any, info: ValidationInfo) -> Any:
        return _belongs(value, info, FLOW_FIELDS)


class Subcatchment(Node):
    tc_min: Amount | None = None
    flow_path: list[FlowSegment] | None = None
    weighting: Weighting = Weighting.WEIGHTED_CN
    covers: list[Cover] | None = None


class PondStage(Part):
    elevation_ft: Number | None = None
    area_sf: Amount | None = None
    storage_cf: Amount | None = None


class RatingPoint(Part):
    elevation_ft: Number | None = None
    flow_cfs: Amount | None = None


class Outlet(Part):
    type: OutletType | None = None
    name: Name | None = None
    invert_ft: Number | None = None
    diameter_in: Amount | None = None
    length_ft: Amount | None = None
    angle_deg: Angle | None = None
    coefficient: Amount | None = None
    rate_in_per_h: Amount | None = None
    points: list[RatingPoint] | None = None
    through: Name | None = None
    drains_to: Name | None = None

    @field_validator(*{field for fields in OUTLET_FIELDS.values() for field in fields})
    @classmethod
    def _fits_the_type(cls, value: Any, info: ValidationInfo) -> Any:
        return _belongs(value, info, OUTLET_FIELDS)

    @field_validator("points")
    @classmethod
    def _points_rise(cls, points: list[RatingPoint]) -> list[RatingPoint]:
        if not _rises([point.elevation_ft for point in points]):
            raise ValueError("Each elevation must be higher than the one before it.")
        return points


class Pond(Node):
    stages: list[PondStage] | None = None
    start_elevation_ft: Number | None = None
    outlets: list[Outlet] | None = None

    @field_validator("stages")
    @classmethod
    def _stages_rise(cls, stages: list[PondStage]) -> list[PondStage]:
        if not _rises([stage.elevation_ft for stage in stages]):
            raise ValueError("Each stage must be higher than the one before it.")
        if not _rises([stage.storage_cf for stage in stages]):
            raise ValueError("Each stage must store more than the one before it. Give cumulative storage.")
        return stages
