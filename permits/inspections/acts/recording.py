"""Recording an inspection, or correcting the record of one."""

import re
from collections.abc import Collection, Sequence
from datetime import date
from itertools import takewhile

from django.db.models import Q

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.models import Audience, Document
from casework.documents.photographs import printed
from casework.letters.issuing import void_letters, write_notice
from casework.letters.models import Letter
from casework.pages import Refused, not_before
from casework.words import day
from permits.applications.models import Application
from permits.construction.models import open_permit
from permits.decisions import prerequisites
from permits.decisions.models import Prerequisite
from permits.inspections.acts.scheduling import CITES, check_kind, still_awaited, where_offered
from permits.inspections.conditions import conditions_from, renamer
from permits.inspections.forms.checklist import ANSWERS, Checked, InspectionForm, correction_for
from permits.inspections.models import CorrectiveAction, Inspection, open_actions
from permits.maintenance.models import Authority, Practice
from permits.maintenance.responsibility import (
    authority_over,
    has_someone_to_tell,
    keepers,
    link_audience,
    reply_link,
    site_addressee,
)
from standards.findings import listed

Kind, Result = Inspection.Kind, Inspection.Result


@act(
    "Record an inspection",
    on=Application,
    by=(Role.INSPECTOR, Role.ENGINEER),
    cites=CITES,
    form=InspectionForm,
    place=where_offered,
    tab="construction",
    undo=struck(
        "inspections inspections__corrective_actions prerequisites permits__completed_on",
        corrected_by="record_inspection/correct-{}",
    ),
    writes=Writes.LETTER,
)
def record_inspection(
    ctx: ActContext,
    application: Application,
    *,
    kind: str,
    done_on: date,
    checklist: Sequence[Checked] = (),
    refused: bool = False,
    others: Sequence[str] = (),
    correct_by: date | None = None,
    notes: str = "",
    photographs: Sequence[Document] = (),
    publishes_photographs: bool = False,
    inspection: Inspection | None = None,
    corrects: Inspection | None = None,
    seen_done: Sequence[CorrectiveAction] = (),
) -> Inspection:
    """Whoever is responsible for the site gets a written report, with each correction and its due date. The
    result is public if the site has an application."""
    check_kind(application, kind, corrects, done_on)
    permit = application.permit
    not_before(done_on, application.form_received_on, "The application arrived", "done_on")
    if permit and kind == Kind.MAINTENANCE:
        not_before(done_on, permit.ended_on, "The permit ended", "done_on")
    if permit and kind != Kind.BEFORE_PERMIT:
        not_before(done_on, permit.issued_on, "The permit was issued", "done_on")
    earlier = {action.text: action for action in corrects.corrective_actions.all()} if corrects else {}
    # The form has one date for all the others, so each keeps its own unless that date is changed.
    unmoved = earlier if corrects and correct_by == corrects.correct_by else {}
    due_dates = {
        correction_for(line): line.due_on or correct_by for line in checklist if line.answer == "correct"
    }
    due_dates |= {text: unmoved[text].due_on if text in unmoved else correct_by for text in others}
    needed = {text: _due_date(ctx, on, earlier.get(text)) for text, on in due_dates.items()}
    _check_answers(kind, checklist, refused or bool(needed))
    result = Result.FAIL if needed else Result.PASS
    if refused:
        result = Result.REFUSED
    answers = [list(line[:3]) for line in checklist]
    if corrects:
        _withdraw(ctx, application, corrects, needed)
        visit = Inspection(application=application, kind=kind, corrects=corrects)
    else:
        twins = application.inspections.filter(
            kind=kind, done_on=done_on, result=result, notes=notes, correction=None
        )
        ctx.question_twin(
            any(twin.checklist == answers for twin in twins), f"That inspection of {day(done_on)}"
        )
        visit = still_awaited(application, inspection, kind)
    visit.done_on, visit.by, visit.result, visit.notes = done_on, ctx.by, result, notes
    visit.publishes_photographs = publishes_photographs
    visit.checklist = answers
    visit.readings = {line.what: line.reading for line in checklist if line.reading}
    pictured = {
        line.what: [photograph.pk for photograph in line.photographs]
        for line in checklist
        if line.photographs
    }
    visit.pictured = (corrects.pictured if corrects else {}) | pictured
    if kind == Kind.MAINTENANCE and not refused:
        rename_line = renamer(application)
        renamed_answers = [(rename_line(line.what), line.answer) for line in checklist]
        visit.conditions = conditions_from(renamed_answers, application.current_practices)
    photographs = [*(photograph for line in checklist for photograph in line.photographs), *photographs]
    visit.save()
    visit.photographs.set([*photographs, *(corrects.photographs.all() if corrects else [])])
    for photograph in photographs:
        ctx.attach(photograph, str(visit))
    ctx.record(f"{visit}: {visit.get_result_display().lower()}.", on=done_on, checklist=answers)
    closed = [] if refused else _close(ctx, application, seen_done, visit)
    for text, due_on in needed.items():
        action = earlier.get(text) or CorrectiveAction(text=text)  # one that stays keeps its progress
        action.inspection, action.due_on = visit, due_on
        action.save()
    _follow_up(ctx, application, visit)
    _report(ctx, application, visit, closed)
    return visit


