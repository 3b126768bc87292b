"""Changing one page's worth of plan data, and nothing else."""

from collections.abc import Iterator
from copy import deepcopy
from hashlib import sha256

from permits.plans.guided.practices import Parts, parts_in, remove_practice, write_practice
from standards.choices import PracticeKind
from standards.connections import RECEIVERS
from standards.plan import FORMAT, Plan
from standards.practices import practices_of
from standards.problems import PlanRefused
from standards.questions.base import PRACTICES, PlanSubject
from standards.questions.practices import DEVICES
from standards.questions.rows import Data, PlanDataBuilder, Row, labels_of
from standards.validation import validate_plan

NEW = "new"


def _by_key(rows: list[Data]) -> dict[str, Data]:
    labels = labels_of([{"name": f"{row['name']}/{row.get('stage')}"} for row in rows], "")
    return {sha256(label.encode()).hexdigest()[:12]: row for label, row in zip(labels, rows, strict=True)}


def practices_by_key(data: Data | None) -> dict[str, Parts]:
    parts = parts_in(data or {})
    return dict(zip(_by_key([practice.answers for practice in parts]), parts, strict=True))


def items_of(data: Data | None, subject: PlanSubject) -> dict[str, Data]:
    """Return a listed subject's rows, under keys that do not shift when someone removes another row."""
    if subject.key == PRACTICES:
        return {key: practice.answers for key, practice in practices_by_key(data).items()}
    rows = (data or {}).get(subject.key) or []
    return _by_key([row for row in rows if row.get("kind") != PracticeKind.SWALE])


def item_of_a_device(data: Data, key: str) -> str:
    """Return the item of the practice that a device's own key names, as a draft of its page may."""
    device = _by_key(data.get(DEVICES.path) or []).get(key)
    keys = (key for key, practice in practices_by_key(data).items() if device and practice.device is device)
    return f"{PRACTICES}-{next(keys, key)}"


def _copy(data: Data | None) -> Data:
    return deepcopy(data or {"format": FORMAT})


def with_page(data: Data | None, subject: PlanSubject, key: str, row: Row) -> Plan:
    """Return the plan with one page's answers, or raise `PlanRefused` with each problem at its form field."""
    data, assembly = _copy(data), PlanDataBuilder()
    if subject.key == PRACTICES:
        parts = practices_by_key(data).get(key, Parts())
        for source in list(_draining_to(data, subject, parts.node)) if parts.node else []:
            source["drains_to"] = row.answers["name"]
        write_practice(data, parts, row, assembly)
    elif subject.listed:
        table, rows = subject.tables[0], data.setdefault(subject.key, [])
        item = items_of(data, subject).get(key)
        if item is None:
            rows.append(item := {})
        was, index = item.get("name"), next(at for at, other in enumerate(rows) if other is item)
        following = list(_draining_to(data, subject, item)) if was else []
        assembly.fill(item, row, table.questions, table.tables, (subject.key, str(index)))
        for source in following:
            source["drains_to"] = item.get("name")
    else:
        assembly.fill(data, row, subject.questions, subject.tables)
    try:
        plan = validate_plan(data)
    except PlanRefused as refusal:
        raise PlanRefused(*assembly.problems, *map(assembly.located, refusal.problems)) from None
    if assembly.problems:
        raise PlanRefused(*assembly.problems)
    return plan


def without_item(data: Data | None, subject: PlanSubject, key: str) -> Plan:
    """Return the plan without one listed row. Whatever drained to it is left with no destination."""
    data = _copy(data)
    if subject.key == PRACTICES and (parts := practices_by_key(data).get(key)):
        for source in list(_draining_to(data, subject, parts.node)) if parts.node else []:
            del source["drains_to"]
        remove_practice(data, parts)
    elif item := items_of(data, subject).get(key):
        for source in list(_draining_to(data, subject, item)):
            del source["drains_to"]
        data[subject.key] = [other for other in data[subject.key] if other is not item] or None
    return validate_plan(data)


def can_say_none(data: Data | None, subject: PlanSubject) -> bool:
    """Say whether a listed subject has nothing that "there are none" would deny.

    What stands there before development, or only carries water, is on the list of practices and is none."""
    if subject.key == PRACTICES:
        return not (data and practices_of(validate_plan(data)))
    return subject.listed and not items_of(data, subject)


def has_said_none(data: Data, subject: PlanSubject) -> bool:
    return can_say_none(data, subject) and all(data.get(table.path) is not None for table in subject.tables)


def with_none(data: Data | None, subject: PlanSubject) -> Plan:
    """Return the plan with a listed subject answered as having none."""
    data = _copy(data)
    return validate_plan(data | {table.path: data.get(table.path) or [] for table in subject.tables})


def _draining_to(data: Data, subject: PlanSubject, item: Data) -> Iterator[Data]:
    """Yield each node and outlet that drains to this item, and not to another of its name."""
    if subject.key not in RECEIVERS:
        return
    namesakes = [
        other
        for kind in RECEIVERS
        for other in data.get(kind) or []
        if other is not item and other.get("name") == item["name"]
    ]
    for node in (entry for kind in ("subcatchments", "ponds", "junctions") for entry in data.get(kind) or []):
        stays = any(
            namesake.get("stage") in (None, node.get("stage")) or not node.get("stage")
            for namesake in namesakes
        )
        if not stays:
            yield from (
                source
                for source in (node, *node.get("outlets", []))
                if source.get("drains_to") == item["name"]
            )
