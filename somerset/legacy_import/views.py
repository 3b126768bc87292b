from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import Role
from casework.acts.forms import digest_of
from casework.documents.uploads import UploadField
from casework.exports import csv_download
from casework.pages import bind
from casework.words import counted
from somerset.legacy_import.columns import RegisterRow, SiteRow
from somerset.legacy_import.entering import import_file
from somerset.legacy_import.preview import Preview
from standards.problems import PlanRefused

MOST_ROWS_ON_THE_PAGE = 300
TEMPLATES = {"register": RegisterRow, "sites": SiteRow}


class ImportForm(forms.Form):
    file = UploadField(
        "File",
        types=("csv", "xlsx", "txt", "tsv"),
        most_mb=5,
        help_text=f"CSV or Excel, up to {MOST_ROWS_ON_THE_PAGE} rows at a time.",
    )


@allow(Role.CLERK)
def import_records(request: SignedInRequest) -> HttpResponse:
    form = bind(request, ImportForm)

    def page(**context: object) -> HttpResponse:
        return render(
            request, "somerset/import.html", {"form": form, "title": "Import old records", **context}
        )

    if not form.is_valid():
        return page()
    document = form.cleaned_data["file"]

    def shown(preview: Preview) -> str:
        return digest_of([document.sha256, preview.deemed])

    def accepted(preview: Preview) -> bool:
        """The clerk has seen this very preview, and confirmed its deemed approvals."""
        return request.POST.get("import") == shown(preview) and (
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
    return page(preview=preview, shown=shown(preview), unconfirmed="import" in request.POST)


@allow(Role.CLERK)
def template(request: SignedInRequest, name: str) -> StreamingHttpResponse:
    if name not in TEMPLATES:
        raise Http404
    return csv_download(
        f"{name}.csv", [str(field.label) for field in TEMPLATES[name].base_fields.values()], []
    )
