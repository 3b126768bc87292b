"""The clerk's page for importing old records, and the blank tables that it offers."""

from django.contrib import messages
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import Role
from casework.acts.forms import digest_of
from casework.exports import csv_download
from casework.pages import bind
from casework.words import counted
from somerset.legacy_import.forms import MOST_ROWS_ON_THE_PAGE, ImportForm, RegisterRowForm, SiteRowForm
from somerset.legacy_import.importer import import_file
from somerset.legacy_import.preview import Preview
from standards.problems import PlanRefused

TEMPLATES = {"register": RegisterRowForm, "sites": SiteRowForm}


@allow(Role.CLERK)
def import_records(request: SignedInRequest) -> HttpResponse:
    """Preview an uploaded file, and import it once the clerk has confirmed that preview."""
    form = bind(request, ImportForm)

    def page(**context: object) -> HttpResponse:
        return render(
            request, "somerset/import.html", {"form": form, "title": "Import old records", **context}
        )

    if not form.is_valid():
        return page()
    document = form.cleaned_data["file"]

    def digest(preview: Preview) -> str:
        return digest_of([document.sha256, preview.deemed])

    def accepted(preview: Preview) -> bool:
        """Return whether the clerk has seen this very preview, and confirmed its deemed approvals."""
        return request.POST.get("import") == digest(preview) and (
            "confirmed" in request.POST or not preview.deemed
        )

    try:
        with document.file.open("rb") as file:
            preview, done = import_file(file, request.user, most_rows=MOST_ROWS_ON_THE_PAGE, accept=accepted)
    except PlanRefused as stopped:
        form.add_error(None, str(stopped))
        return page()
    if done:
        messages.success(request, f"{counted(len(preview.new), 'record')} imported. No notice was sent.")
        return redirect("all_applications")
    return page(
        preview=preview,
        notes=preview.notes,
        shown=digest(preview),
        confirmed_digest=request.POST.get("import"),
    )


@allow(Role.CLERK)
def template(request: SignedInRequest, name: str) -> StreamingHttpResponse:
    """Download a CSV file that has only a table's headings."""
    if name not in TEMPLATES:
        raise Http404
    return csv_download(
        f"{name}.csv", [str(field.label) for field in TEMPLATES[name].base_fields.values()], []
    )
