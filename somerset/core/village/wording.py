"""The office's reusable wording."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from somerset.core.accounts.access import SignedInRequest, allow
from somerset.core.accounts.models import OFFICE
from somerset.core.pages import bind, form_page
from somerset.core.village.models import Wording


class WordingForm(forms.ModelForm):
    class Meta:
        model = Wording
        fields = ["use", "text"]
        widgets = {"use": forms.RadioSelect, "text": forms.Textarea({"rows": 3})}

    def clean_text(self) -> str:
        return " ".join(self.cleaned_data["text"].split())  # a condition is one line


@allow(*OFFICE)
def wording(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    chosen = get_object_or_404(Wording, pk=pk) if pk else None
    if chosen and "remove" in request.POST:
        chosen.delete()
        messages.success(request, "It was removed. Letters that used it are unchanged.")
        return redirect("wording")

    def save(form: WordingForm) -> HttpResponse:
        form.save()
        messages.success(request, "Saved. It is now offered under the boxes where it fits.")
        return redirect("wording")

    return form_page(
        request,
        bind(request, WordingForm, instance=chosen),
        save,
        "village/wording.html",
        title="Reusable wording",
        saved=Wording.objects.all(),
        chosen=chosen,
    )
