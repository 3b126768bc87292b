"""Asking for an inspection, and setting its day."""

from datetime import date

from casework.accounts.models import OFFICE, Role
from casework.acts.context import ActContext
from casework.acts.forms import ActForm
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.forms import DayField, ProseField, radios, set_choices
from casework.letters.outbox import notify_staff
from casework.pages import Refused
from permits.applications.models import Application
from permits.inspections.models import Inspection, awaited
from permits.maintenance.responsibility import notify_site, who_owes

CITES = "15-8-13(b)"
Kind = Inspection.Kind


def kinds_for(application: Application, corrects: Inspection | None = None) -> list[Inspection.Kind]:
    """The likeliest first. A report that is corrected may keep its kind, though the case has moved on."""
    if corrects:
        return list(dict.fromkeys([Kind(corrects.kind), *kinds_for(application)]))
    if application.maintained_since:
        return [Kind.MAINTENANCE]
    if (permit := application.permit) is None:
        return [Kind.BEFORE_PERMIT]
    return [Kind.FINAL, Kind.CONSTRUCTION] if permit.completed_on else [Kind.CONSTRUCTION, Kind.FINAL]


def where_offered(application: Application) -> str:
    """Once there is a permit, inspections have a panel of their own."""
    return "" if application.is_listed or application.permit else "more"


def permit_ended_on(application: Application) -> date | None:
    """A construction inspection from that day or before may still arrive, from a phone or on paper."""
    return application.permit.ended_on if application.permit else None


def check_kind(
    application: Application, kind: str, corrects: Inspection | None = None, on: date = date.max
) -> None:
    came_late = kind == Kind.CONSTRUCTION and on <= (permit_ended_on(application) or date.min)
    if kind not in kinds_for(application, corrects) and not came_late:
        raise Refused("That kind of inspection does not fit the case on that day.", "kind")


class KindForm(ActForm[Application]):
    """`item` is an inspection that is already awaited, if there is one."""

    kind = radios("Kind of inspection", ())

    def prepare(self) -> None:
        kinds = kinds_for(self.subject)
        self.offer(kinds)
        self.initial["kind"] = kinds[0]
        if self.item.isdecimal():
            inspection = self.pick(awaited(self.subject))
            self.about, self.chosen = str(inspection), {"inspection": inspection}
            self.initial["kind"] = inspection.kind if inspection.kind in kinds else kinds[0]

    def offer(self, kinds: list[Inspection.Kind]) -> None:
        set_choices(self, "kind", [(kind.value, kind.label) for kind in kinds])


class RequestForm(KindForm):
    note = ProseField("What should be seen, and when suits you?", rows=2)

    def prepare(self) -> None:
        super().prepare()
        if waiting := [str(each) for each in awaited(self.subject)]:
            self.about = (
                f"Already requested or scheduled: {'; '.join(waiting)}. To change one, send a message "
                "instead."
            )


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


class ScheduleForm(KindForm):
    on = DayField(label="Day")
    note = ProseField("Time, and anything to have ready", rows=2, required=False)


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
    found = awaited(application).filter(**{"pk": chosen.pk} if chosen else {"kind": kind}).first()
    if chosen and not found:
        raise Refused("That inspection has already been recorded or canceled.")
    inspection = found or Inspection(application=application)
    inspection.kind = kind
    return inspection


class CancelForm(ActForm[Application]):
    reason = ProseField("Why?", rows=2)

    def prepare(self) -> None:
        inspection = self.pick(awaited(self.subject))
        self.about, self.chosen = str(inspection), {"inspection": inspection}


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
