"""Recording an inspection, and writing its report."""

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
    asked = {
        correction_for(each): each.due_on or correct_by for each in checklist if each.answer == "correct"
    }
    asked |= {text: unmoved[text].due_on if text in unmoved else correct_by for text in others}
    needed = {text: _due_date(ctx, on, earlier.get(text)) for text, on in asked.items()}
    _check_answers(kind, checklist, refused or bool(needed))
    result = Result.FAIL if needed else Result.PASS
    if refused:
        result = Result.REFUSED
    answers = [list(each[:3]) for each in checklist]
    if corrects:
        _withdraw(ctx, application, corrects, needed)
        done = Inspection(application=application, kind=kind, corrects=corrects)
    else:
        twins = application.inspections.filter(
            kind=kind, done_on=done_on, result=result, notes=notes, correction=None
        )
        ctx.question_twin(
            any(each.checklist == answers for each in twins), f"That inspection of {day(done_on)}"
        )
        done = still_awaited(application, inspection, kind)
    done.done_on, done.by, done.result, done.notes = done_on, ctx.by, result, notes
    done.publishes_photographs = publishes_photographs
    done.checklist = answers
    done.readings = {each.what: each.reading for each in checklist if each.reading}
    pictured = {each.what: [one.pk for one in each.photographs] for each in checklist if each.photographs}
    done.pictured = (corrects.pictured if corrects else {}) | pictured
    if kind == Kind.MAINTENANCE and not refused:
        as_now = renamer(application)
        named = [(as_now(each.what), each.answer) for each in checklist]
        done.conditions = conditions_from(named, application.current_practices)
    photographs = [*(one for each in checklist for one in each.photographs), *photographs]
    done.save()
    done.photographs.set([*photographs, *(corrects.photographs.all() if corrects else [])])
    for photograph in photographs:
        ctx.attach(photograph, str(done))
    ctx.record(f"{done}: {done.get_result_display().lower()}.", on=done_on, checklist=answers)
    closed = [] if refused else _close(ctx, application, seen_done, done)
    for text, due_on in needed.items():
        action = earlier.get(text) or CorrectiveAction(text=text)  # one that stays keeps its progress
        action.inspection, action.due_on = done, due_on
        action.save()
    _follow_up(ctx, application, done)
    _report(ctx, application, done, closed)
    return done


def _due_date(ctx: ActContext, on: date | None, earlier: CorrectiveAction | None) -> date:
    """In a corrected report, one that has passed may stay as it was."""
    if on and (on >= ctx.today or (earlier and on == earlier.due_on)):
        return on
    raise Refused("Give every correction a due date of today or later.", "correct_by")


def _close(
    ctx: ActContext, application: Application, actions: Sequence[CorrectiveAction], done: Inspection
) -> list[str]:
    """Of these, those that are still open and that another report had asked for by that day."""
    on = done.done_on or ctx.today
    asked = open_actions(application).filter(inspection__done_on__lte=on).exclude(inspection=done.corrects_id)
    seen = list(asked.filter(pk__in=[each.pk for each in actions]))
    CorrectiveAction.objects.filter(pk__in=[each.pk for each in seen]).update(closed_on=on, seen_done_in=done)
    for action in seen:
        ctx.record(f"A corrective action was closed.\n{action}\nIt was seen to be done.", on=on)
    return [each.text for each in seen]


def _check_answers(kind: str, checklist: Sequence[Checked], fails: bool) -> None:
    skipped = [each.answer == "skipped" for each in checklist]
    if not fails and all(skipped):
        raise Refused("Answer at least one line of the checklist, or say that entry was refused.")
    if not fails and kind == Kind.FINAL and any(skipped):
        raise Refused("A final inspection can pass only when every line of the checklist is satisfactory.")


def _copies_of(report: Letter) -> list[int]:
    """Those for the buyers of single practices. They are issued after it, and before the next report."""
    later = report.case.letters.filter(kind__in=("inspection_report", "inspection_copy"), pk__gt=report.pk)
    letters = later.order_by("pk").only("kind", "case")
    return [each.pk for each in takewhile(lambda each: each.kind == "inspection_copy", letters)]


def _withdraw(ctx: ActContext, application: Application, wrong: Inspection, kept: Collection[str]) -> None:
    if application.inspections.filter(corrects=wrong).exists():
        raise Refused("That report has already been corrected.")
    void_letters(ctx, pk=wrong.report_id)
    if wrong.report:
        void_letters(ctx, pk__in=_copies_of(wrong.report))
    wrong.seen_done.update(closed_on=None, seen_done_in=None)
    dropped = wrong.corrective_actions.filter(closed_on=None).exclude(text__in=list(kept))
    dropped.update(closed_on=ctx.today, replaced=True)


