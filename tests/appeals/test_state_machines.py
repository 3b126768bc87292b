"""Every pair of state and act, for complaints, violations, appeals and determinations."""

import pytest

from appeals.models import Appeal
from casework.acts.wrapper import ACTS
from casework.cases.kinds import KINDS
from casework.exceptions import Refused
from somerset.demo.dispute_story import AppealStory, ViolationStory, complain

GONE = {"withdraw_appeal": "appeal_withdrawn"}
# Written out apart from the tables, so that a slip in either shows.
MOVES = {
    "applicability": {"asked": {"determine": "determined"}, "determined": {"remand": "asked"}},
    "complaint": {"received": {"dispose_of_complaint": "disposed"}, "disposed": {}},
    "violation": {
        "violation_open": {
            "find_corrected": "corrected",
            "close_violation": "closed",
            "strike_opening": "struck",
        },
        "struck": {},
        "corrected": {"close_violation": "closed", "reopen_violation": "violation_open"},
        "closed": {"reopen_violation": "violation_open"},
    },
    "appeal": {
        "appeal_filed": {
            "ask_for_review": "review_asked",
            "set_hearing": "hearing_set",
            "strike_filing": "struck",
        }
        | GONE,
        "review_asked": {"decide_review": "appeal_decided", "strike_filing": "struck"} | GONE,
        "struck": {},
        "hearing_set": {
            "set_hearing": "hearing_set",
            "close_hearing": "heard",
            "strike_hearing": "hearing_set",
        }
        | GONE,
        "heard": {"carry_motion": "voted", "strike_vote": "heard", "strike_hearing": "hearing_set"} | GONE,
        "voted": {"issue_decision": "appeal_decided", "strike_vote": "heard", "strike_hearing": "hearing_set"}
        | GONE,
        "appeal_decided": {},
        "appeal_withdrawn": {},
    },
}


@pytest.mark.parametrize("kind", MOVES)
def test_each_table_allows_exactly_these_moves(kind):
    table = KINDS[kind].state_machine.table
    assert {
        state: {name: to for name, (sources, to) in table.items() if to and state in sources}
        for state, _ in KINDS[kind].states
    } == MOVES[kind]


def test_every_act_belongs_to_a_table():
    assert set(ACTS) <= {name for kind in KINDS.values() for name in kind.state_machine.table}


def test_every_act_is_refused_in_every_state_that_does_not_allow_it(permitted, people):
    case = permitted.application.case
    subjects = [
        complain("Here", "Mud."),
        ViolationStory(people, "Mud.", permit_number=case.number).violation,
        AppealStory(people, case).appeal,
    ]
    for subject in subjects:
        table, events = KINDS[subject.case.kind].state_machine.table, subject.case.events.count()
        for state in subject.State:
            type(subject).objects.update(state=state)
            for act in (ACTS[name] for name in table if name in ACTS and state not in table[name][0]):
                with pytest.raises(Refused, match="cannot be done now"):
                    act(subject, people[act.by[-1]])
        assert subject.case.events.count() == events
    assert Appeal.objects.get().state == "struck"
