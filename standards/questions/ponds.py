"""The questions about a pond's storage and outlets."""

from dataclasses import replace

from standards.choices import CulvertShape, OutletType, SliceShape, SoakedArea, VolumeType
from standards.outlets import OUTLET_FIELDS
from standards.questions.base import (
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
from standards.storage import VOLUME_FIELDS


def _of_outlet(path: str, label: str, unit: str = "", hint: str = "") -> Question:
    return number(path, label, unit, hint, of_types(OUTLET_FIELDS, path))


def _of_volume(path: str, label: str, unit: str = "", hint: str = "") -> Question:
    return number(path, label, unit, hint, of_types(VOLUME_FIELDS, path))


STAGE = (
    number("elevation_ft", "Elevation", "ft"),
    number("area_sf", "Surface area", "sq ft"),
    number("storage_cf", "Cumulative storage", "cu ft"),
)
PERIMETER = number("perimeter_ft", "Perimeter", "ft", "Only for a wetted area.")
IMPORTED = (
    Question("wetted_sf", "Wetted area", unit="sq ft", imported=True),
    Question("voids_pct", "Voids under this stage", unit="%", imported=True),
)
STAGE_HINT = "From the bottom up. Give the area of every stage, or else the storage of every stage."
STAGES = Table(
    "stages", "Pond stages", "stage", (*STAGE, replace(PERIMETER, imported=True), *IMPORTED), hint=STAGE_HINT
)

BY_STAGES = When("type", (VolumeType.STAGES, None))
VOLUME_STAGES = Table(
    "stages",
    "Volume stages",
    "stage",
    (*STAGE, PERIMETER, *IMPORTED),
    when=BY_STAGES,
    hint=STAGE_HINT,
    derived=True,
)
VOLUMES = Table(
    "volumes",
    "Volumes",
    "volume",
    (
        text("name", "Volume name"),
        governing(one("type", "Type of volume", VolumeType)),
        one("shape", "Between stages", SliceShape, "If empty: prismatic.", BY_STAGES),
        _of_volume("invert_ft", "Bottom elevation", "ft"),
        _of_volume("width_ft", "Width", "ft", "At the bottom."),
        _of_volume("length_ft", "Length", "ft"),
        _of_volume("diameter_ft", "Diameter", "ft", "At the bottom."),
        _of_volume("height_ft", "Height", "ft"),
        _of_volume("side_slope", "Side slope", "", "Feet out for each foot up. If empty: vertical."),
        _of_volume("diameter_in", "Pipe diameter", "in"),
        _of_volume("slope", "Pipe slope", "ft/ft", "If empty: level."),
        _of_volume("height_in", "Chamber height", "in"),
        _of_volume("storage_cf", "Storage of one chamber", "cu ft"),
        number("voids_pct", "Voids", "%", "For stone. If empty: 100."),
        number("count", "How many", hint="If empty: 1."),
        text("inside", "Inside", "The name of the volume that it is buried in, if any."),
        *rare(
            number("outside_cf", "Outside volume of one", "cu ft", "With its walls, if they take up room.")
        ),
    ),
    (VOLUME_STAGES,),
    known_by=("name", "type"),
    asks_any="Has volumes",
    says_none="It has no volumes. With no stages either, it is a catch basin, which stores nothing",
    hint="In place of the pond's stages, for storage in several parts, stone, chambers or pipes. For "
    "chambers in stone, enter the whole bed with its voids, and then the chambers inside it. For a catch "
    "basin, give no stages and say that it has no volumes.",
    rare="Stone, chambers, pipes, several volumes or a catch basin",
)

RATING = Table(
    "points",
    "Rating points",
    "rating point",
    (number("elevation_ft", "Elevation", "ft"), number("flow_cfs", "Flow", "cfs")),
    when=of_types(OUTLET_FIELDS, "points"),
)
NOT_ROUND = When("shape", tuple(shape for shape in CulvertShape if shape is not CulvertShape.ROUND))
SPAN_AND_RISE = (
    _of_outlet("width_in", "Opening width", "in", "In place of a diameter, if it is not round."),
    _of_outlet("height_in", "Opening height", "in"),
)
OUTLETS = Table(
    "outlets",
    "Outlets",
    "outlet",
    (
        governing(
            one(
                "type",
                "Type of outlet",
                OutletType,
                "A grate is a riser. Routing is under More options.",
            )
        ),
        _of_outlet("invert_ft", "Invert or crest", "ft"),
        _of_outlet("diameter_in", "Diameter", "in"),
        _of_outlet("length_ft", "Length", "ft"),
        _of_outlet("angle_deg", "Angle", "degrees"),
        _of_outlet("coefficient", "Coefficient", "", "If empty, the portal uses the usual one."),
        _of_outlet("rate_in_per_h", "Rate", "in/h", "If it is lined: 0."),
        text("name", "Outlet name", "Only if another flows through it."),
        text("through", "Flows through", "Another outlet's name, if any."),
        replace(text("drains_to", "Outlet drains to", "Only if not where the pond does."), inherited=True),
        _of_outlet(
            "outlet_invert_ft", "Invert at its far end", "ft", "Give this with the length, or neither."
        ),
        _of_outlet("n", "Manning's n"),
        _of_outlet("entrance_loss", "Entrance loss, Ke"),
        governing(
            one("shape", "Culvert shape", CulvertShape, "If empty: round.", of_types(OUTLET_FIELDS, "shape"))
        ),
        governing(
            yes_no(
                "filtered",
                "An underdrain returns it",
                "Then it is discharge.",
                of_types(OUTLET_FIELDS, "filtered"),
            )
        ),
        *rare(
            number("count", "How many", hint="Of like outlets, or of a grate's openings. If empty: 1."),
            *(replace(size, unfolds=NOT_ROUND) for size in SPAN_AND_RISE),
            _of_outlet("frame_perimeter_ft", "Grate perimeter", "ft", "Around the whole frame."),
            _of_outlet("contraction", "Contraction, Cc", "", "If empty: 0.9."),
            _of_outlet("breadth_ft", "Breadth", "ft", "Of a broad crest, along the flow."),
            _of_outlet("side_slope", "Side slope", "", "Feet out for each foot up."),
            _of_outlet("end_contractions", "End contractions", "", "Of a sharp crest: 0, 1 or 2."),
            _of_outlet(
                "crest_height_ft", "Crest height", "ft", "Of a sharp crest, above the floor before it."
            ),
            _of_outlet("rise_ft", "Rise", "ft", "The height of the opening, if it has a top."),
            _of_outlet("crest_coefficient", "Crest coefficient", "", "For a notch with a length."),
            one(
                "over",
                "Soaks in over",
                SoakedArea,
                "If empty: the surface area. For the wetted area, enter the storage under Volumes.",
                of_types(OUTLET_FIELDS, "over"),
            ),
            _of_outlet("flow_cfs", "Constant flow", "cfs", "In place of a rate."),
            _of_outlet(
                "groundwater_ft", "Groundwater elevation", "ft", "Only if the rate is a conductivity."
            ),
            _of_outlet("max_elevation_ft", "Highest elevation that soaks", "ft"),
            _of_outlet("phase_in_ft", "Phase-in depth", "ft"),
        ),
    ),
    (RATING,),
    asks_any="Has outlets",
)
