"""The Village Engineer's settings for the average year."""

from dataclasses import replace
from typing import Any

from django.http import HttpResponse

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import Role, User
from casework.exceptions import Refused
from casework.localtime import today
from casework.village.models import OfficeChange
from casework.village.settings import setting
from casework.words import day
from permits.plans.forms.office import YearForm
from permits.plans.models import YearSettings, year_settings
from standards.average_year.settings import FILTER_CREDITS, RainRecord, Settings, usual_record
from standards.importers.rain import UnclearFigures, read_rain
from standards.problems import PlanRefused

FIGURES = ("impervious_mg_per_l", "pervious_mg_per_l", "held_on_pavement_in", *FILTER_CREDITS)


def _current_settings() -> dict[str, Any]:
    settings = year_settings()
    particles = "\n".join(
        f"{particle.share_pct:g}% at {particle.settles_ft_per_h:g}" for particle in settings.particles
    )
    return {"initial": {"particles": particles, **{name: f"{getattr(settings, name):g}" for name in FIGURES}}}


def _rain_record(answers: dict[str, Any]) -> RainRecord:
    if not (document := answers["rain"]):
        return usual_record() if answers["usual_rain"] else year_settings().record
    try:
        with document.file.open("rb") as file:
            record, doubts = read_rain(
                file,
                document.name,
                figures=answers["rain_figures"],
                in_millimeters=answers["in_millimeters"],
                first_day=answers["first_day"],
                last_day=answers["last_day"],
            )
    except UnclearFigures as question:
        raise Refused(str(question), "rain_figures") from None
    except PlanRefused as why:
        raise Refused(str(why), "rain") from None
    if doubts and not answers["despite_doubts"]:
        raise Refused(f"{' '.join(doubts)} If that is right, say so below and confirm again.", "rain")
    return record


@setting("average-year", "The average year", by=(Role.ENGINEER,), form=YearForm, start=_current_settings)
def set_average_year(by: User, form: YearForm) -> str:
    answers = form.cleaned_data
    settings = Settings(
        _rain_record(answers), answers["particles"], **{name: answers[name] for name in FIGURES}
    )
    YearSettings.objects.create(data=replace(settings, confirmed=f"{by.name} on {day(today())}").as_data())
    OfficeChange.objects.create(
        by=by, text=" ".join(["The average year was confirmed.", *settings.in_words()[:-1]])
    )
    return f"Confirmed. Plan versions sent from now on use {settings.record}."


@allow(*set_average_year.by)
def average_year(request: SignedInRequest) -> HttpResponse:
    words = year_settings().in_words()
    intro = (
        f"The portal estimates each plan's yearly infiltration and suspended solids from these. {words[0]} "
        f"{words[-1]}"
    )
    return set_average_year.page(request, "office", intro=intro, button="Confirm these settings")
