"""The engineer's checklist: the clauses that no number settles."""

from typing import NamedTuple

from ordinance.names import section
from permits.applications.models import Application
from permits.review.models import ChecklistAnswer
from standards.practices import practices_of
from standards.validation import validate_plan


class Clause(NamedTuple):
    title: str
    citation: str
    asks: str


CLAUSES = {
    "existing_drainage": Clause(
        "Existing drainage",
        section("5(a)(55)"),
        "Today's drainage is sufficient, or the condition before development is one for which it would be.",
    ),
    "technical_standards": Clause(
        "Technical standards",
        section("6"),
        "Each practice is designed to the listed technical standards, in their order of priority.",
    ),
    "natural_features": Clause(
        "Natural features",
        section("7(c)(1)b"),
        "Swales, depressions, native soils and recharge areas are kept and used where possible.",
    ),
    "nrcs_method": Clause(
        "NRCS method", section("7(c)(1)f"), "All hydrologic data is submitted, and comes from NRCS methods."
    ),
    "hydraulics": Clause(
        "Hydraulic calculations",
        section("7(c)(1)h"),
        "They use the Rational Method or commonly used software.",
    ),
    "oversizing": Clause(
        "Upstream runoff",
        section("7(c)(1)i"),
        "Any oversizing for future development upstream, and its cost, is settled.",
    ),
    "chemicals": Clause(
        "Construction materials",
        section("7(c)(1)k"),
        "Chemicals, cement and other materials are kept out of waters of the state.",
    ),
    "groundwater": Clause(
        "Groundwater quality",
        section("7(c)(3)l"),
        "Infiltration keeps pollutants within the preventive action limits of NR 140.",
    ),
    "general_considerations": Clause(
        "On-site and off-site measures",
        section("7(d)"),
        "Natural cover is preserved, and emergency overflow endangers nothing downstream.",
    ),
    "floodplain": Clause(
        "Floodplain", section("8(d)(15)"), "Work in a mapped flood hazard area meets floodplain zoning."
    ),
    "thermal": Clause(
        "Thermal impact",
        section("9(a)"),
        "The plan shows what the discharge does to the temperature of the receiving water.",
    ),
    "whole_plan": Clause(
        "The whole plan",
        f"{section('8(c)(3)')}, 9(a)",
        "It has every required part. If it is on paper with no plan data, it meets each standard of "
        f"{section('7')}.",
    ),
    "map_scale": Clause(
        "Map scale and contours",
        section("9(a)(3)a, (4)c"),
        "Maps are at 1 inch to {map_ft_an_inch} or larger, with contours at most {contour_ft} apart.",
    ),
    "pre_maps": Clause(
        "Maps before development",
        section("9(a)(3)a"),
        "They show location, legal description, soils, cover, drainage onto and off the site, flow paths, "
        "watersheds, waters, the {floodplain_storm} floodplain, wells and wellhead areas.",
    ),
    "post_maps": Clause(
        "Maps after development",
        section("9(a)(4)c"),
        "They show pervious and impervious areas, drainage, easements, flow paths, practices and their "
        "tributary areas, the route to an adequate outlet, watersheds and changes to waters.",
    ),
    "certification": Clause(
        "Engineer's certification",
        section("9(a)(9)"),
        "Investigations, designs, computations and drawings bear a licensed engineer's seal.",
    ),
    "agreement": Clause(
        "Maintenance agreement",
        section("10(a), (c)"),
        "The draft covers short-term and long-term upkeep, has all eight required provisions, and agrees "
        "with the maintenance plan.",
    ),
}


def answers(application: Application) -> dict[str, ChecklistAnswer]:
    """Return the latest answer to each clause, whichever version it was given for."""
    rows = ChecklistAnswer.objects.filter(version__application=application, clause__in=CLAUSES)
    return {answer.clause: answer for answer in rows.select_related("version")}


def clauses_of(application: Application) -> dict[str, tuple[Clause, ChecklistAnswer | None]]:
    """Return the clauses that this application is asked, each with its latest answer.

    The design review takes the place of the technical standards' line, unless the portal knows of no practice
    or the line has been answered."""
    given, plan = answers(application), application.plan
    has_practices = bool(plan and plan.data and practices_of(validate_plan(plan.data)))
    return {
        name: (clause, given.get(name))
        for name, clause in CLAUSES.items()
        if name != "technical_standards" or name in given or not has_practices
    }


def count_unanswered(application: Application) -> int:
    return sum(answer is None for _, answer in clauses_of(application).values())
