from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render

from permits.applications.finding import find_application
from permits.construction.modifications import RULING
from permits.decisions.clocks import decide_by
from permits.plans.advice import advice
from permits.plans.offers import offers_for
from permits.plans.papers import unchecked_reports
from permits.plans.versions import determinations_in_force
from permits.plans.working_data import unrecorded_data
from permits.review import checklist
from permits.review.comments import visible_comments
from permits.review.findings import arranged, awaiting_acceptance, key_of_all, reviewed_findings
from permits.review.forms import determinations_for
from permits.sheets.views import files_panel
from somerset.core.accounts.access import SignedInRequest, allow
from somerset.core.accounts.models import OFFICE
from somerset.core.acts.reader import OpenActs
from somerset.core.clocks.models import office_calendar


@allow(*OFFICE)
def review(request: SignedInRequest, pk: int) -> HttpResponse:
    """The engineer's desk: what needs attention first, and the passes together."""
    application, roles = find_application(request, pk, *OFFICE)
    if (plan := application.plan) is None:
        return redirect(application.case)
    findings, answers = reviewed_findings(application), checklist.answers(application)
    unaccepted = awaiting_acceptance(findings)
    context: dict[str, Any] = {
        "unchecked": unchecked_reports(plan),
        "case": application.case,
        "subject": application,
        "plan": plan,
        "due_on": ruling.due_on if (ruling := RULING.open_on(application.case)) else decide_by(application),
        "calendar": office_calendar(),
        "acts": OpenActs(application, roles),
        **arranged(findings),
        "unaccepted": unaccepted,
        "key_of_unaccepted": key_of_all(unaccepted),
        "determinable": {each.key for each in findings if determinations_for(each.finding)},
        "advice": advice(application, plan.data, for_applicant=False),
        "files": files_panel(application, roles),
        "comments": visible_comments(application, roles),
        "checklist": [(clause, answers.get(name)) for name, clause in checklist.CLAUSES.items()],
        "answered": len(answers),
        "determinations": determinations_in_force(application),
        "memoranda": application.case.letters.filter(kind="memorandum").defer("html"),
        "recommendation": plan.recommendations.last(),
    }
    if "import_report" in context["acts"]:
        context |= offers_for(application, roles) | {"unrecorded": unrecorded_data(application)}
    return render(request, "review/review.html", context)
