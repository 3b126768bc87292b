"""The page of any act."""

from collections.abc import Callable
from io import BytesIO
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ObjectDoesNotExist
from django.http import FileResponse, Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from casework.accounts.access import SIGNED_IN, SignedInRequest, allow
from casework.accounts.models import Role
from casework.acts import form_drafts, offline_forms
from casework.acts.forms import ActForm, NeedsConfirmation
from casework.acts.previews import ParagraphForm, draft_of
from casework.acts.wrapper import ACTS, REPEATED, Act, AlreadyDone, Writes
from casework.cases.kinds import subject_of
from casework.cases.models import Case, FormDraft, IdempotencyKey
from casework.cases.page.tabs import page_for
from casework.cases.views import find_case
from casework.exceptions import Refused
from casework.pages import bind, form_page


@allow(SIGNED_IN)
def act(request: SignedInRequest, pk: int, name: str, item: str = "") -> HttpResponse:
    """Show an act's form, and do the act. `item` names the thing acted on, where a case has several."""
    case, roles = find_case(request, pk)
    chosen, subject = ACTS.get(name), subject_of(case)
    if chosen is None:
        raise Http404
    refusal = chosen.refusal(subject, roles)
    chosen = chosen.as_seen_by(roles)
    if "X-From-The-Field" in request.headers and request.method == "POST" and chosen.form.works_offline:
        return offline_forms.receive(request, case, chosen)
    if "X-Autosave" in request.headers or "discard_typing" in request.POST:
        return _keep_or_discard(request, case, chosen)
    # A form sent too late is shown again with its answers, unless that would show a draft's contents.
    if refusal and (request.method != "POST" or not case.number):
        return _turn_away(
            request, case, f'"{chosen.title}" is not possible now. This is where the case stands.'
        )
    resumed = form_drafts.resume(request, case) if request.method == "GET" else None
    try:
        form = (
            chosen.form(subject, item, roles, data=resumed)
            if resumed
            else bind(request, chosen.form, subject=subject, item=item, roles=roles)
        )
    except ObjectDoesNotExist:
        return _turn_away(
            request, case, "What you chose has changed or is gone. This is where the case stands."
        )
    except Refused as unready:
        return _turn_away(request, case, REPEATED if _is_repeat(request) else str(unready))
    if resumed:
        form.errors.clear()
        return render(request, form.template, _context(chosen, form, case) | {"form": form, "resumed": True})
    if request.method == "GET" and (left_off := _left_off_on(request, case, chosen, form)):
        return render(
            request, form.template, _context(chosen, form, case) | {"form": form, "left_off": left_off}
        )

    if form.guarded and form.is_bound and not form.should_redisplay():
        form = form.merged()

    def do(**inputs: Any) -> None:
        if not (added := ParagraphForm(request.POST)).is_valid():
            raise Refused(f"Your added paragraph: {added['paragraph'].errors[0]}")
        chosen(subject, request.user, guard=form.guard, **inputs | added.cleaned_data)

    def preview(form: ActForm[Any]) -> Any:
        inputs = form.cleaned_data | {"confirmed": True, "once": None}
        pdf = form.preview() or draft_of(case, chosen.name, lambda: do(**inputs))
        return FileResponse(BytesIO(pdf), as_attachment=True, filename=f"DRAFT {case.number or ''}.pdf")

    if "preview" in request.POST and (context := _context(chosen, form, case))["previewed"]:
        return form_page(request, form, preview, form.template, **context)

    def perform(**inputs: Any) -> Case:
        left_off = [draft.pk for draft in _left_off_on(request, case, chosen, form)]
        do(**inputs)
        form_drafts.named_in_address(request, case).delete()
        # What was left off on this page is still offered there, but is no longer worth a reminder.
        case.form_drafts.filter(pk__in=left_off).update(title="")
        return case

    return act_page(request, chosen, form, perform, case)


def _left_off_on(request: SignedInRequest, case: Case, act: Act[Any], form: ActForm[Any]) -> list[FormDraft]:
    """Return this person's unsent drafts of the page, even those typed when the page had another address, as
    before a pond was renamed."""

    def is_for_this_item(draft: FormDraft) -> bool:
        try:
            return form.guarded and offline_forms.form_of(draft).item == form.item
        except Refused:
            return False

    unsent = form_drafts.unsent(case, request.user).filter(act=act.name)
    return [draft for draft in unsent if draft.path == request.path or is_for_this_item(draft)]


