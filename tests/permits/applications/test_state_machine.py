"""Every pair of state and act."""

import pytest
from django.core.exceptions import PermissionDenied

from casework.acts.wrapper import ACTS
from casework.exceptions import Refused
from permits.applications.models import Application, State
from permits.applications.state_machine import STATE_MACHINE

UNDONE = {"reverse_approval": "disapproved", "remand": "under_review"}
# Written out apart from the table, so that a slip in either shows.
MOVES = {
    "draft": {
        "discard_draft": "discarded",
        "file_application": "incomplete",
        "receive_on_paper": "incomplete",
    },
    "discarded": {},
    "listed": {},
    "incomplete": {
        "become_complete": "under_review",
        "disapprove": "disapproved",
        "withdraw": "withdrawn",
        "strike_filing": "struck",
    },
    "struck": {},
    "under_review": {
        "prove_answered": "under_review",
        "request_information": "awaiting_information",
        "approve": "approved",
        "disapprove": "disapproved",
        "withdraw": "withdrawn",
        "prove_incomplete": "incomplete",
        "deem_approved": "deemed_approved",
        "strike_filing": "struck",
    },
    "awaiting_information": {
        "prove_answered": "under_review",
        "request_information": "awaiting_information",
        "answer_request": "under_review",
        "record_paper_answer": "under_review",
        "approve": "approved",
        "disapprove": "disapproved",
        "withdraw": "withdrawn",
        "prove_incomplete": "incomplete",
        "deem_approved": "deemed_approved",
        "strike_filing": "struck",
    },
    "approved": {"issue_permit": "permitted", "withdraw": "withdrawn"} | UNDONE,
    "permitted": UNDONE,
    "deemed_approved": {"void_deemed_approval": "under_review", "strike_filing": "struck"} | UNDONE,
    "disapproved": {"reverse_disapproval": "approved", "remand": "under_review"},
    "withdrawn": {},
}


@pytest.mark.parametrize("state", State.values)
def test_the_table_allows_exactly_these_moves(state):
    assert {
        name: to for name, (sources, to) in STATE_MACHINE.table.items() if to and state in sources
    } == MOVES[state]


def test_every_act_is_refused_in_every_state_that_does_not_allow_it(story, people):
    application, events = story.application, story.application.case.events.count()
    for state in State:
        Application.objects.update(state=state)
        for act in ACTS.values():
            if act.name in STATE_MACHINE.table and state not in STATE_MACHINE.table[act.name][0]:
                with pytest.raises(Refused, match="cannot be done now"):
                    act(application, people[act.by[0].replace("lead", "applicant")])
                assert application.state == state
    assert application.case.events.count() == events


def test_every_act_is_refused_to_every_role_that_it_does_not_name(story, people):
    for act in ACTS.values():
        for handle in people.keys() - {role.replace("lead", "applicant") for role in act.by}:
            with pytest.raises(PermissionDenied):
                act(story.application, people[handle])
