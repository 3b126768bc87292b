"""The pages of a plan's versions and working copy, and the Village's rainfall depths."""

from typing import Any

from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header

from casework.accounts.access import SIGNED_IN, SignedInRequest, allow
from casework.accounts.models import Role, User
from casework.editions.history import edition_named
from casework.exceptions import Refused
from casework.village.models import OfficeChange
from casework.village.settings import setting
from ordinance.names import NAMES
from permits.applications.models import Application
from permits.applications.shortcuts import find_application
from permits.applications.state_machine import STATE_MACHINE
from permits.applications.task_list import document_tasks
from permits.plans.advice import advice
from permits.plans.forms.office import RainfallForm
from permits.plans.hydrology.report import report
from permits.plans.import_suggestions import offers_for
from permits.plans.models import PlanVersion, RainfallDepths, village_rainfall, village_soil_limits
from permits.plans.papers import unchecked_reports
from permits.plans.submittal import versions_before
from permits.plans.versions import differences, preview_of
from permits.plans.views.comparisons import comparison_with_the_last
from permits.plans.views.guided import find_working_copy
from permits.plans.working_data import is_under_review
from permits.review.findings import findings_context, findings_without_notes
from permits.review.queries import visible_comments
from standards.comparison import entries, place_in_words
from standards.findings import Finding, figure, listed
from standards.validation import validate_plan


def _findings(
    application: Application, findings: list[Finding], data: dict[str, Any] | None
) -> dict[str, Any]:
    return findings_context(findings_without_notes(application, findings)) | {
        "entries": [(place_in_words(place), value) for place, value in entries(data or {})]
    }


@allow(SIGNED_IN)
def working_findings(request: SignedInRequest, pk: int) -> HttpResponse:
    application, _, context = find_working_copy(request, pk)
    if (data := context["data"]) is None or not (context["for_applicant"] or is_under_review(application)):
        return redirect("plan_data", pk)
    context["advice"] = advice(application, data, for_applicant=context["for_applicant"])
    plan, run, findings = preview_of(application, validate_plan(data))
    context["hydrology"] = report(plan, run, application.case.edition, request.GET.get("page"))
    return render(
        request, "permits/plans/working_findings.html", context | _findings(application, findings, data)
    )


@allow(SIGNED_IN)
def revise(request: SignedInRequest, pk: int) -> HttpResponse:
    application, roles = find_application(request, pk, Role.APPLICANT)
    if not STATE_MACHINE.allows(application, "save_plan_page"):
        return redirect(application.case)
    context = {
        "case": application.case,
        "subject": application,
        "requests": application.requests.filter(answer=None),
        "comments": [comment for comment in visible_comments(application, roles) if not comment.closed_on],
        "documents": document_tasks(application),
        "changed": application.changed_parts,
        **offers_for(application, roles),
    }
    return render(request, "permits/plans/revise.html", context)


def _version(request: SignedInRequest, pk: int, number: int) -> PlanVersion:
    return get_object_or_404(find_application(request, pk)[0].versions, number=number)


@allow(SIGNED_IN)
def version(request: SignedInRequest, pk: int, number: int) -> HttpResponse:
    plan = _version(request, pk, number)
    application = plan.application
    last, check = versions_before(plan).last(), plan.checks.last()
    # An earlier version may have been judged by another edition than the case now has.
    edition, findings = (
        (edition_named(check.edition_key), check.results) if check else (application.case.edition, [])
    )
    context = {
        "case": application.case,
        "plan": plan,
        "last": last,
        "unchecked": unchecked_reports(plan),
        "comparison": comparison_with_the_last(plan),
        "documents": plan.documents.in_order_of_arrival(),
        "changes": last and differences(last, plan.data, plan.documents.in_order_of_arrival(), findings),
        "advice": advice(application, plan.data),
        "hydrology": plan.data
        and report(validate_plan(plan.data), plan.recomputation, edition, request.GET.get("page")),
    }
    return render(
        request, "permits/plans/version.html", context | _findings(application, findings, plan.data)
    )


@allow(SIGNED_IN)
def version_data(request: SignedInRequest, pk: int, number: int) -> HttpResponse:
    plan = _version(request, pk, number)
    if plan.data is None:
        raise Http404
    name = content_disposition_header(True, f"{plan.application.case.number} plan version {number}.json")
    return JsonResponse(plan.data, json_dumps_params={"indent": 2}, headers={"Content-Disposition": name})


def _rainfall_now() -> dict[str, Any]:
    current = [*village_rainfall().values(), *village_soil_limits().values()]
    return {"initial": dict(zip(RainfallForm.base_fields, current, strict=True))}


@setting(
    "rainfall", "Rainfall depths and soil rates", by=(Role.ENGINEER,), form=RainfallForm, start=_rainfall_now
)
def set_rainfall(by: User, form: RainfallForm) -> str:
    values = {
        **form.initial,
        **{name: value for name, value in form.cleaned_data.items() if value is not None},
    }
    two, ten, hundred, *limits = values.values()
    if not two < ten < hundred:
        raise Refused("A rarer storm must be deeper than a more common one.")
    if limits != sorted(limits, reverse=True):
        raise Refused("Soil group A drains fastest and D slowest. Check the order of the rates.")
    RainfallDepths.objects.create(set_by=by, **values)
    text = (
        f"The Village's rainfall depths are {two}, {ten} and {hundred} inches. The fastest believable "
        f"rates on soil groups A to D are {listed(map(figure, limits))} inches an hour."
    )
    OfficeChange.objects.create(by=by, text=text)
    return text


@allow(*set_rainfall.by)
def rainfall(request: SignedInRequest) -> HttpResponse:
    intro = (
        f"The Chapter names no rainfall depths. The portal starts from the NRCS table for {NAMES.county}, "
        "and flags a plan whose depth is more than 0.1 inch lower. It also flags an infiltration device that "
        "is faster than the rate for its soil. A change reaches only plan versions sent after it. A storm "
        "that the Board adds has its depth in the amendment."
    )
    return set_rainfall.page(request, "office", intro=intro, button="Confirm these figures")
