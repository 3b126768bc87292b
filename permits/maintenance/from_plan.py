"""Keeping a site's list of practices in step with its plan data.

Each row remembers what the plan last gave it, so a revision changes only what nobody has typed over.
"""

from decimal import Decimal
from graphlib import TopologicalSorter

from casework.acts.context import ActContext
from permits.applications.models import Application
from permits.maintenance.models import Practice
from permits.maintenance.planned import Data, Kinds, differences, kind_of, kinds_of, practices_in, renamed
from permits.maintenance.schedules import has_own_schedule, usual_schedule
from standards.choices import Stage
from standards.hydrology.network import drainage
from standards.plan import Plan
from standards.practices import PlannedPractice, practices_of
from standards.rules.land import acres_of, covers_of
from standards.validation import validate_plan

AS_THE_PLAN_SHOWS = "As shown on the storm water management plan"


def _acres_served(plan: Plan, node: str) -> Decimal | None:
    """Return the acres that drain to a node after development, or None if the plan data shows none."""
    drains, upstream = drainage(plan, Stage.POST), set[str]()
    for name in TopologicalSorter(drains).static_order():  # downstream first
        if any(below == node or below in upstream for below in drains.get(name, ())):
            upstream.add(name)
    served = (area for area in plan.subcatchments or [] if area.stage is Stage.POST and area.name in upstream)
    acres = acres_of(covers_of(served))
    return round(acres, 4) if acres else None


def ponds_after_development(plan: Plan) -> list[str]:
    """Return the names of the practices that hold water back."""
    return [
        practice.name for practice in practices_of(plan) if practice.pond and not practice.pond.is_catch_basin
    ]


def _rows_by_source(application: Application, practices: list[PlannedPractice]) -> dict[str, Practice]:
    """Return the rows that stand for the plan's practices, now or earlier. One that was added by hand does
    if it has such a practice's name."""
    rows = list(application.practices.all())
    names = {practice.name.casefold(): practice.name for practice in practices}
    namesakes = (row for row in rows if not row.source and row.name.casefold() in names)
    return {names[row.name.casefold()]: row for row in namesakes} | {
        row.source: row for row in rows if row.source
    }


def _new_kind(row: Practice, practice: PlannedPractice) -> str:
    """Return the kind that the row should have. One that a person chose gives way only to a kind that the
    plan newly states."""
    kind, earlier = kind_of(practice), row.as_planned.get("kind")
    is_news = kind and kind != earlier and (practice.kind or row.kind in ("", earlier))
    return kind if is_news else row.kind


def _last_planned(rows: dict[str, Practice], practices: list[PlannedPractice]) -> Kinds:
    """Return the plan's practices as the list has them. One that staff took off is theirs to leave off."""
    planned = {practice.name: practice for practice in practices}
    kinds = {}
    for name, row in rows.items():
        if name in planned and not row.as_planned.get("dropped"):
            is_current = _new_kind(row, planned[name]) == row.kind
            kinds[name] = kind_of(planned[name]) if is_current else row.kind
        elif not row.retired_on:
            kinds[name] = row.as_planned.get("kind", row.kind)
    return kinds


def _new_names(rows: dict[str, Practice], practices: list[PlannedPractice]) -> dict[str, str]:
    """Return the new name of each listed practice that the plan has renamed.

    Its location tells which it is, or else its kind. One that the plan puts elsewhere is another practice,
    and must not inherit this one's maintainer, costs and inspections.
    """
    before, after = _last_planned(rows, practices), kinds_of(practices)
    was_at = {name: rows[name].as_planned.get("location", "") for name in before}
    is_at = {practice.name: _location_of(practice) for practice in practices}
    in_place = {old: new for old, new in renamed(was_at, is_at).items() if is_at[new]}
    by_kind = {
        old: new
        for old, new in renamed(before, after).items()
        if new not in in_place.values() and (was_at[old] in ("", is_at[new]) or not is_at[new])
    }
    return by_kind | in_place


def _location_of(practice: PlannedPractice) -> str:
    return (practice.device and practice.device.location) or ""


def _changes(rows: dict[str, Practice], practices: list[PlannedPractice]) -> list[str]:
    return differences(_last_planned(rows, practices), kinds_of(practices), _new_names(rows, practices))


def unlisted_changes(application: Application, data: Data | None) -> list[str]:
    """Say how the plan's practices differ from the list."""
    if (practices := practices_in(data)) is None:
        return []
    return _changes(_rows_by_source(application, practices), practices)


def follow_plan(
    ctx: ActContext, application: Application, data: Data | None, *, new_location: str = ""
) -> list[str]:
    """Add, rename, change and take off practices as the plan has, and return those changes in sentences.

    One that is added has `new_location` until the plan or a person gives another.
    """
    if data is None or (practices := practices_in(data)) is None:
        return []
    plan, rows = validate_plan(data), _rows_by_source(application, practices)
    changes = _changes(rows, practices)
    for old, new in _new_names(rows, practices).items():
        if new not in rows:
            rows[new] = rows.pop(old)
    is_signed = application.agreements.exclude(signed_on=None).exists()
    for practice in practices:
        row = rows.pop(practice.name, None) or Practice(application=application, name=practice.name)
        changes += _update_kind(row, practice, is_signed=is_signed)
        _update_place(row, practice, _acres_served(plan, practice.name))
        if not row.pk:
            row.location = row.location or new_location
        if row.as_planned.pop("dropped", False):
            row.retired_on = None
        row.save()
    for row in rows.values():
        if not row.retired_on:
            row.retired_on, row.as_planned["dropped"] = ctx.today, True
            row.save()
    return changes


def _update_kind(row: Practice, practice: PlannedPractice, *, is_signed: bool) -> list[str]:
    """Set the row's kind and schedule, and return a sentence that keeps any typed schedule that this ends.

    What was written for one kind is wrong for another. What was signed stays until the kind changes.
    """
    kind, typed = _new_kind(row, practice), row.schedule if has_own_schedule(row) else ""
    if kind != row.kind:
        takes_the_usual = bool(row.kind) or not typed
    else:
        takes_the_usual = not row.schedule or not (typed or is_signed)
    row.kind = kind
    row.as_planned |= {"kind": kind_of(practice), "is_stated": bool(practice.kind)}
    if not takes_the_usual:
        return []
    row.schedule = row.as_planned["schedule"] = usual_schedule(kind)
    return [f'The schedule of "{row}" is now the usual one for its kind. It was:\n{typed}'] if typed else []


def _update_place(row: Practice, practice: PlannedPractice, acres: Decimal | None) -> None:
    """Set the row's name, location and drainage area, each unless someone has typed their own."""
    was = row.as_planned
    if row.name == row.source != practice.name:
        was["former_names"] = [*was.get("former_names", []), row.name]  # old inspections know it by these
        row.name = practice.name
    location = _location_of(practice)
    if location and row.location in ("", AS_THE_PLAN_SHOWS, was.get("location")):
        row.location = location
    if acres and row.drainage_acres in (None, Decimal(was.get("acres", 0))):
        row.drainage_acres = acres
    row.source, row.as_planned = practice.name, was | {"location": location, "acres": str(acres or 0)}


def follow_approved_plan(ctx: ActContext, application: Application, data: Data | None) -> None:
    """Follow a plan that has just been approved, and record what that changed in a list that was begun."""
    was_begun = application.practices.exists()
    if (changes := follow_plan(ctx, application, data)) and was_begun:
        text = "\n".join(["The list of practices follows the approved plan.", *changes])
        ctx.afterward(lambda: ctx.record(text))