def _due_date(ctx: ActContext, on: date | None, earlier: CorrectiveAction | None) -> date:
    """Return a corrective action's due date, and refuse one that is missing or past. In a corrected report,
    one that has passed may stay as it was."""
    if on and (on >= ctx.today or (earlier and on == earlier.due_on)):
        return on
    raise Refused("Give every correction a due date of today or later.", "correct_by")


def _close(
    ctx: ActContext, application: Application, actions: Sequence[CorrectiveAction], inspection: Inspection
) -> list[str]:
    """Close the corrective actions that were seen to be done, and return their texts. Only those count that
    are still open and that another report had asked for by the day of this inspection."""
    on = inspection.done_on or ctx.today
    asked = (
        open_actions(application)
        .filter(inspection__done_on__lte=on)
        .exclude(inspection=inspection.corrects_id)
    )
    seen = list(asked.filter(pk__in=[action.pk for action in actions]))
    CorrectiveAction.objects.filter(pk__in=[action.pk for action in seen]).update(
        closed_on=on, seen_done_in=inspection
    )
    for action in seen:
        ctx.record(f"A corrective action was closed.\n{action}\nIt was seen to be done.", on=on)
    return [action.text for action in seen]


def _check_answers(kind: str, checklist: Sequence[Checked], fails: bool) -> None:
    """Refuse a pass with no line answered, and a final pass with any line skipped."""
    skipped = [line.answer == "skipped" for line in checklist]
    if not fails and all(skipped):
        raise Refused("Answer at least one line of the checklist, or say that entry was refused.")
    if not fails and kind == Kind.FINAL and any(skipped):
        raise Refused("A final inspection can pass only when every line of the checklist is satisfactory.")


def _copies_of(report: Letter) -> list[int]:
    """Return the ids of a report's copies to the buyers of single practices. They are issued after it, and
    before the next report."""
    later = report.case.letters.filter(kind__in=("inspection_report", "inspection_copy"), pk__gt=report.pk)
    letters = later.order_by("pk").only("kind", "case")
    return [letter.pk for letter in takewhile(lambda letter: letter.kind == "inspection_copy", letters)]


def _withdraw(
    ctx: ActContext, application: Application, wrong: Inspection, still_needed: Collection[str]
) -> None:
    """Void a report that is being corrected. What it closed is reopened, and those of its corrective actions
    that are not still needed are closed as replaced."""
    if application.inspections.filter(corrects=wrong).exists():
        raise Refused("That report has already been corrected.")
    void_letters(ctx, pk=wrong.report_id)
    if wrong.report:
        void_letters(ctx, pk__in=_copies_of(wrong.report))
    wrong.seen_done.update(closed_on=None, seen_done_in=None)
    dropped = wrong.corrective_actions.filter(closed_on=None).exclude(text__in=list(still_needed))
    dropped.update(closed_on=ctx.today, replaced=True)


def _undo_completion(ctx: ActContext, application: Application, wrong: Inspection) -> None:
    """Clear the permit's day of completion if only the voided report showed that the practices were
    finished."""
    shows_it = Q(name="notify_completion") | Q(data__has_key="finished_by")
    last = ctx.case.events.not_struck().filter(shows_it).last()
    if (permit := open_permit(application)) and last and last.data.get("finished_by") == wrong.pk:
        permit.completed_on = None
        permit.save(update_fields=["completed_on"])
        ctx.record("The report that showed the practices as finished is void.")


def _follow_up(ctx: ActContext, application: Application, inspection: Inspection) -> None:
    """Apply the result to the permit. Refused entry bars one from issuing, and a final pass shows that the
    practices are finished."""
    if inspection.corrects:
        _undo_completion(ctx, application, inspection.corrects)
    if application.is_listed:  # it awaits no permit
        return
    permit, on = application.permit, inspection.done_on or ctx.today
    if inspection.result != Result.REFUSED:
        prerequisites.meet(ctx, application, Prerequisite.Kind.ENTRY, on)
    elif not permit:
        prerequisites.require(application, Prerequisite.Kind.ENTRY)
    if (
        permit
        and inspection.kind == Kind.FINAL
        and inspection.result == Result.PASS
        and not permit.completed_on
    ):
        permit.completed_on = on
        permit.save(update_fields=["completed_on"])
        ctx.record(
            "The practices are finished. Flagged: no notice of completion was given.",
            on=on,
            citation="15-8-8(d)(4)",
            finished_by=inspection.pk,
        )


