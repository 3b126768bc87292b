"""Which of a case's tasks one person has or may see, and which of them is the next step."""

from collections.abc import Iterable
from copy import copy
from datetime import timedelta
from typing import Any, TypeVar

from casework.accounts.models import OFFICE, STAFF, Role, User
from casework.cases.models import Case, Task, audiences
from casework.cases.ranking import ranked
from casework.localtime import today

Cases = TypeVar("Cases", bound=list[Any])
CURRENT = timedelta(days=60)  # a task that is further off asks nothing of anyone yet


def is_current(task: Task) -> bool:
    """Return whether the task is near enough to show, or has no day."""
    return task.last_day is None or task.last_day <= today() + CURRENT


def tasks_on(*cases: Case) -> list[Task]:
    """Return everyone's tasks on these cases, the most urgent first. A draft that the Village has not seen is
    in no list, and has only its parties' step."""
    by_id: dict[int | None, Case] = {case.pk: case for case in cases}
    tasks = list(Task.objects.filter(case__in=by_id))
    for task in tasks:
        task.case = by_id[task.case_id]
    drafts = (case for case in cases if case.waiting_on == Role.APPLICANT and not case.before_village)
    return ranked([*tasks, *(Task(case=case, role=Role.APPLICANT, text=case.next_step) for case in drafts)])


def owed_by(roles: set[Role], tasks: Iterable[Task]) -> list[Task]:
    """Return the tasks that someone in these roles must do."""
    return [task for task in tasks if task.roles & roles]


def _as_stated(task: Task) -> Task:
    if task.stated_on:
        task = copy(task)
        task.due_on = task.stated_on or task.due_on
    return task


def seen_by(roles: set[Role], tasks: Iterable[Task]) -> list[Task]:
    """Return the tasks that these roles may see, with the days that they are told."""
    seen = [task for task in tasks if task.roles & roles or task.audience in audiences(roles)]
    return seen if roles & set(OFFICE) else list(map(_as_stated, seen))


def _is_awaited(task: Task) -> bool:
    return task.case is not None and task.role == task.case.waiting_on and not task.is_alert


def _concerns_the_office(task: Task) -> bool:
    return bool(task.deadline_id) and is_current(task) and (task.role in STAFF or task.is_overdue)


def with_steps(cases: Cases, user: User) -> Cases:
    """Give each case in a table its `step`, the one that its overview says is awaited, and as `also` its
    alerts and the first of its other duties."""
    seen = seen_by(set(user.offices), tasks_on(*cases))
    for case in cases:
        tasks = [task for task in seen if task.case_id == case.pk]
        case.step = next(filter(_is_awaited, tasks), None)
        duty = next((task for task in tasks if task is not case.step and _concerns_the_office(task)), None)
        case.also = [task for task in tasks if task.is_alert or task is duty]
    return cases


def awaited_step(case: Case, roles: set[Role], tasks: list[Task]) -> Task | None:
    """Return the step that the case waits on, or else the one that a related case waits on."""
    steps = filter(_is_awaited, seen_by(roles, tasks))
    return min(steps, key=lambda task: task.case != case, default=None)


def next_step(case: Case, roles: set[Role], tasks: list[Task]) -> Task | None:
    """Return the task to show this user first. A far-off task of their own gives way to one that is holding
    up the case or a related one."""
    own, awaited = owed_by(roles, tasks), awaited_step(case, roles, tasks)
    if own and (is_current(own[0]) or Role.APPLICANT in roles or awaited is None or awaited.roles & roles):
        return own[0]
    return awaited
