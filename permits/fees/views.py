"""The clerk's pages: the fee's rates, and the online payments that await confirming."""

from django.http import HttpResponse
from django.shortcuts import render

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import COUNTER, Role, User
from casework.cases.models import free_to_work
from casework.localtime import today
from casework.pages import page_of
from casework.village.models import OfficeChange
from casework.village.settings import setting
from casework.words import day
from permits.fees.calculation import rate_on
from permits.fees.forms import RateForm
from permits.fees.models import FeeRate, PaymentReport


@setting("fee-rates", "Fees", by=(Role.CLERK,), form=RateForm, rows=FeeRate.objects.reverse)
def set_rate(by: User, form: RateForm) -> str:
    rate = FeeRate.objects.create(**form.cleaned_data)
    text = f"From {day(rate.effective_on)} the fee is {rate}."
    OfficeChange.objects.create(by=by, text=text)
    return f"{text} Applications already filed keep their fee."


@allow(*set_rate.by)
def fee_rates(request: SignedInRequest) -> HttpResponse:
    rates, current = FeeRate.objects.reverse(), rate_on(today())
    return set_rate.page(
        request, "fee_rates", template="permits/fees/rates.html", rates=rates, current=current
    )


@allow(*COUNTER)
def payments_queue(request: SignedInRequest) -> HttpResponse:
    waiting = PaymentReport.objects.filter(free_to_work(request.user, "application__case"), settled_on=None)
    reports = waiting.select_related("application__case").defer("application__working_data")
    return render(request, "permits/fees/queue.html", {"page": page_of(request, reports)})
