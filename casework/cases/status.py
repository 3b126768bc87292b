"""Rewriting where a case stands, and who has work on it, after every act."""

from collections.abc import Iterator
from copy import copy
from datetime import date, timedelta
from typing import Any, NamedTuple

from django.utils.timezone import localdate

from casework.accounts.models import STAFF, Role
from casework.cases.kinds import KINDS, CaseStatus, Restated, subject_of
from casework.cases.models import FIRST_IN_QUEUE, LAST_IN_QUEUE, Audience, Case, Stage, WorkItem, audiences
from casework.cases.subjects import Subject
from casework.deadlines.clocks import CLOCKS
from casework.deadlines.models import Deadline, open_deadlines
from casework.letters.models import unsent_letters
from casework.localtime import today
from casework.query_cache import query_cache
from casework.spelling import as_search_text
from casework.words import counted, day

QUEUED_DAYS_AHEAD = 60


def with_alert(status: CaseStatus, alert: str, urgency: date) -> CaseStatus:
    """Return the status with this added to its alert for the office."""
    return status._replace(
        office_alert=f"{status.office_alert} {alert}".strip(), urgency=min(status.urgency or urgency, urgency)
    )


def _after_caution(status: CaseStatus, duty: Deadline) -> str:
    """Return a duty in words, after any caution that must be said first."""
    if status.caution:
        return f"{status.caution} By {day(duty.due_on)}: {duty.title}."
    return f"{duty.title}. {status.aside if duty.owed_by == Role.APPLICANT else ''}".strip()


def _urgency(duty: Deadline) -> date:
    """Return a duty's place in the queue. A party who misses one of the Village's own targets must not
    outrank a legal deadline."""
    return LAST_IN_QUEUE if duty.owed_by not in STAFF and CLOCKS[duty.clock].target else duty.due_on


def _duties(deadlines: list[Deadline], status: CaseStatus) -> list[Deadline]:
    """Return copies of the deadlines that someone owes, as the status restates them, soonest first."""
    duties = [
        copy(deadline)
        for deadline in deadlines
        if deadline.owed_by and deadline.clock not in status.set_aside
    ]
    restates = status.restates
    for duty in duties:
        if restates and duty.clock == restates.clock:  # here only: the deadline itself is not saved
            duty.title, duty.due_on = restates.title or duty.title, restates.on or duty.due_on
    return sorted(duties, key=lambda duty: duty.due_on)


def _with_duties(duties: list[Deadline], status: CaseStatus) -> CaseStatus:
    """Return the status with its next step, alert and urgency adjusted for the duties that are owed."""
    if status.waiting_on == Role.APPLICANT:
        status = status._replace(party_step=status.next_step)
    horizon = today() + timedelta(days=QUEUED_DAYS_AHEAD)
    mine = next((duty for duty in duties if duty.owed_by == Role.APPLICANT), None)
    if mine and mine.due_on <= (status.party_due_on or date.max):
        status = status._replace(party_step=_after_caution(status, mine), party_due_on=mine.due_on)
    first = (
        duties[0] if status.yields and duties and duties[0].due_on <= (status.due_on or date.max) else None
    )
    if first:
        status = status._replace(
            waiting_on=first.owed_by,
            next_step=_after_caution(status, first),
            due_on=first.due_on,
            due_in_business_days=first.business,
        )
    queued = [
        duty for duty in duties if duty.due_on <= horizon and (duty.owed_by in STAFF or duty.due_on < today())
    ]
    if queued and queued[0] is not first:
        status = with_alert(status, f"{queued[0].title}, by {day(queued[0].due_on)}.", _urgency(queued[0]))
    urgency = min(filter(None, [status.urgency, *map(_urgency, queued)]), default=None)
    return status._replace(urgency=urgency, queued_for=" ".join(sorted({duty.owed_by for duty in queued})))


class WorkItemValues(NamedTuple):
    """The columns of one `WorkItem`, by which what should be stored is compared with what is."""

    role: str
    text: str
    due_on: date
    business: bool = False
    shared_by: str = ""
    target: bool = False
    consequence: str = ""
    act: str = ""
    item: str = ""
    deadline_id: int | None = None
    audience: str = Audience.OFFICE
    is_alert: bool = False

    def for_the_clerk(self) -> "WorkItemValues":
        return self._replace(role=Role.CLERK, shared_by=self.role)


