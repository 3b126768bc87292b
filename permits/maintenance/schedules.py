"""The usual maintenance schedule of each kind of practice, from which an agreement starts."""

from permits.maintenance.models import Practice
from standards.choices import PracticeKind

# It asks nothing that would be wrong for any kind.
ANY_KIND = (
    "Twice a year, and after heavy rain: check that water enters and leaves as the plan shows, and clear "
    "debris and sediment.",
    "Every year: repair any damage, and do whatever else its maintenance plan or its maker calls for.",
)
_BANKS = "Every year: mow the banks, remove trees and brush from them, and repair erosion and burrows."
_DRAINS = "check that no water stands 72 hours after rain"
SCHEDULES: dict[str, tuple[str, ...]] = {
    PracticeKind.WET_POND: (
        "Twice a year, and after heavy rain: inspect the inlets, outlet and banks, check that the pool is at "
        "its normal level, and clear debris.",
        _BANKS,
        "Every 5 years: measure the sediment, and dredge the pool before it is less than 3 feet deep.",
    ),
    PracticeKind.DRY_POND: (
        f"Twice a year, and after heavy rain: inspect the inlets, outlet and banks, {_DRAINS}, and clear "
        "debris.",
        _BANKS,
        "Every 5 years: remove the sediment from its floor, and reseed bare ground.",
    ),
    PracticeKind.INFILTRATION_BASIN: (
        "Every month from April to October: clear debris from the inlets.",
        f"Twice a year: {_DRAINS}, and inspect and clean the pretreatment.",
        "Every year: loosen the floor, and replant bare ground. Keep vehicles and snow piles off it.",
        "Every 5 years, or if it stops draining: scrape off the sediment, and restore the soil.",
    ),
    PracticeKind.INFILTRATION_TRENCH: (
        "Every month from April to October: clear leaves and debris from its surface and inlets.",
        f"Twice a year: {_DRAINS}, and inspect and clean the pretreatment.",
        "If it stops draining: replace the clogged stone and fabric. Keep vehicles and snow piles off it.",
    ),
    PracticeKind.BIORETENTION: (
        "In its first growing season: water the plants in any week without rain.",
        f"Each spring and fall: {_DRAINS}, pull weeds, and clear the inlets, the overflow and any "
        "underdrain.",
        "Every year: replace dead plants and thin mulch. Keep vehicles and snow piles off it.",
        "If it stops draining: replace the clogged engineered soil.",
    ),
    PracticeKind.RAIN_GARDEN: (
        "In its first growing season: water the plants in any week without rain.",
        f"Each spring and fall: {_DRAINS}, pull weeds, and clear the inlet and the overflow.",
        "Every year: cut back old growth, and replace dead plants and thin mulch.",
        "If it stops draining: loosen or replace the top layer of soil.",
    ),
    PracticeKind.PERMEABLE_PAVEMENT: (
        "Twice a year: vacuum the surface, check that rain soaks in without puddles, and clear any "
        "underdrain.",
        "Every year: repair broken or sunken pavement, and refill any joints with clean stone.",
        "At all times: do not sand it or seal it, and do not pile soil, mulch or snow on it.",
    ),
    PracticeKind.UNDERGROUND: (
        "Twice a year: look in through its access ports, check that it empties as designed, and clear the "
        "inlets and the outlet.",
        "Every year: measure the sediment, and have it vacuumed out at the depth that its maker sets.",
        "At all times: let only workers who are trained for confined spaces go inside.",
    ),
    PracticeKind.SEPARATOR: (
        "Twice a year, and after any spill: measure the sediment and oil in it, and clear the inlet and the "
        "outlet.",
        "Every year, or sooner if its maker says so: have it pumped out, and dispose of the waste lawfully.",
    ),
    PracticeKind.SWALE: (
        "Every two months from April to October: clear debris, pull weeds, and reseed bare ground.",
        "Every year: mow it, repair ruts and erosion, and remove sediment that blocks the flow.",
        "At all times: do not fill it, build in it or park on it.",
    ),
}


def usual_schedule(kind: str) -> str:
    """Return the usual schedule of a kind. Where the kind is not known, it is one that suits any."""
    return "\n".join(SCHEDULES.get(kind, ANY_KIND))


def has_own_schedule(practice: Practice) -> bool:
    """Return whether a person wrote its schedule, and not the portal."""
    usual = ("", usual_schedule(practice.kind), practice.as_planned.get("schedule", ""))
    return practice.schedule.splitlines() not in [schedule.splitlines() for schedule in usual]


def change_kind(practice: Practice, kind: str) -> None:
    """Give a practice this kind, and that kind's schedule unless someone has written its own."""
    if not practice.schedule or (kind != practice.kind and not has_own_schedule(practice)):
        practice.schedule = usual_schedule(kind)
    practice.kind = kind
