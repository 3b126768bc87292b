"""The states of an appeal, a request for review or a variance request, and the acts that each allows."""

from appeals.models import Appeal
from casework.cases.state_machine import COMMON_ACTS, StateMachine, staying

S = Appeal.State
PENDING = (S.IN_REVIEW, S.FILED, S.SET, S.HEARD, S.VOTED)

STATE_MACHINE = StateMachine(
    {
        "ask_for_review": ((S.FILED,), S.IN_REVIEW),
        "decide_review": ((S.IN_REVIEW,), S.DECIDED),
        "set_hearing": ((S.FILED, S.SET), S.SET),
        "close_hearing": ((S.SET,), S.HEARD),
        "carry_motion": ((S.HEARD,), S.VOTED),
        "strike_vote": ((S.HEARD, S.VOTED), S.HEARD),
        "strike_hearing": ((S.SET, S.HEARD, S.VOTED), S.SET),
        "issue_decision": ((S.VOTED,), S.DECIDED),
        "withdraw_appeal": (PENDING, S.WITHDRAWN),
        "strike_filing": ((S.FILED, S.IN_REVIEW), S.STRUCK),
        **staying((*PENDING, S.DECIDED), "link_decision"),
        **staying((S.FILED,), "file_appeal"),
        **staying((S.SET,), "serve_hearing_notice record_hearing"),
        **staying((S.HEARD,), "record_vote"),
        **staying((S.SET, S.HEARD, S.VOTED), "correct_meeting_record"),
        **staying(PENDING, "add_exhibit offer_extension agree_to_extension"),
        **staying((S.DECIDED,), "record_receipt record_carried_out check_figure"),
        **staying(S.values, COMMON_ACTS),
    }
)
