"""Plan data: the numbers behind a storm water management plan (15-8-9)."""

from decimal import Decimal
from typing import Annotated, Any, Final, Literal

from pydantic.json_schema import GenerateJsonSchema

from standards.choices import (
    Development,
    Distribution,
    LandUse,
    ParticleDistribution,
    Position,
    QualityModel,
    RainfallRecord,
    SoilGroup,
    Source,
    WaterKind,
    WellKind,
)
from standards.drainage import DischargePoint, Junction, Pond, Subcatchment
from standards.sewers import StormSewers
from standards.values import BY_STORM, Amount, MoistureCondition, Name, Part, Percent, Storm, Text, YesNo

FORMAT: Final = "somerset-plan/1"


class Site(Part):
    name: Name | None = None
    acres: Amount | None = None
    disturbed_acres: Amount | None = None
    land_use: LandUse | None = None
    development: Development | None = None
    fueling_or_vehicle_maintenance: YesNo | None = None
    regional_pond_drainage_area: YesNo = False


class Method(Part):
    software: Text | None = None
    distribution: Distribution | None = None
    duration_h: Amount | None = None
    amc: MoistureCondition | None = None
    rainfall_in: Annotated[dict[Storm, Amount], *BY_STORM] | None = None


class Measures(Part):
    emergency_overland_flow: YesNo | None = None
    rate_control_in_easements: YesNo | None = None
    water_quality_facility: YesNo | None = None
    sediment_controls: YesNo | None = None
    petroleum_controls: YesNo | None = None


class QualityArea(Part):
    name: Name
    load_lb: Amount | None = None
    discharged_lb: Amount | None = None
    development: Development | None = None


class WaterQuality(Part):
    model: QualityModel | None = None
    rainfall_record: RainfallRecord | None = None
    particle_distribution: ParticleDistribution | None = None
    areas: list[QualityArea] | None = None
    explanation: Text = ""


class AnnualInfiltration(Part):
    pre_cf: Amount | None = None
    post_cf: Amount | None = None
    reused_cf: Amount = Decimal(0)

    @property
    def is_given(self) -> bool:
        return self.pre_cf is not None or self.post_cf is not None or bool(self.reused_cf)


class TwoYearInfiltration(Part):
    runoff_cf: Amount | None = None
    infiltrated_cf: Amount | None = None
    reused_cf: Amount = Decimal(0)

    @property
    def is_given(self) -> bool:
        return self.runoff_cf is not None or self.infiltrated_cf is not None or bool(self.reused_cf)


class Infiltration(Part):
    annual: AnnualInfiltration = AnnualInfiltration()
    two_year: TwoYearInfiltration = TwoYearInfiltration()
    explanation: Text = ""


class SoilLayer(Part):
    thickness_ft: Amount | None = None
    fines_pct: Percent | None = None


class KarstFeature(Part):
    position: Position | None = None
    distance_ft: Amount | None = None


class Well(Part):
    kind: WellKind | None = None
    distance_ft: Amount | None = None


class InfiltrationDevice(Part):
    name: Name
    location: Text | None = None
    area_sf: Amount | None = None
    depth_ft: Amount | None = None
    soil: SoilGroup | None = None
    rate_in_per_h: Amount | None = None
    sources: list[Source] | None = None
    pretreatment_tss_pct: Percent | None = None
    separation_ft: Amount | None = None
    soil_layers: list[SoilLayer] | None = None
    engineered_media: YesNo = False
    karst: list[KarstFeature] | None = None
    wells: list[Well] | None = None
    contaminated_soil: YesNo | None = None
    no_exposure_certified: YesNo = False


class ProtectiveArea(Part):
    name: Name
    kinds: list[WaterKind] | None = None
    average_width_ft: Amount | None = None
    drainage_acres: Amount | None = None
    enclosed: YesNo = False
    filled: YesNo = False
    impervious_setback_ft: Amount | None = None
    disturbed: YesNo | None = None
    vegetated: YesNo | None = None
    riprap: YesNo = False
    explanation: Text = ""


class OffSiteFacility(Part):
    name: Name
    system_plan_approved: YesNo | None = None
    in_place: YesNo | None = None
    adequately_sized: YesNo | None = None
    maintainer_obligated: YesNo | None = None
    easements_recorded: YesNo | None = None


class Plan(Part):
    format: Literal["somerset-plan/1"]
    site: Site = Site()
    method: Method = Method()
    measures: Measures = Measures()
    discharge_points: list[DischargePoint] | None = None
    subcatchments: list[Subcatchment] | None = None
    ponds: list[Pond] | None = None
    junctions: list[Junction] = []
    water_quality: WaterQuality = WaterQuality()
    infiltration: Infiltration = Infiltration()
    infiltration_devices: list[InfiltrationDevice] | None = None
    protective_areas: list[ProtectiveArea] | None = None
    off_site_facilities: list[OffSiteFacility] | None = None
    storm_sewers: StormSewers = StormSewers()

    def as_data(self) -> dict[str, Any]:
        """Return what was given, and nothing else, ready for JSON."""
        return self.model_dump(mode="json", exclude_unset=True)


class _NumbersAsNumbers(GenerateJsonSchema):
    def encode_default(self, dft: Any) -> Any:
        return float(dft) if isinstance(dft, Decimal) else super().encode_default(dft)


def plan_schema(**options: Any) -> dict[str, Any]:
    return Plan.model_json_schema(schema_generator=_NumbersAsNumbers, **options)
