"""The approved set, and what its code opens."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from permits.applications.finding import find_application
from permits.applications.models import Application
from permits.plans.models import PlanVersion
from permits.plans.versions import drawings_in
from permits.sheets.acts import sheets_under_review
from permits.sheets.approved import approval_of, current_set, sheets_to_stamp, stamp_set
from permits.sheets.comparisons import comparison_url
from permits.sheets.models import ApprovedSet
from somerset.core import codes
from somerset.core.accounts.access import PUBLIC, SIGNED_IN, SignedInRequest, allow
from somerset.core.accounts.models import Role
from somerset.core.cases.models import Document
from somerset.core.cases.sheets import READ_AT_ONCE, SheetSet


def approved_panel(application: Application, roles: set[Role]) -> dict[str, Any] | None:
    return {"approved": approved} if (approved := current_set(application)) else None


def drawings_panel(application: Application, roles: set[Role]) -> dict[str, Any] | None:
    plan, drawings = application.plan, sheets_under_review(application)
    if not (plan and drawings):
        return None
    return {"drawings": drawings, "comparison": comparison_with_the_last(plan)}


def comparison_with_the_last(plan: PlanVersion) -> str:
    last = plan.application.versions.filter(number__lt=plan.number).defer("data").last()
    if last is None:
        return ""
    return comparison_url(
        plan.application.case, drawings_in(last.documents.all()), drawings_in(plan.documents.all())
    )


@allow(SIGNED_IN)
def as_built(request: SignedInRequest, pk: int) -> HttpResponse:
    application, _ = find_application(request, pk)
    built, approval = application.as_builts.last(), approval_of(application)
    approved = sheets_to_stamp(approval.version) if approval else []
    url = comparison_url(application.case, approved, [built.document] if built else [])
    return redirect(url) if url else redirect("compare", pk)


@allow(SIGNED_IN)
def approved_set(request: SignedInRequest, pk: int) -> HttpResponse:
    application, _ = find_application(request, pk)
    if (approved := current_set(application)) is None:
        raise Http404
    job = None
    if approved.document is None:
        sheets = sum(len(SheetSet(each)) for each in Document.objects.filter(pk__in=approved.sources))
        job = stamp_set.now_or_later(
            approved.code, is_small=sheets <= READ_AT_ONCE, again=True, code=approved.code
        )
        approved.refresh_from_db()
    return render(
        request, "sheets/approved_set.html", {"case": application.case, "approved": approved, "job": job}
    )


@allow(PUBLIC)
def approved_set_status(request: HttpRequest, code: str) -> HttpResponse:
    approved = get_object_or_404(ApprovedSet, code=codes.as_typed(code))
    application = approved.application
    approval = approval_of(application)
    context = {
        "site_case": application.case,
        "approved": approved,
        "approval": approval,
        "is_current": approval and approval.key == approved.stands_for,
        "permit": application.permit,
    }
    return render(request, "sheets/approved_set_status.html", context)
