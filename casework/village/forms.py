"""Forms for the Village's details and the office's reusable wording."""

from typing import Any

from django import forms
from django.core.validators import URLValidator

from casework.editions.history import todays_edition
from casework.village.models import Village, Wording


class VillageForm(forms.ModelForm):
    payment_url = forms.URLField(
        label="Online payment page",
        max_length=300,
        required=False,
        assume_scheme="https",
        validators=[URLValidator(["https"])],
        help_text="The Village's own, if it has one. Invoices link to it.",
    )

    class Meta:
        model = Village
        fields = [
            "name",
            "address",
            "phone",
            "email",
            "payment_instructions",
            "payment_url",
            "strict_deemed_approval",
        ]
        widgets = {name: forms.Textarea({"rows": 3}) for name in ("address", "payment_instructions")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["strict_deemed_approval"].label = f"The first {todays_edition().review} never stop"


class WordingForm(forms.ModelForm):
    class Meta:
        model = Wording
        fields = ["use", "text", "citation"]
        widgets = {"use": forms.RadioSelect, "text": forms.Textarea({"rows": 3})}

    def clean_text(self) -> str:
        return " ".join(self.cleaned_data["text"].split())  # a condition is one line
