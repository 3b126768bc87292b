"""The sections of a practice's page, and which of them each kind of practice needs."""

from dataclasses import dataclass, replace

from standards.choices import PracticeKind
from standards.questions.base import Question, Table, governing
from standards.questions.drainage import PONDS, REACH
from standards.questions.ponds import OUTLETS, STAGES, VOLUMES
from standards.questions.practices import DEVICES

BURIED = (PracticeKind.INFILTRATION_TRENCH, PracticeKind.PERMEABLE_PAVEMENT, PracticeKind.UNDERGROUND)
MAY_HAVE_A_POOL = (PracticeKind.WET_POND, PracticeKind.UNDERGROUND, None)
MODELED = ("area_sf", "depth_ft", "rate_in_per_h")  # of a device: what its stages and outlets already say
SELDOM_SAID = ("name", "through", "drains_to")  # of an outlet
_OF_A_POND = {question.path: question for question in PONDS.questions}


@dataclass(frozen=True)
class Section:
    """Questions that are asked together, or not at all."""

    key: str
    questions: tuple[Question, ...]
    tables: tuple[Table, ...] = ()
    holds: str = ""  # completes "It has answers about ..."
    title: str = ""
    intro: str = ""

    @property
    def paths(self) -> list[str]:
        return [*(question.path for question in self.questions), *(table.path for table in self.tables)]


def _of_a_pond(*paths: str) -> tuple[Question, ...]:
    return tuple(_OF_A_POND[path] for path in paths)


def _storage_and_outlets(kind: PracticeKind | None) -> tuple[Table, ...]:
    """Return a pond's tables, with those that this kind seldom uses folded away."""
    stages = replace(STAGES, title="Stages")
    by_stages = replace(stages, rare="Storage as a table of stages")
    folded = (replace(asked, rare=asked.rare or asked.path in SELDOM_SAID) for asked in OUTLETS.questions)
    outlets = replace(OUTLETS, questions=tuple(folded))
    if kind is PracticeKind.SEPARATOR:
        return by_stages, VOLUMES, replace(outlets, rare="Outlets, if your model routes it")
    return (replace(VOLUMES, rare=""), by_stages, outlets) if kind in BURIED else (stages, VOLUMES, outlets)


def sections_of(kind: PracticeKind | None) -> list[Section]:
    """Return every section that a practice's page can have, as it is put to this kind."""
    levels = _of_a_pond("start_elevation_ft", "tailwater_ft", "flood_elevation_ft")
    channel = (replace(asked, imported=asked.path == "reach.diameter_in") for asked in REACH)
    return [
        Section("naming", _of_a_pond("name", "kind")),
        Section("node", (governing(_OF_A_POND["stage"]), *_of_a_pond("drains_to", "unread"))),
        Section("removal", _of_a_pond("stated_removal_pct"), holds="a separator's stated removal"),
        Section("pool", _of_a_pond("permanent_pool_cf"), holds="a permanent pool"),
        Section(
            "pond",
            tuple(replace(asked, rare=True) for asked in levels),
            _storage_and_outlets(kind),
            "storage and outlets",
        ),
        Section("reach", tuple(channel), holds="a channel", title="Its channel"),
        Section(
            "ground",
            DEVICES.questions[1:],
            DEVICES.tables,
            "the ground that it soaks into",
            "The ground that it soaks into",
        ),
    ]


def needed_by(kind: PracticeKind | None, is_a_reach: bool, infiltrates: bool) -> set[str]:
    """Return the keys of the sections that a practice with a node needs."""
    if is_a_reach:
        return {"naming", "node", "reach"}
    needs = {
        "removal": kind is PracticeKind.SEPARATOR,
        "pool": kind in MAY_HAVE_A_POOL,
        "ground": infiltrates,
    }
    return {"naming", "node", "pond", *(key for key, is_needed in needs.items() if is_needed)}


def impossible_for(kind: PracticeKind | None, is_a_reach: bool) -> set[str]:
    """Return the keys of the sections whose answers plan data cannot hold for this kind."""
    if is_a_reach:
        return {"removal", "pool", "pond"}
    return {"reach"} if kind in (PracticeKind.SEPARATOR, None) else {"reach", "removal"}
