"""The states of a complaint and of a violation, and the acts that each state allows."""

from casework.cases.state_machine import COMMON_ACTS, MONEY_ACTS, StateMachine, staying
from enforcement.models import Complaint, Violation

C, V = Complaint.State, Violation.State

COMPLAINT = StateMachine(
    {
        "dispose_of_complaint": ((C.RECEIVED,), C.DISPOSED),
        **staying(
            C.values,
            "add_note assign link_complaint record_delivery pass_on_notices strike_entry strike_photograph "
            "seal_file lift_seal",
        ),
    }
)
VIOLATION = StateMachine(
    {
        "find_corrected": ((V.OPEN,), V.CORRECTED),
        "strike_opening": ((V.OPEN,), V.STRUCK),
        "reopen_violation": ((V.CORRECTED, V.CLOSED), V.OPEN),
        "close_violation": ((V.OPEN, V.CORRECTED), V.CLOSED),
        **staying((V.OPEN,), "open_violation issue_notice stop_work record_reinspection"),
        **staying(
            (V.OPEN, V.CORRECTED),
            """direct_repair record_repair suspend_permit revoke_permit record_work add_cost
            take_from_guarantee bill_costs record_board_action reverse_cost
            refer_to_attorney correct_violation tie_violation report_compliance settle_what_was_issued""",
        ),
        **staying(
            (V.OPEN, V.CORRECTED, V.CLOSED),
            f"record_service retract_order record_judgment record_cost_payment {MONEY_ACTS}",
        ),
        **staying(V.values, f"settle_discrepancy say_which_parcel {COMMON_ACTS}"),
    }
)
