"""The design review's page, for the latest plan version or for a working copy."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render

from casework.accounts.access import SIGNED_IN, SignedInRequest, allow
from casework.accounts.models import OFFICE
from casework.cases.page.context import OpenActs
from permits.applications.shortcuts import find_application
from permits.plans.hydrology.runs import recomputation_of
from permits.plans.papers import unchecked_reports
from permits.plans.submittal import submittal_of
from permits.plans.views.guided import find_working_copy
from permits.plans.working_data import is_under_review, unrecorded_data
from permits.review.design import PracticeReview, computed_design, count_results, design_review
from permits.review.forms.design import PRACTICES_A_PAGE
from permits.review.limits import design_limits, limits_for
from standards.design.criteria import CITATION
from standards.design.state.comparison import compare_with_the_state
from standards.validation import validate_plan


def _page(request: SignedInRequest, reviews: list[PracticeReview], context: dict[str, Any]) -> HttpResponse:
    context |= {
        "reviews": reviews,
        "tally": count_results(reviews),
        "a_page": PRACTICES_A_PAGE,
        "citation": CITATION,
    }
    return render(request, "permits/review/design/page.html", context)


@allow(SIGNED_IN)
def of_the_latest_version(request: SignedInRequest, pk: int) -> HttpResponse:
    """Show the office its review. Others see what the portal computed, without the engineer's word."""
    application, roles = find_application(request, pk)
    if (version := application.plan) is None:
        return redirect("working_design", pk)
    is_office = bool(roles & set(OFFICE))
    context: dict[str, Any] = {
        "case": application.case,
        "subject": application,
        "plan": version,
        "office": is_office,
        "acts": OpenActs(application, roles),
        "unchecked": unchecked_reports(version),
        "has_entered_data": is_office and is_under_review(application) and bool(unrecorded_data(application)),
    }
    if version.data is None:
        return _page(request, [], context)
    plan, run, limits = validate_plan(version.data), version.recomputation, limits_for(application)
    hydrology = run.hydrology if run else None
    context["state"] = compare_with_the_state(plan, hydrology, application.case.edition, limits)
    if not is_office:
        return _page(request, computed_design(plan, hydrology, limits), context)
    submittal_of(version).reading()  # to tell whether a sheet that was ticked has changed
    return _page(request, design_review(application), context)


@allow(SIGNED_IN)
def of_the_working_copy(request: SignedInRequest, pk: int) -> HttpResponse:
    """Show the computed checks on plan data that is in no version yet, and so takes no ticks."""
    application, _, context = find_working_copy(request, pk)
    if (data := context["data"]) is None or not (context["for_applicant"] or is_under_review(application)):
        return redirect("plan_data", pk)
    plan, limits = validate_plan(data), design_limits()
    hydrology = recomputation_of(plan, keep=False).hydrology
    context["state"] = compare_with_the_state(plan, hydrology, application.case.edition, limits)
    return _page(request, computed_design(plan, hydrology, limits), context)
