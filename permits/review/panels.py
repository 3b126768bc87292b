"""What the case page shows of the review."""

from casework.accounts.models import OFFICE, Role
from casework.cases.kinds import PanelContext
from permits.applications.models import Application, State
from permits.plans.papers import unchecked_reports
from permits.review.findings import findings_context, findings_without_notes, reviewed_findings
from permits.review.queries import visible_comments


def request_panel(application: Application, roles: set[Role]) -> PanelContext:
    open_requests = application.requests.filter(answer=None)
    return {"requests": open_requests} if application.state == State.AWAITING_INFORMATION else None


def findings_panel(application: Application, roles: set[Role]) -> PanelContext:
    if (plan := application.plan) is None:
        return None
    office = bool(roles & set(OFFICE))
    findings = (
        reviewed_findings(application) if office else findings_without_notes(application, plan.findings)
    )
    return {
        "plan": plan,
        "versions": application.versions.defer("data"),
        "checked": bool(findings),
        "unchecked": unchecked_reports(plan),
        "office": office,
        **findings_context(findings),
        "recommendation": plan.recommendations.last() if office else None,
    }


def comments_panel(application: Application, roles: set[Role]) -> PanelContext:
    comments = visible_comments(application, roles)
    return {"comments": comments} if comments else None
