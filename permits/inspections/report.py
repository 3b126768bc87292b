"""An inspection's report, printed from `permits/inspections/letters/inspection_report.html`."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from django.utils.text import Truncator

from casework.acts.context import ActContext
from casework.cases.models import Document
from casework.documents.photographs import photograph_data_url
from casework.letters.facts import Claim, Fact, as_issued
from casework.letters.issuing import write_notice
from casework.letters.models import Letter
from casework.people.models import Person, same_person
from casework.query_cache import query_cache
from casework.words import day
from ordinance.names import NAMES, section
from permits.applications.models import Application
from permits.inspections.checklists import ANSWERS, line_renamer
from permits.inspections.faults import is_same_wording
from permits.inspections.models import CorrectiveAction, Inspection, RepeatFinding
from permits.maintenance.answering import answerers, answers_for, practice_of, practices_of
from permits.maintenance.models import Authority, Practice
from permits.maintenance.reply_links import link_audience, reply_link
from permits.maintenance.responsibility import authority_over, has_someone_to_tell, site_addressee
from standards.findings import listed


def _how_they_stand(application: Application, ids: str) -> str:
    """Return the present due date of each of these corrective actions, or that it is closed."""
    return " ".join(
        f"{action.text.rstrip('.')}: "
        + ("this is closed." if action.closed_on else f"the day for this is {day(action.due_on)}.")
        for action in CorrectiveAction.objects.filter(pk__in=ids.split())
    )


ASKED_FOR = Fact("asked_for", _how_they_stand, holds=as_issued, postscript=_how_they_stand)


def _asked_again(repeat: RepeatFinding, today: date, due: str) -> str:
    """Return a report's words for a fault that an earlier report had found."""
    action = repeat.action
    first = f"This was first found on {day(action.inspection.done_on or today)}"
    if not is_same_wording(action.text, repeat.text):
        first += f" ({action.text.rstrip('.')})"
    when = "Overdue: it was due by" if action.due_on < today else due
    return f"{repeat.text.rstrip('.')}. {first}. {when} {day(action.due_on)}."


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
    then += f" Call the Village office to arrange entry ({section('13(b)')})."
    return "The Village was refused entry to inspect the site.", then


def _lead_and_what_follows(
    application: Application, authority: Authority, inspection: Inspection, has_actions: bool
) -> tuple[str, str]:
    """Return the report's lead and its "What happens next", which claim no more than the Village's authority
    allows."""
    if inspection.result == Inspection.Result.REFUSED:
        return _after_refusal(application, authority)
    if has_actions and authority.binds:
        then = f"Tell the Village when each is done, and it will check. {authority.if_not_corrected}"
        return "The inspection found things that you must correct.", then
    if has_actions:
        then = f"Please tell the Village when each is done. {authority.if_not_corrected}"
        return "The Village looked at the site, and asks you to see to the things below.", then
    then = (
        f"The permit stays in force until the {NAMES.engineer}'s notice, which also needs the certified "
        "as-built plans."
    )
    return (
        "The inspection found nothing to correct.",
        then if inspection.kind == Inspection.Kind.FINAL else "",
    )


@dataclass
class Reader:
    """One person who answers for some of a site. Their report holds only that part."""

    application: Application
    person: Person | None
    practices: list[Practice]

    @property
    def practice(self) -> Practice | None:
        """A practice by which they are reached, or None if they answer for the site at large."""
        return None if self.answers_for(None) else self.practices[0]

    def answers_for(self, practice: Practice | None) -> bool:
        return same_person(answers_for(self.application, practice), self.person)

    def owes(self, action: CorrectiveAction) -> bool:
        return self.answers_for(practice_of(self.application, action))

    def has_line(self, what: str) -> bool:
        line = line_renamer(self.application)(what)
        about = (practice for practice in practices_of(self.application) if line.startswith(f"{practice}: "))
        return self.answers_for(next(about, None))


def readers_of(application: Application) -> list[Reader]:
    """Return who gets a report, beginning with whoever answers for the site at large, known or not."""
    readers = [Reader(application, person, practices) for person, practices in answerers(application).items()]
    return readers if answers_for(application) else [Reader(application, None, []), *readers]


