"""Recording an inspection, or correcting the record of one. `inspections/report.py` writes its report."""

from collections.abc import Collection, Sequence
from datetime import date
from itertools import takewhile

from django.db.models import Q

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.models import Document
from casework.exceptions import Refused, refuse_if_before
from casework.letters.issuing import void_letters
from casework.letters.models import Letter
from casework.people.models import same_person
from casework.words import day
from ordinance.names import section
from permits.applications.models import Application
from permits.construction.models import open_permit
from permits.decisions import prerequisites
from permits.decisions.models import Prerequisite
from permits.inspections.acts.scheduling import CITES, where_offered
from permits.inspections.checklists import (
    ChecklistAnswer,
    conditions_from,
    corrective_action_text,
    line_renamer,
)
from permits.inspections.faults import found_again, record_found_again, repeats_of, take_back_repeats
from permits.inspections.forms.record_inspection import RecordInspectionForm
from permits.inspections.models import CorrectiveAction, Inspection, open_actions
from permits.inspections.queries import awaited_or_new, check_kind
from permits.inspections.report import write_report
from permits.maintenance.answering import answers_for, practices_named


@act(
    "Record an inspection",
    on=Application,
    by=(Role.INSPECTOR, Role.ENGINEER),
    cites=CITES,
    form=RecordInspectionForm,
    place=where_offered,
    tab="construction",
    undo=struck(
        "inspections inspections__corrective_actions inspections__repeat_findings prerequisites "
        "permits__completed_on",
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
    checklist: Sequence[ChecklistAnswer] = (),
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
    """Whoever is responsible for the site gets a written report, with each corrective action and its due
    date. The result is public if the site has an application."""
    check_kind(application, kind, corrects, done_on)
    permit = application.permit
    refuse_if_before(done_on, application.form_received_on, "The application arrived", "done_on")
    if permit and kind == Inspection.Kind.MAINTENANCE:
        refuse_if_before(done_on, permit.ended_on, "The permit ended", "done_on")
    if permit and kind != Inspection.Kind.BEFORE_PERMIT:
        refuse_if_before(done_on, permit.issued_on, "The permit was issued", "done_on")
    earlier = {action.text: action for action in corrects.corrective_actions.all()} if corrects else {}
    # The form has one date for all the others, so each keeps its own unless that date is changed.
    unmoved = earlier if corrects and correct_by == corrects.correct_by else {}
    due_dates = {
        corrective_action_text(line): line.due_on or correct_by
        for line in checklist
        if line.answer == "correct"
    }
    due_dates |= {text: unmoved[text].due_on if text in unmoved else correct_by for text in others}
    repeated = found_again(application, checklist, others, on=done_on, seen_done=seen_done, corrects=corrects)
    needed = {
        text: _due_date(ctx, on, earlier.get(text)) for text, on in due_dates.items() if text not in repeated
    }
    _check_one_owner_each(application, others)
    _check_answers(kind, checklist, refused or bool(due_dates))
    result = Inspection.Result.FAIL if due_dates else Inspection.Result.PASS
    if refused:
        result = Inspection.Result.REFUSED
    answers = [list(line[:3]) for line in checklist]
    if corrects:
        _void_report(ctx, application, corrects, needed)
        visit = Inspection(application=application, kind=kind, corrects=corrects)
    else:
        twins = application.inspections.filter(
            kind=kind, done_on=done_on, result=result, notes=notes, correction=None
        )
        ctx.confirm_if_duplicate(
            any(twin.checklist == answers for twin in twins), f"That inspection of {day(done_on)}"
        )
        visit = awaited_or_new(application, inspection, kind)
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
    if kind == Inspection.Kind.MAINTENANCE and not refused:
        rename_line = line_renamer(application)
        renamed_answers = [(rename_line(line.what), line.answer) for line in checklist]
        visit.conditions = conditions_from(renamed_answers, application.current_practices)
    photographs = [*(photograph for line in checklist for photograph in line.photographs), *photographs]
    visit.save()
    visit.photographs.set([*photographs, *(corrects.photographs.all() if corrects else [])])
    for photograph in photographs:
        ctx.attach(photograph, str(visit))
    ctx.record(f"{visit}: {visit.get_result_display().lower()}.", on=done_on, checklist=answers)
    closed = [] if refused else _close_seen_done(ctx, application, seen_done, visit)
    for text, due_on in needed.items():
        action = earlier.get(text) or CorrectiveAction(text=text)  # one that stays keeps its progress
        action.inspection, action.due_on = visit, due_on
        action.save()
    own_dates = {corrective_action_text(line): line.due_on for line in checklist}
    for text, action in repeated.items():
        record_found_again(ctx, visit, action, text, own_date=own_dates.get(text), usual_date=correct_by)
    _apply_to_permit(ctx, application, visit)
    write_report(ctx, application, visit, closed)
    return visit


def _due_date(ctx: ActContext, on: date | None, earlier: CorrectiveAction | None) -> date:
    """Return a corrective action's due date, and refuse one that is missing or past. In a corrected report,
    one that has passed may stay as it was."""
    if on and (on >= ctx.today or (earlier and on == earlier.due_on)):
        return on
    raise Refused("Give every corrective action a due date of today or later.", "correct_by")


def _close_seen_done(
    ctx: ActContext, application: Application, actions: Sequence[CorrectiveAction], inspection: Inspection
) -> list[CorrectiveAction]:
    """Close the corrective actions that were seen to be done, and return them. Only those count that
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
    return seen


def _check_one_owner_each(application: Application, actions: Sequence[str]) -> None:
    """Refuse a corrective action that names the practices of two people, since only one would be told."""
    for text in actions:
        people = [answers_for(application, practice) for practice in practices_named(application, text)]
        if not all(same_person(person, people[0]) for person in people):
            raise Refused(f"Different people maintain what this names, so give each a line: {text}", "others")


def _check_answers(kind: str, checklist: Sequence[ChecklistAnswer], fails: bool) -> None:
    """Refuse a pass with no line answered, and a final pass with any line skipped."""
    skipped = [line.answer == "skipped" for line in checklist]
    if not fails and all(skipped):
        raise Refused("Answer at least one line of the checklist, or say that entry was refused.")
    if not fails and kind == Inspection.Kind.FINAL and any(skipped):
        raise Refused("A final inspection can pass only when every line of the checklist is satisfactory.")


def _copies_of(report: Letter) -> list[int]:
    """Return the ids of a report's copies to the buyers of single practices. They are issued after it, and
    before the next report."""
    later = report.case.letters.filter(kind__in=("inspection_report", "inspection_copy"), pk__gt=report.pk)
    letters = later.order_by("pk").only("kind", "case")
    return [letter.pk for letter in takewhile(lambda letter: letter.kind == "inspection_copy", letters)]


def _void_report(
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
    for action in dropped:
        if repeats := repeats_of(action):  # a later report asks for it too, and that one stands
            action.inspection, action.text = repeats[0].inspection, repeats[0].text
            repeats[0].delete()
        else:
            action.closed_on, action.replaced = ctx.today, True
        action.save()
    take_back_repeats(wrong)


def _undo_completion(ctx: ActContext, application: Application, wrong: Inspection) -> None:
    """Clear the permit's day of completion if only the voided report showed that the practices were
    finished."""
    shows_it = Q(name="notify_completion") | Q(data__has_key="finished_by")
    last = ctx.case.events.not_struck().filter(shows_it).last()
    if (permit := open_permit(application)) and last and last.data.get("finished_by") == wrong.pk:
        permit.completed_on = None
        permit.save(update_fields=["completed_on"])
        ctx.record("The report that showed the practices as finished is void.")


def _apply_to_permit(ctx: ActContext, application: Application, inspection: Inspection) -> None:
    """Apply the result to the permit. Refused entry bars one from issuing, and a final pass shows that the
    practices are finished."""
    if inspection.corrects:
        _undo_completion(ctx, application, inspection.corrects)
    if application.is_listed:  # it awaits no permit
        return
    permit, on = application.permit, inspection.done_on or ctx.today
    if inspection.result != Inspection.Result.REFUSED:
        prerequisites.meet(ctx, application, Prerequisite.Kind.ENTRY, on)
    elif not permit:
        prerequisites.require(application, Prerequisite.Kind.ENTRY)
    if (
        permit
        and inspection.kind == Inspection.Kind.FINAL
        and inspection.result == Inspection.Result.PASS
        and not permit.completed_on
    ):
        permit.completed_on = on
        permit.save(update_fields=["completed_on"])
        ctx.record(
            "The practices are finished. Flagged: no notice of completion was given.",
            on=on,
            citation=section("8(d)(4)"),
            finished_by=inspection.pk,
        )
