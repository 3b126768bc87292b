"""A SWMM storage unit's stages and seepage."""

from math import pi

import numpy as np

from standards.importers.notes import Notes
from standards.importers.swmm.model import Data, Line, Model, NotUnderstood

Areas = list[tuple[float, float]]  # depths and areas, in the model's own units
# The shares of its depth at which a curved shape gets a stage. They are closest where it holds least.
CURVED = (np.linspace(0, 1, 21) ** 1.5).tolist()
MM_AN_INCH = 25.4


def storage_of(model: Model, unit: Line, links: list[Line], notes: Notes) -> Data:
    """Return the pond's stages up to its MaxDepth. `links` are all those that join it."""
    deep = _depth(model, unit, links)
    if deep * model.feet < 0.01:
        raise NotUnderstood("its storage, which has no depth")
    areas = _tabular(model.curve(unit.word(5)), deep) if unit.word(4) == "TABULAR" else _shaped(unit, deep)
    if any(not 0 <= area < 1e10 for _, area in areas):
        raise NotUnderstood("its storage, which has an area that is negative or beyond belief")
    by_level = {
        round((unit.figure(1) + depth) * model.feet, 3): round(area * model.feet**2, 1)
        for depth, area in areas
    }
    stages = [{"elevation_ft": level, "area_sf": area} for level, area in by_level.items()]
    if unit.figure(_after_the_shape(unit), 0) > 0:
        notes.assume("its surcharge depth is left out, so water above its top is flagged")
    if not any(by_level.values()):
        return {"volumes": [], "flood_elevation_ft": stages[-1]["elevation_ft"]}
    # Only a volume may close at its top, as a pipe does.
    return {"stages": stages} if stages[-1]["area_sf"] else {"volumes": [{"stages": stages}]}


def seepage_of(model: Model, unit: Line, notes: Notes) -> list[Data]:
    """Return the pond's exfiltration, if any. One figure is a rate. Of three, the rate is the second."""
    first = _after_the_shape(unit) + 2
    rate = unit.figure(first + (len(unit.words) > first + 1), 0) / (MM_AN_INCH if model.is_metric else 1)
    if rate <= 0:
        return []
    if unit.figure(first + 2, 0):
        notes.assume("water soaks away at the soil's saturated rate, with nothing added for dry soil")
    return [{"type": "exfiltration", "rate_in_per_h": round(rate, 4)}]


def _after_the_shape(unit: Line) -> int:
    """Return the place of the unit's surcharge depth, which its evaporation and seepage follow."""
    return 6 if unit.word(4) == "TABULAR" else 8


def _depth(model: Model, unit: Line, links: list[Line]) -> float:
    """Return the unit's MaxDepth. SWMM deepens one that can surcharge to the crown of its highest link."""
    deep = unit.figure(2)
    if unit.figure(_after_the_shape(unit), 0) <= 0:
        return deep
    for link in links:
        end, section = 1 if link.word(1) == unit.word(0) else 2, model.cross_sections.get(link.word(0))
        is_upright = link.section == "CONDUITS" or (end == 1 and link.word(3) != "BOTTOM")
        if section and is_upright and section.word(1) not in ("IRREGULAR", "STREET"):
            deep = max(deep, model.invert_ft(link, end) / model.feet - unit.figure(1) + section.figure(2))
    return deep


def _tabular(points: Areas, deep: float) -> Areas:
    """Cut the curve at the unit's depth, or carry its last slope on to that depth, as SWMM does."""
    curve = [(0.0, 0.0), *points] if points[0][0] > 0 else list(points)
    last, last_area = curve[-1]
    if last < deep:
        slope = (last_area - points[-2][1]) / (last - points[-2][0]) if len(points) > 1 else 0
        if last_area + slope * (deep - last) < 0 < last_area:
            curve.append((last - last_area / slope, 0))
        curve.append((deep, max(last_area + slope * (deep - last), 0)))
    depths, areas = zip(*curve, strict=True)
    levels = [0, *(depth for depth in depths if 0 < depth < deep), deep]
    return list(zip(levels, np.interp(levels, depths, areas).tolist(), strict=True))


def _shaped(unit: Line, deep: float) -> Areas:
    terms = _terms(unit)
    is_straight = all(power in (0, 1) or not factor for factor, power in terms)
    depths = [deep * share for share in ((0, 1) if is_straight else CURVED)]
    return [(depth, sum(factor * depth**power for factor, power in terms)) for depth in depths]


def _terms(unit: Line) -> list[tuple[float, float]]:
    """Return the unit's area as a sum of terms, each a factor and a power of the depth."""
    first, second, third = (unit.figure(at, 0) for at in (5, 6, 7))
    ellipse = pi / 4 * first * second
    match unit.word(4):
        case "FUNCTIONAL" if 0 <= second < 10:
            return [(first, second), (third, 0)]
        case "CYLINDRICAL":
            return [(ellipse, 0)]
        case "CONICAL" if first > 0:
            return [(ellipse, 0), (pi * second * third, 1), (pi * second / first * third**2, 2)]
        case "PARABOLIC" | "PARABOLOID" if third > 0:
            return [(ellipse / third, 1)]
        case "PYRAMIDAL":
            return [(first * second, 0), (2 * (first + second) * third, 1), (4 * third**2, 2)]
    raise NotUnderstood(f"the shape of its storage, {unit.word(4)[:40]}")
