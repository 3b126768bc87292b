"""What the acts, forms and deadlines of inspections ask of an application."""

from datetime import date

from permits.applications.models import Application
from permits.inspections.models import Inspection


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
