"""The words that plan data may use, each with the label that people read."""

from enum import StrEnum
from typing import Self


class Choice(StrEnum):
    label: str

    def __new__(cls, value: str, label: str = "") -> Self:
        member = str.__new__(cls, value)
        member._value_ = value
        member.label = label or value.replace("_", " ").capitalize()
        return member

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        typed = value.strip().casefold() if isinstance(value, str) else None
        return next((member for member in cls if member.value.casefold() == typed), None)


class LandUse(Choice):
    RESIDENTIAL = "residential"
    COMMERCIAL = "commercial"
    INDUSTRIAL = "industrial"
    INSTITUTIONAL = "institutional"
    MIXED = "mixed"
    OTHER = "other"


class Development(Choice):
    NEW = "new", "New development"
    INFILL = "infill", "In-fill"
    REDEVELOPMENT = "redevelopment"


class Distribution(Choice):
    TYPE_II = "type_ii", "Type II"
    MSE3 = "mse3", "MSE3"
    MSE4 = "mse4", "MSE4"
    OTHER = "other", "Another distribution"


class Stage(Choice):
    PRE = "pre", "Before development"
    POST = "post", "After development"


class Weighting(Choice):
    WEIGHTED_CN = "weighted_cn", "Weighted curve number"
    WEIGHTED_RUNOFF = "weighted_runoff"


class SoilGroup(Choice):
    A = "A"
    B = "B"
    C = "C"
    D = "D"


class CoverType(Choice):
    CROPLAND = "cropland"
    MEADOW = "meadow"
    PASTURE = "pasture"
    LAWN = "lawn"
    BRUSH = "brush"
    WOODS = "woods"
    WOODS_GRASS = "woods_grass", "Woods and grass"
    FARMSTEAD = "farmstead"
    IMPERVIOUS = "impervious"
    WATER = "water"
    OTHER = "other"


class FlowType(Choice):
    SHEET = "sheet", "Sheet flow"
    SHALLOW = "shallow", "Shallow concentrated flow"
    CHANNEL = "channel", "Channel flow"


class OutletType(Choice):
    ORIFICE = "orifice"
    RISER = "riser"
    WEIR = "weir"
    V_NOTCH = "v_notch", "V-notch weir"
    CULVERT = "culvert"
    RATING = "rating", "Rating table"
    EXFILTRATION = "exfiltration"


class CulvertShape(Choice):
    ROUND = "round"
    BOX = "box"
    ARCH = "arch"
    ELLIPSE = "ellipse"


class PracticeKind(Choice):
    WET_POND = "wet_pond"
    DRY_POND = "dry_pond"
    INFILTRATION_BASIN = "infiltration_basin"
    INFILTRATION_TRENCH = "infiltration_trench"
    BIORETENTION = "bioretention"
    RAIN_GARDEN = "rain_garden"
    PERMEABLE_PAVEMENT = "permeable_pavement"
    UNDERGROUND = "underground", "Underground storage"
    SEPARATOR = "separator"
    SWALE = "swale"
    STRUCTURE = "structure", "Structure that treats nothing"


class SoakedArea(Choice):
    SURFACE = "surface", "Surface area"
    WETTED = "wetted", "Wetted area"
    HORIZONTAL = "horizontal", "Horizontal area"


class VolumeType(Choice):
    STAGES = "stages", "Table of stages"
    PRISMATOID = "prismatoid", "Box or prismatoid"
    CYLINDER = "cylinder", "Upright cylinder or cone"
    PIPE = "pipe", "Round pipe"
    CHAMBER = "chamber", "Arched chamber"


class SliceShape(Choice):
    PRISMATIC = "prismatic"
    CONIC = "conic", "Conic or irregular"


class QualityModel(Choice):
    P8 = "p8", "P8"
    WINSLAMM = "winslamm", "WinSLAMM"
    OTHER = "other", "Another model"


class RainfallRecord(Choice):
    MINNEAPOLIS_1959 = "minneapolis_1959", "Minneapolis 1959"
    OTHER = "other", "Another rainfall record"


class ParticleDistribution(Choice):
    NURP50 = "nurp50", "NURP50"
    OTHER = "other", "Another particle distribution"


class Source(Choice):
    ROOF = "roof"
    LAWN = "lawn"
    PARKING = "parking"
    ROAD = "road"
    RESIDENTIAL_ARTERIAL = "residential_arterial", "Residential arterial road"
    TIER1_INDUSTRIAL = "tier1_industrial", "Tier 1 industrial facility"
    TIER2_STORAGE_LOADING = "tier2_storage_loading", "Tier 2 storage or loading area"
    FUELING_OR_MAINTENANCE = "fueling_or_maintenance", "Fueling or vehicle maintenance area"


class Position(Choice):
    UPGRADIENT = "upgradient"
    DOWNGRADIENT = "downgradient"


class WellKind(Choice):
    COMMUNITY = "community", "Community well"
    PRIVATE = "private", "Private well"


class WaterKind(Choice):
    OUTSTANDING_OR_EXCEPTIONAL = "outstanding_or_exceptional", "Outstanding or exceptional resource water"
    SPECIAL_INTEREST_WETLAND = "special_interest_wetland", "Wetland of special natural resource interest"
    STREAM = "stream"
    LAKE = "lake"
    HIGHLY_SUSCEPTIBLE_WETLAND = "highly_susceptible_wetland"
    LESS_SUSCEPTIBLE_WETLAND = "less_susceptible_wetland"
    OTHER_WETLAND = "other_wetland"
    CHANNEL = "channel", "Concentrated flow channel"
