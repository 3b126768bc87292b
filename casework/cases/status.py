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
from casework.deadlines.reminders import to_pass_on
from casework.letters.models import unsent_letters
from casework.localtime import today
from casework.query_cache import query_cache
from casework.spelling import findable
from casework.words import counted, day

QUEUED_DAYS_AHEAD = 60


def alerted(found: CaseStatus, alert: str, urgency: date) -> CaseStatus:
    return found._replace(
        office_alert=f"{found.office_alert} {alert}".strip(), urgency=min(found.urgency or urgency, urgency)
    )


def _after_caution(found: CaseStatus, duty: Deadline) -> str:
    if found.caution:
        return f"{found.caution} By {day(duty.due_on)}: {duty.title}."
    return f"{duty.title}. {found.aside if duty.owed_by == Role.APPLICANT else ''}".strip()


def _urgency(duty: Deadline) -> date:
    """A party who misses one of the Village's own targets must not outrank a legal deadline."""
    return LAST_IN_QUEUE if duty.owed_by not in STAFF and CLOCKS[duty.clock].target else duty.due_on


def _duties(deadlines: list[Deadline], found: CaseStatus) -> list[Deadline]:
    duties = [copy(each) for each in deadlines if each.owed_by and each.clock not in found.set_aside]
    restates = found.restates
    for each in duties:
        if restates and each.clock == restates.clock:  # here only: the deadline itself is not saved
            each.title, each.due_on = restates.title or each.title, restates.on or each.due_on
    return sorted(duties, key=lambda each: each.due_on)


def _with_duties(duties: list[Deadline], found: CaseStatus) -> CaseStatus:
    if found.waiting_on == Role.APPLICANT:
        found = found._replace(party_step=found.next_step)
    horizon = today() + timedelta(days=QUEUED_DAYS_AHEAD)
    mine = next((each for each in duties if each.owed_by == Role.APPLICANT), None)
    if mine and mine.due_on <= (found.party_due_on or date.max):
        found = found._replace(party_step=_after_caution(found, mine), party_due_on=mine.due_on)
    first = duties[0] if found.yields and duties and duties[0].due_on <= (found.due_on or date.max) else None
    if first:
        found = found._replace(
            waiting_on=first.owed_by,
            next_step=_after_caution(found, first),
            due_on=first.due_on,
            due_in_business_days=first.business,
        )
    queued = [
        each for each in duties if each.due_on <= horizon and (each.owed_by in STAFF or each.due_on < today())
    ]
    if queued and queued[0] is not first:
        found = alerted(found, f"{queued[0].title}, by {day(queued[0].due_on)}.", _urgency(queued[0]))
    urgency = min(filter(None, [found.urgency, *map(_urgency, queued)]), default=None)
    return found._replace(urgency=urgency, queued_for=" ".join(sorted({each.owed_by for each in queued})))


class Item(NamedTuple):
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

    def for_the_clerk(self) -> "Item":
        return self._replace(role=Role.CLERK, shared_by=self.role)


def _alerts(case: Case) -> Iterator[tuple[Item, date]]:
    """What the counter must see to, with its place in the queue."""
    if letters := unsent_letters(case):
        titles = "; ".join(dict.fromkeys(map(str, letters)))
        text = f"Not yet sent: {titles}. Mail it or hand it over now, and record that."
        last_day = min(filter(None, (letter.inform_by for letter in letters)), default=None)
        late = f"After {day(last_day)} it is late." if last_day else ""
        item = Item(
            Role.INSPECTOR, text, letters[0].dated, consequence=late, act="record_delivery", is_alert=True
        )
        yield item, FIRST_IN_QUEUE
    if case.messages.filter(awaits_reply=True).exists():
        item = Item(
            Role.INSPECTOR, "A message is waiting for a reply.", LAST_IN_QUEUE, act="messages", is_alert=True
        )
        yield item, LAST_IN_QUEUE


def _consequence(deadlines: list[Deadline], due_on: date | None) -> str:
    """Of missing that day, if the law sets it."""
    return " ".join(
        CLOCKS[each.clock].if_missed(due_on) for each in deadlines if due_on and each.due_on == due_on
    ).strip()


def _of_duties(
    duties: list[Deadline], restates: Restated | None, consequences: dict[int, str]
) -> Iterator[Item]:
    for each in duties:
        clock = CLOCKS[each.clock]
        act = restates.act if restates and restates.clock == clock.name else None
        item = Item(
            each.owed_by,
            f"{each.title}.",
            each.due_on,
            each.business,
            target=clock.target,
            consequence=consequences[each.pk],
            act=clock.act if act is None else act,
            item=each.key,
            deadline_id=each.pk,
            audience=each.audience,
        )
        yield item
        if clock.with_the_clerk or item.role == Role.COMMISSION:  # whose secretary the clerk is
            yield item.for_the_clerk()
        is_reminding = 0 <= (each.due_on - today()).days <= max(clock.reminders, default=0)
        if clock.for_the_party and is_reminding:
            yield item._replace(role=Role.APPLICANT, text=f"{clock.for_the_party}.", act="")


