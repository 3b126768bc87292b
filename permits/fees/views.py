"""The clerk's pages: the fee's rates, and the online payments that await confirming."""

from datetime import date
from typing import Any, NamedTuple

from django.http import HttpResponse
from django.shortcuts import render

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import COUNTER, Role, User
from casework.cases.models import free_to_work
from casework.editions.adopting import adopt, lock_history
from casework.editions.changes import changes_by, check_fits
from casework.editions.history import adopted
from casework.editions.models import Amendment
from casework.localtime import today
from casework.pages import page_of
from casework.village.settings import setting
from casework.words import day
from ordinance.edition import FIGURES, FIRST_EDITION
from permits.fees.forms import RateForm
from permits.fees.models import PaymentReport
from permits.fees.rates import FeeRate, rate_on


class DatedRate(NamedTuple):
    amendment_id: int  # 0 for the Chapter's own rate
    effective_on: date
    rate: FeeRate
    authority: str


def _dated_rates() -> list[DatedRate]:
    """Return each rate in the Chapter's history, the latest first."""
    section = f"Section {FIGURES['fee_per_acre'].citation}"
    first = DatedRate(0, FIRST_EDITION.in_effect_from, FeeRate.of(FIRST_EDITION), section)
    amended = (
        DatedRate(amendment.pk, amendment.effective_on, rate_on(amendment.effective_on), amendment.number)
        for amendment in reversed(adopted())
        if amendment.sets_the_fee
    )
    return [*amended, first]


def _rates_as_items() -> list[dict[str, Any]]:
    return [
        {
            "item": pk,
            "about": str(rate),
            "values": {"id": pk, "effective_on": effective_on, **rate._asdict(), "authority": authority},
        }
        for pk, effective_on, rate, authority in _dated_rates()
    ]


@setting("fee-rates", "Fees", by=(Role.CLERK,), form=RateForm, items=_rates_as_items)
def set_rate(by: User, form: RateForm) -> str:
    """Adopt an amendment of the fee alone. It corrects any other such that has the same first day."""
    lock_history()
    answers = form.cleaned_data
    rate, effective_on = FeeRate(answers["per_acre"], answers["minimum"]), answers["effective_on"]
    same_day = Amendment.objects.filter(state=Amendment.State.ADOPTED, effective_on=effective_on)
    amendment = Amendment(
        number=answers["authority"],
        effective_on=effective_on,
        figures={"fee_per_acre": str(rate.per_acre), "least_fee": str(rate.minimum)},
        corrects=next((other for other in same_day if other.sets_the_fee and not other.bears_on_cases), None),
    )
    check_fits(amendment)
    form.confirm([change.doubt for change in changes_by(amendment) if change.doubt])
    adopt(by, amendment)
    return f"From {day(effective_on)} the fee is {rate}. Applications already filed keep their fee."


@allow(*set_rate.by)
def fee_rates(request: SignedInRequest) -> HttpResponse:
    rates = _dated_rates()
    current = next((dated for dated in rates if dated.effective_on <= today()), None)
    return set_rate.page(
        request, "fee_rates", template="permits/fees/rates.html", rates=rates, current=current
    )


@allow(*COUNTER)
def payments_queue(request: SignedInRequest) -> HttpResponse:
    waiting = PaymentReport.objects.filter(free_to_work(request.user, "application__case"), settled_on=None)
    reports = waiting.select_related("application__case").defer("application__working_data")
    return render(request, "permits/fees/queue.html", {"page": page_of(request, reports)})
