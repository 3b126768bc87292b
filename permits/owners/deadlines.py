"""The office's duties to answer an owner. The Chapter sets no time for them."""

from collections.abc import Iterator
from datetime import timedelta

from casework.accounts.models import Role
from casework.deadlines.duties import duty
from casework.deadlines.reconciling import Due, derives
from ordinance.names import section
from permits.applications.models import Application
from permits.owners.models import OwnerRequest
from permits.owners.queries import awaiting_answer

ANSWER_DAYS = 5  # business days
ANSWER_OWNER = duty(
    "answer_owner",
    "Answer an owner",
    "",
    owed_by=Role.INSPECTOR,
    act="answer_owner",
    days=ANSWER_DAYS,
    business=True,
    reminders=(),
    target=True,
    with_the_clerk=True,
    is_awaited=True,
)
DECIDE_MORE_TIME = duty(
    "more_time",
    "Decide a request for more time",
    section("10(c)(7)"),
    owed_by=Role.INSPECTOR,
    act="decide_more_time",
    days=ANSWER_DAYS,
    business=True,
    reminders=(),
    target=True,
    is_awaited=True,
)
TITLES = {
    OwnerRequest.Kind.QUESTION: "Answer an owner's question",
    OwnerRequest.Kind.MORE_TIME: "Answer a request for more time to report",
    OwnerRequest.Kind.SUCCESSOR: "Check who has taken an owner's place",
}


@derives(ANSWER_OWNER, DECIDE_MORE_TIME)
def duties_to_owners(application: Application) -> Iterator[Due]:
    """Yield the duty to answer each request. One for more time is decided before that time runs out."""
    for request in awaiting_answer(application):
        why, since = "it arrived", request.received_on
        if request.action is None:
            yield Due(ANSWER_OWNER, why, since, key=request.pk, title=TITLES[OwnerRequest.Kind(request.kind)])
        else:
            is_near = since <= request.action.due_on < since + timedelta(weeks=1)
            due_on = request.action.due_on if is_near else None
            yield Due(DECIDE_MORE_TIME, why, since, key=request.pk, due_on=due_on)
