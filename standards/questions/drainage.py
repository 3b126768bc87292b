"""The questions about where water goes."""

from ordinance.names import NAMES
from standards.choices import Choice, CoverType, FlowType, PracticeKind, SoilGroup, Stage, Weighting
from standards.drainage import FLOW_FIELDS
from standards.questions.base import (
    NAME,
    STORM,
    AnswerKind,
    Question,
    Table,
    When,
    governing,
    number,
    of_types,
    one,
    rare,
    text,
    yes_no,
)
from standards.questions.ponds import OUTLETS, STAGES, VOLUMES

NODE = (NAME, one("stage", "Before or after", Stage), text("drains_to", "Drains to"))
UNREAD = Question(
    "unread",
    "Inputs that the import did not understand",
    AnswerKind.PROSE,
    hint="The portal does not recompute this while anything is written here. Enter those inputs yourself "
    f"and then clear this, or leave it for the {NAMES.engineer}.",
    imported=True,
)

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
    hint="From your model, before and after development. With a positive outlet, the peaks are enough.",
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
    known_by=("cover", "soil"),
)
FLOW_PATH = Table(
    "flow_path",
    "Flow paths",
    "segment",
    (
        governing(one("type", "Type of flow", FlowType)),
        number("length_ft", "Length", "ft"),
        number("slope", "Slope", "ft/ft"),
        number("n", "Manning's n", when=of_types(FLOW_FIELDS, "n")),
        yes_no("paved", "Paved", when=of_types(FLOW_FIELDS, "paved")),
        number("area_sf", "Flow area", "sq ft", when=of_types(FLOW_FIELDS, "area_sf")),
        number(
            "wetted_perimeter_ft", "Wetted perimeter", "ft", when=of_types(FLOW_FIELDS, "wetted_perimeter_ft")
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
        yes_no(
            "off_site",
            "Off-site land",
            "A neighbor's land that drains through. Its water is routed, and earns the site nothing.",
        ),
        UNREAD,
    ),
    (COVERS, FLOW_PATH),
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
        number(
            "permanent_pool_cf",
            "Permanent pool",
            "cu ft",
            "Water that stays under the lowest stage. A pond with no pool settles no solids.",
        ),
        governing(one("kind", "Kind of practice", PracticeKind)),
        number(
            "stated_removal_pct",
            "Solids removed, as its maker states",
            "%",
            when=When("kind", (PracticeKind.SEPARATOR,)),
        ),
        *rare(
            number(
                "tailwater_ft", "Fixed tailwater", "ft", "Leave it empty if the outlets discharge freely."
            ),
            number(
                "flood_elevation_ft", "Flood elevation", "ft", "The rim at which a catch basin overflows."
            ),
        ),
        UNREAD,
    ),
    (STAGES, VOLUMES, OUTLETS),
    asks_any="There are ponds",
)


class ReachKind(Choice):
    SWALE = PracticeKind.SWALE.value


REACH = (
    number("reach.length_ft", "Length", "ft"),
    number("reach.slope", "Slope", "ft/ft"),
    number("reach.n", "Manning's n"),
    number("reach.diameter_in", "Pipe diameter", "in", "For an open channel, give the next three instead."),
    number("reach.bottom_width_ft", "Bottom width", "ft"),
    number("reach.side_slope", "Side slope", "", "Feet out for each foot up."),
    number("reach.depth_ft", "Depth to the top of the bank", "ft"),
)
SWALE = one(
    "kind",
    "Kind of practice",
    ReachKind,
    "Only if it is built to treat runoff. It is then listed with the practices.",
)
JUNCTIONS = Table(
    "junctions",
    "Junctions",
    "junction",
    (*NODE, SWALE, *REACH, UNREAD),
    asks_any="There are junctions",
)
