"""Two sets of drawings side by side: a resubmittal and the version before, or as-built and approved."""

import re
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from PIL import Image

from casework.accounts.access import SIGNED_IN, SignedInRequest, allow
from casework.cases.models import Case, Document, audiences
from casework.cases.views import find_case, visible_document
from casework.documents.sheets import DocumentSheet, SheetSet, sheets_in
from drawings.comparing import OVERLAY_PX, best_shift, matches, overlay
from drawings.sandbox import Unreadable
from permits.applications.models import KIND
from permits.applications.shortcuts import find_application
from permits.plans.models import PlanVersion
from permits.plans.submittal import Submittal, submittal_of, versions_before
from permits.plans.views.pictures import as_jpeg, find_sheet

NEW, GONE, CHANGED, SAME, UNKNOWN = "New", "Gone", "Changed", "The same", "Not compared"
MOST_FILES = 12
SHEET_KEY = r"([0-9]{1,9})-([0-9]{1,4})"  # its document and its number
NUDGES = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}


class Pair(NamedTuple):
    old: DocumentSheet | None
    new: DocumentSheet | None

    @property
    def result(self) -> str:
        if not (self.old and self.new):
            return NEW if self.new else GONE
        if self.old.sheet.problem or self.new.sheet.problem:
            return UNKNOWN
        return SAME if self.old.sheet.digest == self.new.sheet.digest else CHANGED


class Side(NamedTuple):
    """One side of a comparison: some files, or the current sheets of a plan version."""

    name: str
    documents: list[Document]
    submittal: Submittal | None = None

    def sheets(self) -> list[DocumentSheet]:
        return [sheet.on for sheet in self.submittal.current] if self.submittal else sheets_in(self.documents)


def pairs(old: Side, new: Side) -> Iterator[Pair]:
    """Yield the sheets in the new set's order, and then those that are gone."""
    before, after = old.sheets(), new.sheets()
    places = {on.key: at for at, on in enumerate(before)}
    matched = {at: places[on.key] for at, on in enumerate(after) if on.key in places}
    if new.submittal:  # which knows what replaced what, even where staff had to say
        later = {on.key: at for at, on in enumerate(after)}
        for sheet in new.submittal.set_aside:
            if sheet.on.key in places and sheet.rival in later:
                matched.setdefault(later[sheet.rival], places[sheet.on.key])
    olds = [at for at in range(len(before)) if at not in matched.values()]
    news = [at for at in range(len(after)) if at not in matched]
    alike = matches([before[at].sheet for at in olds], [after[at].sheet for at in news])
    matched |= {news[one]: olds[other] for one, other in alike.items()}
    yield from (Pair(before[matched[at]] if at in matched else None, on) for at, on in enumerate(after))
    yield from (Pair(on, None) for at, on in enumerate(before) if at not in matched.values())


def comparison_with_the_last(plan: PlanVersion) -> str:
    """Return the address that compares a version's drawings with the last that differed. Blank if none
    did."""
    submittal = submittal_of(plan)
    for earlier in versions_before(plan).defer("data").reverse() if submittal.drawings else ():
        if (drawings := submittal_of(earlier).drawings) and drawings != submittal.drawings:
            sides = {"old_plan": earlier.number, "new_plan": plan.number}
            return reverse("compare", args=[plan.application.case_id], query=sides)
    return ""


def _side(request: SignedInRequest, case: Case, files: list[Document], side: str) -> Side:
    number = request.GET.get(f"{side}_plan", "")
    if case.kind == KIND and re.fullmatch("[0-9]{1,4}", number):
        version = get_object_or_404(find_application(request, case.pk)[0].versions, number=number)
        submittal = submittal_of(version)
        return Side(str(version).lower(), submittal.drawings, submittal)
    chosen = [file for file in files if str(file.pk) in request.GET.getlist(side)][:MOST_FILES]
    return Side(", ".join(map(str, chosen)), chosen)


@allow(SIGNED_IN)
def compare(request: SignedInRequest, pk: int) -> HttpResponse:
    case, roles = find_case(request, pk)
    chosen = [re.fullmatch(SHEET_KEY, request.GET.get(side, "")) for side in ("later", "earlier")]
    if chosen[0] and chosen[1]:
        return redirect("sheet_against", *chosen[0].groups(), *chosen[1].groups())
    files = [
        document
        for document in case.documents.filter(audience__in=audiences(roles), letter=None, preview="")
        if document.has_sheets
    ]
    old, new = (_side(request, case, files, side) for side in ("old", "new"))
    compared = dict.fromkeys([*old.documents, *new.documents]) if old.documents and new.documents else ()
    drawings = [SheetSet(document) for document in compared]
    waiting = [job for drawing in drawings if (job := drawing.reading())]
    sheet_pairs = list(pairs(old, new)) if drawings and not waiting else []
    counts = Counter(pair.result for pair in sheet_pairs)
    context = {
        "case": case,
        "files": files,
        "old": old,
        "new": new,
        "job": waiting[0] if waiting else None,
        "unreadable": [drawing for drawing in drawings if drawing.problem],
        "pairs": sheet_pairs,
        "unmatched": counts[NEW] and counts[GONE],
        "counts": [
            (result, counts[result]) for result in (CHANGED, NEW, GONE, SAME, UNKNOWN) if counts[result]
        ],
    }
    return render(request, "permits/plans/sheets/compare.html", context)


def _in_gray(request: SignedInRequest, pk: int, number: int, old: int, old_number: int) -> list[Path]:
    sides = [(find_sheet(request, old, old_number), old_number), (find_sheet(request, pk, number), number)]
    with ThreadPoolExecutor(2) as both:
        return list(both.map(lambda side: side[0].in_gray(side[0].drawn(side[1]).number, OVERLAY_PX), sides))


def _shift(request: SignedInRequest) -> tuple[int, int] | None:
    """Return the offset in pixels that the query string asks for, if it gives one."""
    try:
        across, down = (
            max(min(int(request.GET[name]), OVERLAY_PX), -OVERLAY_PX) for name in ("across", "down")
        )
    except (KeyError, ValueError):
        return None
    return across, down


@allow(SIGNED_IN)
def against(request: SignedInRequest, pk: int, number: int, old: int, old_number: int) -> HttpResponse:
    """Show one sheet laid over an earlier one."""
    try:
        pictures = _in_gray(request, pk, number, old, old_number)
    except Unreadable as why:
        document = visible_document(request, pk)
        return render(
            request,
            "permits/plans/sheets/sheet.html",
            {"case": document.case, "document": document, "problem": why},
        )
    before, after = find_sheet(request, old, old_number), find_sheet(request, pk, number)
    across, down = _shift(request) or best_shift(*pictures)
    context = {
        "case": after.document.case,
        "pair": Pair(
            DocumentSheet(before.document, before.sheet(old_number)),
            DocumentSheet(after.document, after.sheet(number)),
        ),
        "across": across,
        "down": down,
        "size": Image.open(pictures[1]).size,
        "nudges": [(words, x, y, across + x, down + y) for words, (x, y) in NUDGES.items()],
    }
    return render(request, "permits/plans/sheets/against.html", context)


@as_jpeg
def overlaid(request: SignedInRequest, pk: int, number: int, old: int, old_number: int) -> Image.Image:
    before, after = _in_gray(request, pk, number, old, old_number)
    return overlay(before, after, *(_shift(request) or best_shift(before, after)))
