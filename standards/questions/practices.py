"""The questions about water quality, infiltration devices, protective areas and off-site facilities."""

from standards.choices import Development, Position, SoilGroup, Source, WaterKind, WellKind
from standards.questions.base import NAME, Table, When, number, one, prose, several, text, yes_no

QUALITY_AREAS = Table(
    "water_quality.areas",
    "Water quality areas",
    "area",
    (
        NAME,
        number("load_lb", "Load with no controls", "lb a year"),
        number("discharged_lb", "Load discharged", "lb a year"),
        one("development", "Development", Development, "Only if not the same as the site's."),
    ),
)

MODELED = "Not needed if it has a kind, stages and outlets, which say this."
DEVICES = Table(
    "infiltration_devices",
    "Infiltration devices",
    "infiltration device",
    (
        NAME,
        text("location", "Location"),
        number("area_sf", "Area", "sq ft", MODELED),
        number("depth_ft", "Depth", "ft", MODELED),
        one("soil", "Soil group", SoilGroup),
        number("rate_in_per_h", "Infiltration rate", "in/h", MODELED),
        several("sources", "Takes runoff from", Source),
        number(
            "pretreatment_tss_pct",
            "Solids removed by pretreatment",
            "%",
            when=When("sources", (Source.PARKING, Source.ROAD, Source.RESIDENTIAL_ARTERIAL)),
        ),
        yes_no(
            "no_exposure_certified",
            "Has a no-exposure certification",
            when=When("sources", (Source.TIER1_INDUSTRIAL, Source.TIER2_STORAGE_LOADING)),
        ),
        number(
            "separation_ft",
            "Separation from groundwater or bedrock",
            "ft",
            "From the device's bottom to whichever is nearer.",
        ),
        yes_no("engineered_media", "Uses engineered filter media"),
        yes_no("contaminated_soil", "Soil is contaminated"),
    ),
    (
        Table(
            "soil_layers",
            "Soil layers",
            "layer",
            (number("thickness_ft", "Thickness", "ft"), number("fines_pct", "Fines", "%")),
            asks_any="Has soil layers below it",
            hint="From the device's bottom down.",
        ),
        Table(
            "karst",
            "Karst features",
            "karst feature",
            (one("position", "The device is", Position), number("distance_ft", "Distance", "ft")),
            asks_any="Has karst features nearby",
            hint="Any within {karst_upgradient_ft} upgradient or {karst_downgradient_ft} downgradient.",
        ),
        Table(
            "wells",
            "Wells",
            "well",
            (one("kind", "Kind of well", WellKind), number("distance_ft", "Distance", "ft")),
            asks_any="Has wells nearby",
            hint="Any community well within {community_well_ft}, or private well within {private_well_ft}.",
        ),
    ),
    asks_any="There are infiltration devices",
)

WETLANDS = tuple(kind for kind in WaterKind if "wetland" in kind)
DISTURBED = When("disturbed", (True,))
PROTECTIVE_AREAS = Table(
    "protective_areas",
    "Protective areas",
    "protective area",
    (
        NAME,
        several("kinds", "Kind of water", WaterKind),
        number(
            "average_width_ft",
            "Wetland's average width",
            "ft",
            when=When("kinds", (WaterKind.LESS_SUSCEPTIBLE_WETLAND,)),
        ),
        number(
            "drainage_acres",
            "Area that the channel drains",
            "acres",
            when=When("kinds", (WaterKind.CHANNEL,)),
        ),
        yes_no(
            "enclosed",
            "Enclosed in a pipe",
            when=When("kinds", (WaterKind.STREAM, WaterKind.CHANNEL, WaterKind.OUTSTANDING_OR_EXCEPTIONAL)),
        ),
        yes_no("filled", "Wholly and lawfully filled", when=When("kinds", WETLANDS)),
        number("impervious_setback_ft", "Distance to the nearest impervious surface", "ft"),
        yes_no("disturbed", "Land in it will be disturbed"),
        yes_no(
            "vegetated",
            "Disturbed ground will be vegetated",
            "All that is not paved or riprapped.",
            DISTURBED,
        ),
        yes_no("riprap", "Riprap will be used", when=DISTURBED),
        prose("explanation", "Explanation", "Why it must be disturbed or paved, if it must."),
    ),
    asks_any="There are protective areas",
)

OFF_SITE = Table(
    "off_site_facilities",
    "Off-site facilities",
    "off-site facility",
    (
        NAME,
        yes_no("system_plan_approved", "Part of an approved storm water system plan"),
        yes_no("in_place", "Already in place"),
        yes_no("adequately_sized", "Sized to meet the standards for this site"),
        yes_no("maintainer_obligated", "Someone is legally bound to maintain it"),
        yes_no("easements_recorded", "Its easements are recorded"),
    ),
    asks_any="There are off-site facilities",
)
