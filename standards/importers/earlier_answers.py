"""Carrying what a person said of each node over to a model that is imported again."""

from collections import defaultdict
from typing import Any

from standards.choices import Stage
from standards.importers.notes import Notes
from standards.plan import FORMAT
from standards.practices import name_key
from standards.problems import PlanRefused
from standards.validation import validate_plan

Data = dict[str, Any]
NodeKey = tuple[Stage | None, str]  # its stage and its name
NOT_IN_A_MODEL = {
    "subcatchments": ("off_site",),
    "ponds": ("kind", "permanent_pool_cf", "stated_removal_pct"),
    "junctions": ("kind",),
}


def rows_by_key(data: Data | None, part: str) -> dict[NodeKey, Data]:
    return {(row.get("stage"), row["name"]): row for row in (data or {}).get(part) or []}


def keep_answers(data: Data, before: Data | None, notes: Notes) -> None:
    """Give each node that was read again the answers that it had, and that no model holds."""
    new_keys = _renamed_ponds(rows_by_key(before, "ponds"), rows_by_key(data, "ponds"))
    for part, fields in NOT_IN_A_MODEL.items():
        earlier = rows_by_key(before, part)
        if part == "ponds":
            earlier |= {new: earlier[old] for old, new in new_keys.items()}
        for key, row in rows_by_key(data, part).items():
            had = earlier.get(key, {})
            kept = {name: had[name] for name in fields if had.get(name) and name not in row}
            row |= kept
            if "permanent_pool_cf" in kept:
                notes.on(row["name"]).assume("its permanent pool is still the one that was entered before")
    for (_, old), (_, new) in new_keys.items():
        notes.on(new).assume(f"it is the pond that was called {old}, since it has the same storage")
    _move_devices(data, before, new_keys, notes)


def _renamed_ponds(before: dict[NodeKey, Data], now: dict[NodeKey, Data]) -> dict[NodeKey, NodeKey]:
    """Return the new key of each practice that left the model as just one pond with its storage joined it."""

    def by_storage(ponds: dict[NodeKey, Data], others: dict[NodeKey, Data]) -> dict[str, list[NodeKey]]:
        keys = defaultdict(list)
        for key, pond in ponds.items():
            if key[0] == Stage.POST and key not in others and (storage := _storage_of(pond)):
                keys[storage].append(key)
        return keys

    gone, new = by_storage(before, now), by_storage(now, before)
    return {keys[0]: new[storage][0] for storage, keys in gone.items() if len(keys) == len(new[storage]) == 1}


def _storage_of(pond: Data) -> str:
    """Return a text that is the same for ponds of one shape and elevation, and blank if that is unknown."""
    try:
        stored = validate_plan({"format": FORMAT, "ponds": [_only_its_storage(pond)]}).as_data()["ponds"][0]
    except PlanRefused:
        return ""
    return repr(stored) if stored.get("stages") or stored.get("volumes") else ""


def _only_its_storage(pond: Data) -> Data:
    return {"name": "Pond", "stages": pond.get("stages"), "volumes": pond.get("volumes")}


def _move_devices(data: Data, before: Data | None, new_keys: dict[NodeKey, NodeKey], notes: Notes) -> None:
    """Let the row that describes a practice's ground follow it to a new name, or out of the plan.

    Left behind, it would stand as one more practice, and reach the agreement.
    """
    new_names = {name_key(old): new for (_, old), (_, new) in new_keys.items()}
    nodes_now, nodes_before = (
        rows_by_key(plan, "ponds") | rows_by_key(plan, "junctions") for plan in (data, before)
    )
    staying = {name_key(name) for stage, name in nodes_now if stage != Stage.PRE}
    practices = {name_key(name) for (_, name), node in nodes_before.items() if node.get("kind")}
    rows, devices = data.get("infiltration_devices") or [], []
    described = {name_key(device["name"]) for device in rows}
    for device in rows:
        key = name_key(device["name"])
        if key in new_names and name_key(new_names[key]) not in described:
            devices.append(device | {"name": new_names[key]})
        elif key in staying or key not in practices:
            devices.append(device)
        else:
            notes.on(device["name"]).assume("it has left the plan, so the answers about its ground go too")
    if rows:
        data["infiltration_devices"] = devices or None
