"""The documents of a plan (15-8-9(a)) and the agreement that goes with it."""

from typing import NamedTuple

from django.db import models

from ordinance.names import section


class FileRole(models.TextChoices):
    """What a file is to the plan. Each is also the key of the item for a file of which no more is known."""

    FORM = "form", "Application form"
    REPORT = "report"
    DRAWINGS = "drawings"
    AGREEMENT = "agreement", "Maintenance agreement"
    MODEL = "model", "Model file"
    OTHER = "other", "Other information"

    @property
    def items(self) -> list[str]:
        return [key for key, item in ITEMS.items() if item.role is self]

    @property
    def part(self) -> str:
        """Return the part of an application that it is (15-8-8(b)(2)), if it is one."""
        parts = {"form": "form", "report": "plan", "drawings": "plan", "agreement": "agreement"}
        return parts.get(self.value, "")


WHOLE_PLAN = "report_and_drawings"
# What staff can say that a file is.
ROLES_OF = {role.value: (role,) for role in FileRole} | {WHOLE_PLAN: (FileRole.REPORT, FileRole.DRAWINGS)}


class Item(NamedTuple):
    """One document that a plan has, or may have."""

    title: str
    citation: str
    holds: str
    required: bool = True
    certified: bool = True  # by a licensed professional engineer, 15-8-9(a)(9)
    role: FileRole = FileRole.REPORT


AGREEMENT, OTHER, SKETCH = "agreement", "other", "sketch"
ON_PAPER_ONLY = ("form", "report")  # online, the form is typed and the report's parts are named
ITEMS = {
    "pre_maps": Item(
        "Site maps before development",
        section("9(a)(3)a"),
        "At 1 inch to {map_ft_an_inch} or larger: soils, cover, contours every {contour_ft}, drainage, "
        "watersheds, waters, floodplain and wells.",
        role=FileRole.DRAWINGS,
    ),
    "pre_computations": Item(
        "Computations before development",
        section("9(a)(3)b"),
        "Hydrology, hydraulics and pollutant loads, with assumptions, keyed to the maps.",
    ),
    "natural_features": Item(
        "How natural features are kept",
        section("9(a)(4)a"),
        "How the design uses the land's own shape and cover to limit changes in runoff.",
    ),
    "wellhead": Item(
        "Wellhead protection restrictions",
        section("9(a)(4)b"),
        "What wellhead protection rules out on this site, or that nothing does.",
    ),
    "post_maps": Item(
        "Site maps after development",
        section("9(a)(4)c"),
        "At the same scale: surfaces, contours, drainage, easements, practices, outlets and watersheds.",
        role=FileRole.DRAWINGS,
    ),
    "post_computations": Item(
        "Computations after development", section("9(a)(4)d"), "For each discharge point, keyed to the maps."
    ),
    "soils": Item(
        "Soil and groundwater investigations",
        section("9(a)(4)e"),
        "The results used to place and design each practice.",
    ),
    "drawings": Item(
        "Detailed drawings",
        section("9(a)(4)e"),
        "Cross-sections and profiles of every permanent conveyance and treatment practice.",
        role=FileRole.DRAWINGS,
    ),
    "schedule": Item(
        "Practices and installation schedule",
        section("9(a)(5)"),
        "What each practice is, and when it will be built.",
    ),
    "maintenance_plan": Item(
        "Maintenance plan", section("9(a)(6)"), "The work and its schedule, for the life of each practice."
    ),
    "costs": Item("Cost estimates", section("9(a)(7)"), "To build, operate and maintain each practice."),
    "model": Item(
        "Model files",
        section("9(a)(4)d"),
        "The files behind the computations, such as a HydroCAD project or a SWMM model.",
        required=False,
        certified=False,
        role=FileRole.MODEL,
    ),
    OTHER: Item(
        "Other information",
        section("9(a)(8)"),
        "Anything else that the Village has asked for in writing.",
        required=False,
        certified=False,
        role=FileRole.OTHER,
    ),
    SKETCH: Item(
        "Applicant's sketch",
        section("9(a)(8)"),
        "A drawing or a photograph of what is planned. It takes the place of no certified map.",
        required=False,
        certified=False,
        role=FileRole.OTHER,
    ),
    AGREEMENT: Item(
        "Draft maintenance and monitoring agreement",
        section("10"),
        "Unsigned for now. It says who maintains each practice and when, and lets the Village inspect and "
        "repair.",
        required=False,
        certified=False,
        role=FileRole.AGREEMENT,
    ),
    "form": Item(
        "Application form",
        section("8(b)(1)"),
        "As it came on paper.",
        required=False,
        certified=False,
        role=FileRole.FORM,
    ),
    "report": Item("Report", section("9(a)"), "As it came on paper.", required=False, certified=False),
}