def _names(action: str, practice: Practice) -> bool:
    """Return whether a corrective action names the practice, in whole words, so that "Pond 1" is not found in
    "Pond 10" by mistake."""
    return bool(re.search(rf"(?<!\w){re.escape(practice.name)}(?!\w)", action))


def _measured(inspection: Inspection, what: str) -> str:
    return f"Measured: {inspection.readings[what]}" if what in inspection.readings else ""


def _after_refusal(application: Application, authority: Authority) -> tuple[str, str]:
    """Return the lead and the "What happens next" of a report that entry was refused."""
    if not authority.is_the_chapters:
        rests = (
            f"The Village asks to enter under {authority}." if authority.binds else authority.if_not_corrected
        )
        then = f"Please call the Village office to arrange a visit. {rests}"
        return "The Village could not enter to look at the site.", then
    if application.permit or application.is_listed:
        then = "The Village may now ask a court for a special inspection warrant (Wis. Stat. 66.0119)."
    else:
        then = "The work may not go ahead, and no permit will be issued, until the Village has been let in."
    then += " Call the Village office to arrange entry (15-8-13(b))."
    return "The Village was refused entry to inspect the site.", then


def _lead_and_what_follows(
    application: Application, authority: Authority, inspection: Inspection, has_actions: bool
) -> tuple[str, str]:
    """Return the report's lead and its "What happens next", which claim no more than the Village's authority
    allows."""
    if inspection.result == Result.REFUSED:
        return _after_refusal(application, authority)
    if has_actions and authority.binds:
        then = f"Tell the Village when each is done, and it will check. {authority.if_not_corrected}"
        return "The inspection found things that you must correct.", then
    if has_actions:
        then = f"Please tell the Village when each is done. {authority.if_not_corrected}"
        return "The Village looked at the site, and asks you to see to the things below.", then
    then = (
        "The permit stays in force until the Village Engineer's notice, which also needs the certified "
        "as-built plans."
    )
    return "The inspection found nothing to correct.", then if inspection.kind == Kind.FINAL else ""


def _report(ctx: ActContext, application: Application, inspection: Inspection, closed: Sequence[str]) -> None:
    """Write the report to whoever is responsible for the site, and a copy to each buyer of single practices.
    `closed` holds the corrective actions that were seen to be done."""
    authority = authority_over(application)
    due = "Due by" if authority.binds else "If you can, by"
    actions = [
        f"{action.text.rstrip('.')}. "
        + (f"Closed on {day(action.closed_on)}." if action.closed_on else f"{due} {day(action.due_on)}.")
        for action in inspection.corrective_actions.all()
    ]
    heading = "Corrective actions" if authority.binds else "What the Village asks"
    lead, then = _lead_and_what_follows(application, authority, inspection, bool(actions))
    rows = [
        (what, ANSWERS[answer], " ".join(filter(None, [note, _measured(inspection, what)])))
        for what, answer, note in inspection.checklist
        if inspection.result != Result.REFUSED
    ]
    to, on = site_addressee(application), day(inspection.done_on or ctx.today)
    is_owed = has_someone_to_tell(application)
    title = f"Report of {inspection.get_kind_display().lower()}"
    inspection.report = write_notice(
        ctx,
        "inspection_report",
        title,
        lead,
        facts={"Inspected": f"{on}, by {inspection.by}", "Result": inspection.get_result_display()},
        sections={
            heading: actions,
            "Done since the last visit": closed,
            "What happens next": then,
            "Notes": inspection.notes,
        },
        appealable=inspection.result != Result.PASS and authority.binds,
        link=reply_link(application, "inspection", inspection.pk) if actions else "",
        to=to,
        audience=link_audience(application),
        must_inform=is_owed and (inspection.result != Result.PASS or bool(to and not to.email)),
        served=not is_owed,  # so that nobody is asked to pass it on
        template="permits/inspections/letters/inspection_report.html",
        context={
            "rows": rows,
            "images": [printed(photograph) for photograph in inspection.photographs.all()],
        },
    )
    inspection.save(update_fields=["report"])
    for buyer, practices in keepers(application).items():
        buyers_actions = [
            action for action in actions if any(_names(action, practice) for practice in practices)
        ]
        write_notice(
            ctx,
            "inspection_copy",
            f"{title}, for {buyer.name}",
            f"The Village inspected the site on {on}. You maintain: {listed(map(str, practices))}.",
            sections={
                "Corrective actions": buyers_actions or "None names your practices.",
                "What happens next": then if buyers_actions else "",
            },
            appealable=bool(buyers_actions) and authority.binds,
            to=buyer,
            audience=Audience.OFFICE,
        )
