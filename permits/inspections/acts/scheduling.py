"""Asking for an inspection, and setting its day."""

from datetime import date

from casework.accounts.models import OFFICE, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.exceptions import Refused
from casework.letters.outbox import notify_staff
from ordinance.names import section
from permits.applications.models import Application, State
from permits.inspections.forms.scheduling import (
    CancelInspectionForm,
    RequestInspectionForm,
    ScheduleInspectionForm,
)
from permits.inspections.models import Inspection, awaited_inspections
from permits.inspections.queries import awaited_or_new, check_kind
from permits.inspections.report import readers_of
from permits.maintenance.facts import INSPECTION
from permits.maintenance.responsibility import notify_site, who_owes

CITES = section("13(b)")


def _tell_everyone(
    ctx: ActContext, application: Application, visit: Inspection, subject: str, text: str
) -> None:
    """Tell everyone who answers for any of the site, since the visit is to the land of each."""
    for reader in readers_of(application):
        notify_site(ctx, application, subject, text, tells=INSPECTION(visit.pk), practice=reader.practice)


def where_offered(application: Application) -> str:
    """Return where the case page offers these acts: under "More" until there is a permit. After that, and on
    a listed site, inspections have a panel of their own."""
    return "" if application.is_listed or application.permit else "more"


@act(
    "Request an inspection",
    on=Application,
    by=(Role.APPLICANT,),
    cites=CITES,
    form=RequestInspectionForm,
    place=where_offered,
    tab="construction",
    undo=struck("inspections"),
)
def request_inspection(
    ctx: ActContext, application: Application, *, kind: str, note: str, inspection: Inspection | None = None
) -> None:
    """The {inspector} will give you a day."""
    check_kind(application, kind)
    if who_owes(application) != Role.APPLICANT:
        raise Refused("Someone else is now responsible for this site.")
    if inspection or awaited_inspections(application).filter(kind=kind).exists():
        raise Refused("One is already requested or scheduled. Send a message to change it.")
    inspection = application.inspections.create(kind=kind, requested_on=ctx.today)
    ctx.record(f"An inspection was requested: {inspection}.\n{note}")
    notify_staff(ctx.case, [Role.INSPECTOR], "Inspection requested", f"{inspection}.\n\n{note}")


@act(
    "Schedule an inspection",
    on=Application,
    by=OFFICE,
    cites=CITES,
    form=ScheduleInspectionForm,
    place=where_offered,
    tab="construction",
    undo=struck("inspections", corrected_by="schedule_inspection/{}"),
)
def schedule_inspection(
    ctx: ActContext,
    application: Application,
    *,
    kind: str,
    on: date,
    note: str = "",
    inspection: Inspection | None = None,
) -> None:
    """Whoever is responsible for the site is told. To move it, schedule it again."""
    check_kind(application, kind)
    if on < ctx.today:
        raise Refused("Choose today or a later day. If it has been done, record it instead.", "on")
    inspection = awaited_or_new(application, inspection, kind)
    inspection.scheduled_on = on
    inspection.owed_by = Role.INSPECTOR if ctx.by.is_inspector or not ctx.by.is_engineer else Role.ENGINEER
    inspection.save()
    text = f"An inspection is scheduled: {inspection}.\n{note}".strip()
    ctx.record(text)
    _tell_everyone(ctx, application, inspection, "Inspection scheduled", text)


@act(
    "Call off the inspection",
    on=Application,
    by=OFFICE,
    cites=CITES,
    form=CancelInspectionForm,
    place="",
    tab="construction",
    undo=struck("inspections"),
)
def cancel_inspection(
    ctx: ActContext, application: Application, *, inspection: Inspection, reason: str
) -> None:
    """Whoever is responsible for the site is told."""
    awaited_inspections(application).filter(pk=inspection.pk).update(canceled_on=ctx.today)
    text = f"An inspection was called off: {inspection}.\n{reason}"
    ctx.record(text)
    _tell_everyone(ctx, application, inspection, "Inspection called off", text)


def call_off_when_withdrawn(ctx: ActContext, application: Application) -> None:
    """Cancel the awaited inspections of an application that has been withdrawn."""
    if application.state == State.WITHDRAWN:
        awaited_inspections(application).update(canceled_on=ctx.today)
