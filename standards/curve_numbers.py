"""Curve numbers by cover and hydrologic soil group."""

from standards.choices import CoverType, SoilGroup

IMPERVIOUS_CN = 98
SEALED = (CoverType.IMPERVIOUS, CoverType.WATER)
# Cropland is Table 1 of 15-8-7(c)(3)c. The rest are TR-55 table 2-2, in good condition.
GOOD_CONDITION = {
    cover: dict(zip(SoilGroup, numbers, strict=True))
    for cover, numbers in {
        CoverType.CROPLAND: (56, 70, 79, 83),
        CoverType.MEADOW: (30, 58, 71, 78),
        CoverType.PASTURE: (39, 61, 74, 80),
        CoverType.LAWN: (39, 61, 74, 80),
        CoverType.BRUSH: (30, 48, 65, 73),
        CoverType.WOODS: (30, 55, 70, 77),
        CoverType.WOODS_GRASS: (32, 58, 72, 79),
        CoverType.FARMSTEAD: (59, 74, 82, 86),
    }.items()
}
