"""The forms of an amendment: its ordinance, its figures, its storms, and adopting or withdrawing it."""

from typing import Any

from django import forms

from casework.editions.changes import edition_without
from casework.editions.models import Amendment
from casework.forms import DayField, ProseField, checkboxes, public, set_choices
from casework.village.confirming import ConfirmingForm
from casework.village.settings import RowForm
from ordinance.edition import FIGURES, DesignStorm
from ordinance.figures import Figure
from ordinance.names import NAMES

STORMS = "design_storms"
LONGEST_TEXT = 200_000
IN_UNITS = {
    "business days": 'Enter business days, or write "calendar days" after the number.',
    "days": 'Enter calendar days, or write "business days" after the number.',
    "date": "Enter month/day/year.",
    "storm": "Enter its return period in years.",
    "curve number": "",
    "moisture condition": "Enter 1, 2 or 3.",
}


class AmendmentForm(forms.ModelForm):
    row: Amendment | None  # set by its setting

    number = forms.CharField(label="Ordinance number", max_length=200, help_text="Such as Ordinance 2027-4.")
    effective_on = DayField(label="Day it takes effect")
    text = public(
        ProseField("Its text", rows=10, max_length=LONGEST_TEXT, help_text="Paste it from the ordinance."),
        "Once it is adopted, this will be public.",
    )

    class Meta:
        model = Amendment
        fields = ["number", "effective_on", "text"]


class FigureField(forms.CharField):
    """A box for one figure, which cleans to what an amendment stores. It is empty if the figure stays."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        super().__init__(label=figure.description, required=False, max_length=40, help_text=self.hint)

    @property
    def hint(self) -> str:
        return IN_UNITS.get(self.figure.unit, f"Enter it in {self.figure.unit}.")

    def clean(self, value: Any) -> Any:
        typed = super().clean(value)
        try:
            return typed and self.figure.as_data(self.figure.parse(typed))
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None


class _FiguresForm(RowForm, ConfirmingForm):
    """The figures of one group, or with no group all of them."""

    row: Amendment

    def __init__(self, *, group: str = "", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        for name in [
            name for name in self.fields if name in FIGURES and group not in ("", FIGURES[name].group)
        ]:
            del self.fields[name]
        if self.instance:
            self._start_from(self.instance)

    @property
    def names(self) -> list[str]:
        return [name for name in self.fields if name in FIGURES]

    def _start_from(self, amendment: Amendment) -> None:
        before = edition_without(amendment)
        for name in self.names:
            self.initial[name], field = amendment.figures.get(name, ""), self.fields[name]
            field.help_text = (
                f"Until then: {before.in_words(name)} ({FIGURES[name].citation}). {field.help_text}"
            )


FiguresForm = type(
    "FiguresForm",
    (_FiguresForm,),
    {name: FigureField(figure) for name, figure in FIGURES.items() if name != STORMS},
)


class StormsForm(RowForm):
    row: Amendment

    storms = checkboxes("Design storms", required=False, help_text="Clear a box to take its storm out.")
    years = forms.CharField(
        label="Return period, in years", required=False, max_length=40, help_text="Such as 1 or 25."
    )
    depth_in = forms.CharField(
        label="Its rainfall depth, in inches",
        required=False,
        max_length=40,
        help_text=f"The {NAMES.engineer} can give you this. To change it later, add the same storm again.",
    )
    sections = {"years": "Add a storm"}
    needed_sometimes = ("storms", "years", "depth_in")

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        figure, instance = FIGURES[STORMS], self.instance
        before = edition_without(instance).design_storms if instance else ()
        drafted = (
            figure.parse(instance.figures[STORMS]) if instance and STORMS in instance.figures else before
        )
        self.known = {storm.years: storm for storm in (*before, *drafted)}
        in_order = sorted(self.known.values(), key=lambda storm: float(storm.years))
        set_choices(self, "storms", [(storm.years, figure.in_words((storm,))) for storm in in_order])
        self.initial["storms"] = [storm.years for storm in drafted]

    def clean(self) -> dict[str, Any]:
        answers, figure = self.cleaned_data, FIGURES[STORMS]
        if self.errors:
            return answers
        storms: dict[str, DesignStorm] = {years: self.known[years] for years in answers["storms"]}
        at_fault = "storms"
        try:
            if answers["years"] or answers["depth_in"]:
                at_fault = "years"
                FIGURES["infiltration_storm"].parse(answers["years"])
                at_fault = "depth_in"
                (added,) = figure.parse([{"years": answers["years"], "depth_in": answers["depth_in"]}])
                storms[added.years] = added
            answers[STORMS] = figure.parse(list(storms.values()))
        except ValueError as error:
            self.add_error(at_fault, str(error))
        return answers


class AdoptionForm(ConfirmingForm):
    row: Amendment
    tick_label = f"The {NAMES.board} adopted this ordinance, and I have checked each figure against it."


class WithdrawalForm(forms.Form):
    row: Amendment

    reason = ProseField("Why is it withdrawn?", rows=2, max_length=2000)
