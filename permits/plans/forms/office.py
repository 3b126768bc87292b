"""The forms for the Village Engineer's settings: the average year, rainfall depths and soil rates."""

import re
from typing import Any

from django import forms

from casework.documents.uploads import UploadField
from casework.forms import AmountField, DayField, LinesField
from standards.average_year.settings import Particle
from standards.choices import SoilGroup
from standards.importers.rain import MOST_MB
from standards.importers.rain_files.readings import Figures

MOST_CLASSES = 10
PARTICLE_CLASS = re.compile(r"(\d{1,3}\.?\d*)\s*%?(?:\s+at\s+|[\s,;]+)(\d{1,4}\.?\d*|\.\d+)\s*(?:ft/hr?)?")


class ParticlesField(LinesField):
    def clean(self, value: Any) -> Any:
        typed = [PARTICLE_CLASS.fullmatch(line[:60]) for line in super().clean(value)]
        if not all(typed) or not 0 < len(typed) <= MOST_CLASSES:
            raise forms.ValidationError(
                f"Give 1 to {MOST_CLASSES} classes, one on each line, such as: 20% at 0.03"
            )
        particles = tuple(Particle(float(match[2]), float(match[1])) for match in typed if match)
        if abs((total := sum(particle.share_pct for particle in particles)) - 100) > 0.01:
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
    soil_filter_pct = _figure("Solids that engineered soil removes from what it filters, in percent", 100)
    pavement_filter_pct = _figure(
        "Solids that permeable pavement removes from what it filters, in percent", 100
    )
    needed_sometimes = ("particles",)
    sections = {"rain": "Rain", "particles": "Solids and runoff", "soil_filter_pct": "Underdrains"}

    def clean(self) -> None:
        first, last = self.cleaned_data.get("first_day"), self.cleaned_data.get("last_day")
        if first and last and last < first:
            self.add_error("last_day", "Enter a day that is after the first.")
        if (first or last) and not (self.cleaned_data.get("rain") or "rain" in self.errors):
            self.add_error("rain", "Choose the file to take those days from.")


def _soil_limit(soil: SoilGroup) -> AmountField:
    return AmountField(
        f"Fastest believable rate on soil group {soil}, in inches an hour",
        unit="in/h",
        max_value=99,
        required=False,
    )


class RainfallForm(forms.Form):
    two_year = AmountField("2-year storm, in inches", unit="in", max_value=30)
    ten_year = AmountField("10-year storm, in inches", unit="in", max_value=30)
    hundred_year = AmountField("100-year storm, in inches", unit="in", max_value=30)
    soil_a, soil_b, soil_c, soil_d = (_soil_limit(soil) for soil in SoilGroup)
    needed_sometimes = ("soil_a", "soil_b", "soil_c", "soil_d")  # an empty one stays as it is