def _actions_for(reader: Reader, inspection: Inspection, today: date) -> list[str]:
    due = "Due by" if authority_over(reader.application).binds else "If you can, by"
    new = [
        f"{action.text.rstrip('.')}. "
        + (f"Closed on {day(action.closed_on)}." if action.closed_on else f"{due} {day(action.due_on)}.")
        for action in inspection.corrective_actions.all()
        if reader.owes(action)
    ]
    repeats = (repeat for repeat in inspection.repeat_findings.all() if reader.owes(repeat.action))
    return [*new, *(_asked_again(repeat, today, due) for repeat in repeats)]


def _claim_for(reader: Reader, inspection: Inspection) -> Claim:
    """Return what the reader's report tells that can change, which is when each corrective action is due."""
    repeated = (repeat.action for repeat in inspection.repeat_findings.all())
    actions = filter(reader.owes, (*inspection.corrective_actions.all(), *repeated))
    return ASKED_FOR(" ".join(str(action.pk) for action in actions))


def photographs_for(reader: Reader, inspection: Inspection) -> list[Document]:
    """Return the photographs of the reader's lines. Those under no line are of the site at large."""
    is_theirs = {pk: reader.has_line(what) for what, ids in inspection.pictured.items() for pk in ids}
    at_large = reader.answers_for(None)
    return [
        photograph for photograph in inspection.photographs.all() if is_theirs.get(photograph.pk, at_large)
    ]


@query_cache()
def _write_to(
    ctx: ActContext, reader: Reader, inspection: Inspection, closed: Sequence[CorrectiveAction]
) -> Letter:
    application, practice = reader.application, reader.practice
    authority, actions = authority_over(application), _actions_for(reader, inspection, ctx.today)
    lines = [line for line in inspection.checklist if reader.has_line(line[0])]
    is_refused = inspection.result == Inspection.Result.REFUSED
    lead, then = _lead_and_what_follows(application, authority, inspection, bool(actions))
    result = inspection.get_result_display() if actions or is_refused else Inspection.Result.PASS.label
    if not (actions or is_refused or any(answer != "skipped" for _, answer, _ in lines)):
        lead, result = "The Village visited the site, and did not look at what you maintain.", "Not looked at"
    rows = [
        (what, ANSWERS[answer], " ".join(filter(None, [note, _measured(inspection, what)])))
        for what, answer, note in ([] if is_refused else lines)
    ]
    facts = {"Inspected": f"{day(inspection.done_on or ctx.today)}, by {inspection.by}", "Result": result}
    if reader.practices and len(reader.practices) < len(practices_of(application)):
        facts["You maintain"] = listed(map(str, reader.practices))
    to, is_owed = site_addressee(application, practice), has_someone_to_tell(application, practice)
    title, has_link = (
        f"Report of {inspection.get_kind_display().lower()}",
        actions or application.maintained_since,
    )
    return write_notice(
        ctx,
        "inspection_copy" if practice else "inspection_report",
        Truncator(f"{title}, for {reader.person}").chars(120) if practice else title,
        lead,
        facts=facts,
        sections={
            "Corrective actions" if authority.binds else "What the Village asks": actions,
            "Done since the last visit": [action.text for action in closed if reader.owes(action)],
            "What happens next": then,
            "Notes": "" if practice else inspection.notes,
        },
        appealable=bool(actions or is_refused) and authority.binds,
        link=reply_link(application, "inspection", inspection.pk, practice) if has_link else "",
        to=to,
        audience=link_audience(application, practice),
        must_inform=is_owed and bool(actions or is_refused or (to and not to.email)),
        served=not is_owed,  # so that nobody is asked to pass it on
        tells=_claim_for(reader, inspection),
        template="permits/inspections/letters/inspection_report.html",
        context={
            "rows": rows,
            "images": list(map(photograph_data_url, photographs_for(reader, inspection))),
        },
    )


def write_report(
    ctx: ActContext, application: Application, inspection: Inspection, closed: Sequence[CorrectiveAction]
) -> None:
    """Write to everyone who answers for any of the site, each of their own part. `closed` holds the
    corrective actions that were seen to be done."""
    inspection.report, *_ = [_write_to(ctx, reader, inspection, closed) for reader in readers_of(application)]
    inspection.save(update_fields=["report"])
