"""A case's first page: where it stands, what this person must do, and by when."""

from datetime import timedelta
from typing import Any

from casework.accounts.models import STAFF, Role
from casework.cases.conflicts_of_interest import barred_staff
from casework.cases.cover import all_staff
from casework.cases.kinds import KINDS
from casework.cases.models import Task
from casework.cases.page.context import CasePageContext, Duty, left_off
from casework.cases.ranking import AHEAD
from casework.cases.tasks import awaited_step, next_step, owed_by, seen_by
from casework.deadlines.clocks import CLOCKS
from casework.deadlines.models import Deadline
from casework.localtime import today

MOST_TASKS, LATEST_EVENTS = 3, 3
NEAR = timedelta(days=30)


def _is_in_other_hands(page: CasePageContext, step: Task) -> bool:
    """Return whether someone is there to take the step. The work of an office that is vacant, or whose holder
    is away or barred, falls to the rest of the staff."""
    return step.role not in STAFF or any(
        step.role in page.case.roles_of(member) and not member.covered_by for member in all_staff()
    )


def _is_pressing(item: Task) -> bool:
    return item.is_overdue or (item.is_legal and item.due_on <= today() + AHEAD)


def _meanwhile(page: CasePageContext, own_step: Task) -> Task | None:
    """Return the step that the case waits on, where that is someone else's."""
    awaited = awaited_step(page.case, page.roles, page.work)
    return None if awaited is None or awaited.roles & {*page.roles, own_step.role} else awaited


def _the_step(page: CasePageContext, step: Task | None, is_theirs: bool) -> dict[str, Any]:
    """Return the buttons and links for the next step. It is taken by one of this case's acts, or else on
    other pages, and staff can record a party's."""
    if step is None:
        return {"buttons": page.buttons([], None), "ways": []}
    is_offered = is_theirs or (step.role == Role.APPLICANT and step.case == page.case)
    ways = page.ways(step) if is_offered else []
    awaited = _meanwhile(page, step) if is_theirs else None
    must_wait = awaited and not ways and not page.act_for(step)
    return {
        "at_ease": not is_theirs and (Role.APPLICANT in page.roles or _is_in_other_hands(page, step)),
        "buttons": page.buttons([step] if is_offered else [], None),
        "ways": ways,
        "awaited": awaited,
        # No button is the primary one while the step is someone else's, or should wait for theirs.
        "has_no_lead": not is_theirs or must_wait,
    }


def _what_to_do(page: CasePageContext, work: list[Task]) -> dict[str, Any]:
    own, step = owed_by(page.roles, work), next_step(page.case, page.roles, work)
    theirs = [item for item in own if item is step]
    others = [item for item in own if item is not step]
    # Where not all fit, a legal deadline is the last to be left out.
    fitting = sorted(others, key=lambda item: (not _is_pressing(item), not item.is_legal))[:MOST_TASKS]
    also = [item for item in others if item in fitting]
    said = {item.text for item in (*theirs, *also)}
    return _the_step(page, step, bool(theirs)) | {
        "next_step": step,
        "is_their_step": bool(theirs),
        "own_later": own[0] if own else None,
        "caution": (step and step.case and step.case.caution) or page.case.caution,
        "pressing": [page.task(item) for item in also if _is_pressing(item)],
        "tasks": [page.task(item) for item in also if not _is_pressing(item)],
        "own_not_shown": len(others) - len(also),
        "more_tasks": [item for item in seen_by(page.roles, work) if item not in (step, *also)],
        "alerts": [
            item for item in seen_by(page.roles, page.work) if item.is_alert and item.text not in said
        ],
    }


def _legal_days(page: CasePageContext) -> list[Duty]:
    """Return the running days that the law sets. Of several readings of one day, the one that the office
    works to leads, and the rest are folded under it."""
    worked_to = {task.due_on for task in page.work if task.is_legal and task.role in STAFF}
    readings: dict[object, list[Duty]] = {}
    for deadline in page.legal:
        if deadline.state in Deadline.OPEN and (clock := CLOCKS[deadline.clock]).consequence:
            readings.setdefault(clock.heading or deadline.pk, []).append(Duty(deadline))
    ordered = (
        sorted(duties, key=lambda duty: duty.deadline.due_on not in worked_to) for duties in readings.values()
    )
    return [Duty(lead.deadline, tuple(rest)) for lead, *rest in ordered]


def overview(page: CasePageContext) -> dict[str, Any]:
    """Return the context of a case's overview."""
    case, user, related_cases = page.case, page.request.user, page.related_cases()
    is_for_staff = user.offices and Role.APPLICANT not in page.roles
    to_do = _what_to_do(page, page.work_with(related_cases))
    legal = _legal_days(page)
    # A day that is months off must not push this person's nearer legal deadlines off the screen.
    near = today() + NEAR
    tasks = (*to_do["pressing"], *to_do["tasks"])
    has_nearer = any(task.work.is_legal and task.work.due_on <= near for task in tasks)
    later = [duty for duty in legal if has_nearer and duty.deadline.due_on > near]
    if to_do["pressing"] and Role.APPLICANT in page.roles:  # whose step already gives the nearest of them
        later = legal
    return to_do | {
        "legal": [duty for duty in legal if duty not in later],
        "legal_later": later,
        "related_cases": related_cases,
        "progress": KINDS[case.kind].progress(page.subject),
        "facts": KINDS[case.kind].facts(page.subject),
        "events": page.events.exclude(data__has_key="letter")[:LATEST_EVENTS],
        "form_drafts": left_off(case, user),
        "barred": barred_staff(case) if is_for_staff else [],
    }
