"""What one person must do on a case, and which of it comes first. The overview, the Deadlines tab and
an applicant's home page share it."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any, TypeVar

from casework.accounts.models import STAFF, Role, User
from casework.cases.models import Case, WorkItem, audiences
from casework.cases.status import QUEUED_DAYS_AHEAD
from casework.localtime import today

Cases = TypeVar("Cases", bound=list[Any])
NEAR = timedelta(days=30)  # a legal deadline this close comes before anything else that a party owes


def _horizon() -> date:
    return today() + timedelta(days=QUEUED_DAYS_AHEAD)


def is_current(item: WorkItem) -> bool:
    """Return whether the item is near enough to show, or has no day."""
    return item.last_day is None or item.last_day <= _horizon()


def urgency(item: WorkItem) -> tuple[bool, date]:
    """Return the key that sorts work items, the most urgent first. A party who has missed one of the
    Village's own targets is told of a legal deadline first."""
    is_pressing = item.role in STAFF or (item.consequence and item.due_on <= today() + NEAR)
    return not is_pressing, item.last_day or _horizon()


def work_on(*cases: Case) -> list[WorkItem]:
    """Return everyone's work on these cases, the most urgent first. A draft that the Village has not seen is
    in no queue, and has only its parties' step."""
    by_id = {case.pk: case for case in cases}
    work = list(WorkItem.objects.filter(case__in=by_id))
    for item in work:
        item.case = by_id[item.case_id]
    drafts = (case for case in cases if case.party_step and not case.before_village)
    work += [WorkItem(case=case, role=Role.APPLICANT, text=case.party_step) for case in drafts]
    return sorted(work, key=urgency)


def owed_by(roles: set[Role], work: Iterable[WorkItem]) -> list[WorkItem]:
    """Return the items that someone in these roles must do."""
    return [item for item in work if item.role in roles and item.shared_by not in roles]


def seen_by(roles: set[Role], work: Iterable[WorkItem]) -> list[WorkItem]:
    """Return the items that these roles may see, each once, under the role that owes it."""
    return [
        item
        for item in work
        if not item.shared_by and (item.role in roles or item.audience in audiences(roles))
    ]


def _is_awaited(item: WorkItem) -> bool:
    return item.role == item.case.waiting_on and not item.is_alert


def with_steps(cases: Cases, user: User) -> Cases:
    """Give each case in a table its `step`, the one that its overview says is awaited."""
    awaited = list(filter(_is_awaited, seen_by(set(user.offices), work_on(*cases))))
    for case in cases:
        case.step = next((item for item in awaited if item.case is case), None)
    return cases


def awaited_step(case: Case, roles: set[Role], work: list[WorkItem]) -> WorkItem | None:
    """Return the step that the case waits on, or else the one that a related case waits on."""
    steps = [item for item in seen_by(roles, work) if _is_awaited(item)]
    return min(steps, key=lambda item: item.case != case, default=None)


def next_step(case: Case, roles: set[Role], work: list[WorkItem]) -> WorkItem | None:
    """Return the task to show this user first. A far-off task of their own gives way to one that is holding
    up the case or a related one."""
    own, awaited = owed_by(roles, work), awaited_step(case, roles, work)
    if own and (is_current(own[0]) or Role.APPLICANT in roles or awaited is None or awaited.role in roles):
        return own[0]
    return awaited