def _alerts(case: Case) -> Iterator[tuple[WorkItemValues, date]]:
    """Yield what the counter must see to, each with its place in the queue."""
    if letters := unsent_letters(case):
        titles = "; ".join(dict.fromkeys(map(str, letters)))
        text = f"Not yet sent: {titles}. Mail it or hand it over now, and record that."
        last_day = min(filter(None, (letter.inform_by for letter in letters)), default=None)
        late = f"After {day(last_day)} it is late." if last_day else ""
        item = WorkItemValues(
            Role.INSPECTOR, text, letters[0].dated, consequence=late, act="record_delivery", is_alert=True
        )
        yield item, FIRST_IN_QUEUE
    if case.messages.filter(awaits_reply=True).exists():
        item = WorkItemValues(
            Role.INSPECTOR, "A message is waiting for a reply.", LAST_IN_QUEUE, act="messages", is_alert=True
        )
        yield item, LAST_IN_QUEUE


def _consequence(deadlines: list[Deadline], due_on: date | None) -> str:
    """Return what follows from missing that day, if the law sets it."""
    return " ".join(
        CLOCKS[deadline.clock].if_missed(due_on)
        for deadline in deadlines
        if due_on and deadline.due_on == due_on
    ).strip()


def _of_duties(
    duties: list[Deadline], restates: Restated | None, consequences: dict[int, str]
) -> Iterator[WorkItemValues]:
    """Yield the work items that the duties give."""
    for duty in duties:
        clock = CLOCKS[duty.clock]
        act = restates.act if restates and restates.clock == clock.name else None
        item = WorkItemValues(
            duty.owed_by,
            f"{duty.title}.",
            duty.due_on,
            duty.business,
            target=clock.target,
            consequence=consequences[duty.pk],
            act=clock.act if act is None else act,
            item=duty.key,
            deadline_id=duty.pk,
            audience=duty.audience,
        )
        yield item
        if clock.with_the_clerk or item.role == Role.COMMISSION:  # whose secretary the clerk is
            yield item.for_the_clerk()
        is_reminding = 0 <= (duty.due_on - today()).days <= max(clock.reminders, default=0)
        if clock.for_the_party and is_reminding:
            yield item._replace(role=Role.APPLICANT, text=f"{clock.for_the_party}.", act="")


def _of_status(status: CaseStatus, legal: list[Deadline], has_duties: bool) -> Iterator[WorkItemValues]:
    """Yield the work items that the status itself gives."""
    # A day that could be argued, and that comes after the one to decide by, needs no row of its own.
    is_argued_later = status.arguably_by and status.decide_by and status.arguably_by > status.decide_by

    def step(role: str, text: str, due_on: date | None, **details: Any) -> WorkItemValues:
        # Only the role that owes it is shown this consequence, which may be for the office alone.
        known = [deadline for deadline in legal if deadline.audience in audiences({Role(role)})]
        consequence = _consequence(known, due_on)
        if is_argued_later and due_on == status.decide_by and role in STAFF:
            consequence += f" {_consequence(legal, status.arguably_by)}"
        item = WorkItemValues(
            role, text, due_on or LAST_IN_QUEUE, consequence=consequence, audience=Audience.RECORD
        )
        return item._replace(**details)

    details: dict[str, Any] = {"act": status.act, "item": status.item, "target": status.target}
    if status.waiting_on == Role.APPLICANT:
        business = status.due_in_business_days and not status.party_due_on
        yield step(
            Role.APPLICANT,
            status.next_step,
            status.party_due_on or status.due_on,
            business=business,
            **details,
        )
    elif status.waiting_on and not (status.yields and has_duties):
        item = step(
            status.waiting_on,
            status.next_step,
            status.due_on,
            business=status.due_in_business_days,
            **details,
        )
        yield item._replace(due_on=status.aim_for, target=True, consequence="") if status.aim_for else item
    if status.party_step and status.waiting_on != Role.APPLICANT:
        yield step(Role.APPLICANT, status.party_step, status.party_due_on, act=status.party_act)

    details = {"business": True, "act": "case", "audience": Audience.OFFICE}
    if status.decide_by and status.waiting_on != Role.INSPECTOR:
        yield step(Role.INSPECTOR, "Decide the application.", status.decide_by, **details)
    if status.arguably_by and status.arguably_by != status.decide_by and not is_argued_later:
        text = "Decide the application by this day, to avoid a dispute."
        yield step(Role.INSPECTOR, text, status.arguably_by, **details)
    if status.office_alert:
        yield WorkItemValues(
            Role.CLERK, status.office_alert, status.urgency or LAST_IN_QUEUE, target=True, is_alert=True
        )


