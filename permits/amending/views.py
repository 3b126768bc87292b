"""The pages under Office, The Chapter."""

from collections import defaultdict
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import OFFICE
from casework.cases.models import Task
from casework.editions.acts import LOOK_AGAIN
from casework.editions.adopting import cases_reached_by, look_again_at_editions
from casework.editions.changes import changes_by, why_it_does_not_fit
from casework.editions.history import adopted, amendments_in, edition_named, key_of, key_on
from casework.editions.models import Amendment
from casework.localtime import today
from casework.pages import page_of
from casework.query_cache import query_cache
from ordinance.edition import FIGURES
from permits.amending.acts import SETTLE_EDITION
from permits.amending.deciding import (
    adopt_amendment,
    discard_amendment,
    effects_of_adopting,
    withdraw_amendment,
)
from permits.amending.drafting import CLERK, save_amendment, save_figures, save_storms, start_correction
from permits.amending.forms import STORMS
from permits.amending.overcharges import LOWER_FEE
from permits.amending.queries import cases_using
from permits.amending.trial import Outcome, tally_of, trial_of

GROUPS = {slugify(figure.group): figure.group for figure in FIGURES.values()}
PLANS_A_PAGE = 200
TO_SETTLE = (SETTLE_EDITION.name, LOOK_AGAIN.name, LOWER_FEE.name)
FORM = "permits/amending/form.html"


def _figures_by_group(key: str) -> dict[str, list[dict[str, Any]]]:
    """Return an edition's figures in words, each with the amendment that set it."""
    edition, groups = edition_named(key), defaultdict(list)
    set_by = {name: amendment for amendment in amendments_in(key) for name in amendment.figures}
    for name, figure in FIGURES.items():
        groups[figure.group].append(
            {"figure": figure, "words": edition.in_words(name), "by": set_by.get(name)}
        )
    return dict(groups)


@allow(*OFFICE)
@query_cache()
def editions(request: SignedInRequest) -> HttpResponse:
    """Show the drafts, every edition, and today's figures."""
    key = key_on(today())
    others = Amendment.objects.exclude(state=Amendment.State.ADOPTED).reverse().defer("text")
    context = {
        "drafts": [amendment for amendment in others if amendment.is_draft],
        "set_aside": [amendment for amendment in others if not amendment.is_draft],
        "adopted": adopted()[::-1],
        "in_force": amendments_in(key)[-1] if key else None,
        "groups": _figures_by_group(key),
        "unsettled": Task.objects.filter(clock__in=TO_SETTLE).count(),
    }
    return render(request, "permits/amending/editions.html", context)


