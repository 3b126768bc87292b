"""The parts of plan data that describe where water goes."""

from decimal import Decimal
from functools import cached_property
from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator

from standards.choices import CoverType, FlowType, PracticeKind, SoilGroup, Stage, Weighting
from standards.outlets import Outlet
from standards.storage import PondStage, Volume, rising_stages
from standards.values import (
    BY_STORM,
    Amount,
    CurveNumber,
    Name,
    Number,
    Part,
    Percent,
    Storm,
    Text,
    YesNo,
    fits_the_type,
)

FLOW_FIELDS = {
    FlowType.SHEET: ("n",),
    FlowType.SHALLOW: ("paved",),
    FlowType.CHANNEL: ("n", "area_sf", "wetted_perimeter_ft"),
}
MOST_VOLUMES = 30
CHANNEL = ("bottom_width_ft", "side_slope", "depth_ft")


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
    unread: Text = ""  # inputs of its model that an import did not understand. With any, it is not computed


class Reach(Part):
    """A pipe, which has a diameter, or else an open channel."""

    length_ft: Amount | None = None
    slope: Amount | None = None
    n: Annotated[Amount, Field(le=1)] | None = None
    diameter_in: Amount | None = None
    bottom_width_ft: Amount | None = None
    side_slope: Amount | None = None
    depth_ft: Amount | None = None

    @field_validator("slope")
    @classmethod
    def _is_no_percentage(cls, slope: Decimal) -> Decimal:
        if slope >= 1:
            raise ValueError("Enter the slope in feet per foot, such as 0.02 for 2%.")
        return slope

    @field_validator(*CHANNEL)
    @classmethod
    def _pipe_or_channel(cls, size: Decimal, info: ValidationInfo) -> Decimal:
        if info.data.get("diameter_in") is not None:
            raise ValueError(
                "A reach is a pipe or a channel. Give a diameter, or else a bottom width, a side slope and "
                "a depth."
            )
        return size

    @property
    def is_channel(self) -> bool:
        return any(getattr(self, size) is not None for size in CHANNEL)


class Junction(Node):
    kind: PracticeKind | None = None
    reach: Reach | None = None

    @field_validator("kind")
    @classmethod
    def _is_a_swale(cls, kind: PracticeKind) -> PracticeKind:
        if kind is not PracticeKind.SWALE:
            raise ValueError("The only practice that can be a reach is a swale. Enter this one as a pond.")
        return kind

    @property
    def noun(self) -> str:
        if self.kind:
            return "swale"
        if self.reach is None:
            return "junction"
        return "channel" if self.reach.is_channel else "pipe"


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
        return fits_the_type(value, info, FLOW_FIELDS)


class Subcatchment(Node):
    tc_min: Amount | None = None
    flow_path: list[FlowSegment] | None = None
    weighting: Weighting = Weighting.WEIGHTED_CN
    covers: list[Cover] | None = None
    off_site: YesNo = False

    @property
    def noun(self) -> str:
        return "off-site land" if self.off_site else "subcatchment"

    @property
    def acres(self) -> Decimal:
        """Return the acres of those of its covers that state them."""
        return sum((cover.acres for cover in self.covers or [] if cover.acres), Decimal(0))


class Pond(Node):
    kind: PracticeKind | None = None
    stated_removal_pct: Percent | None = None
    stages: list[PondStage] | None = None
    volumes: Annotated[list[Volume], Field(max_length=MOST_VOLUMES)] | None = None
    start_elevation_ft: Number | None = None
    tailwater_ft: Number | None = None
    flood_elevation_ft: Number | None = None
    permanent_pool_cf: Amount = Decimal(0)
    outlets: list[Outlet] | None = None

    @field_validator("kind")
    @classmethod
    def _is_no_swale(cls, kind: PracticeKind) -> PracticeKind:
        if kind is PracticeKind.SWALE:
            raise ValueError("A swale carries water along, so enter it as a junction with a reach.")
        return kind

    @field_validator("stated_removal_pct")
    @classmethod
    def _is_a_separators(cls, removal_pct: Decimal, info: ValidationInfo) -> Decimal:
        if info.data.get("kind") not in (PracticeKind.SEPARATOR, None):
            raise ValueError("Only a separator has a stated removal. Leave it out, or change the kind.")
        return removal_pct

    @field_validator("stages")
    @classmethod
    def _stages_rise(cls, stages: list[PondStage]) -> list[PondStage]:
        return rising_stages(stages)

    @field_validator("volumes")
    @classmethod
    def _one_or_the_other(cls, volumes: list[Volume], info: ValidationInfo) -> list[Volume]:
        if volumes and info.data.get("stages"):
            raise ValueError(
                "Give the pond's stages or its volumes, not both. To keep those stages, make them a volume."
            )
        return volumes

    @property
    def noun(self) -> str:
        if self.kind:
            return self.kind.replace("_", " ")
        return "catch basin" if self.is_catch_basin else "pond"

    @property
    def is_catch_basin(self) -> bool:
        return self.volumes == [] and not self.stages

    @property
    def is_in_line(self) -> bool:
        """Return whether it is a separator with no storage and no outlets, which passes its inflow on."""
        return self.kind is PracticeKind.SEPARATOR and not (self.storage or self.outlets)

    @property
    def is_practice(self) -> bool:
        """Return whether it treats or holds water. Of no stated kind, anything but a catch basin does."""
        return self.kind is not PracticeKind.STRUCTURE if self.kind else not self.is_catch_basin

    @property
    def soaks(self) -> bool | None:
        """Return whether water soaks away from the pond, or None while that is unknown."""
        if self.is_in_line:
            return False
        outlets = self.outlets or []
        soaking = (outlet for outlet in outlets if outlet.soaks_away and outlet.count)
        if any(0 not in (outlet.rate_in_per_h, outlet.flow_cfs) for outlet in soaking):
            return True
        is_known = self.outlets is not None and not self.unread and all(outlet.type for outlet in outlets)
        return False if is_known else None

    @property
    def filters(self) -> bool:
        """Return whether an underdrain returns any of the water that passes through its floor."""
        return any(outlet.is_filter and outlet.count for outlet in self.outlets or [])

    @cached_property
    def storage(self) -> list[Volume]:
        """Return the pond's volumes. A pond that is given by stages has one."""
        if self.stages:
            return [Volume.model_construct(stages=self.stages)]
        return self.volumes or []

    @property
    def top_ft(self) -> Decimal | None:
        """Return the pond's highest stage. A catch basin has none, and overflows at its flood elevation."""
        if self.is_catch_basin:
            return self.flood_elevation_ft
        return max([volume.elevations[-1] for volume in self.storage if volume.elevations], default=None)
