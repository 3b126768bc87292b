"""Asking for an inspection, and setting its day."""

from datetime import date

from casework.accounts.models import OFFICE, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.letters.outbox import notify_staff
from casework.pages import Refused
from permits.applications.models import Application
from permits.inspections.forms.scheduling import CancelForm, RequestForm, ScheduleForm
from permits.inspections.models import Inspection, awaited
from permits.inspections.queries import kinds_for, permit_ended_on
from permits.maintenance.responsibility import notify_site, who_owes

CITES = "15-8-13(b)"
Kind = Inspection.Kind


def where_offered(application: Application) -> str:
    """Return where the case page offers these acts: under "More" until there is a permit. After that, and on
    a listed site, inspections have a panel of their own."""
    return "" if application.is_listed or application.permit else "more"


def check_kind(
    application: Application, kind: str, corrects: Inspection | None = None, on: date = date.max
) -> None:
    """Refuse a kind of inspection that does not fit the case. A construction inspection that was made before
    the permit ended may be recorded after it."""
    came_late = kind == Kind.CONSTRUCTION and on <= (permit_ended_on(application) or date.min)
    if kind not in kinds_for(application, corrects) and not came_late:
        raise Refused("That kind of inspection does not fit the case on that day.", "kind")


@act(
    "Request an inspection",
    on=Application,
    by=(Role.APPLICANT,),
    cites=CITES,
    form=RequestForm,
    place=where_offered,
    tab="construction",
    undo=struck("inspections"),
)
def request_inspection(
    ctx: ActContext, application: Application, *, kind: str, note: str, inspection: Inspection | None = None
) -> None:
    """The Building Inspector will e-mail you a day."""
    check_kind(application, kind)
    if who_owes(application) != Role.APPLICANT:
        raise Refused("Someone else is now responsible for this site.")
    if inspection or awaited(application).filter(kind=kind).exists():
        raise Refused("One is already requested or scheduled. Send a message to change it.")
    inspection = application.inspections.create(kind=kind, requested_on=ctx.today)
    ctx.record(f"An inspection was requested: {inspection}.\n{note}")
    notify_staff(ctx.case, [Role.INSPECTOR], "Inspection requested", f"{inspection}.\n\n{note}")


@act(
    "Schedule an inspection",
    on=Application,
    by=OFFICE,
    cites=CITES,
    form=ScheduleForm,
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
    inspection = still_awaited(application, inspection, kind)
    inspection.scheduled_on = on
    inspection.owed_by = Role.INSPECTOR if ctx.by.is_inspector or not ctx.by.is_engineer else Role.ENGINEER
    inspection.save()
    text = f"An inspection is scheduled: {inspection}.\n{note}".strip()
    ctx.record(text)
    notify_site(ctx, application, "Inspection scheduled", text)


def still_awaited(application: Application, chosen: Inspection | None, kind: str) -> Inspection:
    """Return the chosen inspection, or else the first of this kind that is awaited, or else a new one,
    unsaved. Refuse a chosen one that has since been recorded or canceled."""
    existing = awaited(application).filter(**{"pk": chosen.pk} if chosen else {"kind": kind}).first()
    if chosen and not existing:
        raise Refused("That inspection has already been recorded or canceled.")
    inspection = existing or Inspection(application=application)
    inspection.kind = kind
    return inspection


@act(
    "Call off the inspection",
    on=Application,
    by=OFFICE,
    cites=CITES,
    form=CancelForm,
    place="",
    tab="construction",
    undo=struck("inspections"),
)
def cancel_inspection(
    ctx: ActContext, application: Application, *, inspection: Inspection, reason: str
) -> None:
    """Whoever is responsible for the site is told."""
    awaited(application).filter(pk=inspection.pk).update(canceled_on=ctx.today)
    text = f"An inspection was called off: {inspection}.\n{reason}"
    ctx.record(text)
    notify_site(ctx, application, "Inspection called off", text)
