"""The office's form for the inspection checklist of a kind of practice."""

from django import forms

from casework.forms import LinesField
from permits.maintenance.models import practice_kinds

MOST_LINES = 30
LISTS = ("serious", "others", "measured")  # the fields that hold a checklist's lines


class ChecklistForm(forms.Form):
    kind = forms.ChoiceField(choices=practice_kinds(), widget=forms.HiddenInput)
    serious = LinesField("Lines on which any fault makes it poor")
    others = LinesField("Other lines")
    measured = LinesField("Lines that also take a measurement")

    def clean(self) -> None:
        lines = [line for name in LISTS for line in self.cleaned_data.get(name, ())]
        if len(lines) > MOST_LINES or any(len(line) > 200 or ": " in line for line in lines):
            raise forms.ValidationError(
                f"Use at most {MOST_LINES} lines of 200 characters, with no colon in them."
            )
