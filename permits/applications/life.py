"""The life cycle of an application: each act, the states that allow it, and where it leads."""

from permits.applications.models import State as S
from somerset.core.cases.life import STAYS, LifeCycle

DRAFT = (S.DRAFT,)
IN_REVIEW = (S.UNDER_REVIEW, S.AWAITING_INFORMATION)
PENDING = (S.INCOMPLETE, *IN_REVIEW)
GRANTED = (S.APPROVED, S.PERMITTED, S.DEEMED_APPROVED)
REFUSED_OR_ENDED = (S.DISAPPROVED, S.WITHDRAWN)
FILED = (*PENDING, *GRANTED, *REFUSED_OR_ENDED)
DECIDED = (S.APPROVED, S.PERMITTED, S.DISAPPROVED)
CORRECTABLE = (*PENDING, *DECIDED, S.DEEMED_APPROVED)


def _staying(states: tuple[S, ...], *acts: str) -> dict[str, tuple[tuple[S, ...], None]]:
    return dict.fromkeys(acts, (states, STAYS))


LIFE = LifeCycle(
    {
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
        "record_paper_withdrawal": ((*PENDING, S.APPROVED, S.DEEMED_APPROVED), STAYS),
        # What follows from dates, without anyone's act.
        "become_complete": ((S.INCOMPLETE,), S.UNDER_REVIEW),
        "prove_incomplete": (IN_REVIEW, S.INCOMPLETE),
        "prove_answered": (IN_REVIEW, S.UNDER_REVIEW),
        "deem_approved": (IN_REVIEW, S.DEEMED_APPROVED),
        "void_deemed_approval": ((S.DEEMED_APPROVED,), S.UNDER_REVIEW),
        # Acts that leave the state alone, or move it only through a row above.
        **_staying(DRAFT, "start_application", "save_site", "save_applicant"),
        **_staying(DRAFT, "request_meeting", "schedule_meeting"),
        **_staying(
            (*DRAFT, *PENDING), "record_meeting", "upload_plan_data", "add_document", "remove_document"
        ),
        **_staying(
            (*DRAFT, *PENDING),
            "upload_files",
            "import_report",
            "save_plan_page",
            "remove_plan_item",
            "say_none",
        ),
        **_staying(
            (*DRAFT, *FILED), "invite", "cancel_invitation", "remove_party", "send_message", "close_messages"
        ),
        **_staying(FILED, "report_payment", "confirm_payment", "reject_payment"),
        **_staying((*DRAFT, *PENDING, *GRANTED), "save_contact"),
        **_staying((S.INCOMPLETE, S.DISAPPROVED), "record_arrival"),
        **_staying((S.INCOMPLETE, S.UNDER_REVIEW), "send_revision", "record_paper_revision"),
        **_staying((S.UNDER_REVIEW,), "accept_revision"),
        **_staying(PENDING, "enter_plan_data", "accept_findings", "overrule_finding", "answer_checklist"),
        **_staying(PENDING, "record_determination", "withdraw_determination", "recommend"),
        **_staying(PENDING, "add_comment", "follow_up_comment", "close_comment", "answer_comment"),
        **_staying(IN_REVIEW, "require_before_issue"),
        **_staying((*IN_REVIEW, *GRANTED), "meet_prerequisite"),
        **_staying((*PENDING, S.APPROVED, S.DEEMED_APPROVED), "record_paper_decision"),
        **_staying(CORRECTABLE, "correct_date", "correct_payment", "cancel_payment"),
        **_staying(FILED, "correct_details", "record_payment", "record_returned_check", "record_delivery"),
        **_staying(FILED, "record_contact", "add_note", "write_memorandum"),
        **_staying(REFUSED_OR_ENDED, "file_again"),
    }
)
