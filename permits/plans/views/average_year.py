"""The Village Engineer's settings for the average year."""

import re
from dataclasses import replace
from typing import Any

from django import forms
from django.http import HttpResponse

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import Role, User
from casework.documents.uploads import UploadField
from casework.forms import DayField, LinesField
from casework.localtime import today
from casework.pages import Refused
from casework.village.models import OfficeChange
from casework.village.settings import setting
from casework.words import day
from permits.plans.models import YearSettings, year_settings
from standards.average_year.settings import Particle, Record, Settings, usual_record
from standards.importers.rain import MOST_MB, UnclearFigures, read_rain
from standards.importers.rain_files.readings import Figures
from standards.problems import PlanRefused

MOST_CLASSES = 10
A_CLASS = re.compile(r"(\d{1,3}\.?\d*)\s*%?(?:\s+at\s+|[\s,;]+)(\d{1,4}\.?\d*|\.\d+)\s*(?:ft/hr?)?")


class ParticlesField(LinesField):
    def clean(self, value: Any) -> Any:
        typed = [A_CLASS.fullmatch(line[:60]) for line in super().clean(value)]
        if not all(typed) or not 0 < len(typed) <= MOST_CLASSES:
            raise forms.ValidationError(
                f"Give 1 to {MOST_CLASSES} classes, one on each line, such as: 20% at 0.03"
            )
        particles = tuple(Particle(float(each[2]), float(each[1])) for each in typed if each)
        if abs((total := sum(each.share_pct for each in particles)) - 100) > 0.01:
            raise forms.ValidationError(f"The shares add up to {total:g}%. They must make 100%.")
        return particles


def _figure(label: str, most: float) -> forms.FloatField:
    return forms.FloatField(
        label=label, min_value=0, max_value=most, widget=forms.TextInput({"inputmode": "decimal"})
    )


class RecordDayField(DayField):
    earliest_year = 1900


class YearForm(forms.Form):
    rain = UploadField(
        "Another rain record",
        types=("pcp", "dat", "csv", "txt"),
        most_mb=MOST_MB,
        required=False,
        help_text=(
            "Hourly: NOAA's file as it downloads, P8's .pcp, SWMM's .dat, or a CSV of hours and inches. The "
            "Chapter's year is Minneapolis, October 1, 1958 to September 30, 1959."
        ),
    )
    first_day = RecordDayField(
        label="First day of it to use", required=False, help_text="Leave both days empty to use it all."
    )
    last_day = RecordDayField(label="Last day of it to use", required=False)
    rain_figures = forms.TypedChoiceField(
        label="What its figures are",
        choices=[
            ("", "Let the portal tell, or ask me"),
            *((figures.value, figures.label) for figures in Figures),
        ],
        coerce=Figures,
        empty_value=None,
        required=False,
    )
    in_millimeters = forms.BooleanField(label="It is in millimeters", required=False)
    despite_doubts = forms.BooleanField(
        label="If the portal has questioned this record, I have checked it", required=False
    )
    usual_rain = forms.BooleanField(label="Go back to the portal's own record", required=False)
    particles = ParticlesField(
        "Particle classes",
        rows=6,
        help_text=(
            "Each one's share of the solids, and the feet an hour at which it settles. The portal's own "
            "stand in for NURP50, and have not been checked against P8's particle file."
        ),
    )
    impervious_mg_per_l = _figure("Solids in runoff from impervious ground, in mg/L", 5000)
    pervious_mg_per_l = _figure("Solids in runoff from pervious ground, in mg/L", 5000)
    held_on_pavement_in = _figure("Rain that impervious ground holds in each storm, in inches", 0.5)
    needed_sometimes = ("particles",)
    sections = {"rain": "Rain", "particles": "Solids and runoff"}

    def clean(self) -> None:
        first, last = self.cleaned_data.get("first_day"), self.cleaned_data.get("last_day")
        if first and last and last < first:
            self.add_error("last_day", "Enter a day that is after the first.")
        if (first or last) and not (self.cleaned_data.get("rain") or "rain" in self.errors):
            self.add_error("rain", "Choose the file to take those days from.")


FIGURES = ("impervious_mg_per_l", "pervious_mg_per_l", "held_on_pavement_in")


def _now() -> dict[str, Any]:
    settings = year_settings()
    particles = "\n".join(f"{each.share_pct:g}% at {each.settles_ft_per_h:g}" for each in settings.particles)
    return {"initial": {"particles": particles, **{name: f"{getattr(settings, name):g}" for name in FIGURES}}}


def _record(given: dict[str, Any]) -> Record:
    if not (document := given["rain"]):
        return usual_record() if given["usual_rain"] else year_settings().record
    try:
        with document.file.open("rb") as file:
            record, doubts = read_rain(
                file,
                document.name,
                figures=given["rain_figures"],
                in_millimeters=given["in_millimeters"],
                first_day=given["first_day"],
                last_day=given["last_day"],
            )
    except UnclearFigures as question:
        raise Refused(str(question), "rain_figures") from None
    except PlanRefused as why:
        raise Refused(str(why), "rain") from None
    if doubts and not given["despite_doubts"]:
        raise Refused(f"{' '.join(doubts)} If that is right, say so below and confirm again.", "rain")
    return record


@setting("average-year", "The average year", by=(Role.ENGINEER,), form=YearForm, start=_now)
def set_average_year(by: User, form: YearForm) -> str:
    given = form.cleaned_data
    settings = Settings(_record(given), given["particles"], **{name: given[name] for name in FIGURES})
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
