"""The office's form for the inspection checklist of a kind of practice."""

from django import forms
from django.db.models import QuerySet

from casework.forms import LinesField
from casework.spelling import has_words
from permits.maintenance.models import InventoryLine, Practice, concerns


class FilterForm(forms.Form):
    """The search and the filters above the inventory's list."""

    q = forms.CharField(label="Name, owner, address or parcel", max_length=200, required=False)
    kind = forms.ChoiceField(choices=[("", "Any"), *Practice.Kind.choices], required=False)
    only = forms.ChoiceField(
        label="Show",
        choices=lambda: [("", "All"), *((name, words) for name, (words, _) in concerns().items())],
        required=False,
    )

    def lines(self) -> QuerySet[InventoryLine]:
        """Return the lines that match. A filter that is not valid is ignored."""
        self.is_valid()
        filters, lines = self.cleaned_data, InventoryLine.objects.all()
        lines = lines.filter(*has_words("search_text", filters.get("q", "")))
        lines = lines.filter(kind=filters["kind"]) if filters.get("kind") else lines
        return lines.filter(concerns()[filters["only"]][1]) if filters.get("only") else lines


MOST_LINES = 30
LISTS = ("serious", "others", "measured")  # the fields that hold a checklist's lines


class ChecklistForm(forms.Form):
    kind = forms.ChoiceField(choices=Practice.Kind.choices, widget=forms.HiddenInput)
    serious = LinesField("Lines on which any fault makes it poor")
    others = LinesField("Other lines")
    measured = LinesField("Lines that also take a measurement")

    def clean(self) -> None:
        lines = [line for name in LISTS for line in self.cleaned_data.get(name, ())]
        if len(lines) > MOST_LINES or any(len(line) > 200 or ": " in line for line in lines):
            raise forms.ValidationError(
                f"Use at most {MOST_LINES} lines of 200 characters, with no colon in them."
            )
