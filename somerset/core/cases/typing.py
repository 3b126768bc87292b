"""Keeping what people type before they send it, so that a closed tab or a sign-out loses nothing."""

from datetime import timedelta
from uuid import UUID, uuid4

from django.db.models import QuerySet
from django.http import QueryDict

from somerset.core.accounts.access import SignedInRequest
from somerset.core.accounts.models import User
from somerset.core.cases.models import Case, SpentToken, Typing
from somerset.core.localtime import now

KEPT_FOR = timedelta(days=365)
NEVER_KEPT = ("csrfmiddlewaretoken", "confirmed", "shown")


def unsent(case: Case, user: User) -> "QuerySet[Typing]":
    """A late autosave can arrive after its form was sent, so spent ones are left out here."""
    return Typing.objects.filter(case=case, user=user).exclude(
        token__in=SpentToken.objects.filter(case=case).values("token")
    )


def keep(request: SignedInRequest, case: Case, token: UUID, title: str) -> None:
    answers = request.POST.copy()
    for name in NEVER_KEPT:
        answers.pop(name, None)
    details = {
        "path": request.path[:300],
        "title": title[:300],
        "answers": answers.urlencode(),
        "typed_at": now(),
    }
    if not Typing.objects.filter(token=token).exclude(case=case, user=request.user).exists():
        Typing.objects.update_or_create(token=token, case=case, user=request.user, defaults=details)


def resume(request: SignedInRequest, case: Case) -> QueryDict | None:
    """The latest typing on this page, under a new token: the tab that typed it may still be open."""
    if (typing := unsent(case, request.user).filter(path=request.path).last()) is None:
        return None
    answers, token = QueryDict(typing.answers, mutable=True), uuid4()
    Typing.objects.filter(pk=typing.pk).update(token=token)
    answers["once"] = str(token)
    return answers


def discard_stale() -> None:
    Typing.objects.filter(typed_at__lt=now() - KEPT_FOR).delete()
    Typing.objects.filter(token__in=SpentToken.objects.values("token")).delete()
