"""Each practice's checklist, computed wherever the plan has the numbers."""

from dataclasses import dataclass

from standards.average_year.credits import LEAST_SURE_POOL_FT
from standards.choices import Choice, PracticeKind
from standards.design import criteria
from standards.design.criteria import Criterion
from standards.design.limits import LIMITS, Limit, Limits
from standards.design.shapes import Shape, Site
from standards.drainage import Pond
from standards.hydrology.gaps import CannotCompute
from standards.hydrology.ponds import PondTable
from standards.hydrology.results import Hydrology
from standards.plan import Plan
from standards.practices import PlannedPractice, practices_of

BANKS = (criteria.FREEBOARD, criteria.SPILLWAY_USE, criteria.SPILLWAY)
CHECKLISTS: dict[PracticeKind, tuple[Criterion, ...]] = {
    PracticeKind.WET_POND: (
        *BANKS,
        *(criteria.POOL_DEPTH, criteria.POOL_AREA, criteria.POOL_SIDES, criteria.POOL_SUPPLY),
        *(criteria.SEDIMENT, criteria.SHELF, criteria.FLOW_PATH, criteria.FOREBAY),
    ),
    PracticeKind.DRY_POND: (*BANKS, criteria.SIDE_SLOPES, criteria.DRY_POND_EMPTIES),
    PracticeKind.INFILTRATION_BASIN: (
        *(criteria.FREEBOARD, criteria.SPILLWAY, criteria.PONDING, criteria.DRAWDOWN, criteria.BASIN_SIDES),
        *(criteria.PRETREATMENT, criteria.BASIN_WIDTH, criteria.DESIGN_RATE, criteria.HILLSIDE),
    ),
    PracticeKind.INFILTRATION_TRENCH: (
        criteria.EMPTIES,
        criteria.TRENCH_WIDTH,
        criteria.DESIGN_RATE,
        criteria.FOUNDATIONS,
    ),
    PracticeKind.BIORETENTION: (
        *(criteria.CELL_PONDING, criteria.CELL_DRAWDOWN, criteria.CELL_EMPTIES),
        *(criteria.CELL_LAND, criteria.SOIL, criteria.DESIGN_RATE),
    ),
    PracticeKind.RAIN_GARDEN: (
        criteria.GARDEN_PONDING,
        criteria.CELL_DRAWDOWN,
        criteria.GARDEN_AREA,
        criteria.DESIGN_RATE,
    ),
    PracticeKind.PERMEABLE_PAVEMENT: (
        criteria.RUN_ON,
        criteria.STONE,
        criteria.EMPTIES,
        criteria.PAVEMENT_SOURCES,
        criteria.SURFACE,
    ),
    PracticeKind.UNDERGROUND: (criteria.BURIED_CAPACITY, criteria.EMPTIES, criteria.ACCESS),
    PracticeKind.SEPARATOR: (criteria.SCOUR, criteria.ACCESS),
    PracticeKind.SWALE: (
        *(
            criteria.VELOCITY,
            criteria.FLOW_DEPTH,
            criteria.SWALE_CAPACITY,
            criteria.SWALE_SIDES,
            criteria.GRADE,
        ),
        *(criteria.SWALE_LAND, criteria.SWALE_PONDING, criteria.SWALE_RATE),
    ),
}
# The comment that each check gives, by the check's name.
COMMENTS = {
    criterion.name: criterion.comment
    for checklist in (*CHECKLISTS.values(), (criteria.OWN_STANDARD,))
    for criterion in checklist
}


class Outcome(Choice):
    SHORT = "short", "Falls short"
    UNKNOWN = "unknown", "Not known"
    ON_THE_DRAWINGS = "on_the_drawings", "To be seen on the drawings"
    WITHIN = "within", "Within the limit"

    @classmethod
    def of(cls, is_within: bool | None) -> "Outcome":
        return {True: cls.WITHIN, False: cls.SHORT, None: cls.UNKNOWN}[is_within]


@dataclass(frozen=True)
class Check:
    criterion: Criterion
    limits: tuple[Limit, ...]
    required: str
    outcome: Outcome
    provided: str = ""
    why_unknown: str = ""

    @property
    def is_unconfirmed(self) -> bool:
        return not all(limit.confirmed for limit in self.limits)


def _has_a_pool(pond: Pond) -> bool:
    try:
        return bool(pond.permanent_pool_cf) or (
            not pond.soaks and PondTable(pond).pool_ft >= LEAST_SURE_POOL_FT
        )
    except CannotCompute:
        return False


def checklist_of(practice: PlannedPractice) -> tuple[Criterion, ...]:
    """Return the checklist of its kind. With no kind stated, it is what the practice's shape calls for."""
    if practice.kind in CHECKLISTS:
        return CHECKLISTS[practice.kind]
    pond, checklist = practice.pond, [criteria.OWN_STANDARD]
    if pond and _has_a_pool(pond):
        checklist += CHECKLISTS[PracticeKind.WET_POND]
    elif pond:
        checklist += [*BANKS, criteria.SIDE_SLOPES]
    if practice.device or (pond and pond.soaks):
        checklist += [criteria.EMPTIES, criteria.DESIGN_RATE]
    return tuple(checklist)


def _check(criterion: Criterion, shape: Shape, limits: Limits) -> Check:
    own = tuple(limits[name] for name in criterion.limits)
    required = criterion.asks.format_map(limits)
    if criterion.measure is None:
        return Check(criterion, own, required, Outcome.ON_THE_DRAWINGS)
    try:
        measured = criterion.measure(shape, *own)
    except CannotCompute as why:
        return Check(criterion, own, required, Outcome.UNKNOWN, why_unknown=str(why))
    return Check(criterion, own, required, Outcome.of(measured.is_within), measured.provided)


def check_design(
    plan: Plan, hydrology: Hydrology | None, limits: Limits = LIMITS
) -> list[tuple[PlannedPractice, list[Check]]]:
    """Return each practice with its checks. They are advice, and bear on no finding."""
    site = Site(plan, hydrology)
    shapes = [Shape(practice, site) for practice in practices_of(plan)]
    return [
        (shape.practice, [_check(criterion, shape, limits) for criterion in checklist_of(shape.practice)])
        for shape in shapes
    ]
