"""A case's first page: where it stands, what this person must do, and by when."""

from datetime import timedelta
from typing import Any

from casework.accounts.models import STAFF, Role
from casework.cases.conflicts_of_interest import all_staff, barred_staff
from casework.cases.kinds import KINDS
from casework.cases.models import WorkItem
from casework.cases.page.context import CasePageContext, Duty, left_off
from casework.cases.work_items import NEAR, awaited_step, next_step, owed_by, seen_by
from casework.deadlines.clocks import CLOCKS
from casework.deadlines.models import Deadline
from casework.localtime import today

MOST_TASKS, LATEST_EVENTS = 3, 3
SOON = timedelta(days=7)


def _is_in_other_hands(step: WorkItem) -> bool:
    """The work of an office that is vacant, or whose holder is away, falls to the rest of the staff."""
    return step.role not in STAFF or any(
        step.role in each.offices and not each.covered_by for each in all_staff()
    )


def _is_pressing(item: WorkItem) -> bool:
    return item.is_overdue or bool(item.consequence and item.due_on <= today() + SOON)


def _meanwhile(reader: CasePageContext, own_step: WorkItem) -> WorkItem | None:
    """What the case waits on, where that is someone else's."""
    awaited = awaited_step(reader.case, reader.roles, reader.work)
    return None if awaited is None or awaited.role in (*reader.roles, own_step.shared_by) else awaited


def _the_step(reader: CasePageContext, step: WorkItem | None, is_theirs: bool) -> dict[str, Any]:
    """It is taken by one of this case's acts, or else on other pages. Staff can record a party's."""
    if step is None:
        return {"buttons": reader.buttons([], None), "ways": []}
    is_offered = is_theirs or (step.role == Role.APPLICANT and step.case == reader.case)
    ways = reader.ways(step) if is_offered else []
    awaited = _meanwhile(reader, step) if is_theirs else None
    must_wait = awaited and not ways and not reader.act_for(step)
    return {
        "at_ease": not is_theirs and (Role.APPLICANT in reader.roles or _is_in_other_hands(step)),
        "buttons": reader.buttons([step] if is_offered else [], None),
        "ways": ways,
        "awaited": awaited,
        # No button is the primary one while the step is someone else's, or should wait for theirs.
        "has_no_lead": not is_theirs or must_wait,
    }


def _what_to_do(reader: CasePageContext, work: list[WorkItem]) -> dict[str, Any]:
    own, step = owed_by(reader.roles, work), next_step(reader.case, reader.roles, work)
    theirs = [each for each in own if each is step]
    others = [each for each in own if each is not step]
    first = sorted(others, key=lambda each: (not _is_pressing(each), not each.consequence))[:MOST_TASKS]
    also = sorted(first, key=lambda each: each.due_on)
    said = {each.text for each in (*theirs, *also)}
    return _the_step(reader, step, bool(theirs)) | {
        "next_step": step,
        "is_their_step": bool(theirs),
        "own_later": own[0] if own else None,
        "caution": (step and step.case.caution) or reader.case.caution,
        "pressing": [reader.task(each) for each in also if _is_pressing(each)],
        "tasks": [reader.task(each) for each in also if not _is_pressing(each)],
        "own_not_shown": len(others) - len(also),
        "more_tasks": [each for each in seen_by(reader.roles, work) if each not in (step, *also)],
        "alerts": [
            each for each in reader.work if each.is_alert and not each.shared_by and each.text not in said
        ],
    }


def overview(reader: CasePageContext) -> dict[str, Any]:
    case, user, related_cases = reader.case, reader.request.user, reader.related_cases()
    running = [each for each in reader.legal if each.state in Deadline.OPEN]
    is_for_staff = user.offices and Role.APPLICANT not in reader.roles
    to_do = _what_to_do(reader, reader.work_with(related_cases))
    legal = [Duty(each) for each in running if CLOCKS[each.clock].consequence]
    # A day that is months off must not push this person's nearer legal deadlines off the screen.
    near = today() + NEAR
    tasks = (*to_do["pressing"], *to_do["tasks"])
    has_nearer = any(each.work.consequence and each.work.due_on <= near for each in tasks)
    later = [each for each in legal if has_nearer and each.deadline.due_on > near]
    if to_do["pressing"] and Role.APPLICANT in reader.roles:  # whose step already gives the nearest of them
        later = legal
    return to_do | {
        "legal": [each for each in legal if each not in later],
        "legal_later": later,
        "offshoots": related_cases,
        "facts": KINDS[case.kind].facts(reader.subject),
        "events": reader.events.exclude(data__has_key="letter")[:LATEST_EVENTS],
        "unsent_typing": left_off(case, user),
        "barred": barred_staff(case) if is_for_staff else [],
    }
