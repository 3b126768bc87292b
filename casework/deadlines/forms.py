"""The forms of the office calendar: the four ways of being closed, and confirming a year."""

from calendar import day_name, month_name, monthrange
from typing import Any

from django import forms

from casework.deadlines.models import NTH, Closure
from casework.forms import DayField

LONGEST_CLOSURE_DAYS = 31


def _choice(label: str, choices: Any) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(label=label, choices=[("", "Choose one"), *choices], coerce=int)


MONTHS = list(enumerate(month_name))[1:]
WEEKDAYS = list(enumerate(day_name))


class ClosureForm(forms.Form):
    title = ""
    name = forms.CharField(
        label="Reason", max_length=80, help_text="Shown wherever a deadline's counting skips it."
    )

    def closure(self) -> Closure:
        return Closure(**self.cleaned_data)


class OnceForm(ClosureForm):
    title = "Close once"
    first_day = DayField(label="First day closed")
    last_day = DayField(label="Last day closed", required=False, help_text="Leave empty for a single day.")

    def clean(self) -> None:
        if first := self.cleaned_data.get("first_day"):
            last = self.cleaned_data["last_day"] = self.cleaned_data.get("last_day") or first
            if not 0 <= (last - first).days < LONGEST_CLOSURE_DAYS:
                self.add_error(
                    "last_day",
                    f"Choose a day from the first day to {LONGEST_CLOSURE_DAYS - 1} days after it.",
                )


class YearlyDateForm(ClosureForm):
    title = "Close on a date every year"
    month = _choice("Month", MONTHS)
    day = forms.IntegerField(label="Day of the month", min_value=1, max_value=31)
    monday_after_sunday = forms.BooleanField(
        label="Also close the Monday after, when it falls on a Sunday", required=False
    )

    def clean(self) -> None:
        month, leap_year = self.cleaned_data.get("month"), 2028
        if month and self.cleaned_data.get("day", 1) > monthrange(leap_year, month)[1]:
            self.add_error("day", f"{month_name[month]} has no such day.")


class YearlyWeekdayForm(ClosureForm):
    title = "Close on a weekday of a month every year"
    nth = _choice("Which one", [(number, word.capitalize()) for number, word in NTH.items()])
    weekday = _choice("Weekday", WEEKDAYS)
    month = _choice("Month", MONTHS)


class WeeklyForm(ClosureForm):
    title = "Close every week"
    weekday = _choice("Weekday", WEEKDAYS)


CLOSURE_FORMS: dict[str, type[ClosureForm]] = {
    "once": OnceForm,
    "date": YearlyDateForm,
    "weekday": YearlyWeekdayForm,
    "weekly": WeeklyForm,
}


class YearForm(forms.Form):
    year = forms.IntegerField(min_value=2000, max_value=2200)
