"""The form that logs a records request and its answer."""

from django import forms

from casework.forms import PastDayField, optional_day
from casework.words import day
from somerset.models import RecordsRequest


class RecordsRequestForm(forms.ModelForm):
    received_on = PastDayField("Day it arrived")
    answered_on = optional_day("Day it was answered", "Leave the rest empty until then.")
    sections = {"answered_on": "The answer"}

    class Meta:
        model = RecordsRequest
        fields = ["received_on", "requester", "asked_for", "answered_on", "released", "withheld", "why"]
        widgets = {name: forms.Textarea({"rows": 3}) for name in ("asked_for", "released", "withheld", "why")}

    def clean(self) -> None:
        answers = self.cleaned_data
        received_on, answered_on = answers.get("received_on"), answers.get("answered_on")
        if received_on and answered_on and answered_on < received_on:
            self.add_error("answered_on", f"It arrived on {day(received_on)}. Enter that day or a later one.")
        same = {f"{name}__iexact": answers.get(name, "") for name in ("requester", "asked_for")}
        others = RecordsRequest.objects.exclude(pk=self.instance.pk)
        if received_on and others.filter(received_on=received_on, **same).exists():
            self.add_error("asked_for", "That request is already in the log, below. Open it there.")
        if answered_on and not (answers.get("released") or answers.get("withheld")):
            self.add_error("released", "Say what was released, or that the Village has no such record.")
        if answers.get("withheld") and not answers.get("why"):
            self.add_error("why", "Give the reason. A written request is owed one in writing.")
