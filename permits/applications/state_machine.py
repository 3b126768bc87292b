"""The application's state machine: each act, the states that allow it, and where it leads."""

from casework.cases.state_machine import RECORDS_ACTS, STAYS, StateMachine
from permits.applications.models import State as S

DRAFT = (S.DRAFT,)
IN_REVIEW = (S.UNDER_REVIEW, S.AWAITING_INFORMATION)
PENDING = (S.INCOMPLETE, *IN_REVIEW)
GRANTED = (S.APPROVED, S.PERMITTED, S.DEEMED_APPROVED)
REFUSED_OR_ENDED = (S.DISAPPROVED, S.WITHDRAWN)
FILED = (*PENDING, *GRANTED, *REFUSED_OR_ENDED)
DECIDED = (S.APPROVED, S.PERMITTED, S.DISAPPROVED)
CORRECTABLE = (*PENDING, *DECIDED, S.DEEMED_APPROVED)
BUILDING = (S.PERMITTED, S.DEEMED_APPROVED)

MOVES: dict[str, tuple[tuple[S, ...], S]] = {
    "discard_draft": (DRAFT, S.DISCARDED),
    "file_application": (DRAFT, S.INCOMPLETE),
    "receive_on_paper": (DRAFT, S.INCOMPLETE),
    "request_information": (IN_REVIEW, S.AWAITING_INFORMATION),
    "answer_request": ((S.AWAITING_INFORMATION,), S.UNDER_REVIEW),
    "record_paper_answer": ((S.AWAITING_INFORMATION,), S.UNDER_REVIEW),
    "approve": (IN_REVIEW, S.APPROVED),
    "issue_permit": ((S.APPROVED,), S.PERMITTED),
    "disapprove": (PENDING, S.DISAPPROVED),
    "withdraw": ((*PENDING, S.APPROVED), S.WITHDRAWN),
    "strike_filing": ((*PENDING, S.DEEMED_APPROVED), S.STRUCK),
    # What a decision on review or appeal brings about.
    "reverse_disapproval": ((S.DISAPPROVED,), S.APPROVED),
    "reverse_approval": (GRANTED, S.DISAPPROVED),
    "remand": ((*GRANTED, S.DISAPPROVED), S.UNDER_REVIEW),
    # What follows from dates, without anyone's act.
    "become_complete": ((S.INCOMPLETE,), S.UNDER_REVIEW),
    "prove_incomplete": (IN_REVIEW, S.INCOMPLETE),
    "prove_answered": (IN_REVIEW, S.UNDER_REVIEW),
    "deem_approved": (IN_REVIEW, S.DEEMED_APPROVED),
    "void_deemed_approval": ((S.DEEMED_APPROVED,), S.UNDER_REVIEW),
}
# Acts that leave the state alone, or move it only through a row above. Whether a permit is started, expired
# or ended is a fact of the permit, which each act's `when` reads.
STAYING: dict[tuple[S, ...], str] = {
    DRAFT: "start_application save_site save_applicant request_meeting schedule_meeting",
    (*DRAFT, *PENDING): "record_meeting prescribe_submittals",
    (*DRAFT, *PENDING, *BUILDING): """upload_plan_data import_report save_plan_page remove_plan_item say_none
        add_document add_sketch remove_document upload_files
        say_which_sheets import_swmm paste_pipes enter_headlines""",
    (*DRAFT, *PENDING, *GRANTED): "save_contact start_inventory save_practice draft_agreement",
    (*DRAFT, *FILED, S.STRUCK): """invite cancel_invitation remove_party send_message close_messages assign
        strike_entry strike_photograph pass_on_notices""",
    (*FILED, S.STRUCK): f"record_delivery add_note edit_public_text join_applicant {RECORDS_ACTS} "
    "settle_discrepancy",
    (S.INCOMPLETE, S.DISAPPROVED): "record_arrival",
    (S.INCOMPLETE, S.UNDER_REVIEW): "send_revision record_paper_revision",
    (S.UNDER_REVIEW,): "accept_revision",
    PENDING: """lower_fee add_comment follow_up_comment close_comment answer_comment change_answer
        approve_off_site import_marks comment_on_design""",
    (*PENDING, *BUILDING): """accept_findings overrule_finding answer_checklist record_determination
        withdraw_determination recommend discard_changes enter_plan_data discard_entered_data
        answer_design""",
    IN_REVIEW: "require_before_issue",
    GRANTED: "send_agreement",
    (*PENDING, S.APPROVED, S.DEEMED_APPROVED): "record_paper_decision record_paper_withdrawal",
    (*PENDING, *GRANTED): """meet_prerequisite set_guarantee post_guarantee check_agreement record_signing
        add_easement record_recording report_recording request_inspection schedule_inspection
        record_inspection charge_share place_stamp choose_sheets correct_files""",
    BUILDING: """notify_start notify_completion require_notice give_required_notice add_log_entry record_rain
        declare_shutdown object_to_shutdown send_modification record_paper_modification rule_on_modification
        request_extension decide_extension renew_permit change_permittee change_owner split_parcel
        submit_as_built give_final_notice submit_maintenance_report pass_responsibility record_takeover
        rule_on_miss describe_practice remind_of_upkeep""",
    CORRECTABLE: "correct_date correct_payment cancel_payment",
    FILED: """correct_details record_payment record_returned_check report_payment confirm_payment
        reject_payment place_on_map settle_parcel_change say_which_parcel
        record_refund transfer_payment record_contact write_memorandum cancel_inspection report_correction
        ask_question ask_for_time name_successor answer_owner decide_more_time send_owner_links
        close_correction renew_instrument release_guarantee give_notice_of_default draw_on_guarantee
        reverse_guarantee_entry record_charge_payment reverse_charge move_to_right_edition
        keep_wrong_edition""",
    REFUSED_OR_ENDED: "file_again",
}
STATE_MACHINE = StateMachine(
    MOVES | {act: (states, STAYS) for states, acts in STAYING.items() for act in acts.split()}
)
