"""What the case page shows of the decision and the permit."""

from casework.accounts.models import Role
from casework.cases.kinds import PanelContext
from casework.letters.models import Letter
from permits.applications.models import Application
from permits.decisions.overruling import DECISION_LETTERS


def _decision_letter(application: Application) -> Letter | None:
    """Return the latest letter of decision, or None once a notice of correction has taken it back."""
    letters = application.case.letters.filter(kind__in=[*DECISION_LETTERS, "correction"], voided_on=None)
    letter = letters.defer("html").last()
    return None if letter is None or letter.kind == "correction" else letter


def permit_in_hand_panel(application: Application, roles: set[Role]) -> PanelContext:
    """Offer the applicant their permit to download, while work under it is open."""
    permit = application.permit if Role.APPLICANT in roles else None
    letter = _decision_letter(application) if permit and permit.is_open else None
    return {"letter": letter} if letter else None


def decision_panel(application: Application, roles: set[Role]) -> PanelContext:
    decision, prerequisites = application.decision, list(application.prerequisites.all())
    if not (decision or prerequisites):
        return None
    return {
        "decision": decision,
        "permit": application.permit,
        "prerequisites": prerequisites,
        "letter": _decision_letter(application),
    }
