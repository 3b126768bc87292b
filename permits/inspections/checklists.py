"""What an inspection looks at, and the condition that its answers give each practice."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from casework.cases.models import Document
from casework.query_cache import cached, cached_list
from ordinance.names import section
from permits.applications.models import Application
from permits.inspections.models import Checklist, Inspection
from permits.maintenance.models import Condition, Practice
from standards.choices import PracticeKind

POOR_FROM_FAULTS = 3
INLETS, OUTLET = "inlets are clear and sound", "the outlet is clear and sound"
BANKS = "the embankment has no erosion, seepage, burrows or trees"
DRAINS = "no water stands 72 hours after rain"
PLANTS, TRASH = "vegetation is healthy and cut as the plan says", "there is no trash or debris"
ACCESS, SEDIMENT = "it can be reached for maintenance", "the depth of sediment is acceptable"
CHANNEL, STRUCTURE = "the channel is not eroded or blocked", "it shows no cracks or settling"
POOL, UNDERDRAIN = "the pool is at its normal level", "any underdrain is clear"
SOAKS_IN, SURFACE = "water soaks in without puddles", "the surface is free of sediment, sand and sealant"
OIL = "it holds no more oil than its maker allows"
# For each kind: the lines on which any fault makes it poor, the others, and those that take a measurement.
USUAL_CHECKLISTS = {
    PracticeKind.WET_POND: ([OUTLET, BANKS], [INLETS, POOL, PLANTS, TRASH, ACCESS], [SEDIMENT]),
    PracticeKind.DRY_POND: ([OUTLET, BANKS], [INLETS, DRAINS, PLANTS, TRASH, ACCESS], [SEDIMENT]),
    PracticeKind.INFILTRATION_BASIN: ([DRAINS, BANKS], [INLETS, OUTLET, PLANTS, TRASH, ACCESS], [SEDIMENT]),
    PracticeKind.INFILTRATION_TRENCH: ([DRAINS], [INLETS, SURFACE, TRASH, ACCESS], []),
    PracticeKind.BIORETENTION: ([DRAINS], [INLETS, OUTLET, UNDERDRAIN, PLANTS, TRASH], [SEDIMENT]),
    PracticeKind.PERMEABLE_PAVEMENT: ([SOAKS_IN], [SURFACE, STRUCTURE, UNDERDRAIN], []),
    PracticeKind.SEPARATOR: ([OUTLET, STRUCTURE], [INLETS, OIL, TRASH, ACCESS], [SEDIMENT]),
    PracticeKind.RAIN_GARDEN: ([DRAINS], [INLETS, OUTLET, PLANTS, TRASH], [SEDIMENT]),
    PracticeKind.SWALE: ([CHANNEL], [INLETS, DRAINS, PLANTS, TRASH], [SEDIMENT]),
    PracticeKind.UNDERGROUND: ([OUTLET, STRUCTURE], [INLETS, DRAINS, TRASH, ACCESS], [SEDIMENT]),
}
_edited_checklists = cached_list(Checklist.objects.all)


def checklist_of(kind: str) -> Checklist:
    """Return the office's own checklist for a kind of practice, or else the usual one, unsaved."""
    if edited := [checklist for checklist in _edited_checklists() if checklist.kind == kind]:
        return edited[0]
    serious, others, measured = USUAL_CHECKLISTS[PracticeKind(kind)] if kind else ([], [], [])
    return Checklist(kind=kind, serious=serious, others=others, measured=measured)


class ChecklistLine(NamedTuple):
    """One line of a practice's checklist."""

    what: str
    is_serious: bool
    is_measured: bool


def lines_for(practices: Iterable[Practice]) -> Iterator[ChecklistLine]:
    """Yield the checklist lines of these practices, each beginning with its practice's name."""
    for practice in practices:
        checklist = checklist_of(practice.kind)
        for words in dict.fromkeys(
            [*checklist.serious, *checklist.others, *checklist.measured, "maintained and working"]
        ):
            yield ChecklistLine(
                f"{practice.name}: {words}", words in checklist.serious, words in checklist.measured
            )