def _undo_completion(ctx: ActContext, application: Application, wrong: Inspection) -> None:
    """If only the voided report showed that the practices were finished."""
    shows_it = Q(name="notify_completion") | Q(data__has_key="finished_by")
    last = ctx.case.events.not_struck().filter(shows_it).last()
    if (permit := open_permit(application)) and last and last.data.get("finished_by") == wrong.pk:
        permit.completed_on = None
        permit.save(update_fields=["completed_on"])
        ctx.record("The report that showed the practices as finished is void.")


def _follow_up(ctx: ActContext, application: Application, done: Inspection) -> None:
    if done.corrects:
        _undo_completion(ctx, application, done.corrects)
    if application.is_listed:  # it awaits no permit
        return
    permit, on = application.permit, done.done_on or ctx.today
    if done.result != Result.REFUSED:
        prerequisites.meet(ctx, application, Prerequisite.Kind.ENTRY, on)
    elif not permit:
        prerequisites.require(application, Prerequisite.Kind.ENTRY)
    if permit and done.kind == Kind.FINAL and done.result == Result.PASS and not permit.completed_on:
        permit.completed_on = on
        permit.save(update_fields=["completed_on"])
        ctx.record(
            "The practices are finished. Flagged: no notice of completion was given.",
            on=on,
            citation="15-8-8(d)(4)",
            finished_by=done.pk,
        )


def _names(action: str, practice: Practice) -> bool:
    """As whole words, so that "Pond 1" is not found in "Pond 10"."""
    return bool(re.search(rf"(?<!\w){re.escape(practice.name)}(?!\w)", action))


def _measured(done: Inspection, what: str) -> str:
    return f"Measured: {done.readings[what]}" if what in done.readings else ""


def _after_refusal(application: Application, authority: Authority) -> tuple[str, str]:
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
    application: Application, authority: Authority, done: Inspection, has_actions: bool
) -> tuple[str, str]:
    if done.result == Result.REFUSED:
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
    return "The inspection found nothing to correct.", then if done.kind == Kind.FINAL else ""


def _report(ctx: ActContext, application: Application, done: Inspection, closed: Sequence[str]) -> None:
    authority = authority_over(application)
    due = "Due by" if authority.binds else "If you can, by"
    actions = [
        f"{each.text.rstrip('.')}. "
        + (f"Closed on {day(each.closed_on)}." if each.closed_on else f"{due} {day(each.due_on)}.")
        for each in done.corrective_actions.all()
    ]
    heading = "Corrective actions" if authority.binds else "What the Village asks"
    lead, then = _lead_and_what_follows(application, authority, done, bool(actions))
    rows = [
        (what, ANSWERS[answer], " ".join(filter(None, [note, _measured(done, what)])))
        for what, answer, note in done.checklist
        if done.result != Result.REFUSED
    ]
    to, on = site_addressee(application), day(done.done_on or ctx.today)
    is_owed = has_someone_to_tell(application)
    title = f"Report of {done.get_kind_display().lower()}"
    done.report = write_notice(
        ctx,
        "inspection_report",
        title,
        lead,
        facts={"Inspected": f"{on}, by {done.by}", "Result": done.get_result_display()},
        sections={
            heading: actions,
            "Done since the last visit": closed,
            "What happens next": then,
            "Notes": done.notes,
        },
        appealable=done.result != Result.PASS and authority.binds,
        link=reply_link(application, "inspection", done.pk) if actions else "",
        to=to,
        audience=link_audience(application),
        must_inform=is_owed and (done.result != Result.PASS or bool(to and not to.email)),
        served=not is_owed,  # so that nobody is asked to pass it on
        template="permits/inspections/letters/inspection_report.html",
        context={"rows": rows, "images": [printed(each) for each in done.photographs.all()]},
    )
    done.save(update_fields=["report"])
    for keeper, practices in keepers(application).items():
        theirs = [each for each in actions if any(_names(each, practice) for practice in practices)]
        write_notice(
            ctx,
            "inspection_copy",
            f"{title}, for {keeper.name}",
            f"The Village inspected the site on {on}. You maintain: {listed(map(str, practices))}.",
            sections={
                "Corrective actions": theirs or "None names your practices.",
                "What happens next": then if theirs else "",
            },
            appealable=bool(theirs) and authority.binds,
            to=keeper,
            audience=Audience.OFFICE,
        )
