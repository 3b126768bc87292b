"""The design checks that can be computed. Each sets a practice's figure against the limits that it names."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from math import inf
from typing import NamedTuple

from standards.choices import Development, LandUse, OutletType, SoilGroup, Source
from standards.design.limits import Limit
from standards.design.shapes import Shape
from standards.findings import figure, listed
from standards.hydrology.gaps import CannotCompute, Unknown, known, number
from standards.hydrology.timeline import SQ_FT_AN_ACRE
from standards.rules.land import acres_of, covers_of, impervious_acres

POOL_STORM, NEXT_STORM = "1", "2"  # the first sizes a pool, whichever storms the Chapter names
ALL_BUT_DRY_FT = Decimal("0.1")  # an opening never passes the last of the water
MIDDLE_GARDEN_IN, DEEP_GARDEN_IN = 6, 8  # where the columns of the rain garden table start
GARDEN_SOILS = dict(zip(SoilGroup, ("sandy", "silty", "clayey", "clayey"), strict=True))
BARRED_FROM_PAVEMENT = (Source.TIER1_INDUSTRIAL, Source.TIER2_STORAGE_LOADING, Source.FUELING_OR_MAINTENANCE)


class Measured(NamedTuple):
    is_within: bool | None  # None: the figure does not settle it
    provided: str


def rounded(value: float | Decimal, places: int, rounding: str) -> Decimal:
    """Round a figure one way, so that one just past its limit never prints as within it."""
    scale = 10**places
    return (Decimal(f"{value:.6f}") * scale).to_integral_value(rounding) / scale + 0


def at_least(value: float | Decimal, limit: Limit, detail: str = "", places: int = 2) -> Measured:
    shown = rounded(value, places, ROUND_FLOOR)
    return Measured(shown >= limit.figure, limit.with_unit(shown) + detail)


def at_most(value: float | Decimal, limit: Limit, detail: str = "", places: int = 2) -> Measured:
    shown = rounded(value, places, ROUND_CEILING)
    return Measured(shown <= limit.figure, limit.with_unit(shown) + detail)


def _within_hours(hours: float, limit: Limit) -> Measured:
    return Measured(False, "no outlet drains it") if hours == inf else at_most(hours, limit, places=1)


def _feet(level: float | Decimal) -> str:
    return f"{level:,.2f} ft"


def freeboard(shape: Shape, least: Limit, flood: Limit) -> Measured:
    level, top = round(shape.level_in(flood.storm), 2), float(shape.top)
    if level > top:
        return Measured(False, f"none: the water rises to {_feet(level)}, above its top at {_feet(top)}")
    return at_least(top - level, least, f", from {_feet(level)} to its top at {_feet(top)}")


def holds_the_flood(shape: Shape, flood: Limit) -> Measured:
    level = round(shape.level_in(flood.storm), 2)
    return Measured(
        level <= float(shape.top), f"a level of {_feet(level)}, and its top at {_feet(shape.top)}"
    )


def spillway_first_use(shape: Shape, storm: Limit) -> Measured:
    crest, level = float(shape.spillway), round(shape.level_in(storm.storm), 2)
    storms = sorted(shape.site.plan.method.rainfall_in or {}, key=float)
    first = next((years for years in storms if round(shape.level_in(years), 2) > crest), None)
    use = f"first used in the {first}-year storm" if first else "not used in any of the plan's storms"
    levels = f"its crest is at {_feet(crest)}, and the {storm} level at {_feet(level)}"
    return Measured(level <= crest, f"{use}: {levels}")


def pool_depth(shape: Shape, least: Limit) -> Measured:
    if not shape.pool_cf:
        return Measured(False, "no water is held below its lowest outlet")
    area_sf = known(shape.area_at(shape.pool_level) or None, "its area at the pool's level")
    return at_least(
        shape.pool_cf / area_sf, least, f", from {shape.pool_cf:,.0f} cu ft over {area_sf:,.0f} sq ft"
    )


def pool_area(shape: Shape, factor: Limit, new: Limit, redevelopment: Limit) -> Measured:
    """Size the pool by its 1-year outflow. A pool that suffices in the 2-year storm suffices in that too."""
    plan, area_sf = shape.site.plan, round(shape.area_at(shape.pool_level))
    if not shape.pool_cf:
        return Measured(False, "no water is held below its lowest outlet")
    storm = POOL_STORM if POOL_STORM in (plan.method.rainfall_in or {}) else NEXT_STORM
    speed = redevelopment if plan.site.development is Development.REDEVELOPMENT else new
    peak_cfs = shape.in_storm(storm).peak_cfs
    needed_sf = round(float(factor.figure / speed.figure) * peak_cfs)
    words = f"{area_sf:,} sq ft, where the {storm}-year outflow of {peak_cfs:,.2f} cfs needs {needed_sf:,}"
    if area_sf >= needed_sf:
        return Measured(True, words)
    if storm != POOL_STORM:
        return Measured(None, f"{words}. State the depth of the {POOL_STORM}-year storm, which needs less")
    return Measured(False if plan.site.development else None, words)


def _side_slopes(shape: Shape, least: Limit, above: Decimal) -> Measured:
    run, is_known = shape.steepest_side(above)
    if is_known:
        return at_least(round(run, 2), least, " at the steepest stage")
    best = at_least(round(run, 1), least, " at best, by its areas")
    return Measured(None, f"{best.provided}. The slope depends on its outline") if best.is_within else best


def side_slopes(shape: Shape, least: Limit) -> Measured:
    return _side_slopes(shape, least, shape.ground)


def slopes_above_the_pool(shape: Shape, least: Limit) -> Measured:
    return _side_slopes(shape, least, shape.pool_level)


def _acres_above(shape: Shape) -> Decimal:
    return acres_of(covers_of(shape.site.land_above(shape.practice.name)))


def enough_land(shape: Shape, least: Limit) -> Measured:
    return at_least(_acres_above(shape), least)


def little_enough_land(shape: Shape, most: Limit) -> Measured:
    return at_most(_acres_above(shape), most)


def dry_pond_empties(shape: Shape, most: Limit, flood: Limit) -> Measured:
    level = Decimal(f"{shape.level_in(flood.storm):.2f}")
    return _within_hours(shape.hours_to_fall(level, shape.storage.bottom + ALL_BUT_DRY_FT), most)


def _ponding_in(shape: Shape) -> Decimal:
    if shape.practice.pond is None:
        return 12 * known(shape.device.depth_ft, "its depth")
    return 12 * (shape.overflow - shape.ground)


def ponding_depth(shape: Shape, most: Limit) -> Measured:
    return at_most(_ponding_in(shape), most, places=1)


def _soaks_in_the_model(shape: Shape) -> bool:
    return bool(shape.practice.pond) and any(
        outlet.type is OutletType.EXFILTRATION for outlet in shape.outlets
    )


def drawdown(shape: Shape, most: Limit) -> Measured:
    """Time the ponding through the model's outlets, or else at its device's rate."""
    if _soaks_in_the_model(shape):
        return _within_hours(shape.hours_to_fall(shape.overflow, shape.ground), most)
    rate = number(shape.device.rate_in_per_h, "its infiltration rate")
    return _within_hours(float(_ponding_in(shape)) / rate if rate else inf, most)


def storage_empties(shape: Shape, most: Limit) -> Measured:
    """Time all its storage, from full. With no model of it, its device's depth is taken as water."""
    if shape.practice.pond is None:
        return drawdown(shape, most)
    bottom = shape.storage.bottom
    if _soaks_in_the_model(shape):
        return _within_hours(shape.hours_to_fall(shape.top, bottom), most)
    if shape.practice.device:
        raise CannotCompute("Its model leaves out the water that soaks away.")
    return _within_hours(shape.hours_to_fall(shape.top, bottom + ALL_BUT_DRY_FT), most)


