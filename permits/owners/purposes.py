"""What each kind of practice is for, and what trouble looks like, for an owner who is no engineer."""

from typing import NamedTuple

from permits.maintenance.models import Practice
from standards.choices import PracticeKind


class Purpose(NamedTuple):
    what_it_does: str
    watch_for: str


ANY_PRACTICE = Purpose(
    "It holds back or cleans the rain that runs off roofs and pavement, so that land downhill does not flood "
    "and streams stay clean.",
    "a blocked pipe, bare or washed-out ground, or a buildup of mud",
)
PURPOSES: dict[str, Purpose] = {
    PracticeKind.WET_POND: Purpose(
        "It catches the rain that runs off roofs and streets and lets it out slowly, so that land downhill "
        "does not flood. It is meant to hold water all year. Mud settles in it instead of reaching a stream.",
        "a blocked outlet, water that stays unusually high or low, or trees and burrows in the banks",
    ),
    PracticeKind.DRY_POND: Purpose(
        "It fills during a storm and lets the water out slowly, so that land downhill does not flood. It is "
        "meant to be dry between storms.",
        "a blocked outlet, water that stands three days after rain, or trees and burrows in the banks",
    ),
    PracticeKind.INFILTRATION_BASIN: Purpose(
        "It lets the rain from roofs and pavement soak into the ground, where it refills wells and springs. "
        "It is meant to be dry between storms. Driving or piling snow on it packs the soil and stops that.",
        "water that stands three days after rain, a crust of mud, or bare ground",
    ),
    PracticeKind.INFILTRATION_TRENCH: Purpose(
        "It is a trench full of stone, which holds the rain until it soaks into the ground. Mud and leaves "
        "clog it, and so does driving or piling snow on it.",
        "water that stands on it after rain, or mud, leaves and weeds on the stone",
    ),
    PracticeKind.BIORETENTION: Purpose(
        "It is a planted hollow over a bed of sandy soil, which filters the rain from roofs and pavement. "
        "The clean water soaks into the ground or leaves by a buried drain.",
        "water that stands three days after rain, dead plants, or a blocked inlet or overflow",
    ),
    PracticeKind.PERMEABLE_PAVEMENT: Purpose(
        "It lets rain through its surface into a bed of stone, instead of sending it down the street. Sand, "
        "mud and sealant clog it.",
        "puddles after rain, dirt or weeds in the surface, or pavement that sinks",
    ),
    PracticeKind.SEPARATOR: Purpose(
        "It is a buried tank that traps grit, oil and litter before the water moves on. It works only until "
        "it is full. Never go inside it: the air there can kill.",
        "water that backs up at the drains, or oil and litter where its pipe comes out",
    ),
    PracticeKind.RAIN_GARDEN: Purpose(
        "It is a planted hollow in which rain soaks away. Its soil and roots clean the water as it goes.",
        "water that stands three days after rain, dead plants, or a blocked inlet",
    ),
    PracticeKind.SWALE: Purpose(
        "It is a shallow grass channel that carries rain away slowly, so that mud drops out and some of the "
        "water soaks in. It works only while nothing is built or piled in it.",
        "ruts, bare ground, or anything that blocks the flow",
    ),
    PracticeKind.UNDERGROUND: Purpose(
        "It is a set of buried pipes or chambers that stores rain and lets it out slowly, so that land "
        "downhill does not flood. Never go inside it: the air there can kill.",
        "water that backs up at the drains, or ground that sinks above it",
    ),
}


def purpose_of(practice: Practice) -> Purpose:
    return PURPOSES.get(practice.kind, ANY_PRACTICE)
