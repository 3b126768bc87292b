"""The Village Engineer's review page."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import OFFICE
from casework.cases.page.context import OpenActs
from casework.deadlines.models import office_calendar
from permits.applications.shortcuts import find_application
from permits.construction.deadlines.rulings import RULE_ON_MODIFICATION
from permits.decisions.deadlines.review import decide_by
from permits.plans.advice import advice
from permits.plans.import_suggestions import offers_for
from permits.plans.panels import files_panel
from permits.plans.papers import unchecked_reports
from permits.plans.versions import determinations_in_force
from permits.plans.working_data import unrecorded_data
from permits.review import checklist
from permits.review.findings import (
    awaiting_acceptance,
    determinations_for,
    findings_context,
    key_of_all,
    reviewed_findings,
)
from permits.review.queries import visible_comments


@allow(*OFFICE)
def review(request: SignedInRequest, pk: int) -> HttpResponse:
    """Show the review of the latest plan version: what needs attention first, and the passes together."""
    application, roles = find_application(request, pk, *OFFICE)
    if (plan := application.plan) is None:
        return redirect(application.case)
    findings, clauses = reviewed_findings(application), checklist.clauses_of(application).values()
    unaccepted = awaiting_acceptance(findings)
    context: dict[str, Any] = {
        "unchecked": unchecked_reports(plan),
        "case": application.case,
        "subject": application,
        "plan": plan,
        "due_on": ruling.due_on
        if (ruling := RULE_ON_MODIFICATION.open_on(application.case))
        else decide_by(application),
        "calendar": office_calendar(),
        "acts": OpenActs(application, roles),
        **findings_context(findings),
        "unaccepted": unaccepted,
        "key_of_unaccepted": key_of_all(unaccepted),
        "determinable": {reviewed.key for reviewed in findings if determinations_for(reviewed.finding)},
        "advice": advice(application, plan.data, for_applicant=False),
        "files": files_panel(application, roles),
        "comments": visible_comments(application, roles),
        "checklist": clauses,
        "answered": sum(answer is not None for _, answer in clauses),
        "determinations": determinations_in_force(application),
        "memoranda": application.case.letters.filter(kind="memorandum").defer("html"),
        "recommendation": plan.recommendations.last(),
    }
    if "import_report" in context["acts"]:
        context |= offers_for(application, roles) | {"unrecorded": unrecorded_data(application)}
    return render(request, "permits/review/review.html", context)
