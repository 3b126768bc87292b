"""Rewriting where a case stands, and who has work on it, after every act."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from django.utils.timezone import localdate

from somerset.core.accounts.models import STAFF, Role
from somerset.core.cases.kinds import KINDS, Restated, Standing, subject_of
from somerset.core.cases.models import FIRST_IN_QUEUE, LAST_IN_QUEUE, Case, WorkItem
from somerset.core.clocks.deadlines import CLOCKS
from somerset.core.clocks.models import Deadline
from somerset.core.localtime import today
from somerset.core.reading import only_reading
from somerset.core.words import counted, day, searchable, without_contacts

QUEUED_DAYS_AHEAD = 60


def alerted(found: Standing, alert: str, urgency: date) -> Standing:
    return found._replace(
        office_alert=f"{found.office_alert} {alert}".strip(), urgency=min(found.urgency or urgency, urgency)
    )


def _after_caution(found: Standing, duty: Deadline) -> str:
    """The date that is shown beside it is the duty's."""
    return f"{found.caution} By the date shown: {duty.title}." if found.caution else f"{duty.title}."


def _urgency(duty: Deadline) -> date:
    """A party who misses one of the Village's own targets must not outrank a legal deadline."""
    return LAST_IN_QUEUE if duty.owed_by not in STAFF and CLOCKS[duty.clock].target else duty.due_on


def _duties(case: Case, restates: Restated | None) -> list[Deadline]:
    duties = list(case.deadlines.duties())
    for each in duties:
        if restates and each.clock == restates.clock:  # here only: the deadline itself is not saved
            each.title, each.due_on = restates.title, restates.on or each.due_on
    return sorted(duties, key=lambda each: each.due_on)


def _with_duties(duties: list[Deadline], found: Standing) -> Standing:
    if found.waiting_on == Role.APPLICANT:
        found = found._replace(party_step=found.next_step)
    horizon = today() + timedelta(days=QUEUED_DAYS_AHEAD)
    mine = next((each for each in duties if each.owed_by == Role.APPLICANT), None)
    if mine and mine.due_on <= (found.party_due_on or date.max):
        found = found._replace(party_step=_after_caution(found, mine), party_due_on=mine.due_on)
    if found.yields and duties and duties[0].due_on <= (found.due_on or date.max):
        first = duties[0]
        found = found._replace(
            waiting_on=first.owed_by,
            next_step=_after_caution(found, first),
            due_on=first.due_on,
            due_in_business_days=first.business,
        )
    queued = [
        each for each in duties if each.due_on <= horizon and (each.owed_by in STAFF or each.due_on < today())
    ]
    if queued and not found.next_step.endswith(f"{queued[0].title}."):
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

    def for_the_clerk(self) -> "Item":
        return self._replace(role=Role.CLERK, shared_by=self.role)


def _alerts(case: Case) -> Iterator[tuple[str, date, date]]:
    """What the counter must see to: its words, its place in the queue, and its due date."""
    if letters := case.letters.uninformed():
        alert = (
            f"Not yet sent: {'; '.join(map(str, letters))}. Unless a mail server accepts it, the clerk or "
            "the Building Inspector must mail it or hand it over now."
        )
        if last_day := min(filter(None, (letter.inform_by for letter in letters)), default=None):
            alert += f" After {day(last_day)} it is late."
        yield alert, FIRST_IN_QUEUE, letters[0].dated
    if case.messages.filter(awaits_reply=True).exists():
        yield "A message is waiting for a reply.", LAST_IN_QUEUE, LAST_IN_QUEUE


def _work(found: Standing, duties: list[Deadline]) -> Iterator[Item]:
    for each in duties:
        yield (
            item := Item(
                each.owed_by, f"{each.title}.", each.due_on, each.business, target=CLOCKS[each.clock].target
            )
        )
        if item.role == Role.COMMISSION:  # whose secretary the clerk is
            yield item.for_the_clerk()
    alerted_instead = found.waiting_on == Role.CLERK and found.office_alert
    if found.waiting_on and not (alerted_instead or (found.yields and duties and found.waiting_on in STAFF)):
        due_on = found.party_due_on or found.due_on or LAST_IN_QUEUE
        yield Item(
            found.waiting_on, found.next_step, due_on, found.due_in_business_days and not found.party_due_on
        )
    if found.decide_by and found.waiting_on != Role.INSPECTOR:
        yield Item(Role.INSPECTOR, "Decide the application.", found.decide_by, business=True)
    if found.arguably_by and found.arguably_by != found.decide_by:
        text = (
            "Decide by this day if you can: an applicant could argue that the first 90 business days end "
            "on it."
        )
        yield Item(Role.INSPECTOR, text, found.arguably_by, business=True)
    if found.office_alert:
        yield Item(Role.CLERK, found.office_alert, found.urgency or LAST_IN_QUEUE)


def _keep_work(case: Case, wanted: set[Item]) -> None:
    had = {Item(*values): pk for pk, *values in case.work.values_list("pk", *Item._fields)}
    if gone := [pk for item, pk in had.items() if item not in wanted]:
        case.work.filter(pk__in=gone).delete()
    WorkItem.objects.bulk_create(
        WorkItem(case=case, kind=case.kind, **item._asdict()) for item in sorted(wanted - had.keys())
    )


def refresh_standing(case: Case) -> None:
    kind, subject = KINDS[case.kind], subject_of(case)
    with only_reading():
        found = kind.standing(subject)
    duties = _duties(case, found.restates)
    work = set(_work(found, duties))
    found = _with_duties(duties, found)
    for text, urgency, due_on in _alerts(case):
        found = alerted(found, text, urgency)
        work |= {item := Item(Role.INSPECTOR, text, due_on), item.for_the_clerk()}
    if stranded := list(case.notices.filter(stranded=True).values_list("written_at", flat=True)):
        text = f"Pass on {counted(len(stranded), 'notice')} that e-mail could not carry."
        work |= {
            item := Item(Role.INSPECTOR, text, localdate(stranded[0]), target=True),
            item.for_the_clerk(),
        }
    if case.before_village:
        _keep_work(case, work)
    standing = found._asdict() | {
        "state": subject.state,
        "status": found.status or subject.get_state_display(),
    }
    for name in ("yields", "decide_by", "arguably_by", "caution", "restates"):
        del standing[name]
    terms = [case.title]
    if case.number:  # a draft's site is still its parties' own business
        parcels = case.site.parcel_numbers
        terms += [case.number, case.site.address, parcels, parcels.replace("-", "")]
    public = list(kind.public_terms(subject)) if kind.public_terms and case.number else []
    standing["search_text"] = searchable(" ".join([*terms, *kind.search_terms(subject)]))
    standing["public_text"] = searchable(without_contacts(" ".join([*terms, *public]))) if public else ""
    vars(case).update(standing)
    case.save(update_fields=list(standing))
