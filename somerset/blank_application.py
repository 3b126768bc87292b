"""The application on paper. It is drawn from the page where staff enter it, so the two keep one order."""

from django.http import FileResponse, HttpRequest

from casework.accounts.access import SIGNED_IN, allow
from casework.letters.issuing import pdf_download
from permits.applications.completeness import PARTS
from permits.applications.forms.filing import PaperApplicationForm

OFFICES_PART, NOT_ON_PAPER = "form_received_on", ("scan",)


@allow(SIGNED_IN)
def blank_application(request: HttpRequest) -> FileResponse:
    boxes = [box for box in PaperApplicationForm(None).visible_fields() if box.name not in NOT_ON_PAPER]
    split = [box.name for box in boxes].index(OFFICES_PART)
    context = {"applicants": boxes[:split], "offices": boxes[split:], "parts": PARTS.values()}
    return pdf_download(
        "Application for a storm water permit", "somerset/letters/blank_application.html", context
    )
