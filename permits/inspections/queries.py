"""What the acts, forms and deadlines of inspections ask of an application."""

from datetime import date

from casework.append_only import last_of
from casework.exceptions import Refused
from permits.applications.models import Application
from permits.inspections.models import (
    Inspection,
    awaited_inspections,
    has_open_actions,
    inspections_of,
)


def kinds_for(application: Application, corrects: Inspection | None = None) -> list[Inspection.Kind]:
    """Return the kinds of inspection that fit the case, the likeliest first. A report that is corrected may
    keep its kind, though the case has moved on."""
    if corrects:
        return list(dict.fromkeys([Inspection.Kind(corrects.kind), *kinds_for(application)]))
    if application.maintained_since:
        return [Inspection.Kind.MAINTENANCE]
    if (permit := application.permit) is None:
        return [Inspection.Kind.BEFORE_PERMIT]
    return (
        [Inspection.Kind.FINAL, Inspection.Kind.CONSTRUCTION]
        if permit.completed_on
        else [Inspection.Kind.CONSTRUCTION, Inspection.Kind.FINAL]
    )


def permit_ended_on(application: Application) -> date | None:
    """Return the day the permit ended, if it has. A construction inspection from that day or before may still
    arrive, from a phone or on paper."""
    return application.permit.ended_on if application.permit else None


def passed_final(application: Application) -> Inspection | None:
    """Return the latest final inspection if it passed, and otherwise None."""
    last = last_of(
        inspection
        for inspection in inspections_of(application)
        if inspection.kind == Inspection.Kind.FINAL and inspection.done_on
    )
    return last if last and last.result == Inspection.Result.PASS else None


def lacking_for_sign_off(application: Application) -> list[str]:
    """Return, in words, what the site still needs before the Village Engineer can end its permit."""
    lacks = {
        "certified as-built plans": not application.has_as_built,
        "a passed final inspection": not passed_final(application),
        "every order against it retracted": bool(application.permit and application.permit.restraint),
        "every corrective action closed": has_open_actions(application),
    }
    return [what for what, lacking in lacks.items() if lacking]


def check_kind(
    application: Application, kind: str, corrects: Inspection | None = None, on: date = date.max
) -> None:
    """Refuse a kind of inspection that does not fit the case. A construction inspection that was made before
    the permit ended may be recorded after it."""
    came_late = kind == Inspection.Kind.CONSTRUCTION and on <= (permit_ended_on(application) or date.min)
    if kind not in kinds_for(application, corrects) and not came_late:
        raise Refused("That kind of inspection does not fit the case on that day.", "kind")


def awaited_or_new(application: Application, chosen: Inspection | None, kind: str) -> Inspection:
    """Return the chosen inspection, or else the first of this kind that is awaited, or else a new one,
    unsaved. Refuse a chosen one that has since been recorded or canceled."""
    existing = (
        awaited_inspections(application).filter(**{"pk": chosen.pk} if chosen else {"kind": kind}).first()
    )
    if chosen and not existing:
        raise Refused("That inspection has already been recorded or canceled.")
    inspection = existing or Inspection(application=application)
    inspection.kind = kind
    return inspection


def last_inspection(application: Application, *results: str) -> Inspection | None:
    """Return the latest inspection that had one of these results."""
    return last_of(inspection for inspection in inspections_of(application) if inspection.result in results)