def _is_repeat(request: SignedInRequest) -> bool:
    try:
        return IdempotencyKey.objects.filter(token=UUID(request.POST.get("once", ""))).exists()
    except ValueError:
        return False


def _turn_away(request: SignedInRequest, case: Case, why: str) -> HttpResponse:
    form_drafts.named_in_address(request, case).update(title="")  # no longer worth a reminder
    messages.warning(request, why)
    return redirect(case)


def _keep_or_discard(request: SignedInRequest, case: Case, act: Act[Any]) -> HttpResponse:
    """Save this tab's draft for the autosave script, or discard it."""
    if "discard_typing" in request.POST:
        if form_drafts.discard(request, case):
            messages.info(request, "What you had typed was discarded.")
        onward = request.POST["discard_typing"]
        is_own_page = onward.startswith("/") and url_has_allowed_host_and_scheme(onward, None)
        return redirect(onward if is_own_page else request.path)
    if request.headers.get("X-Typed-By", str(request.user.pk)) != str(request.user.pk):
        return HttpResponse(status=409)  # someone else has signed in since
    try:
        token = UUID(request.POST.get("once", ""))
    except ValueError:
        return HttpResponse(status=400)
    form_drafts.keep(
        request, case, token, act.name, request.POST.get("page_title", act.title).replace("\0", "")
    )
    return HttpResponse(status=204)


def _context(act: Act[Any], form: ActForm[Any], case: Case | None) -> dict[str, Any]:
    back = page_for(act, case) if case else ""
    writes = act.writes if case and Role.APPLICANT not in form.roles else None
    return {
        "previewed": form.previewed or (writes and "the letter"),
        "added": writes is Writes.LETTER and ParagraphForm(form.data if form.is_bound else None),
        "case": case,
        "subject": form.subject,
        "act": act.worded_for(case),
        "title": getattr(form, "title", act.title),
        "back": back,
        "cancel_url": form.next_url or back or reverse("home"),
    }


def filled_in_page(
    request: SignedInRequest, act: Act[Any], form: ActForm[Any], case: Case | None
) -> HttpResponse:
    """Show a form that is bound to answers which the portal knew, without judging or doing anything."""
    form.should_redisplay()  # which has it ask about the files that it was given
    form.errors.clear()
    return render(request, form.template, _context(act, form, case) | {"form": form, "filled_in": True})


def act_page(
    request: SignedInRequest,
    act: Act[Any],
    form: ActForm[Any],
    perform: Callable[..., Case],
    case: Case | None = None,
) -> HttpResponse:
    """Show an act's form, or pass its answers to `perform`. `case` is None when the act opens one."""

    def onward(case: Case) -> HttpResponse:
        next_url = form.url_after(way_on) if (way_on := request.POST.get("go_on")) else form.next_url
        return redirect(next_url or (act.then(subject_of(case)) if act.then else page_for(act, case)))

    def repeated() -> HttpResponse | None:
        spent = IdempotencyKey.objects.filter(token__in=[form.cleaned_data.get("once")]).first()
        if spent:
            messages.info(request, REPEATED)
        return onward(spent.case) if spent else None

    def save(form: ActForm[Any]) -> HttpResponse:
        before = case.events.count() if case else 0
        try:
            acted_on = perform(**form.cleaned_data)
        except AlreadyDone:
            return repeated() or redirect("home")
        except NeedsConfirmation as effects:
            form.ask_to_confirm(effects)
            raise
        recorded = acted_on.events.filter(sequence__gt=before, actor=request.user)
        told = recorded.filter(data__has_key="sums_up").first() or recorded.first()
        messages.success(request, told.text.partition("\n")[0] if told else "Saved.")
        if form.taken_in:
            messages.info(request, form.taken_in)
        return onward(acted_on)

    if "confirmed" in request.POST:
        form.ask_to_confirm()
    if form.is_bound and form.should_redisplay():
        return render(request, form.template, _context(act, form, case) | {"form": form})
    # The first sending may have changed what the form accepts, so a repeat is noticed before its errors are.
    response = (form.errors and repeated()) or form_page(
        request, form, save, form.template, **_context(act, form, case)
    )
    if "X-Upload" in request.headers:  # the script that sends files one by one wants only the outcome
        return JsonResponse({"errors": [error for errors in form.errors.values() for error in errors]})
    return response
