"""Extending a permit (15-8-8(f)(2)), and renewing one."""

from datetime import date

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import final, struck
from casework.acts.wrapper import Writes, act
from casework.append_only import duplicate
from casework.exceptions import Refused, refuse_if_before
from casework.letters.issuing import write_notice
from casework.letters.outbox import notify_staff
from casework.words import day
from ordinance.names import section
from permits.applications.acts.drafts import copy_to_draft, latest_copy
from permits.applications.models import Application
from permits.construction.forms import ExtensionDecisionForm, ExtensionRequestForm
from permits.construction.models import open_permit, permit_of
from permits.construction.queries import check_extension_in_time, pending_extension
from permits.maintenance.agreements import note_plan_agreed_on
from permits.maintenance.models import Practice
from permits.maintenance.renewal import carry_over

CITES = section("8(f)(2)")


def _check_extends_permit(application: Application, until: date) -> None:
    if until <= (last := permit_of(application).valid_through):
        raise Refused(f"The permit is already valid through {day(last)}. Enter a later day.", "until")


@act(
    "Ask for an extension",
    on=Application,
    recorded_as="Record their request for an extension",
    by=(Role.APPLICANT, *COUNTER),
    cites=CITES,
    form=ExtensionRequestForm,
    when=lambda application: open_permit(application) and not pending_extension(application),
    place="",
    tab="construction",
    undo=struck("permits__extensions"),
)
def request_extension(
    ctx: ActContext, application: Application, *, until: date, progress: str, received_on: date | None = None
) -> None:
    """Ask before the permit expires. Asking does not extend it: if the last day passes with no answer, stop
    work until you have one."""
    permit, received_on = permit_of(application), ctx.received(received_on)
    check_extension_in_time(application, received_on)
    refuse_if_before(received_on, permit.issued_on, "The permit was issued", "received_on")
    _check_extends_permit(application, until)
    permit.extensions.create(requested_on=received_on, asked_until=until, progress=progress)
    text = f"An extension through {day(until)} was requested.\n{progress}"
    ctx.record(text, on=received_on)
    notify_staff(ctx.case, [Role.INSPECTOR], "Extension requested", text)


@act(
    "Decide the extension",
    on=Application,
    by=(Role.INSPECTOR,),
    cites=CITES,
    form=ExtensionDecisionForm,
    when=pending_extension,
    tab="construction",
    undo=struck("permits__extensions"),
    writes=Writes.LETTER,
)
def decide_extension(
    ctx: ActContext, application: Application, *, progress: str, reasons: str, until: date | None = None
) -> None:
    """The permittee gets a letter. Because they asked in time, an extension leaves no gap even if the last
    day has passed."""
    permit, extension = permit_of(application), pending_extension(application)
    assert extension is not None
    if progress == "yes":
        if until is None:
            raise Refused("Enter the new last day.", "until")
        _check_extends_permit(application, until)
        lead = f"Your permit is extended, with no gap, through {day(until)}. Its conditions are unchanged."
        title, text, being_made = (
            "Permit extension",
            f"The permit was extended through {day(until)}.",
            "being made",
        )
        extension.granted_until = permit.valid_through = until
    else:
        lead = f"Your request to extend the permit is denied. Its last day stays {day(permit.valid_through)}."
        title, text, being_made = "Denial of an extension", "The extension was denied.", "not being made"
    extension.decided_on = ctx.today
    extension.save()
    ctx.record(f"{text}\n{reasons}")
    finding = f"Continuous progress is {being_made} toward completing the storm water practices ({CITES})."
    facts = {"Requested": day(extension.requested_on), "Valid through": day(permit.valid_through)}
    write_notice(ctx, "extension", title, lead, facts=facts, sections={"Finding": f"{finding}\n\n{reasons}"})


@act(
    "Renew the permit",
    on=Application,
    by=(Role.LEAD,),
    cites=section("8(f)"),
    when=lambda application: (
        (permit := open_permit(application)) and permit.expired and not permit.completed_on
    ),
    tab="construction",
    then=latest_copy,
    undo=final("It only made a draft, which the applicant can discard."),
)
def renew_permit(ctx: ActContext, application: Application) -> Application:
    """You get a new draft that holds the approved plan, ready to check and file. It is a new application,
    with a new fee and review. Any variance, and any condition that was set on appeal, carries over. No land
    may be disturbed until its permit is issued."""
    plan = application.approved_plan
    assert plan is not None
    note_plan_agreed_on(application)
    renewal = copy_to_draft(ctx, application, plan.data, plan.documents.in_order_of_arrival())
    renewal.renews = application
    renewal.save(update_fields=["renews"])
    copies: dict[int | None, Practice | None] = {None: None}  # a place with no practice is the site's
    for practice in application.current_practices:
        copies[practice.pk] = copy = duplicate(practice, application=renewal)
        copy.drawings.set(duplicate(drawing, case=renewal.case) for drawing in practice.drawings.all())
        for takeover in practice.takeovers.all():
            duplicate(takeover, practice=copy)
    for place in application.locations.all():
        if place.practice_id in copies:
            duplicate(place, application=renewal, practice=copies[place.practice_id])
    carry_over(application, renewal)
    return renewal
