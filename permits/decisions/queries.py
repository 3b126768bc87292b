"""What can have been given to the applicant on paper, and from which day."""

from datetime import date

from permits.applications.models import Application, State

PAPER_DECISIONS = {
    "request_information": "A request for information",
    "approve": "An approval, with the permit still to come",
    "issue_permit": "A permit",
    "disapprove": "A disapproval",
}


def possible_paper_decisions(application: Application) -> list[str]:
    """Return the keys of `PAPER_DECISIONS` that the application's state allows."""
    only = {State.INCOMPLETE: ["disapprove"], State.APPROVED: ["issue_permit"]}
    return only.get(State(application.state), list(PAPER_DECISIONS))


def earliest_decision_day(application: Application, *, permit: bool = False) -> date:
    """Return the first day on which a request or decision can have been given, or with `permit`, a permit."""
    approval = application.decision if permit else None
    if approval and not approval.deemed:
        return approval.decided_on
    arrived_on = application.complete_on or application.form_received_on
    return max(arrived_on or date.min, application.remanded_on or date.min)
