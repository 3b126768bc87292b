"""A site's erosion log, its placard, and the public page that the placard opens."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db.models import F
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from casework.accounts.access import PUBLIC, SIGNED_IN, SignedInRequest, allow
from casework.cases.models import Document
from casework.cases.page.context import OpenActs
from casework.cases.state_machine import STRUCK
from casework.cases.views import show_photograph
from casework.documents.photographs import photograph_data_url
from casework.editions.links import ShownEdition
from casework.letters.issuing import pdf_download
from casework.letters.pdf import qr_code
from casework.localtime import today
from casework.pages import page_of
from casework.query_cache import query_cache
from permits.applications.models import KIND, Application
from permits.applications.shortcuts import find_application
from permits.construction.deadlines.log import owed_entries, rains_at
from permits.inspections.models import Inspection

MOST_PHOTOGRAPHS_PRINTED = 200


def _permit_context(request: SignedInRequest, pk: int) -> dict[str, Any]:
    """Return the context that these pages share, or raise 404 if the case has no permit."""
    application, roles = find_application(request, pk)
    if application.permit is None:
        raise Http404
    return {
        "case": application.case,
        "subject": application,
        "permit": application.permit,
        "acts": OpenActs(application, roles),
    }


def _log_context(application: Application) -> dict[str, Any]:
    owed = owed_entries(application)
    return {
        "entries": application.log_entries.select_related("report", "correction").prefetch_related(
            "photographs"
        ),
        "missed": [entry for entry in owed if entry.missed],
        "overdue": any(entry.missed and entry.open for entry in owed),
        "coming": [entry for entry in owed if not entry.missed],
        "rains": rains_at(application),
        "shutdowns": application.shutdowns.filter(last_day__gte=F("first_day")),
        "today": today(),
    }


@allow(SIGNED_IN)
def erosion_log(request: SignedInRequest, pk: int) -> HttpResponse:
    context = _permit_context(request, pk)
    context |= _log_context(context["subject"])
    context["page"] = page_of(request, context["entries"].reverse())
    return render(request, "permits/construction/log.html", context)


@allow(SIGNED_IN)
def erosion_log_pdf(request: SignedInRequest, pk: int) -> FileResponse:
    context = _permit_context(request, pk)
    context |= _log_context(context["subject"])
    room = iter(range(MOST_PHOTOGRAPHS_PRINTED))
    context["entries"] = [
        (
            entry,
            [
                photograph_data_url(photograph)
                for photograph, _ in zip(entry.photographs.all(), room, strict=False)
            ],
        )
        for entry in context["entries"]
    ]
    return pdf_download("Erosion control log", "permits/construction/letters/erosion_log.html", context)


@allow(SIGNED_IN)
def placard(request: SignedInRequest, pk: int) -> FileResponse | HttpResponse:
    context = _permit_context(request, pk)
    if not context["permit"].allows_work:
        messages.warning(request, "There is no placard while the permit allows no work.")
        return redirect(context["case"])
    address = settings.PORTAL_URL + reverse("permit_status", args=[context["case"].number])
    context |= {"address": address, "code": qr_code(address)}
    return pdf_download("Job site placard", "permits/construction/letters/placard.html", context)


@allow(PUBLIC)
@query_cache()
def permit_status(request: HttpRequest, number: str) -> HttpResponse:
    """Show the public page that the placard's code opens. It has no contact details, money or staff notes."""
    application = get_object_or_404(
        Application.objects.exclude(state=STRUCK).select_related("applicant"),
        case__kind=KIND,
        case__number=number,
    )
    inspections = application.inspections.filter(done_on__isnull=False, correction=None).reverse()
    context = {
        "site_case": application.case,
        "shown_edition": ShownEdition(application.case.key_in_use),
        "subject": application,
        "permit": application.permit,
        "inspections": inspections.prefetch_related("photographs", "corrective_actions", "repeat_findings"),
    }
    return render(request, "permits/construction/status.html", context)


@allow(PUBLIC)
def published_photograph(request: HttpRequest, pk: int) -> FileResponse:
    published = Inspection.objects.filter(publishes_photographs=True, correction=None).values("photographs")
    return show_photograph(get_object_or_404(Document, pk=pk, pk__in=published))
