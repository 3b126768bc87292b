"""The clerk's dated fee rates."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render

from permits.fees.models import FeeRate, PaymentReport, rate_on
from somerset.core.accounts.access import SignedInRequest, allow
from somerset.core.accounts.models import COUNTER, Role
from somerset.core.cases.models import free_to_work
from somerset.core.forms import AmountField, DayField
from somerset.core.localtime import today
from somerset.core.pages import bind, form_page, page_of
from somerset.core.village.models import OfficeChange
from somerset.core.words import day


class RateForm(forms.Form):
    effective_on = DayField(label="First day of the new rate")
    per_acre = AmountField("Dollars an acre")
    minimum = AmountField("Minimum fee, in dollars")
    authority = forms.CharField(
        label="Board action that set it", max_length=200, help_text="Such as the ordinance number."
    )


@allow(Role.CLERK)
def fee_rates(request: SignedInRequest) -> HttpResponse:
    @transaction.atomic
    def save(form: RateForm) -> HttpResponse:
        rate = FeeRate.objects.create(**form.cleaned_data)
        text = f"From {day(rate.effective_on)} the fee is {rate}."
        OfficeChange.objects.create(by=request.user, text=text)
        messages.success(request, f"{text} Applications already filed keep their fee.")
        return redirect("fee_rates")

    rates = FeeRate.objects.reverse()
    return form_page(
        request, bind(request, RateForm), save, "fees/rates.html", rates=rates, current=rate_on(today())
    )


@allow(*COUNTER)
def payments_queue(request: SignedInRequest) -> HttpResponse:
    waiting = PaymentReport.objects.filter(free_to_work(request.user, "application__case"), settled_on=None)
    shown = waiting.select_related("application__case").defer("application__working_data")
    return render(request, "fees/queue.html", {"page": page_of(request, shown)})
