"""The clerk's task of answering a records request."""

from datetime import timedelta

from casework.accounts.models import Role
from casework.cases.deriving import replace_tasks
from casework.cases.models import Task, Weight
from casework.words import day
from somerset.models import RecordsRequest

KIND = "records_request"
# The Village's own target. State law asks for an answer as soon as practicable, and sets no day.
TO_ANSWER = timedelta(days=14)


def refresh_task(asked: RecordsRequest) -> None:
    """Keep a task for the request for as long as it has no answer."""
    task = Task(
        kind=KIND,
        item=str(asked.pk),
        role=Role.CLERK,
        text=f"Answer the request of {day(asked.received_on)}, from {asked.requester or 'someone unnamed'}.",
        due_on=asked.received_on + TO_ANSWER,
        target=True,
        weight=Weight.AWAITED,
        act="records_requests",
    )
    stored = Task.objects.filter(case=None, kind=KIND, item=task.item)
    replace_tasks(stored, [] if asked.answered_on else [task])
