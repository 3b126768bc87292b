"""What the technical standards ask of a practice, and the comment for one that falls short."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from string import Formatter

from ordinance.names import section
from standards.design import measures
from standards.design.limits import LIMITS

CITATION = section("6(a)")


@dataclass(frozen=True)
class Criterion:
    """One line of a checklist. With no `measure`, only the drawings can show it."""

    name: str
    title: str
    asks: str  # with its limits named in braces
    comment: str
    measure: Callable[..., measures.Measured] | None = None  # given the practice's shape, and its limits
    table: tuple[str, ...] = ()  # limits besides those that `asks` names

    @property
    def limits(self) -> list[str]:
        return [*(name for _, name, _, _ in Formatter().parse(self.asks) if name), *self.table]


FREEBOARD = Criterion(
    "freeboard",
    "Freeboard",
    "at least {freeboard} over the {flood_storm} level",
    "Raise the top of the bank, or lower the flood level, to give enough freeboard.",
    measures.freeboard,
)
SPILLWAY_USE = Criterion(
    "spillway_use",
    "Spillway's first use",
    "no flow over the spillway in the {outlet_storm} storm",
    "Raise the spillway or enlarge the main outlet, so that the spillway is used only in rare storms.",
    measures.spillway_first_use,
)
SPILLWAY = Criterion(
    "spillway",
    "Spillway",
    "a stable spillway that passes the {flood_storm} storm",
    "Show the spillway, with its capacity, its lining and where its water goes.",
)
SIDE_SLOPES = Criterion(
    "side_slopes",
    "Side slopes",
    "no steeper than {pond_slope}",
    "Flatten the side slopes, or show that steeper ones will be safe, stable and possible to maintain.",
    measures.side_slopes,
)
POOL_SIDES = replace(
    SIDE_SLOPES, asks="no steeper than {pond_slope} above the pool", measure=measures.slopes_above_the_pool
)
POOL_DEPTH = Criterion(
    "pool_depth",
    "Pool depth",
    "a mean depth of at least {pool_depth}",
    "Deepen the permanent pool, so that storms do not stir up what has settled.",
    measures.pool_depth,
)
POOL_AREA = Criterion(
    "pool_area",
    "Pool area",
    "{pool_factor} times the 1-year outflow, over a settling speed of {settling_new} "
    "({settling_redevelopment} for redevelopment)",
    "Enlarge the permanent pool or slow its outflow, or show by a model that it settles enough solids.",
    measures.pool_area,
)
POOL_SUPPLY = Criterion(
    "pool_supply",
    "Land that keeps the pool full",
    "about {pool_acres} or more draining in",
    "Show how the permanent pool will stay full, such as by a liner or a water budget.",
    measures.enough_land,
)
SEDIMENT = Criterion(
    "sediment",
    "Room for sediment",
    "a further {sediment_depth} of depth",
    "Show the depth that is set aside for sediment, below the permanent pool.",
)
SHELF = Criterion(
    "shelf",
    "Safety shelf",
    "at least {shelf_width} wide at {shelf_slope}, with sides below it no steeper than {pool_slope}",
    "Show a safety shelf around the pool, and the slopes below it, on a section.",
)
FLOW_PATH = Criterion(
    "flow_path",
    "Length to width",
    "at least {pool_length}, from inlet to outlet",
    "Lengthen the path from each inlet to the outlet, or add a berm to do so.",
)
FOREBAY = Criterion(
    "forebay",
    "Forebay",
    "{forebay_least} to {forebay_most} of the pool",
    "Show a forebay at each main inlet, with its size and a way in to clean it.",
)
EMPTIES = Criterion(
    "empties",
    "Time to empty",
    "at most {buried_hours}, from full",
    "Reduce the depth of storage or drain it faster, so that it is empty before the next storm.",
    measures.storage_empties,
)
DRY_POND_EMPTIES = replace(
    EMPTIES, asks="at most {dry_pond_hours}, from the {flood_storm} level", measure=measures.dry_pond_empties
)
CELL_EMPTIES = replace(EMPTIES, asks="at most {cell_empty_hours}, from full", measure=measures.cell_empties)
PONDING = Criterion(
    "ponding",
    "Ponding depth",
    "at most {basin_depth} below the overflow",
    "Lower the overflow or spread the water more widely, so that it ponds less deeply.",
    measures.ponding_depth,
)
CELL_PONDING = replace(PONDING, asks="at most {cell_depth} below the overflow")
GARDEN_PONDING = replace(PONDING, asks="at most {garden_depth} below the overflow")
SWALE_PONDING = replace(PONDING, asks="at most {swale_ponding} behind any ditch check", measure=None)
DRAWDOWN = Criterion(
    "drawdown",
    "Drawdown",
    "ponding gone within {basin_hours}",
    "Make the ponding shallower or drain it faster, so that standing water does not kill the plants.",
    measures.drawdown,
)
CELL_DRAWDOWN = replace(DRAWDOWN, asks="ponding gone within {cell_hours}")
BASIN_SIDES = replace(SIDE_SLOPES, asks="no steeper than {basin_slope}")
PRETREATMENT = Criterion(
    "pretreatment",
    "Pretreatment",
    "{pretreatment_residential} of solids removed first on a residential site, and {pretreatment_other} "
    "on any other",
    "Add pretreatment, so that sediment does not seal the floor.",
    measures.pretreatment,
)
DESIGN_RATE = Criterion(
    "design_rate",
    "Design infiltration rate",
    "that of the tightest soil within {tightest_layer} of the bottom",
    "Show the borings at the practice, and take its rate from the tightest layer below it.",
)
BASIN_WIDTH = Criterion(
    "width",
    "Width",
    "at least {basin_width}, or it is a trench",
    "Check its width, which decides whether it is designed as a basin or as a trench.",
    measures.wide_enough,
)
TRENCH_WIDTH = replace(
    BASIN_WIDTH, asks="at most {basin_width}, or it is a basin", measure=measures.narrow_enough
)
HILLSIDE = Criterion(
    "hillside",
    "Slopes below it",
    "{hillside_setback} from any slope over {hillside_slope}, unless that is shown to be stable",
    "Move it back from the slope below, or show that the slope will stay stable.",
)
FOUNDATIONS = Criterion(
    "foundations",
    "Distance from foundations",
    "at least {foundation_setback}",
    "Move it farther from the foundations, and show the distance.",
)
CELL_LAND = Criterion(
    "land",
    "Land that drains to it",
    "at most {cell_acres}",
    "Divide the drainage among more practices, so that less land drains to this one.",
    measures.little_enough_land,
)
SWALE_LAND = replace(CELL_LAND, asks="at most {swale_acres}")
SOIL = Criterion(
    "soil",
    "Engineered soil",
    "at least {soil_depth} deep, and {sand_least} to {sand_most} sand",
    "Give the depth and the mix of the engineered soil on a section.",
)
GARDEN_AREA = Criterion(
    "garden_area",
    "Area",
    "a share of the land that drains to it, by soil and depth",
    "Enlarge the rain garden, or send less runoff to it.",
    measures.garden_area,
    tuple(name for name, limit in LIMITS.items() if limit.group == "rain-gardens" and limit.unit == "%"),
)
VELOCITY = Criterion(
    "velocity",
    "Velocity",
    "at most {swale_velocity} in the {swale_storm} storm",
    "Slow the flow with a wider bottom, a flatter grade or ditch checks.",
    measures.swale_velocity,
)
FLOW_DEPTH = Criterion(
    "flow_depth",
    "Depth of flow",
    "at most {swale_depth} in the {swale_storm} storm",
    "Widen the swale, so that the flow is shallow enough for the grass to filter it.",
    measures.swale_depth,
)
SWALE_CAPACITY = Criterion(
    "capacity",
    "Capacity",
    "the {swale_capacity_storm} storm within its banks",
    "Enlarge it to carry its design storm, or show where the overflow goes safely.",
    measures.swale_capacity,
)
BURIED_CAPACITY = replace(
    SWALE_CAPACITY, asks="the {flood_storm} level below its top", measure=measures.holds_the_flood
)
SWALE_SIDES = replace(SIDE_SLOPES, asks="no steeper than {swale_side}", measure=measures.swale_sides)
GRADE = Criterion(
    "grade",
    "Slope along it",
    "at most {swale_grade}",
    "Flatten the swale's grade, or step it down with ditch checks.",
    measures.swale_grade,
)
SWALE_RATE = replace(DESIGN_RATE, asks="at most {swale_rate} of the soil's static rate")
RUN_ON = Criterion(
    "run_on",
    "Run-on",
    "at most {run_on_roads} from roads and parking, or {run_on_roofs} from roofs",
    "Enlarge the permeable pavement, or send less runoff onto it.",
    measures.run_on,
)
STONE = Criterion(
    "stone",
    "Stone",
    "at least {stone_depth} deep",
    "Deepen the stone under the pavement, and show it on a section.",
    measures.stone_depth,
)
SURFACE = Criterion(
    "surface",
    "Rate through the surface",
    "at least {surface_new} when new, and {surface_used} in service",
    "Specify the pavement's surface, with the rate at which it passes water.",
)
PAVEMENT_SOURCES = Criterion(
    "sources",
    "Where it is used",
    "no industrial storage or loading, fueling or vehicle maintenance, as Technical Standard 1008 says",
    "Keep runoff from industrial, fueling and vehicle maintenance areas off the permeable pavement.",
    measures.pavement_sources,
)
SCOUR = Criterion(
    "scour",
    "Removal and scour",
    "a removal that is modeled for this site, allowing for scour",
    "Show how the separator's removal was modeled, and how large flows pass without scouring it.",
)
ACCESS = Criterion(
    "access",
    "Access",
    "a way in to inspect and clean it",
    "Show how it will be reached for inspection and cleaning.",
)
OWN_STANDARD = Criterion(
    "own_standard",
    "Its technical standard",
    "a design that meets the technical standard of its kind",
    "Say what kind of practice this is, and which technical standard it is designed to.",
)
