"""The public's complaint pages, opening a violation, its poster and evidence, and the tax roll."""

from allauth.core import ratelimit
from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from casework import codes
from casework.accounts.access import PUBLIC, SignedInRequest, allow
from casework.accounts.models import COUNTER, OFFICE, Role
from casework.acts.forms import Row
from casework.acts.views import act_page
from casework.cases.models import Case
from casework.cases.views import find_case
from casework.exports import csv_download
from casework.letters.archive import zip_download
from casework.letters.issuing import pdf_download
from casework.pages import bind, form_page
from enforcement.acts.complaints import make_complaint, tracking_link
from enforcement.acts.violations import create_violation, open_violation
from enforcement.evidence import evidence_members
from enforcement.forms.violations import ComplaintForm, ViolationForm
from enforcement.models import Complaint, Order, Violation, on_the_roll
from ordinance.names import NAMES
from permits.applications.models import Application
from permits.inspections.models import Inspection


@allow(PUBLIC)
def complain(request: HttpRequest) -> HttpResponse:
    if refused := ratelimit.consume_or_429(request, action="public_form"):
        return refused
    intro = (
        f"The {NAMES.inspector} looks into every complaint. You need not give your name. If you do, the "
        "portal shows it only to the Village's staff, though public records law may reach it. If anyone "
        "is in danger, call 911."
    )
    form = bind(request, ComplaintForm, initial={"location": request.GET.get("at", "")})
    return form_page(
        request,
        form,
        lambda form: redirect("track_complaint", make_complaint(**form.cleaned_data).token),
        title="Report a storm water problem",
        intro=intro,
        button="Send the complaint",
    )


@allow(PUBLIC)
def track_complaint(request: HttpRequest, token: str) -> HttpResponse:
    complaint = get_object_or_404(Complaint, token__in=[token, codes.grouped(codes.normalize_code(token))])
    return render(
        request, "enforcement/tracking.html", {"complaint": complaint, "link": tracking_link(complaint)}
    )


def _row_to_start_from(
    request: SignedInRequest, name: str, rows: "QuerySet[Row]", case_path: str
) -> "Row | None":
    """Return the row that the query string names to start from, if this inspector may act on its case."""
    if not (pk := request.GET.get(name, "")).isdecimal() or len(pk) > 17:
        return None
    return get_object_or_404(rows, pk=pk, **{f"{case_path}__in": Case.objects.worked_by(request.user)})


@allow(Role.INSPECTOR)
def new_violation(request: SignedInRequest) -> HttpResponse:
    form = bind(request, ViolationForm, subject=None)
    complaint = _row_to_start_from(request, "complaint", Complaint.objects.all(), "case")
    if complaint and Role.INSPECTOR not in complaint.case.roles_of(request.user):
        raise Http404
    form.start_from(
        complaint,
        _row_to_start_from(
            request, "inspection", Inspection.objects.filter(done_on__isnull=False), "application__case"
        ),
        _row_to_start_from(request, "application", Application.objects.all(), "case"),
    )
    return act_page(
        request, open_violation, form, lambda **inputs: create_violation(request.user, **inputs).case
    )


def _violation_for_office(request: SignedInRequest, pk: int) -> Violation:
    """Return the violation of a case that this user may read as a member of the office."""
    case, roles = find_case(request, pk)
    if not roles & set(OFFICE):
        raise Http404
    return get_object_or_404(Violation, case=case)


@allow(*COUNTER)
def poster(request: SignedInRequest, pk: int) -> FileResponse:
    """Download the poster for the stop work order that is in force."""
    violation = _violation_for_office(request, pk)
    order = get_object_or_404(violation.in_force, kind=Order.Kind.STOP_WORK)
    return pdf_download(
        "Stop work poster",
        "enforcement/letters/stop_work_poster.html",
        {"case": violation.case, "order": order},
    )


@allow(*COUNTER)
def evidence(request: SignedInRequest, pk: int) -> StreamingHttpResponse:
    violation = _violation_for_office(request, pk)
    return zip_download(f"{violation.case.number} Evidence.zip", evidence_members(violation))


@allow(Role.CLERK)
def tax_roll(request: SignedInRequest, year: int | None = None) -> HttpResponse | StreamingHttpResponse:
    """List the unpaid charges on the tax roll, or download one year's as CSV for the county."""
    items = on_the_roll().select_related("parcel", "cost__case")
    if year is None:
        unpaid = [item for item in items.order_by("-year", "id") if item.unpaid]
        return render(request, "enforcement/tax_roll.html", {"items": unpaid})
    headings = (
        "Parcel",
        "Amount",
        "Kind",
        "Year",
        "Responsible party",
        "Site",
        "Case",
        "Board action",
        "Board date",
        "Parcel now, if it has changed",
    )
    rows = (
        (
            item.parcel.number,
            item.unpaid,
            item.get_kind_display(),
            year,
            item.party,
            item.site,
            item.cost.case.number,
            item.cost.description,
            item.cost.on,
            item.renumbered_as,
        )
        for item in items.filter(year=min(year, 9999)).iterator()
        if item.unpaid
    )
    return csv_download(f"Storm water tax roll {year}.csv", headings, rows)
