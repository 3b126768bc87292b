"""A rain reading for the whole Village, which reaches every site under construction."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.timezone import localtime
from django.views.decorators.http import require_POST

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import OFFICE, User
from casework.acts.context import ActContext
from casework.cases.locks import lock_case
from casework.deadlines.sweep import catch_up, settle
from casework.editions.history import adopted, todays_edition
from casework.localtime import today
from casework.pages import page_of
from casework.village.models import OfficeChange
from casework.village.settings import setting
from casework.words import counted, day
from ordinance.phrases import fill
from permits.construction.acts.log import past_moment
from permits.construction.deadlines.log import LOG_CITES
from permits.construction.forms import RainFields
from permits.construction.models import Rain
from permits.decisions.models import Permit


@transaction.atomic
def save_village_rain(by: User, rain: Rain) -> str:
    """Save a reading, bring every active site's deadlines up to date, and return a message for the user."""
    rain.save()
    active = Permit.objects.filter(
        started_on__isnull=False, completed_on=None, ended_on=None, renewed_on=None, voided_on=None
    )
    sites = sorted(active.values_list("application__case", flat=True))
    for case in map(lock_case, sites):
        settle(case)
        catch_up(ActContext(case, "village_rain", LOG_CITES, by))
    text = (
        f"The reading of {rain.inches} inches on {day(localtime(rain.ended_at).date())} was "
        f"{'withdrawn' if rain.withdrawn_on else 'entered'}."
    )
    OfficeChange.objects.create(by=by, text=text)
    return f"{text} It was checked against the logs of {counted(len(sites), 'site')} under construction."


def _village_readings() -> QuerySet[Rain]:
    return Rain.objects.filter(application=None).reverse()


@setting("rain", "Rain in the Village", by=OFFICE, form=RainFields, rows=_village_readings)
def enter_rain(by: User, form: RainFields) -> str:
    reading = form.cleaned_data
    ended_at = past_moment(reading["on"], reading["at"])
    return save_village_rain(
        by, Rain(ended_at=ended_at, inches=reading["inches"], runoff=reading["runoff"], by=by)
    )


@setting(
    "withdraw-rain", "Withdraw a rain reading", by=OFFICE, rows=_village_readings, changes=True, adds=False
)
def withdraw_reading(by: User, form: Any) -> str:
    form.row.withdrawn_on = form.row.withdrawn_on or today()
    return save_village_rain(by, form.row)


@allow(*OFFICE)
def village_rain(request: SignedInRequest) -> HttpResponse:
    intro = fill(
        "Rain of {log_rain_in} or more with runoff makes an inspection due within {log_rain_hours} at every "
        "site under construction, and each permittee is told. A site's own reading of the same rain takes "
        "its place.",
        todays_edition(),
    )
    if any(amendment.figures.keys() & {"log_rain_in", "log_rain_hours"} for amendment in adopted()):
        intro += " Each permit keeps the figures of its own edition, so enter lighter rain too."
    readings = page_of(request, _village_readings().select_related("by"), 20)
    return enter_rain.page(
        request, "village_rain", template="permits/construction/rain.html", intro=intro, page=readings
    )


@allow(*OFFICE)
@require_POST
def withdraw_rain(request: SignedInRequest, pk: int) -> HttpResponse:
    return withdraw_reading.page(request, "village_rain", get_object_or_404(_village_readings(), pk=pk))
