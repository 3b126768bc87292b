"""The questions about where water goes."""

from typing import Any

from standards.choices import CoverType, FlowType, OutletType, SoilGroup, Stage, Weighting
from standards.drainage import FLOW_FIELDS, OUTLET_FIELDS
from standards.questions.shapes import NAME, STORM, Table, When, number, one, text, yes_no


def _for(fields: dict[Any, tuple[str, ...]], name: str) -> When:
    return When("type", tuple(kind for kind, takes in fields.items() if name in takes))


NODE = (NAME, one("stage", "Before or after", Stage), text("drains_to", "Drains to"))

CLAIMS = Table(
    "claims",
    "Claimed flows",
    "storm",
    (
        STORM,
        number("pre.*.peak_cfs", "Peak before", "cfs"),
        number("pre.*.volume_acft", "Volume before", "acre-ft"),
        number("post.*.peak_cfs", "Peak after", "cfs"),
        number("post.*.volume_acft", "Volume after", "acre-ft"),
    ),
    hint="From your model, before and after development.",
)
DISCHARGE_POINTS = Table(
    "discharge_points",
    "Discharge points",
    "discharge point",
    (
        NAME,
        yes_no(
            "positive_outlet",
            "Has a positive outlet",
            "Answer no if the water ends in a depression with no outlet near its base. Soaking away is not "
            "an outlet.",
        ),
    ),
    (CLAIMS,),
)

COVERS = Table(
    "covers",
    "Covers",
    "cover",
    (
        one("cover", "Cover", CoverType),
        one("soil", "Soil group", SoilGroup),
        number("acres", "Area", "acres"),
        number("cn", "Curve number"),
    ),
)
FLOW_PATH = Table(
    "flow_path",
    "Flow paths",
    "segment",
    (
        one("type", "Type of flow", FlowType),
        number("length_ft", "Length", "ft"),
        number("slope", "Slope", "ft/ft"),
        number("n", "Manning's n", when=_for(FLOW_FIELDS, "n")),
        yes_no("paved", "Paved", when=_for(FLOW_FIELDS, "paved")),
        number("area_sf", "Flow area", "sq ft", when=_for(FLOW_FIELDS, "area_sf")),
        number(
            "wetted_perimeter_ft", "Wetted perimeter", "ft", when=_for(FLOW_FIELDS, "wetted_perimeter_ft")
        ),
    ),
    when=When("tc_min", (None,)),
    hint="Only if you give no time of concentration. The portal works it out from these.",
)
SUBCATCHMENTS = Table(
    "subcatchments",
    "Subcatchments",
    "subcatchment",
    (
        *NODE,
        number("tc_min", "Time of concentration", "min", "Leave it empty to give the flow path instead."),
        one("weighting", "Weighting", Weighting, "If you do not say, the curve number is weighted."),
    ),
    (COVERS, FLOW_PATH),
)

STAGES = Table(
    "stages",
    "Pond stages",
    "stage",
    (
        number("elevation_ft", "Elevation", "ft"),
        number("area_sf", "Surface area", "sq ft"),
        number("storage_cf", "Cumulative storage", "cu ft"),
    ),
    hint="From the bottom up. Give the area of every stage, or else the storage of every stage.",
)
RATING = Table(
    "points",
    "Rating points",
    "rating point",
    (number("elevation_ft", "Elevation", "ft"), number("flow_cfs", "Flow", "cfs")),
    when=_for(OUTLET_FIELDS, "points"),
)
OUTLETS = Table(
    "outlets",
    "Outlets",
    "outlet",
    (
        one("type", "Type of outlet", OutletType),
        *(
            number(name, label, unit, hint, _for(OUTLET_FIELDS, name))
            for name, label, unit, hint in (
                ("invert_ft", "Invert or crest", "ft", ""),
                ("diameter_in", "Diameter", "in", ""),
                ("length_ft", "Length", "ft", ""),
                ("angle_deg", "Angle", "degrees", ""),
                ("coefficient", "Coefficient", "", "If empty: 0.6, or 2.6 for a weir."),
                ("rate_in_per_h", "Rate", "in/h", ""),
            )
        ),
        text("name", "Outlet name", "Only if another flows through it."),
        text("through", "Flows through", "Another outlet's name, if any."),
        text("drains_to", "Outlet drains to", "Only if not where the pond does."),
    ),
    (RATING,),
    asks_any="Has outlets",
)
PONDS = Table(
    "ponds",
    "Ponds",
    "pond",
    (
        *NODE,
        number(
            "start_elevation_ft",
            "Water level at the start",
            "ft",
            "Leave it empty if the pond starts at its lowest stage.",
        ),
    ),
    (STAGES, OUTLETS),
    asks_any="There are ponds",
)
JUNCTIONS = Table("junctions", "Junctions", "junction", NODE, asks_any="There are junctions")
