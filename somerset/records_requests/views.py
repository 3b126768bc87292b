"""The log of records requests, and the download of a case's archive."""

from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import OFFICE, Role, User
from casework.acts.forms import in_words
from casework.cases.views import find_case
from casework.letters.archive import file_name, zip_download
from casework.pages import page_of
from casework.village.models import OfficeChange
from casework.village.settings import setting
from somerset.models import RecordsRequest
from somerset.records_requests.archives import full_members, public_members
from somerset.records_requests.forms import RecordsRequestForm
from somerset.records_requests.tasks import refresh_task


@setting(
    "records-request",
    "Records requests",
    by=(Role.CLERK,),
    form=RecordsRequestForm,
    rows=RecordsRequest.objects.all,
    changes=True,
)
def log_records_request(by: User, form: RecordsRequestForm) -> str:
    """Save a records request, and note what changed in the office's log, which keeps each wording."""
    logged = form.save()
    refresh_task(logged)
    changed = [f"{form[name].label.rstrip('?')}: {in_words(form[name])}" for name in form.changed_data]
    OfficeChange.objects.create(by=by, text="\n".join([f"Records log: {logged}.", *changed]))
    return "It is logged." if logged.answered_on else "It is logged. Open it again when you have answered."


@allow(Role.CLERK)
def records_requests(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    """Show the log of records requests, with a form that adds one or changes the chosen one."""
    chosen = get_object_or_404(RecordsRequest, pk=pk) if pk else None
    return log_records_request.page(
        request,
        "records_requests",
        chosen,
        template="somerset/records_requests/log.html",
        chosen=chosen,
        page=page_of(request, RecordsRequest.objects.all(), 10),
    )


@allow(*OFFICE)
def archive(request: SignedInRequest, pk: int, version: str) -> StreamingHttpResponse:
    """Send a case as a ZIP archive, in its full or its public version."""
    case, roles = find_case(request, pk)
    number = file_name(case.number or "")
    if not roles & set(OFFICE):
        raise Http404
    if version == "full" and case.number:
        return zip_download(f"{number} full NOT REDACTED.zip", full_members(case, request.user))
    if version == "public" and case.public_text:
        return zip_download(f"{number} public.zip", public_members(case))
    raise Http404