@cached
def line_renamer(application: Application) -> Callable[[str], str]:
    """Return a function that gives an old checklist line its practice's present name. A line begins with the
    name that the practice had at the time."""
    practices = list(application.practices.values_list("pk", "name", "as_planned"))
    names = {pk: name for pk, name, _ in practices}
    events = application.case.events.of("save_practice").filter(data__has_key="renamed")
    renamed = [data["renamed"] for data in events.values_list("data", flat=True)]
    renamed += [(pk, old) for pk, _, planned in practices for old in planned.get("former_names", [])]
    new_names = {old: names[pk] for pk, old in renamed if pk in names and old not in names.values()}

    def rename_line(what: str) -> str:
        old = next((name for name in new_names if what.startswith(f"{name}: ")), None)
        return what if old is None else new_names[old] + what.removeprefix(old)

    return rename_line


def conditions_from(answers: Sequence[Sequence[str]], practices: Iterable[Practice]) -> dict[str, str]:
    """Return each practice's condition, by its id. A practice that was not looked at gets none."""
    conditions = {}
    for practice in practices:
        its_answers = {what: answer for what, answer, *_ in answers if what.startswith(f"{practice.name}: ")}
        faults = {what for what, answer in its_answers.items() if answer == "correct"}
        serious = {line.what for line in lines_for([practice]) if line.is_serious}
        if faults & serious or len(faults) >= POOR_FROM_FAULTS:
            conditions[str(practice.pk)] = Condition.POOR.value
        elif faults or "ok" in its_answers.values():
            conditions[str(practice.pk)] = (Condition.FAIR if faults else Condition.GOOD).value
    return conditions


ANSWERS = {"ok": "Satisfactory", "correct": "Needs corrective action", "skipped": "Not looked at"}
LINES_BEFORE_PERMIT = (
    "The land matches the maps before development",
    "The discharge points are where the plan shows them",
    "No land has been disturbed",
)
PERMIT_CONDITION_LINES = (
    f"Erosion and sediment controls are in place and working ({section('8(d)(12)')})",
    f"The work follows the approved plan and schedule ({section('8(d)(3)')})",
    f"A copy of the plan is at the site ({section('8(d)(13)')})",
    f"The erosion log is up to date ({section('8(d)(14)')})",
    f"Neighbors, roads and drains are undamaged ({section('8(d)(9)')}, (16))",
)
EASEMENTS_LINE = f"Easements are clear and can be reached ({section('7(c)(1)d')})"


class ChecklistAnswer(NamedTuple):
    """The inspector's answer on one line of the checklist."""

    what: str
    answer: str
    note: str = ""
    due_on: date | None = None
    reading: str = ""
    photographs: Sequence[Document] = ()


def corrective_action_text(line: ChecklistAnswer) -> str:
    """Return the text of the corrective action that a line calls for: its note, after the name of its
    practice if it has one."""
    return ": ".join([*line.what.rsplit(": ", 1)[:-1], line.note])


def photographs_by_line(inspection: Inspection) -> dict[str, list[int]]:
    """Return the ids of each line's photographs, without any that were struck."""
    not_struck = (
        {photograph.pk for photograph in inspection.photographs.all()} if inspection.pictured else set()
    )
    return {what: [pk for pk in ids if pk in not_struck] for what, ids in inspection.pictured.items()}


def checklist_for(application: Application) -> list[str]:
    """Return the lines to look at on this site: before a permit, during construction, or in maintenance."""
    if application.maintained_since:
        lines = [line.what for line in lines_for(application.current_practices)]
        return lines if application.is_listed else [*lines, EASEMENTS_LINE]
    if (permit := application.permit) is None:
        return list(LINES_BEFORE_PERMIT)
    return [
        *(f"{practice.name}: built as the plan shows" for practice in application.current_practices),
        *PERMIT_CONDITION_LINES,
        *(f"Special condition: {condition}" for condition in permit.decision.special_conditions),
    ]
