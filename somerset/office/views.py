"""The Office page, the page of account codes, and the blank application."""

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render

from casework.accounts.access import SIGNED_IN, SignedInRequest, allow
from casework.accounts.models import OFFICE, Role, User
from casework.letters.issuing import pdf_download
from casework.pages import page_of
from casework.village.models import OfficeChange
from casework.village.settings import setting
from permits.applications.completeness import PARTS
from permits.applications.forms.filing import PaperApplicationForm
from somerset.models import Bookkeeping
from somerset.office.forms import BookkeepingForm
from somerset.office.setup import setup_tasks

FIRST_OFFICE_FIELD = "form_received_on"  # from here on, the office fills in the blank application
NOT_ON_PAPER = ("scan",)


@allow(*OFFICE)
def office(request: SignedInRequest) -> HttpResponse:
    """Show the office's links, any setup that is left, and the log of changes to its settings."""
    tasks = setup_tasks()
    context = {
        "page": page_of(request, OfficeChange.objects.select_related("by"), 10),
        "set_up": tasks,
        "left": sum(not task.done for task in tasks),
    }
    return render(request, "somerset/office/office.html", context)


@setting(
    "bookkeeping",
    "Account codes and retention",
    by=(Role.CLERK,),
    form=BookkeepingForm,
    start=lambda: {"instance": Bookkeeping.current()},
)
def save_bookkeeping(by: User, form: BookkeepingForm) -> str:
    form.save()
    for name in form.changed_data:
        OfficeChange.objects.create(by=by, text=f'"{form[name].label}" set to: {form.cleaned_data[name]}')
    return "Saved. The reports now use these."


@allow(Role.CLERK)
def bookkeeping(request: SignedInRequest) -> HttpResponse:
    return save_bookkeeping.page(request, "office")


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
