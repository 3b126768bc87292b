"""The checklist for each kind of practice, and the condition that its answers give."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from casework.query_cache import cached_list
from permits.applications.models import Application
from permits.inspections.models import Checklist
from permits.maintenance.models import Condition, Practice

Kind = Practice.Kind
POOR_FROM_FAULTS = 3
INLETS, OUTLET = "inlets are clear and sound", "the outlet is clear and sound"
BANKS = "the embankment has no erosion, seepage, burrows or trees"
DRAINS = "no water stands 72 hours after rain"
PLANTS, TRASH = "vegetation is healthy and cut as the plan says", "there is no trash or debris"
ACCESS, SEDIMENT = "it can be reached for maintenance", "the depth of sediment is acceptable"
CHANNEL, STRUCTURE = "the channel is not eroded or blocked", "it shows no cracks or settling"
POOL = "the pool is at its normal level"
# The lines on which any fault makes it poor, the others, and those that also take a measurement.
USUAL = {
    Kind.WET_POND: ([OUTLET, BANKS], [INLETS, POOL, PLANTS, TRASH, ACCESS], [SEDIMENT]),
    Kind.DRY_POND: ([OUTLET, BANKS], [INLETS, DRAINS, PLANTS, TRASH, ACCESS], [SEDIMENT]),
    Kind.INFILTRATION_BASIN: ([DRAINS, BANKS], [INLETS, OUTLET, PLANTS, TRASH, ACCESS], [SEDIMENT]),
    Kind.RAIN_GARDEN: ([DRAINS], [INLETS, OUTLET, PLANTS, TRASH], [SEDIMENT]),
    Kind.SWALE: ([CHANNEL], [INLETS, DRAINS, PLANTS, TRASH], [SEDIMENT]),
    Kind.UNDERGROUND: ([OUTLET, STRUCTURE], [INLETS, DRAINS, TRASH, ACCESS], [SEDIMENT]),
}
_edited = cached_list(Checklist.objects.all)


def checklist_of(kind: str) -> Checklist:
    if own := [each for each in _edited() if each.kind == kind]:
        return own[0]
    serious, others, measured = USUAL[Kind(kind)] if kind else ([], [], [])
    return Checklist(kind=kind, serious=serious, others=others, measured=measured)


class Line(NamedTuple):
    what: str
    is_serious: bool
    is_measured: bool


def lines_for(practices: Iterable[Practice]) -> Iterator[Line]:
    for practice in practices:
        own = checklist_of(practice.kind)
        for words in dict.fromkeys([*own.serious, *own.others, *own.measured, "maintained and working"]):
            yield Line(f"{practice.name}: {words}", words in own.serious, words in own.measured)


def renamer(application: Application) -> Callable[[str], str]:
    """A line begins with the name that its practice had then. This gives it the present one."""
    names = dict(application.practices.values_list("pk", "name"))
    events = application.case.events.of("save_practice").filter(data__has_key="renamed")
    renamed = (data["renamed"] for data in events.values_list("data", flat=True))
    now = {old: names[pk] for pk, old in renamed if pk in names and old not in names.values()}

    def as_now(what: str) -> str:
        old = next((each for each in now if what.startswith(f"{each}: ")), None)
        return what if old is None else now[old] + what.removeprefix(old)

    return as_now


def conditions_from(answers: Sequence[Sequence[Any]], practices: Iterable[Practice]) -> dict[str, str]:
    """A practice that was not looked at gets none."""
    found = {}
    for practice in practices:
        own = {what: answer for what, answer, *_ in answers if what.startswith(f"{practice.name}: ")}
        faults = {what for what, answer in own.items() if answer == "correct"}
        serious = {each.what for each in lines_for([practice]) if each.is_serious}
        if faults & serious or len(faults) >= POOR_FROM_FAULTS:
            found[str(practice.pk)] = Condition.POOR.value
        elif faults or "ok" in own.values():
            found[str(practice.pk)] = (Condition.FAIR if faults else Condition.GOOD).value
    return found
