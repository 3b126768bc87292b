"""A pond's outlets, as plan data."""

from decimal import Decimal
from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator

from standards.choices import CulvertShape, OutletType, SoakedArea
from standards.findings import figure
from standards.values import (
    Amount,
    Angle,
    Contractions,
    Count,
    Name,
    Number,
    Part,
    YesNo,
    fits_the_type,
    rises,
)

OPENING = ("invert_ft", "diameter_in", "coefficient", "width_in", "height_in")
BARREL = ("length_ft", "outlet_invert_ft", "n", "entrance_loss")
OUTLET_FIELDS = {
    OutletType.ORIFICE: OPENING,
    OutletType.RISER: (*OPENING, "frame_perimeter_ft"),
    OutletType.WEIR: (
        *("invert_ft", "length_ft", "coefficient", "rise_ft"),
        *("breadth_ft", "side_slope", "end_contractions", "crest_height_ft"),
    ),
    OutletType.V_NOTCH: (
        "invert_ft",
        "angle_deg",
        "coefficient",
        "rise_ft",
        "length_ft",
        "crest_coefficient",
    ),
    OutletType.CULVERT: (
        "invert_ft",
        "shape",
        "diameter_in",
        "width_in",
        "height_in",
        *BARREL,
        "contraction",
    ),
    OutletType.RATING: ("points",),
    OutletType.EXFILTRATION: (
        *("rate_in_per_h", "flow_cfs", "over", "groundwater_ft"),
        *("invert_ft", "max_elevation_ft", "phase_in_ft", "filtered"),
    ),
}
# A field, the earlier one that it cannot stand beside, and what to do.
EITHER_OR = {
    "width_in": ("diameter_in", "Give a diameter, or a width and a height, but not both."),
    "height_in": ("diameter_in", "Give a diameter, or a width and a height, but not both."),
    "flow_cfs": ("rate_in_per_h", "Give a rate or a constant flow, but not both."),
    "groundwater_ft": ("flow_cfs", "A groundwater level goes with a rate, not with a constant flow."),
    "max_elevation_ft": ("flow_cfs", "A highest elevation goes with a rate, not with a constant flow."),
    "crest_height_ft": ("breadth_ft", "A crest height is for a sharp-crested weir, which has no breadth."),
}


class RatingPoint(Part):
    elevation_ft: Number | None = None
    flow_cfs: Amount | None = None


class Outlet(Part):
    type: OutletType | None = None
    name: Name | None = None
    count: Count = 1
    invert_ft: Number | None = None
    shape: CulvertShape = CulvertShape.ROUND
    diameter_in: Amount | None = None
    width_in: Amount | None = None
    height_in: Amount | None = None
    frame_perimeter_ft: Amount | None = None
    length_ft: Amount | None = None
    outlet_invert_ft: Number | None = None
    n: Annotated[Amount, Field(le=1)] | None = None
    entrance_loss: Amount | None = None
    contraction: Amount | None = None
    angle_deg: Angle | None = None
    coefficient: Amount | None = None
    crest_coefficient: Amount | None = None
    breadth_ft: Amount | None = None
    side_slope: Amount | None = None
    end_contractions: Contractions | None = None
    crest_height_ft: Amount | None = None
    rise_ft: Amount | None = None
    rate_in_per_h: Amount | None = None
    flow_cfs: Amount | None = None
    over: SoakedArea = SoakedArea.SURFACE
    groundwater_ft: Number | None = None
    max_elevation_ft: Number | None = None
    phase_in_ft: Amount | None = None
    filtered: YesNo = False
    points: list[RatingPoint] | None = None
    through: Name | None = None
    drains_to: Name | None = None

    @field_validator(*{field for fields in OUTLET_FIELDS.values() for field in fields})
    @classmethod
    def _fits_the_type(cls, value: Any, info: ValidationInfo) -> Any:
        return fits_the_type(value, info, OUTLET_FIELDS)

    @field_validator(*EITHER_OR)
    @classmethod
    def _one_or_the_other(cls, value: Decimal, info: ValidationInfo) -> Decimal:
        other, advice = EITHER_OR[str(info.field_name)]
        if info.data.get(other) is not None:
            raise ValueError(advice)
        return value

    @field_validator("diameter_in", "width_in", "height_in")
    @classmethod
    def _fits_the_shape(cls, size: Decimal, info: ValidationInfo) -> Decimal:
        if info.data.get("type") is not OutletType.CULVERT or "shape" not in info.data:
            return size
        is_round = info.data["shape"] is CulvertShape.ROUND
        if is_round and info.field_name != "diameter_in":
            raise ValueError("A round culvert has a diameter. Give that, or choose the culvert's shape.")
        if not is_round and info.field_name == "diameter_in":
            raise ValueError("Only a round culvert has a diameter. Give this one's width and height.")
        return size

    @field_validator("outlet_invert_ft")
    @classmethod
    def _runs_downhill(cls, outlet_ft: Decimal, info: ValidationInfo) -> Decimal:
        inlet_ft = info.data.get("invert_ft")
        if inlet_ft is not None and outlet_ft > inlet_ft:
            raise ValueError(
                f"The culvert would run uphill: its outlet, at {figure(outlet_ft, 'ft')}, is above its "
                f"inlet, at {figure(inlet_ft, 'ft')}. Check whether the two are swapped."
            )
        return outlet_ft

    @field_validator("max_elevation_ft")
    @classmethod
    def _above_the_invert(cls, highest_ft: Decimal, info: ValidationInfo) -> Decimal:
        if not rises([info.data.get("invert_ft"), highest_ft]):
            raise ValueError("Must be above the invert, or no area is left for water to soak through.")
        return highest_ft

    @field_validator("points")
    @classmethod
    def _points_rise(cls, points: list[RatingPoint]) -> list[RatingPoint]:
        if not rises([point.elevation_ft for point in points]):
            raise ValueError("Each elevation must be higher than the one before it.")
        return points

    @property
    def soaks_away(self) -> bool:
        """Return whether its water goes into the ground.

        What an underdrain or another outlet carries on is discharge.
        """
        return self.type is OutletType.EXFILTRATION and not (self.filtered or self.through)

    @property
    def is_filter(self) -> bool:
        """Return whether its water passes through soil or pavement, and is then carried on as discharge."""
        return self.type is OutletType.EXFILTRATION and not self.soaks_away

    @property
    def description(self) -> str:
        """Return the outlet in a few words, such as "Culvert, 12 in"."""
        kind, size = self.type.label if self.type else "Outlet", ""
        if self.shape is not CulvertShape.ROUND:
            kind = f"{self.shape.label} culvert"
        if self.is_filter:
            kind = "Filter"
        elif self.type is OutletType.RISER and self.frame_perimeter_ft is not None:
            kind = "Grate"
        elif self.diameter_in is not None:
            size = figure(self.diameter_in, "in")
        elif self.width_in is not None:
            size = f"{figure(self.width_in)} by {figure(self.height_in, 'in')}"
        elif self.length_ft is not None:
            size = figure(self.length_ft, "ft")
        if size and self.count != 1:
            size = f"{self.count:,} of {size}"
        return f"{kind}, {size}" if size else kind
