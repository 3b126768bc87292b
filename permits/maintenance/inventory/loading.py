"""The page that loads an existing inventory: the file, its columns, a preview, and then the load."""

from typing import Any

from django import forms
from django.db import transaction
from django.http import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import OFFICE, User
from casework.acts.forms import digest_of
from casework.cases.locks import lock_calendar
from casework.cases.models import Document
from casework.documents.uploads import UploadField
from casework.exports import csv_download
from casework.jobs.queue import Progress, background_job, job_named, with_progress
from casework.letters.outbox import in_silence
from casework.pages import Refused, bind
from casework.village.models import OfficeChange
from casework.words import counted
from drawings.sandbox import Unreadable
from permits.land.matching import column_fields, usual_matches
from permits.maintenance.acts.listing import open_listing
from permits.maintenance.inventory.files import MOST_ROWS, TYPES, WANTED, Table, read_tables
from permits.maintenance.inventory.preview import Listing, loaded_practices, preview_of
from permits.maintenance.models import Practice
from permits.maintenance.views.office import FEW


class InventoryForm(forms.Form):
    file = UploadField(
        "File",
        types=TYPES,
        most_mb=50,
        help_text=f"Excel, CSV, GeoJSON, KML or a zipped shapefile, with up to {MOST_ROWS:,} practices.",
    )
    mends = forms.BooleanField(label="Mend any outline that crosses itself", required=False)


class TableColumnsForm(forms.Form):
    """Which of a table's columns holds each thing. Until it is answered, the usual headings are matched."""

    needed_sometimes = tuple(WANTED)  # so that no list is marked as optional

    def __init__(self, table: Table, number: int, answers: Any) -> None:
        prefix = f"table{number}"
        super().__init__(answers if f"{prefix}-name" in answers else None, prefix=prefix)
        self.table, self.columns = table, table.columns
        self.usual = usual_matches(WANTED, self.columns)
        self.fields |= column_fields(WANTED, self.columns, self.usual)

    @property
    def matches(self) -> dict[str, str]:
        if not self.is_valid():
            return self.usual
        return {part: column for part, column in self.cleaned_data.items() if column}

    @property
    def unmatched(self) -> list[str]:
        return [column for column in self.columns if column not in self.matches.values()]


@transaction.atomic
def _add_once(user: User, listing: Listing) -> bool:
    """Add a practice unless another load has just added it, and return whether it was added."""
    lock_calendar()  # there is no case to lock yet, and this lock comes before every other
    if loaded_practices().filter(loaded_as=listing["loaded_as"]).exists():
        return False
    with in_silence():
        open_listing(user, confirmed=True, **listing)
    return True


@background_job
def load_inventory(
    progress: Progress, *, document: int, by: int, mends: bool, matches: list[dict[str, str]] | None = None
) -> str:
    file, user = Document.objects.get(pk=document), User.objects.get(pk=by)
    tables = read_tables(file, mends, notes=[])
    preview = preview_of(tables, matches or [usual_matches(WANTED, table.columns) for table in tables])
    if preview.problems:
        raise Refused(preview.problems[0])
    added = sum(_add_once(user, listing) for listing in with_progress(preview.new, progress))
    said = f"Added {counted(added, 'practice')} to the inventory, from {file}."
    if already := preview.already + len(preview.new) - added:
        said += f" The inventory already had the other {already:,}."
    if preview.left_out:
        said += f" Left out: {'; '.join(preview.left_out)}."
    OfficeChange.objects.create(by=user, text=said)
    return f"{said} Nobody was written to."


@allow(*OFFICE)
def load(request: SignedInRequest) -> HttpResponseBase:
    if "template" in request.GET:
        return csv_download("Inventory template.csv", [wanted.label for wanted in WANTED.values()], [])
    form = bind(request, InventoryForm)

    def page(**context: object) -> HttpResponseBase:
        return render(
            request,
            "permits/maintenance/inventory/load.html",
            {"title": "Load an inventory", "form": form, **context},
        )

    if not form.is_valid():
        return page(job=job_named(request))
    document, mends, notes = form.cleaned_data["file"], form.cleaned_data["mends"], list[str]()
    try:
        tables = read_tables(document, mends, notes)
    except Unreadable as why:
        form.add_error("file", f"{why} Nothing was loaded.")
        return page(notes=notes)
    # Matches outlast a new copy of the file, such as a corrected one, so long as its columns are the same.
    layout = digest_of([table.columns for table in tables])
    answers = request.POST if request.POST.get("layout") == layout else {}
    columns = [TableColumnsForm(table, number, answers) for number, table in enumerate(tables, 1)]
    matches = [table_columns.matches for table_columns in columns]
    preview, shown = preview_of(tables, matches), digest_of([document.sha256, mends, matches])
    if request.POST.get("load") == shown and preview.new and not preview.problems:
        asked = {"document": document.pk, "by": request.user.pk, "mends": mends, "matches": matches}
        job = load_inventory.now_or_later(
            digest_of(asked), is_small=len(preview.new) <= FEW, again=True, **asked
        )
        return redirect(reverse("load_ponds", query={"job": job.token}))
    return page(
        preview=preview,
        shown=shown,
        is_changed="load" in request.POST and request.POST["load"] != shown,
        notes=notes,
        layout=layout,
        columns=columns,
        kinds=Practice.Kind.choices,
    )
