"""Following each corrective action to its close."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.models import Document
from casework.exceptions import Refused, refuse_if_before
from casework.letters.issuing import write_notice
from casework.letters.outbox import notify_staff
from casework.words import day
from ordinance.names import section
from permits.applications.models import Application
from permits.inspections.forms.corrective_actions import CloseCorrectiveActionForm, ReportCorrectiveActionForm
from permits.inspections.models import CorrectiveAction, has_open_actions, open_actions
from permits.maintenance.answering import answers_for, practice_of
from permits.maintenance.facts import CORRECTIVE_ACTION
from permits.maintenance.reply_links import link_audience, reply_link
from permits.maintenance.responsibility import (
    authority_over,
    check_responsible,
    has_someone_to_tell,
    notify_site,
    site_addressee,
)

CITES = section("10(c)(7)")


def _still_open(application: Application, action: CorrectiveAction) -> CorrectiveAction:
    """Read the corrective action again under the case's lock, and refuse if it has been closed."""
    if (current := open_actions(application).filter(pk=action.pk).first()) is None:
        raise Refused("The Village has already closed that.")
    return current


def _exchange(application: Application, action: CorrectiveAction, said: str) -> dict[str, Any]:
    """Return what an event keeps of words to or from an owner, so that only that owner's page shows them."""
    person = answers_for(application, practice_of(application, action))
    return {"corrective_action": action.pk, "person": person.pk if person else None, "said": said}


@act(
    "Report a corrective action as done",
    on=Application,
    by=(Role.APPLICANT, *COUNTER),
    cites=CITES,
    form=ReportCorrectiveActionForm,
    recorded_as="Record their report that a corrective action is done",
    when=has_open_actions,
    place="",
    tab="construction",
    undo=struck("inspections__corrective_actions"),
)
def report_correction(
    ctx: ActContext,
    application: Application,
    *,
    action: CorrectiveAction,
    report: str,
    photographs: Sequence[Document] = (),
) -> None:
    """The Village checks it, and then closes it or says what is still needed."""
    action = _still_open(application, action)
    check_responsible(ctx, application, practice_of(application, action))
    # A second report, such as from another tab, adds to the first.
    action.report = f"{action.report}\n\n{report}" if action.reported_on else report
    action.reported_on = ctx.today
    action.save()
    action.photographs.add(*photographs)
    for photograph in photographs:
        ctx.attach(photograph, f"Corrective action: {action}")
    text = f"A corrective action was reported as done.\n{action}\n{report}"
    ctx.record(text, **_exchange(application, action, report))
    notify_staff(ctx.case, [Role.INSPECTOR], "Corrective action to check", text)


@act(
    "Check this corrective action",
    on=Application,
    by=(Role.INSPECTOR, Role.ENGINEER),
    cites=CITES,
    form=CloseCorrectiveActionForm,
    when=has_open_actions,
    place="",
    tab="construction",
    undo=struck("inspections__corrective_actions"),
    writes=Writes.LETTER,
)
def close_correction(
    ctx: ActContext,
    application: Application,
    *,
    action: CorrectiveAction,
    outcome: str,
    note: str,
    due_on: date | None = None,
) -> None:
    """Whoever owes it is told. If it is still needed, they get a letter with the new date."""
    action = _still_open(application, action)
    practice, exchange = practice_of(application, action), _exchange(application, action, note)
    if outcome == "closed":
        action.closed_on = ctx.today
        action.save()
        text = f"A corrective action was closed.\n{action}\n{note}"
        ctx.record(text, outcome=outcome, **exchange)
        tells = CORRECTIVE_ACTION(action.pk)
        notify_site(ctx, application, "Corrective action closed", text, tells=tells, practice=practice)
    else:
        if due_on is None:
            raise Refused("Enter its new due date.", "due_on")
        refuse_if_before(due_on, ctx.today, "You are checking it", "due_on")
        action.due_on, action.reported_on = due_on, None
        action.save()
        text = f"A corrective action is still needed, by {day(due_on)}.\n{action}\n{note}"
        ctx.record(text, outcome=outcome, **exchange)
        authority = authority_over(application)
        sections = {
            "The corrective action": action.text,
            "What the Village found": note,
            "What happens next": authority.if_not_corrected,
        }
        is_owed = has_someone_to_tell(application, practice)
        write_notice(
            ctx,
            "still_needed",
            "Corrective action still needed",
            f"{'Take' if authority.binds else 'Please take'} this corrective action by {day(due_on)}.",
            appealable=authority.binds,
            must_inform=is_owed,
            served=not is_owed,  # so that nobody is asked to pass it on
            sections=sections,
            link=reply_link(application, "inspection", action.inspection_id, practice),
            to=site_addressee(application, practice),
            audience=link_audience(application, practice),
            tells=CORRECTIVE_ACTION(action.pk),
        )
