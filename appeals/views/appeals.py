"""Filing an appeal, and the docket."""

from typing import Any, cast

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from appeals.acts.filing import create_appeal, file_appeal, filing_roles
from appeals.contested import find_source
from appeals.forms.filing import AppealForm, SourceForm
from appeals.models import Meeting, Procedure
from appeals.state_machine import PENDING
from casework.accounts.access import PUBLIC, SignedInRequest, allow
from casework.accounts.models import COUNTER, Role
from casework.acts.views import act_page
from casework.cases.models import Case
from casework.cases.tasks import with_steps
from casework.deadlines.models import office_calendar
from casework.pages import bind, page_of
from casework.query_cache import query_cache


@allow(PUBLIC)
def start_appeal(request: HttpRequest) -> HttpResponse:
    page = {"title": "Appeal a decision", "procedure": Procedure.current()}
    if not request.user.is_authenticated:
        return render(request, "appeals/start.html", page)
    return _filing_page(cast(SignedInRequest, request), page)


def _filing_page(request: SignedInRequest, page: dict[str, Any]) -> HttpResponse:
    """Ask which case is contested, and then show the form that files against it."""
    source_form = SourceForm(request.GET or None)
    source = find_source(source_form.cleaned_data["case"], request.user) if source_form.is_valid() else None
    if source is None:
        if source_form.is_valid():
            source_form.add_error(
                "case", "No decision with that number was found. Check it, or call the Village office."
            )
        return render(request, "appeals/start.html", page | {"form": source_form})
    form = bind(
        request, AppealForm, subject=None, roles=filing_roles(source, request.user, own="own" in request.GET)
    )
    form.start_from(
        source, request.user, variance="variance" in request.GET, letter=request.GET.get("letter", "")
    )
    return act_page(request, file_appeal, form, lambda **inputs: create_appeal(request.user, **inputs).case)


@allow(Role.COMMISSION, *COUNTER)
@query_cache()
def docket(request: SignedInRequest) -> HttpResponse:
    cases = Case.objects.worked_by(request.user).filter(kind="appeal").listed()
    appeals = cases.annotate(appellant=F("appeal__name"))
    decided = "decided" in request.GET
    if decided:
        appeals = appeals.exclude(state__in=PENDING).order_by("-id")
    else:
        appeals = appeals.filter(state__in=PENDING).order_by(F("due_on").asc(nulls_last=True), "id")
    context = {
        "decided": decided,
        "page": with_steps(page_of(request, appeals), request.user),
        "meetings": Meeting.objects.reverse()[:12],
        "calendar": office_calendar(),
    }
    return render(request, "appeals/docket.html", context)