def _of_status(found: CaseStatus, legal: list[Deadline], has_duties: bool) -> Iterator[Item]:
    # A day that could be argued, and that comes after the one to decide by, needs no row of its own.
    is_argued_later = found.arguably_by and found.decide_by and found.arguably_by > found.decide_by

    def step(role: str, text: str, due_on: date | None, **details: Any) -> Item:
        # Only the role that owes it is shown this consequence, which may be for the office alone.
        known = [each for each in legal if each.audience in audiences({Role(role)})]
        consequence = _consequence(known, due_on)
        if is_argued_later and due_on == found.decide_by and role in STAFF:
            consequence += f" {_consequence(legal, found.arguably_by)}"
        item = Item(role, text, due_on or LAST_IN_QUEUE, consequence=consequence, audience=Audience.RECORD)
        return item._replace(**details)

    details: dict[str, Any] = {"act": found.act, "item": found.item, "target": found.target}
    if found.waiting_on == Role.APPLICANT:
        business = found.due_in_business_days and not found.party_due_on
        yield step(
            Role.APPLICANT, found.next_step, found.party_due_on or found.due_on, business=business, **details
        )
    elif found.waiting_on and not (found.yields and has_duties):
        item = step(
            found.waiting_on, found.next_step, found.due_on, business=found.due_in_business_days, **details
        )
        yield item._replace(due_on=found.aim_for, target=True, consequence="") if found.aim_for else item
    if found.party_step and found.waiting_on != Role.APPLICANT:
        yield step(Role.APPLICANT, found.party_step, found.party_due_on, act=found.party_act)

    details = {"business": True, "act": "case", "audience": Audience.OFFICE}
    if found.decide_by and found.waiting_on != Role.INSPECTOR:
        yield step(Role.INSPECTOR, "Decide the application.", found.decide_by, **details)
    if found.arguably_by and found.arguably_by != found.decide_by and not is_argued_later:
        text = "Decide the application by this day, to avoid a dispute."
        yield step(Role.INSPECTOR, text, found.arguably_by, **details)
    if found.office_alert:
        yield Item(Role.CLERK, found.office_alert, found.urgency or LAST_IN_QUEUE, target=True, is_alert=True)


def _stage(found: CaseStatus) -> Stage:
    if found.stage:
        return found.stage
    if not found.waiting_on:
        return Stage.CLOSED
    return Stage.VILLAGE if found.waiting_on in STAFF else Stage.APPLICANT


def _keep_work(case: Case, wanted: set[Item]) -> None:
    had = {Item(*values): pk for pk, *values in case.work.values_list("pk", *Item._fields)}
    if gone := [pk for item, pk in had.items() if item not in wanted]:
        case.work.filter(pk__in=gone).delete()
    WorkItem.objects.bulk_create(
        WorkItem(case=case, kind=case.kind, **item._asdict())
        for item in sorted(
            wanted - had.keys(), key=lambda each: (each.deadline_id or 0, each.role, each.text)
        )
    )


def _terms(case: Case) -> list[str]:
    if not case.number:  # a draft's site is still its parties' own business
        return [case.title]
    parcels = case.site.parcel_numbers
    return [case.title, case.number, case.site.address, parcels, parcels.replace("-", "")]


def public_text_of(subject: Subject) -> str:
    case, listed_by = subject.case, KINDS[subject.case.kind].public_terms
    public = list(listed_by(subject)) if listed_by and case.number else []
    return findable(" ".join(map(case.site.in_public, [*_terms(case), *public]))) if public else ""


@query_cache()
def refresh_status(case: Case) -> None:
    kind, subject = KINDS[case.kind], subject_of(case)
    found = kind.status(subject)
    texts = {
        "search_text": findable(" ".join([*_terms(case), *kind.search_terms(subject)])),
        "public_text": public_text_of(subject),
    }
    deadlines = open_deadlines(case)
    consequences = {each.pk: CLOCKS[each.clock].if_missed(each.due_on) for each in deadlines}
    duties = _duties(deadlines, found)
    legal = [each for each in deadlines if not each.owed_by]
    work = {*_of_duties(duties, found.restates, consequences), *_of_status(found, legal, bool(duties))}
    found = _with_duties(duties, found)
    for item, urgency in _alerts(case) if case.before_village else ():
        found = alerted(found, f"{item.text} {item.consequence}".strip(), urgency)
        work |= {item, item.for_the_clerk()}
    if stranded := list(to_pass_on(case.outbox_messages.all()).values_list("written_at", flat=True)):
        text = f"Pass on {counted(len(stranded), 'notice')} that could not be e-mailed, by mail or phone."
        item = Item(
            Role.INSPECTOR, text, localdate(stranded[0]), target=True, act="pass_on_notices", is_alert=True
        )
        work |= {item, item.for_the_clerk()}
    if case.before_village:
        _keep_work(case, work)
    columns = {field.name for field in Case._meta.concrete_fields}
    standing = {name: value for name, value in found._asdict().items() if name in columns} | {
        "state": subject.state,
        "stage": _stage(found),
        "status": found.status or subject.get_state_display(),
    }
    standing |= texts
    vars(case).update(standing)
    case.save(update_fields=list(standing))