def _buried_ft(shape: Shape) -> float:
    if not shape.buried_ft:
        raise CannotCompute("Its model has no layer of soil or stone.")
    return shape.buried_ft


def cell_empties(shape: Shape, most: Limit) -> Measured:
    _buried_ft(shape)
    return storage_empties(shape, most)


def stone_depth(shape: Shape, least: Limit) -> Measured:
    return at_least(12 * _buried_ft(shape), least, places=1)


def pretreatment(shape: Shape, residential: Limit, other: Limit) -> Measured:
    if (sources := shape.device.sources) and set(sources) <= {Source.ROOF}:
        return Measured(None, "only roofs drain to it, which may need none")
    removed = known(shape.device.pretreatment_tss_pct, "the share of solids that pretreatment removes")
    use = known(shape.site.plan.site.land_use, "the site's land use")
    return at_least(removed, residential if use is LandUse.RESIDENTIAL else other)


def _width_ft(shape: Shape) -> Decimal:
    beds = [volume for volume in shape.pond.storage if not volume.inside]
    widths = [min(bed.width_ft, bed.length_ft) for bed in beds if bed.width_ft and bed.length_ft]
    if not widths or len(widths) < len(beds):
        raise CannotCompute("The plan data gives no width.")
    return max(widths)


def wide_enough(shape: Shape, least: Limit) -> Measured:
    return at_least(_width_ft(shape), least)


