"""Every subject of plan data, in the order in which it is easiest to enter."""

from dataclasses import replace

from standards.choices import (
    Development,
    Distribution,
    LandUse,
    ParticleDistribution,
    QualityModel,
    RainfallRecord,
)
from standards.questions import drainage, practices
from standards.questions.base import (
    PRACTICES,
    STORM,
    PlanSubject,
    Table,
    When,
    number,
    one,
    prose,
    text,
    yes_no,
)
from standards.questions.sewers import SEWERS


def _listed(table: Table, intro: str, *rules: str) -> PlanSubject:
    return PlanSubject(table.path, table.title, intro, rules, tables=(table,), listed=True)


SHORTFALL = (
    "Only if the site falls short. The Village then judges whether you have done all that is practicable."
)
_SUBJECTS = (
    PlanSubject(
        "site",
        "Site and land use",
        "These decide which standards apply.",
        (),
        (
            text("site.name", "Site name"),
            number("site.acres", "Whole site", "acres"),
            number("site.disturbed_acres", "Land disturbed", "acres"),
            one("site.land_use", "Land use", LandUse),
            one("site.development", "Kind of development", Development),
            yes_no("site.fueling_or_vehicle_maintenance", "Vehicles will be fueled or maintained here"),
            yes_no("site.regional_pond_drainage_area", "The site drains to a regional pond"),
        ),
    ),
    PlanSubject(
        "method",
        "Model and storms",
        "The Chapter asks for the {storm_hours:long} Type II storm with {moisture_condition}.",
        ("hydrology_method", "rainfall_depth"),
        (
            text("method.software", "Modeling software"),
            one("method.distribution", "Rainfall distribution", Distribution),
            number("method.duration_h", "Storm duration", "hours"),
            number("method.amc", "Antecedent moisture condition", hint="1, 2 or 3."),
        ),
        (Table("storms", "Rainfall", "storm", (STORM, number("method.rainfall_in.*", "Depth", "in"))),),
    ),
    PlanSubject(
        "measures",
        "General measures",
        "Say what the design includes.",
        ("emergency_overflow", "easements", "water_quality_facility", "sediment_controls", "petroleum_sheen"),
        (
            yes_no("measures.emergency_overland_flow", "Every facility has an emergency overland flow route"),
            yes_no("measures.rate_control_in_easements", "Every rate control facility is in an easement"),
            yes_no("measures.water_quality_facility", "There is a water quality facility"),
            yes_no("measures.sediment_controls", "There are controls for tracking, dewatering and inlets"),
            yes_no(
                "measures.petroleum_controls",
                "There are controls for petroleum",
                when=When("site.fueling_or_vehicle_maintenance", (True, None)),
            ),
        ),
    ),
    _listed(
        drainage.DISCHARGE_POINTS,
        "Each place where runoff leaves the site, with the flows that your model gives there.",
        "peak_flow",
        "runoff_volume",
    ),
    replace(
        _listed(
            drainage.JUNCTIONS,
            "Pipes and channels that your model routes, and links where flows meet, which need no sizes. "
            "Most plans have none.",
        ),
        title="Pipes, channels and junctions",
        optional=True,
    ),
    PlanSubject(
        PRACTICES,
        "Practices",
        "Each pond, basin, swale or other practice, and any structure that your model routes as a pond. "
        "Start with the one farthest downstream, so that you can say where each drains.",
        (
            *("practice_kind", "recomputed_hydrology", "outlet_routes", "device_model", "drawdown"),
            *("infiltration_data", "pretreatment", "infiltration_source", "karst_setback"),
            *("groundwater_separation", "well_setback", "contaminated_soil", "soil_filter"),
        ),
        tables=(drainage.PONDS, practices.DEVICES),
        listed=True,
    ),
    _listed(
        drainage.SUBCATCHMENTS,
        "Each drainage area of your model, both before and after development.",
        "pre_development_cn",
        "curve_numbers",
        "area_balance",
        "site_land",
        "recomputed_hydrology",
    ),
    PlanSubject(
        "water_quality",
        "Water quality",
        "Total suspended solids in an average year, from your water quality model.",
        ("tss_reduction", "tss_model", "solids_claim", "recomputed_average_year"),
        (
            one("water_quality.model", "Water quality model", QualityModel),
            one("water_quality.rainfall_record", "Rainfall record", RainfallRecord),
            one("water_quality.particle_distribution", "Particle distribution", ParticleDistribution),
            prose("water_quality.explanation", "Why more solids cannot be removed", SHORTFALL),
        ),
        (practices.QUALITY_AREAS,),
    ),
    PlanSubject(
        "infiltration",
        "Infiltration volume",
        "Give the annual figures, the {infiltration_storm} figures, or both. Meeting either test is enough.",
        ("infiltration_volume", "infiltration_claim", "recomputed_infiltration", "annual_claim"),
        (
            number("infiltration.annual.pre_cf", "Annual infiltration before development", "cu ft"),
            number("infiltration.annual.post_cf", "Annual infiltration after development", "cu ft"),
            number("infiltration.annual.reused_cf", "Annual runoff reused", "cu ft"),
            number(
                "infiltration.two_year.runoff_cf", "{infiltration_storm} runoff after development", "cu ft"
            ),
            number(
                "infiltration.two_year.infiltrated_cf", "{infiltration_storm} runoff infiltrated", "cu ft"
            ),
            number("infiltration.two_year.reused_cf", "{infiltration_storm} runoff reused", "cu ft"),
            prose("infiltration.explanation", "Why more cannot be infiltrated", SHORTFALL),
        ),
    ),
    _listed(
        practices.PROTECTIVE_AREAS,
        "Land along each lake, stream, wetland or large channel on or beside the site.",
        "protective_width",
        "protective_cover",
    ),
    _listed(
        practices.OFF_SITE, "Facilities elsewhere on which the plan relies. Most plans have none.", "off_site"
    ),
    SEWERS,
)
SUBJECTS = {subject.key: subject for subject in _SUBJECTS}
QUESTIONS = tuple(question for subject in _SUBJECTS for question in subject.questions)
TABLES = tuple(table for subject in _SUBJECTS for table in subject.tables)
