"""The clerk's account codes, retention period and log of records requests."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import Role, User
from casework.acts.forms import in_words
from casework.forms import PastDayField, optional_day
from casework.pages import page_of
from casework.village.models import OfficeChange
from casework.village.settings import setting
from casework.words import day
from somerset.models import Bookkeeping, RecordsRequest


class BookkeepingForm(forms.ModelForm):
    sections = {"fee": "Account codes, for the treasurer's report", "retention_years": "Retention"}

    class Meta:
        model = Bookkeeping
        fields = ["fee", "off_site", "costs", "escrow", "draw", "retention_years"]


@setting(
    "bookkeeping",
    "Account codes and retention",
    by=(Role.CLERK,),
    form=BookkeepingForm,
    start=lambda: {"instance": Bookkeeping.current()},
)
def save_bookkeeping(by: User, form: BookkeepingForm) -> str:
    form.save()
    for name in form.changed_data:
        OfficeChange.objects.create(by=by, text=f'"{form[name].label}" set to: {form.cleaned_data[name]}')
    return "Saved. The reports now use these."


@allow(Role.CLERK)
def bookkeeping(request: SignedInRequest) -> HttpResponse:
    return save_bookkeeping.page(request, "office")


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


@setting(
    "records-request",
    "Records requests",
    by=(Role.CLERK,),
    form=RecordsRequestForm,
    rows=RecordsRequest.objects.all,
    changes=True,
)
def log_records_request(by: User, form: RecordsRequestForm) -> str:
    """Save a records request, and note what changed in the office's log, which keeps each wording."""
    logged = form.save()
    changed = [f"{form[name].label.rstrip('?')}: {in_words(form[name])}" for name in form.changed_data]
    OfficeChange.objects.create(by=by, text="\n".join([f"Records log: {logged}.", *changed]))
    return "It is logged." if logged.answered_on else "It is logged. Open it again when you have answered."


@allow(Role.CLERK)
def records_requests(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    """Show the log of records requests, with a form that adds one or changes the chosen one."""
    chosen = get_object_or_404(RecordsRequest, pk=pk) if pk else None
    return log_records_request.page(
        request,
        "records_requests",
        chosen,
        template="somerset/records_requests.html",
        chosen=chosen,
        page=page_of(request, RecordsRequest.objects.all(), 10),
    )
