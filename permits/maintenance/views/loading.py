"""The page that loads an existing inventory: the file, its columns, a preview, and then the load."""

from django.db import transaction
from django.http import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import OFFICE, User
from casework.acts.forms import digest_of
from casework.cases.locks import lock_calendar
from casework.cases.models import Document
from casework.exceptions import Refused
from casework.exports import csv_download
from casework.jobs.queue import Progress, background_job, job_named, with_progress
from casework.letters.outbox import suppress_notices
from casework.pages import bind
from casework.people.models import Person
from casework.village.models import OfficeChange
from casework.words import counted
from drawings.sandbox import Unreadable
from permits.maintenance.acts.listing import open_listing
from permits.maintenance.forms.inventory import InventoryForm, TableColumnsForm
from permits.maintenance.inventory.columns import WANTED, inventory_matches
from permits.maintenance.inventory.files import read_inventory
from permits.maintenance.inventory.owners import Listing, ask_for_addresses
from permits.maintenance.inventory.preview import loaded_practices, preview_of
from permits.maintenance.models import practice_kinds
from permits.maintenance.views.office import FEW


@transaction.atomic
def _add_once(user: User, listing: Listing) -> bool:
    """Add a practice unless another load has just added it, and return whether it was added."""
    lock_calendar()  # there is no case to lock yet, and this lock comes before every other
    if loaded_practices().filter(loaded_as=listing["loaded_as"]).exists():
        return False
    with suppress_notices():
        open_listing(user, confirmed=True, **listing)
    return True


@background_job
def load_inventory(
    progress: Progress, *, document: int, by: int, mends: bool, matches: list[dict[str, str]] | None = None
) -> str:
    """Add a file's new practices to the inventory, and return a sentence that says what was done."""
    file, user = Document.objects.get(pk=document), User.objects.get(pk=by)
    tables = read_inventory(file, mends, notes=[])
    preview = preview_of(tables, matches or [inventory_matches(table.columns) for table in tables])
    if preview.problems:
        raise Refused(preview.problems[0])
    added = sum(_add_once(user, listing) for listing in with_progress(preview.new, progress))
    keys = [listing["loaded_as"] for listing in preview.new]
    ask_for_addresses(Person.objects.filter(takeovers__practice__loaded_as__in=keys))
    summary = f"Added {counted(added, 'practice')} to the inventory, from {file}."
    if already := preview.unchanged + len(preview.new) - added:
        summary += f" The inventory already had the other {already:,}."
    if preview.left_out:
        summary += f" Left out: {'; '.join(preview.left_out)}."
    OfficeChange.objects.create(by=user, text=summary)
    return f"{summary} Nobody was written to."


@allow(*OFFICE)
def load(request: SignedInRequest) -> HttpResponseBase:
    """Preview an uploaded inventory, and load it once its user has confirmed that preview."""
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
        tables = read_inventory(document, mends, notes)
    except Unreadable as why:
        form.add_error("file", " ".join([str(why), *notes, "Nothing was loaded."]))
        return page()
    # Matches outlast a new copy of the file, such as a corrected one, so long as its columns are the same.
    layout = digest_of([table.columns for table in tables])
    answers = request.POST if request.POST.get("layout") == layout else {}
    columns = [TableColumnsForm(table, number, answers) for number, table in enumerate(tables, 1)]
    matches = [table_columns.matches for table_columns in columns]
    preview, shown = preview_of(tables, matches), digest_of([document.sha256, mends, matches])
    if request.POST.get("load") == shown and preview.new and not preview.problems:
        arguments = {"document": document.pk, "by": request.user.pk, "mends": mends, "matches": matches}
        job = load_inventory.now_or_later(
            digest_of(arguments), is_small=len(preview.new) <= FEW, again=True, **arguments
        )
        return redirect(reverse("load_ponds", query={"job": job.token}))
    return page(
        preview=preview,
        shown=shown,
        confirmed_digest=request.POST.get("load"),
        notes=notes,
        layout=layout,
        columns=columns,
        kinds=practice_kinds(),
    )
