"""Responsibility for maintenance passing to someone else, and the letter that tells them their duties."""

from datetime import date

from casework.acts.context import ActContext
from casework.acts.journal import Change
from casework.cases.conflicts_of_interest import note_conflict
from casework.exceptions import refuse_if_before
from casework.letters.facts import AN_EVENT
from casework.letters.issuing import Addressee, write_notice
from casework.letters.outbox import notify, readdress
from casework.words import day, same_name
from permits.applications.models import Application
from permits.construction.models import permit_of
from permits.inspections.models import open_actions
from permits.maintenance.deadlines.upkeep import OWNERS_REPORT
from permits.maintenance.models import CHARGE_WARNING, Responsibility
from permits.maintenance.reply_links import link_audience, reply_link, report_link
from permits.maintenance.responsibility import (
    practices_not_taken_over,
    responsible_party,
    schedules_of,
    terms_of,
)


def hand_over(
    ctx: ActContext, application: Application, kind: str, to: Addressee, on: date, *, same_party: bool = False
) -> None:
    """Make someone responsible for maintenance from this day, and tell them and the earlier party. With
    `same_party`, only correct their details."""
    before = responsible_party(
        application, settle_on=permit_of(application).issued_on, undo_record=ctx.undo_record
    )
    refuse_if_before(on, before.since, f"{before.name} became responsible", "on")
    party = application.responsibilities.create(
        kind=kind, **to._asdict(), since=before.since if same_party else on, passed_on=not same_party
    )
    if same_party:
        text = f"The details of {to.name}, who is responsible for maintenance, were corrected."
        readdress(ctx.case, before.email, to.email)
    else:
        text = f"Responsibility for maintenance passed from {before.name} to {to.name} on {day(on)}."
        notify(
            [before.email], f"Responsibility has passed on: {ctx.case}", text, case=ctx.case, tells=AN_EVENT
        )
    ctx.record(text, on=on)
    note_conflict(ctx.case, to.email, "the party responsible for maintenance", ctx.undo_record)
    write_duties_letter(ctx, application, party, text)


def readdress_to_earlier_party(ctx: ActContext, application: Application) -> None:
    """Send waiting mail back to the party's earlier e-mail address, if the entry that is being struck only
    changed their details."""
    assert ctx.struck is not None
    changes = (Change(*stored) for stored in ctx.struck.changes)
    made = max(change.pk for change in changes if change.model == Responsibility._meta.label)
    wrong = application.responsibilities.get(pk=made)
    earlier = application.responsibilities.filter(pk__lt=made).last()
    if earlier is None or not wrong.email:
        return
    is_the_same = same_name(earlier.name, wrong.name) if application.is_listed else not wrong.passed_on
    if is_the_same:
        readdress(ctx.case, wrong.email, earlier.email)


def write_duties_letter(ctx: ActContext, application: Application, party: Responsibility, lead: str) -> None:
    """Write to a responsible party of their duties. The letter waits for the end of the act, when the next
    report's deadline is known."""
    ctx.afterward(lambda: _write_duties_letter(ctx, application, party, lead))


def _write_duties_letter(ctx: ActContext, application: Application, party: Responsibility, lead: str) -> None:
    report = OWNERS_REPORT.open_on(ctx.case)  # none until the permit ends, and then the site is theirs
    sections: dict[str, str | list[str]] = {
        "Your practices": schedules_of(practices_not_taken_over(application))
    }
    if report:
        sections["Corrective actions still owed"] = [
            f"{action.text.rstrip('.')}. {'Overdue: it was due' if action.due_on < ctx.today else 'Due'} by "
            f"{day(action.due_on)}. Answer at {reply_link(application, 'inspection', action.inspection_id)}"
            for action in open_actions(application)
        ]
        overdue = "overdue. It was " if report.due_on < ctx.today else ""
        sections["Your next report"] = f"The maintenance report is {overdue}due by {day(report.due_on)}."
    sections["What happens next"] = (
        f"The Village will ask you for a report every {terms_of(application).report_months} months, and will "
        f"inspect. {CHARGE_WARNING}"
    )
    write_notice(
        ctx,
        "responsibility",
        "Responsibility for maintenance",
        lead,
        sections=sections,
        link=report_link(application) if report else "",
        to=party.addressee,
        audience=link_audience(application),
    )
