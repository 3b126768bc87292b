"""The office's reusable wording."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import OFFICE, User
from casework.village.forms import WordingForm
from casework.village.models import Wording
from casework.village.settings import setting


@setting("wording", "Reusable wording", by=OFFICE, form=WordingForm, rows=Wording.objects.all, changes=True)
def save_wording(by: User, form: WordingForm) -> str:
    form.save()
    return "Saved. It is now offered under the boxes where it fits."


@setting("remove-wording", "Remove wording", by=OFFICE, rows=Wording.objects.all, changes=True, adds=False)
def remove_wording(by: User, form: Any) -> str:
    form.row.delete()
    return "It was removed. Letters that used it are unchanged."


@allow(*OFFICE)
def wording(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    chosen = get_object_or_404(Wording, pk=pk) if pk else None
    doing = remove_wording if chosen and "remove" in request.POST else save_wording
    return doing.page(
        request,
        "wording",
        chosen,
        template="casework/village/wording.html",
        saved=Wording.objects.all(),
        chosen=chosen,
    )
