"""The form that chooses a report's period."""

from datetime import date

from django import forms

from casework.forms import DayField


class PeriodForm(forms.Form):
    first = DayField(label="From")
    last = DayField(label="Through")

    def clean(self) -> None:
        if self.cleaned_data.get("first", date.min) > self.cleaned_data.get("last", date.max):
            self.add_error("last", "Enter a day on or after the first.")