def _stage(status: CaseStatus) -> Stage:
    if status.stage:
        return status.stage
    if not status.waiting_on:
        return Stage.CLOSED
    return Stage.VILLAGE if status.waiting_on in STAFF else Stage.APPLICANT


def _keep_work(case: Case, wanted: set[WorkItemValues]) -> None:
    """Make the case's stored work items the wanted ones, leaving alone those that are unchanged."""
    had = {
        WorkItemValues(*values): pk for pk, *values in case.work.values_list("pk", *WorkItemValues._fields)
    }
    if gone := [pk for item, pk in had.items() if item not in wanted]:
        case.work.filter(pk__in=gone).delete()
    WorkItem.objects.bulk_create(
        WorkItem(case=case, kind=case.kind, **item._asdict())
        for item in sorted(
            wanted - had.keys(), key=lambda item: (item.deadline_id or 0, item.role, item.text)
        )
    )


def _terms(case: Case) -> list[str]:
    if not case.number:  # a draft's site is still its parties' own business
        return [case.title]
    parcels = case.site.parcel_numbers
    return [case.title, case.number, case.site.address, parcels, parcels.replace("-", "")]


def public_text_of(subject: Subject) -> str:
    """Return the text by which the public register finds the case. Blank keeps it out."""
    case, listed_by = subject.case, KINDS[subject.case.kind].public_terms
    public = list(listed_by(subject)) if listed_by and case.number else []
    return as_search_text(" ".join(map(case.site.in_public, [*_terms(case), *public]))) if public else ""


@query_cache()
def refresh_status(case: Case) -> None:
    """Rewrite the case's status columns, search text and work items from its facts."""
    kind, subject = KINDS[case.kind], subject_of(case)
    status = kind.status(subject)
    texts = {
        "search_text": as_search_text(" ".join([*_terms(case), *kind.search_terms(subject)])),
        "public_text": public_text_of(subject),
    }
    deadlines = open_deadlines(case)
    consequences = {deadline.pk: CLOCKS[deadline.clock].if_missed(deadline.due_on) for deadline in deadlines}
    duties = _duties(deadlines, status)
    legal = [deadline for deadline in deadlines if not deadline.owed_by]
    work = {*_of_duties(duties, status.restates, consequences), *_of_status(status, legal, bool(duties))}
    status = _with_duties(duties, status)
    for item, urgency in _alerts(case) if case.before_village else ():
        status = with_alert(status, f"{item.text} {item.consequence}".strip(), urgency)
        work |= {item, item.for_the_clerk()}
    if stranded := list(case.outbox_messages.filter(stranded=True).values_list("written_at", flat=True)):
        text = f"Pass on {counted(len(stranded), 'notice')} that could not be e-mailed, by mail or phone."
        item = WorkItemValues(
            Role.INSPECTOR, text, localdate(stranded[0]), target=True, act="pass_on_notices", is_alert=True
        )
        work |= {item, item.for_the_clerk()}
    if case.before_village:
        _keep_work(case, work)
    stored = {field.name for field in Case._meta.concrete_fields}
    columns = {name: value for name, value in status._asdict().items() if name in stored} | {
        "state": subject.state,
        "stage": _stage(status),
        "status": status.status or subject.get_state_display(),
    }
    columns |= texts
    vars(case).update(columns)
    case.save(update_fields=list(columns))
