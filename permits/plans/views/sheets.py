"""A plan's current sheets, the approved set, and what its code opens."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from casework import codes
from casework.accounts.access import PUBLIC, SIGNED_IN, SignedInRequest, allow
from casework.cases.models import Document
from casework.cases.page.context import OpenActs
from casework.documents.sheets import READ_AT_ONCE, SheetSet
from permits.applications.shortcuts import find_application
from permits.plans.approved_set import approval_of, current_set, is_still_good, plan_in_force
from permits.plans.models import ApprovedSet
from permits.plans.panels import stamped_set
from permits.plans.stamping import stamp_set
from permits.plans.submittal import submittal_of
from permits.plans.views.comparisons import comparison_with_the_last


@allow(SIGNED_IN)
def current_sheets(request: SignedInRequest, pk: int, number: int) -> HttpResponse:
    application, roles = find_application(request, pk)
    plan = get_object_or_404(application.versions.defer("data"), number=number)
    submittal = submittal_of(plan)
    context = {
        "case": application.case,
        "plan": plan,
        "job": submittal.reading(),
        "submittal": submittal,
        "comparison": comparison_with_the_last(plan),
        "acts": OpenActs(application, roles),
        "in_force": plan_in_force(application),
        "approval": approval_of(application),
    }
    return render(request, "permits/plans/sheets/current.html", context)


@allow(SIGNED_IN)
def as_built(request: SignedInRequest, pk: int) -> HttpResponse:
    application, _ = find_application(request, pk)
    built, approval = application.as_builts.last(), approval_of(application)
    sides = {"old_plan": approval.version.number, "new": built.document_id} if built and approval else {}
    return redirect(reverse("compare", args=[pk], query=sides))


@allow(SIGNED_IN)
def approved_set(request: SignedInRequest, pk: int) -> HttpResponse:
    application, roles = find_application(request, pk)
    if (approved := stamped_set(application)) is None:
        raise Http404
    job = None
    if approved.document is None:
        sheets = sum(len(SheetSet(document)) for document in Document.objects.filter(pk__in=approved.sources))
        job = stamp_set.now_or_later(
            approved.code, is_small=sheets <= READ_AT_ONCE, again=True, code=approved.code
        )
        approved.refresh_from_db()
    context = {
        "case": application.case,
        "approved": approved,
        "job": job,
        "is_sealed": approved.document
        and application.case.seals.in_force().filter(document=approved.document).exists(),
        "acts": OpenActs(application, roles),
    }
    return render(request, "permits/plans/sheets/approved_set.html", context)


@allow(PUBLIC)
def approved_set_status(request: HttpRequest, code: str) -> HttpResponse:
    approved = get_object_or_404(ApprovedSet, code=codes.normalize_code(code))
    application = approved.application
    approval = approval_of(application)
    context = {
        "site_case": application.case,
        "approved": approved,
        "approval": approval,
        "is_current": is_still_good(approved),
        "is_in_doubt": (current := current_set(application)) and current.in_doubt,
        "permit": application.permit,
    }
    return render(request, "permits/plans/sheets/approved_set_status.html", context)
