from dataclasses import dataclass
from datetime import date
from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import OFFICE, Role
from casework.acts.form_drafts import unsent
from casework.acts.offline_forms import faults_in, form_of, left_out_of, record
from casework.cases.models import FormDraft, free_to_work
from casework.letters.issuing import pdf_download
from casework.localtime import today
from casework.pages import Refused, bind, page_of
from casework.query_cache import query_cache
from casework.words import counted
from permits.applications.models import Application
from permits.inspections.acts.recording import record_inspection
from permits.inspections.forms.checklist import checklist_for, correction_for
from permits.inspections.forms.scheduling import ReviewForm
from permits.inspections.late_rounds import count_late, expect_again, inspected_since
from permits.inspections.models import Inspection, Round, open_actions
from permits.inspections.rounds import DUE_WITHIN, MOST_STOPS, make_round, places_of, visits_due
from permits.land.models import Location
from permits.maintenance.models import Authority, InventoryLine
from permits.maintenance.responsibility import authority_over, has_no_known_owner, site_addressee

GOES = (Role.INSPECTOR, Role.ENGINEER)
MOST_DUE_SHOWN = 200


@dataclass(frozen=True)
class Visit:
    site: Application
    place: Location | None
    made: list[Inspection]
    kept: list[FormDraft]  # this person's own, and not yet recorded
    is_open: bool  # not if its case was struck or withdrawn since

    @property
    def only_asks(self) -> bool:
        return authority_over(self.site).basis == Authority.Basis.NONE


def _visits(request: SignedInRequest, chosen: Round) -> list[Visit]:
    stops = chosen.stops.filter(free_to_work(request.user, "application__case")).select_related(
        "application__case__site"
    )
    sites = [each.application for each in stops]
    places = places_of(sites)
    return [
        Visit(
            site,
            places.get(site.pk),
            list(site.inspections.filter(inspected_since(chosen))),
            list(unsent(site.case, request.user).filter(act=record_inspection.name)),
            record_inspection.open_to(site, {Role.INSPECTOR}),
        )
        for site in sites
    ]


def _ticked(request: SignedInRequest, name: str) -> list[int]:
    return [int(each) for each in request.POST.getlist(name) if each.isdecimal() and len(each) < 18]


@allow(*OFFICE)
def rounds(request: SignedInRequest) -> HttpResponse:
    goes = bool(request.user.roles & set(GOES))
    if request.method == "POST" and goes:
        ponds = InventoryLine.objects.filter(pk__in=_ticked(request, "pond")).values_list("case", flat=True)
        try:
            return redirect(make_round(request.user, [*_ticked(request, "case"), *ponds]))
        except Refused as why:
            messages.warning(request, str(why))
    due = {each.case_id: each for each in reversed(visits_due(request.user)[:MOST_DUE_SHOWN])}
    page = page_of(request, Round.objects.select_related("made_by").prefetch_related("stops"), 10)
    context = {
        "due": sorted(due.values(), key=lambda each: (each.due_on, each.pk)),
        "days": DUE_WITHIN.days,
        "most": MOST_STOPS,
        "goes": goes,
        "today": today(),
        "page": page,
        "rounds": [(made, count_late(made)) for made in page],
    }
    return render(request, "permits/inspections/rounds.html", context)


@allow(*OFFICE)
def one_round(request: SignedInRequest, pk: int) -> HttpResponse:
    chosen, goes = get_object_or_404(Round, pk=pk), bool(request.user.roles & set(GOES))
    if request.method == "POST" and goes:
        chosen.stops.filter(application__case__in=_ticked(request, "drop")).delete()
        if not chosen.stops.exists():
            chosen.delete()
            return redirect("rounds")
        return redirect(chosen)
    context = {
        "round": chosen,
        "visits": _visits(request, chosen),
        "goes": goes,
        "not_back": count_late(chosen),
    }
    return render(request, "permits/inspections/round.html", context)


@allow(*GOES)
@require_POST
def taken(request: SignedInRequest, pk: int) -> HttpResponse:
    """Note that a browser has kept the round's pages."""
    expect_again(get_object_or_404(Round, pk=pk))
    return HttpResponse(status=204)


@allow(*OFFICE)
@query_cache()
def printed(request: SignedInRequest, pk: int) -> FileResponse:
    chosen = get_object_or_404(Round, pk=pk)
    stops = [
        {
            "site": each.site,
            "place": each.place,
            "to": site_addressee(each.site) or each.site.addressee,
            "only_asks": each.only_asks,
            "lines": checklist_for(each.site),
            "still_open": open_actions(each.site),
        }
        for each in _visits(request, chosen)
        if each.is_open
    ]
    return pdf_download(str(chosen), "permits/inspections/letters/round.html", {"stops": stops})


def _letter_for(site: Application) -> str:
    if has_no_known_owner(site):
        return "No owner is known, so its report is only kept."
    authority = authority_over(site)
    if authority.basis == Authority.Basis.VILLAGE:
        return "It is the Village's own, so its report is only kept."
    name = (site_addressee(site) or site.addressee).name
    return f"{name} gets the report." if authority.binds else f"{name} gets a report that only asks."


def _what_it_says(site: Application, typing: FormDraft) -> dict[str, Any]:
    """Or else the problem that keeps it from being recorded."""
    try:
        form = form_of(typing)
    except Refused as why:
        return {"problem": str(why)}
    if not (typing.is_finished and form.is_valid()):
        return {"problem": faults_in(form) or "It was started or changed, and not finished."}
    given = form.cleaned_data
    skipped = sum(each.answer == "skipped" for each in given["checklist"])
    if skipped == len(given["checklist"]) and not (given["refused"] or given["others"]):
        return {"problem": "No line of its checklist was answered."}
    faults = [correction_for(each) for each in given["checklist"] if each.answer == "correct"]
    return {
        "given": given,
        "faults": [*faults, *given["others"]],
        "skipped": skipped,
        "still_open": open_actions(site).exclude(pk__in=[each.pk for each in given["seen_done"]]),
        "photographs": typing.documents.count(),
    }


def _record_all(request: SignedInRequest, ready: list[dict[str, Any]], correct_by: date) -> None:
    """Only what the page showed: another visit may have arrived since."""
    done = 0
    for each in (each for each in ready if str(each["typing"].token) in request.POST.getlist("visit")):
        if problem := record(each["typing"], correct_by=each["given"]["correct_by"] or correct_by):
            messages.warning(request, f"{each['site'].case} was not recorded. {problem}")
        done += not problem
    if done:
        messages.success(request, f"{counted(done, 'inspection')} recorded, each with its letter.")


@allow(*GOES)
def review(request: SignedInRequest, pk: int) -> HttpResponse:
    chosen, form = get_object_or_404(Round, pk=pk), bind(request, ReviewForm)
    visits = _visits(request, chosen)
    waiting = [
        {
            "site": each.site,
            "typing": typing,
            "letter": _letter_for(each.site),
            "left_out": left_out_of(typing),
            **_what_it_says(each.site, typing),
        }
        for each in visits
        for typing in each.kept
    ]
    ready = [each for each in waiting if "given" in each]
    if form.is_valid():
        _record_all(request, ready, form.cleaned_data["correct_by"])
        return redirect("review_round", pk)
    context = {"round": chosen, "form": form, "visits": visits, "waiting": waiting, "ready": ready}
    return render(request, "permits/inspections/round_review.html", context)
