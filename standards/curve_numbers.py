"""Curve numbers by cover and hydrologic soil group."""

from ordinance.edition import Edition
from standards.choices import CoverType, SoilGroup

IMPERVIOUS_CN = 98
SEALED = (CoverType.IMPERVIOUS, CoverType.WATER)
# TR-55 table 2-2, in good condition.
TR_55 = {
    cover: dict(zip(SoilGroup, numbers, strict=True))
    for cover, numbers in {
        CoverType.MEADOW: (30, 58, 71, 78),
        CoverType.PASTURE: (39, 61, 74, 80),
        CoverType.LAWN: (39, 61, 74, 80),
        CoverType.BRUSH: (30, 48, 65, 73),
        CoverType.WOODS: (30, 55, 70, 77),
        CoverType.WOODS_GRASS: (32, 58, 72, 79),
        CoverType.FARMSTEAD: (59, 74, 82, 86),
    }.items()
}


def good_condition(edition: Edition) -> dict[CoverType, dict[SoilGroup, int]]:
    """Return the curve numbers of land in good condition. Cropland's are Table 1 of 15-8-7(c)(3)c."""
    cropland = (edition.cropland_cn_a, edition.cropland_cn_b, edition.cropland_cn_c, edition.cropland_cn_d)
    return {CoverType.CROPLAND: dict(zip(SoilGroup, cropland, strict=True)), **TR_55}
