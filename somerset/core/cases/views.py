from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.exceptions import ObjectDoesNotExist, PermissionDenied
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from somerset.core.accounts.access import SIGNED_IN, SignedInRequest, allow
from somerset.core.accounts.models import Role
from somerset.core.cases.acts import ACTS, Act, ActForm, AlreadyDone, NeedsConfirmation
from somerset.core.cases.interests import barred_staff
from somerset.core.cases.kinds import KINDS, subject_of
from somerset.core.cases.models import Case, Document, SpentToken, audiences
from somerset.core.clocks.models import office_calendar
from somerset.core.pages import bind, form_page


def find_case(request: SignedInRequest, pk: int) -> tuple[Case, set[Role]]:
    case = get_object_or_404(Case.objects.visible_to(request.user).select_related("site"), pk=pk)
    return case, case.roles_of(request.user)


def open_acts(subject: Any, roles: set[Role]) -> dict[str, Act]:
    return {name: act for name, act in ACTS.items() if act.open_to(subject, roles)}


@allow(SIGNED_IN)
def case(request: SignedInRequest, pk: int) -> HttpResponse:
    found, _ = find_case(request, pk)
    return KINDS[found.kind].page(request, found)


def case_page(request: SignedInRequest, case: Case, template: str) -> HttpResponse:
    subject, roles = subject_of(case), case.roles_of(request.user)
    may_see = audiences(roles)
    acts = open_acts(subject, roles)
    panels = [(panel, panel.context(subject, roles)) for panel in KINDS[case.kind].panels]
    context = {
        "case": case,
        "subject": subject,
        "roles": roles,
        "calendar": office_calendar(),
        "barred": barred_staff(case) if request.user.offices else [],
        "acts": acts,
        "next_acts": [act for act in acts.values() if act.place_on(subject) == "next"],
        "more_acts": [act for act in acts.values() if act.place_on(subject) == "more"],
        "panels": [{"panel": panel, **shown} for panel, shown in panels if shown is not None],
        "deadlines": case.deadlines.filter(audience__in=may_see).exclude(state="stopped"),
        "letters": case.letters.filter(audience__in=may_see).defer("html"),
        "documents": case.documents.filter(audience__in=may_see, letter=None),
        "events": case.events.filter(audience__in=may_see).select_related("actor").reverse(),
    }
    return render(request, template, context)


@allow(SIGNED_IN)
def act(request: SignedInRequest, pk: int, name: str, item: str = "") -> HttpResponse:
    """The plain page of any act. `item` names the thing acted on, where a case has several."""
    case, roles = find_case(request, pk)
    chosen, subject = ACTS.get(name), subject_of(case)
    if chosen is None or name not in KINDS[case.kind].life.table:
        raise Http404
    if not roles & set(chosen.by):
        raise PermissionDenied
    # A form sent too late is shown again with its answers, unless that would show a draft's contents.
    if not chosen.open_to(subject, roles) and (request.method != "POST" or not case.number):
        messages.warning(request, f'"{chosen.title}" is not possible now. This is where the case stands.')
        return redirect(case)

    def perform(**inputs: Any) -> Case:
        chosen(subject, request.user, **inputs)
        return case

    try:
        form = bind(request, chosen.form, subject=subject, item=item)
    except ObjectDoesNotExist:
        messages.warning(request, "What you chose has changed or is gone. This is where the case stands.")
        return redirect(case)
    return act_page(request, chosen, form, perform, case)


def act_page(
    request: SignedInRequest, act: Act, form: ActForm, perform: Callable[..., Case], case: Case | None = None
) -> HttpResponse:
    """`case` is None when the act opens one."""

    def onward(case: Case) -> HttpResponse:
        return redirect(act.then(subject_of(case)) if act.then else case)

    def repeated() -> HttpResponse | None:
        spent = SpentToken.objects.filter(token__in=[form.cleaned_data.get("once")]).first()
        if spent:
            messages.info(request, "That was already recorded. Nothing was done twice.")
        return onward(spent.case) if spent else None

    def save(form: ActForm) -> HttpResponse:
        before = case.events.count() if case else 0
        try:
            acted_on = perform(**form.cleaned_data)
        except AlreadyDone:
            return repeated() or redirect("home")
        except NeedsConfirmation as effects:
            form.ask_to_confirm(effects)
            raise
        first = acted_on.events.filter(sequence__gt=before, actor=request.user).first()
        messages.success(request, first.text.partition("\n")[0] if first else "Saved.")
        return onward(acted_on)

    if "confirmed" in request.POST:
        form.ask_to_confirm()
    # The first sending may have changed what the form accepts, so a repeat is noticed before its errors are.
    if form.errors and (response := repeated()):
        return response
    return form_page(
        request, form, save, form.template, case=case, subject=form.subject, act=act, title=act.title
    )


def download(document: Document) -> FileResponse:
    """Always as an attachment of no known type, so that no browser runs a user's file as a page."""
    return FileResponse(
        document.file.open("rb"),
        as_attachment=True,
        filename=document.name,
        content_type="application/octet-stream",
    )


@allow(SIGNED_IN)
def document(request: SignedInRequest, pk: int) -> FileResponse:
    found = get_object_or_404(Document, pk=pk, case__in=Case.objects.visible_to(request.user))
    if found.case is None or found.audience not in audiences(found.case.roles_of(request.user)):
        raise Http404
    return download(found)