def narrow_enough(shape: Shape, most: Limit) -> Measured:
    return at_most(_width_ft(shape), most)


def _area_sf(shape: Shape) -> float:
    device = shape.practice.device
    area_sf = float(device.area_sf) if device and device.area_sf else shape.storage.floor_sf
    return known(area_sf or None, "its area")


def _impervious_sf_above(shape: Shape) -> float:
    acres = impervious_acres(shape.site.land_above(shape.practice.name))
    return SQ_FT_AN_ACRE * number(acres, "the cover of all the land that drains to it")


def garden_area(shape: Shape, *table: Limit) -> Measured:
    """Size a rain garden as one near the downspout. One far from it may be smaller, and drains lawn too."""
    soil, depth_in = GARDEN_SOILS[known(shape.device.soil, "its soil group")], _ponding_in(shape)
    column = "deep" if depth_in >= DEEP_GARDEN_IN else "middle" if depth_in >= MIDDLE_GARDEN_IN else "shallow"
    by_name = {limit.name: limit for limit in table}
    near, far = by_name[f"garden_{soil}_{column}"], by_name[f"garden_{soil}_far"]
    if not (drained_sf := SQ_FT_AN_ACRE * float(_acres_above(shape))):
        raise Unknown("the acres of the land that drains to it")
    share = 100 * _area_sf(shape) / drained_sf
    detail = f" of what drains to it, where {soil} soil needs {near} near the downspout and {far} far from it"
    as_near, as_far = (at_least(share, limit, detail, places=1) for limit in (near, far))
    return Measured(as_near.is_within if as_near.is_within == as_far.is_within else None, as_near.provided)


def _channel_flow(shape: Shape, storm: str) -> tuple[float, float]:
    """Return the greatest depth and velocity in a swale."""
    known(shape.reach.depth_ft, "its depth as an open channel")
    result = shape.in_storm(storm)
    if result.peak_depth_ft is None or result.peak_fps is None:
        raise CannotCompute("The portal did not route it as a channel.")
    return result.peak_depth_ft, result.peak_fps


def swale_velocity(shape: Shape, most: Limit, storm: Limit) -> Measured:
    return at_most(_channel_flow(shape, storm.storm)[1], most)


def swale_depth(shape: Shape, most: Limit, storm: Limit) -> Measured:
    return at_most(12 * _channel_flow(shape, storm.storm)[0], most, places=1)


def swale_capacity(shape: Shape, storm: Limit) -> Measured:
    depth = rounded(_channel_flow(shape, storm.storm)[0], 2, ROUND_CEILING)
    banks = known(shape.reach.depth_ft, "its depth")
    return Measured(
        depth <= banks, f"a flow {figure(depth, 'ft')} deep, in a swale {figure(banks, 'ft')} deep"
    )


def swale_sides(shape: Shape, least: Limit) -> Measured:
    return at_least(known(shape.reach.side_slope, "its side slope"), least)


def swale_grade(shape: Shape, most: Limit) -> Measured:
    return at_most(100 * known(shape.reach.slope, "its slope"), most)


def run_on(shape: Shape, roads: Limit, roofs: Limit) -> Measured:
    """Weigh the impervious land above the pavement, which may or may not count the pavement itself."""
    sources = shape.practice.device and shape.practice.device.sources
    is_from_roofs = bool(sources) and set(sources or ()) <= {Source.ROOF, Source.LAWN}
    ratio = _impervious_sf_above(shape) / _area_sf(shape)
    if (whole := at_most(ratio, roofs if is_from_roofs else roads, " at most")).is_within:
        return whole
    others = at_most(max(ratio - 1, 0), roofs if is_from_roofs or not sources else roads)
    if not others.is_within:
        return Measured(False, f"{others.provided}, leaving out its own area")
    doubt = "" if sources else ". The plan data does not say whether that is from roofs"
    return Measured(None, f"{others.provided}, if its own area is among the impervious covers{doubt}")


def pavement_sources(shape: Shape) -> Measured:
    if shape.practice.device is None:
        raise CannotCompute("Nothing soaks away from it, so the plan data does not list what drains to it.")
    sources = known(shape.device.sources or None, "what drains to it")
    named = [source for source in sources if source in BARRED_FROM_PAVEMENT]
    return Measured(not named, f"runoff from: {listed(source.label.lower() for source in named or sources)}")