@allow(*OFFICE)
def edition(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    """Show every figure as one amendment left it, or as the Chapter was first adopted."""
    history = adopted()
    last = get_object_or_404(Amendment, pk=pk) if pk else None
    if last and last not in history:
        return redirect(last)
    key = key_of(history[: history.index(last) + 1]) if last else ""
    return render(
        request, "permits/amending/edition.html", {"amendment": last, "groups": _figures_by_group(key)}
    )


@allow(*OFFICE)
def wrong_editions(request: SignedInRequest) -> HttpResponse:
    tasks = Task.objects.filter(clock__in=TO_SETTLE).select_related("case")
    return render(request, "permits/amending/wrong_editions.html", {"page": page_of(request, tasks)})


@allow(*OFFICE)
def amendment(request: SignedInRequest, pk: int) -> HttpResponse:
    """Show what an amendment changes, and what can still be done with it."""
    shown = get_object_or_404(Amendment, pk=pk)
    trial = trial_of(shown)
    context = {
        "amendment": shown,
        "changes": changes_by(shown),
        "problem": shown.is_draft and why_it_does_not_fit(shown),
        "groups": GROUPS,
        "trial": trial,
        "tally": tally_of(trial),
        "used_on": cases_using(shown).count(),
        "correction": shown.corrections.exclude(state=Amendment.State.WITHDRAWN).last(),
        "looking": look_again_at_editions.jobs.filter(key__startswith=shown.code).defer("arguments").last(),
        "unsettled": Task.objects.filter(clock__in=TO_SETTLE, case__in=cases_reached_by(shown)).count(),
    }
    return render(request, "permits/amending/amendment.html", context)


@allow(*OFFICE)
def past_plans(request: SignedInRequest, pk: int) -> HttpResponse:
    """Show the report for the Board: each plan that a draft would change, with its findings both ways."""
    draft = get_object_or_404(Amendment, pk=pk)
    if (trial := trial_of(draft)) is None:
        return redirect(draft)
    page = page_of(request, trial.result["plans"] if trial.result else [], PLANS_A_PAGE)
    for plan in page:
        plan["outcome"] = Outcome(plan["outcome"])
    context = {"amendment": draft, "changes": changes_by(draft), "trial": trial, "tally": tally_of(trial)}
    return render(request, "permits/amending/past_plans.html", context | {"page": page})


@allow(*CLERK)
def draft_amendment(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    draft = get_object_or_404(Amendment, pk=pk) if pk else None
    if draft and not draft.is_draft and request.method == "GET":
        return redirect(draft)
    intro = "A draft has no effect. Once it is saved, you enter the figures that change."
    return save_amendment.page(
        request, None, draft, template=FORM, amendment=draft, intro=intro, button="Save the draft"
    )


@allow(*CLERK)
def figures(request: SignedInRequest, pk: int, group: str) -> HttpResponse:
    draft = get_object_or_404(Amendment, pk=pk)
    if group not in GROUPS:
        raise Http404
    if not draft.is_draft and request.method == "GET":
        return redirect(draft)
    return save_figures.page(
        request,
        None,
        draft,
        form_options={"group": GROUPS[group]},
        template=FORM,
        amendment=draft,
        title=GROUPS[group],
        intro="Fill in only the figures that change. A figure whose box is empty stays as it is.",
        has_storms=GROUPS[group] == FIGURES[STORMS].group,
    )


@allow(*CLERK)
def storms(request: SignedInRequest, pk: int) -> HttpResponse:
    draft = get_object_or_404(Amendment, pk=pk)
    if not draft.is_draft and request.method == "GET":
        return redirect(draft)
    intro = f"{FIGURES[STORMS].description} ({FIGURES[STORMS].citation}). A plan must give its flows in each."
    return save_storms.page(
        request, None, draft, template=FORM, amendment=draft, title="Design storms", intro=intro
    )


@allow(*CLERK)
def adopt(request: SignedInRequest, pk: int) -> HttpResponse:
    draft = get_object_or_404(Amendment, pk=pk)
    if not draft.is_draft:
        return redirect(draft)
    effects, trial = list(effects_of_adopting(draft)), trial_of(draft)
    return adopt_amendment.page(
        request,
        None,
        draft,
        form_options={"effects_shown": effects},
        template="permits/amending/adopt.html",
        amendment=draft,
        title=f"Adopt {draft}?",
        effects=effects,
        trial=trial,
        tally=tally_of(trial),
        button="Adopt it",
    )


@allow(*CLERK)
def correct(request: SignedInRequest, pk: int) -> HttpResponse:
    wrong = get_object_or_404(Amendment, pk=pk)
    intro = (
        "You get a copy of it as a draft, in which you can change its number, day, text and figures. "
        "Once you adopt the copy, it takes this entry's place. Each case that then has the wrong "
        "figures becomes a task."
    )
    return start_correction.page(
        request,
        None,
        wrong,
        template=FORM,
        amendment=wrong,
        title=f"Put {wrong} right",
        intro=intro,
        button="Make the draft",
    )


@allow(*CLERK)
def take_back(request: SignedInRequest, pk: int) -> HttpResponse:
    """Discard a draft, or withdraw an adopted amendment."""
    chosen = get_object_or_404(Amendment, pk=pk)
    page = {"template": FORM, "amendment": chosen}
    if chosen.is_draft:
        intro = "Its text and figures are deleted. It has never had any effect."
        return discard_amendment.page(
            request, "editions", chosen, title="Discard this draft?", intro=intro, button="Discard it", **page
        )
    intro = "It will amend nothing, and leaves the public pages. It stays in the office's history."
    return withdraw_amendment.page(
        request, None, chosen, title=f"Withdraw {chosen}?", intro=intro, button="Withdraw it", **page
    )
