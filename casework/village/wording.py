"""The office's reusable wording."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import OFFICE, User
from casework.village.models import Wording
from casework.village.settings import setting


class WordingForm(forms.ModelForm):
    class Meta:
        model = Wording
        fields = ["use", "text", "citation"]
        widgets = {"use": forms.RadioSelect, "text": forms.Textarea({"rows": 3})}

    def clean_text(self) -> str:
        return " ".join(self.cleaned_data["text"].split())  # a condition is one line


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
