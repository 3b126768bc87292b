"""The application on paper. It is drawn from the page where staff enter it, so the two keep one order."""

from django.http import FileResponse, HttpRequest

from casework.accounts.access import SIGNED_IN, allow
from casework.letters.issuing import pdf_download
from permits.applications.completeness import PARTS
from permits.applications.forms.filing import PaperApplicationForm

FIRST_OFFICE_FIELD = "form_received_on"  # from here on, the office fills in the form
NOT_ON_PAPER = ("scan",)


@allow(SIGNED_IN)
def blank_application(request: HttpRequest) -> FileResponse:
    """Send an application form to fill in by hand.

    It is drawn from the form where staff enter a paper application, so that the two keep one order."""
    fields = [
        field for field in PaperApplicationForm(None).visible_fields() if field.name not in NOT_ON_PAPER
    ]
    split = [field.name for field in fields].index(FIRST_OFFICE_FIELD)
    context = {"applicants": fields[:split], "offices": fields[split:], "parts": PARTS.values()}
    return pdf_download(
        "Application for a storm water permit", "somerset/letters/blank_application.html", context
    )
