"""Keeping what people type before they send it, so that a closed tab or a sign-out loses nothing."""

from datetime import timedelta
from uuid import UUID, uuid4

from django.db.models import QuerySet
from django.http import QueryDict

from casework.accounts.access import SignedInRequest
from casework.accounts.models import User
from casework.cases.models import Case, Document, FormDraft, IdempotencyKey
from casework.localtime import now

KEPT_FOR = timedelta(days=365)
NEVER_KEPT = ("csrfmiddlewaretoken", "confirmed", "shown")


def unsent(case: Case, user: User) -> "QuerySet[FormDraft]":
    """Return this user's drafts on the case. A late autosave can arrive after its form was sent, so the
    drafts of sent forms are left out."""
    return case.form_drafts.filter(user=user).exclude(
        token__in=IdempotencyKey.objects.filter(case=case).values("token")
    )


def _with_token(token: str, request: SignedInRequest, case: Case) -> "QuerySet[FormDraft]":
    try:
        return unsent(case, request.user).filter(token=UUID(token), path=request.path)
    except ValueError:
        return FormDraft.objects.none()


def named_in_address(request: SignedInRequest, case: Case) -> "QuerySet[FormDraft]":
    """Return the draft that this tab's address names: its own, or the one that it chose to go on with."""
    return _with_token(request.GET.get("typing", ""), request, case)


def keep(request: SignedInRequest, case: Case, token: UUID, act: str, title: str) -> None:
    """Save the posted answers as this tab's draft, in place of the one that it went on with."""
    answers = request.POST.copy()
    for name in NEVER_KEPT:
        answers.pop(name, None)
    details = {
        "act": act,
        "path": request.path[:300],
        "title": title[:300],
        "answers": answers.urlencode(),
        "typed_at": now(),
    }
    if not FormDraft.objects.filter(token=token).exclude(case=case, user=request.user).exists():
        draft, _ = FormDraft.objects.update_or_create(
            token=token, case=case, user=request.user, defaults=details
        )
        draft.documents.add(*Document.objects.filter(form_drafts__in=named_in_address(request, case)))
        named_in_address(request, case).exclude(token=token).delete()


def resume(request: SignedInRequest, case: Case) -> QueryDict | None:
    """Return the answers of the draft that the address names. They get a new token, since the tab that typed
    them may still be open."""
    if (draft := named_in_address(request, case).first()) is None:
        return None
    answers = QueryDict(draft.answers, mutable=True)
    answers["once"] = str(uuid4())
    return answers


def discard(request: SignedInRequest, case: Case) -> bool:
    """Delete what this tab typed, and what it went on with. Return whether there was any."""
    deleted, _ = (
        named_in_address(request, case) | _with_token(request.POST.get("once", ""), request, case)
    ).delete()
    return bool(deleted)


def discard_stale() -> None:
    FormDraft.objects.filter(typed_at__lt=now() - KEPT_FOR).delete()
    FormDraft.objects.filter(token__in=IdempotencyKey.objects.values("token")).delete()
