"""An applicant tries a change to a pond. The draft is never touched."""

from decimal import Decimal
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render

from casework.accounts.access import SIGNED_IN, SignedInRequest, allow
from casework.accounts.models import Role
from permits.applications.models import Application
from permits.applications.shortcuts import find_application
from permits.plans.forms.what_if import ChangeForm, size_label
from permits.plans.hydrology.runs import recomputation_of
from permits.plans.versions import findings_on
from permits.review.findings import ReviewedFinding, findings_without_notes
from standards.choices import Stage
from standards.comparison import label_of
from standards.drainage import Pond
from standards.findings import Status, figure
from standards.hydrology.results import Hydrology
from standards.plan import Plan
from standards.problems import PlanRefused
from standards.resizing import size_of
from standards.rules import RULES
from standards.validation import validate_plan
from standards.what_if import as_recomputed, orifices_of, with_pond_changed

MOST_ROWS, MOST_DOUBTS = 200, 10


def _standards(
    application: Application, plan: Plan, hydrology: Hydrology
) -> dict[tuple[str, str], ReviewedFinding]:
    findings = findings_without_notes(
        application,
        findings_on(application, as_recomputed(plan, hydrology, application.case.edition), hydrology),
    )
    return {
        (RULES[reviewed.finding.rule].title, reviewed.finding.subject): reviewed
        for reviewed in findings
        if not RULES[reviewed.finding.rule].cross_check
    }


def _resized(was: Pond, tried: Pond) -> list[str]:
    """Say how each buried volume changed with its bed, since the form does not ask for those."""
    sentences = []
    for place, (old, new) in enumerate(zip(was.storage, tried.storage, strict=True)):
        before, after = size_of(old), size_of(new)
        if old.inside and before and after and before != after:
            first, second = (figure(Decimal(str(size.amount)), size.unit) for size in (before, after))
            sentences.append(f"{size_label(was, place, before)} goes from {first} to {second}.")
    return sentences


def _overtopped(plan: Plan, hydrology: Hydrology, storms: tuple[str, ...]) -> list[str]:
    return [
        pond.name
        for pond in plan.ponds or []
        if pond.stage is Stage.POST
        and pond.top_ft is not None
        and any(
            (result.peak_elevation_ft or 0) > pond.top_ft
            for result in hydrology.in_storms(storms, pond.name, Stage.POST)
        )
    ]


def _overflowing(hydrology: Hydrology, storms: tuple[str, ...]) -> list[str]:
    """Return the names of the reaches that run over their capacity after development."""
    after = (result for result in hydrology.results if result.stage is Stage.POST and result.storm in storms)
    return list(dict.fromkeys(result.node for result in after if result.overflows))


def _outcome(application: Application, plan: Plan, tried: Plan) -> dict[str, Any]:
    """Return how the findings differ between the plan and the one tried, or the run to wait for."""
    runs = [recomputation_of(variant, keep=False) for variant in (plan, tried)]
    now, then = (run.hydrology for run in runs)
    if now is None or then is None:
        return {"waiting": next(run for run in runs if run.hydrology is None)}
    before, after = _standards(application, plan, now), _standards(application, tried, then)
    rows = [
        (key, before.get(key), reviewed)
        for key, reviewed in after.items()
        if reviewed.status is not Status.NOT_APPLICABLE
    ]
    known = [(key, old, new) for key, old, new in rows if new.status is not Status.MISSING]
    notable = [
        (key, old, new)
        for key, old, new in known
        if new.needs_a_person
        or not old
        or (old.verdict, old.finding.provided) != (new.verdict, new.finding.provided)
    ]
    return {
        "rows": notable[:MOST_ROWS],
        "not_shown": max(len(notable) - MOST_ROWS, 0),
        "doubts": list({doubt.key: doubt for *_, new in notable for doubt in new.doubts}.values())[
            :MOST_DOUBTS
        ],
        "unchanged": len(known) - len(notable),
        "lacking": len(rows) - len(known),
        "overtopped": _overtopped(tried, then, application.case.edition.storms),
        "overflowing": _overflowing(then, application.case.edition.storms),
        "year": then.average_year,
    }


@allow(SIGNED_IN)
def try_a_change(request: SignedInRequest, pk: int) -> HttpResponse:
    application, _ = find_application(request, pk, Role.APPLICANT)
    plan = validate_plan(application.working_data) if application.working_data else None
    ponds = {
        at: pond
        for at, pond in enumerate(plan.ponds or [] if plan else [])
        if pond.stage is Stage.POST and not (pond.is_catch_basin or pond.is_in_line)
    }
    if plan is None or not ponds:
        return redirect("plan_data", pk)
    at = next((place for place in ponds if str(place) == request.GET.get("pond")), min(ponds))
    form = ChangeForm(ponds[at], request.GET if "pool" in request.GET else None)
    context: dict[str, Any] = {"case": application.case, "form": form, "ponds": ponds, "at": at}
    if form.is_valid():
        answers = form.cleaned_data
        diameters = {outlet: answers[f"orifice_{outlet}"] for outlet in orifices_of(ponds[at])}
        sizes = {place: Decimal(answers[name]) for place, name in form.size_fields.items()}
        try:
            tried = with_pond_changed(plan, at, sizes, answers["pool"], diameters)
            context["resized"] = _resized(ponds[at], (tried.ponds or [])[at])
            context["outcome"] = _outcome(application, plan, tried)
        except PlanRefused as why:
            path, message = why.problems[0]
            form.add_error(None, f"The pond cannot be that size. {label_of(path.split('.')[-1])}: {message}")
    return render(request, "permits/plans/try.html", context)
