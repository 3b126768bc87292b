"""Forms in the U.S. Web Design System, and fields that read what people type."""

import re
from datetime import date
from decimal import Decimal
from typing import Any, TypeVar, cast

from django import forms
from django.forms.renderers import TemplatesSetting
from django.forms.utils import ErrorList

from casework.contacts import has_phone_number
from casework.localtime import today
from casework.village.models import Wording

CSS_CLASSES = {
    "select": "usa-select",
    "textarea": "usa-textarea",
    "checkbox": "usa-checkbox__input",
    "checkboxselectmultiple": "usa-checkbox__input",
    "radioselect": "usa-radio__input",
    "upload": "file-input",
    "uploads": "file-input",
}


# Error messages in place of Django's own, by their codes.
PLAIN_ERRORS = {
    "min_value": "Enter {limit_value:,} or more.",
    "max_value": "Enter {limit_value:,} or less.",
    "max_decimal_places": "Use no more than {max} digits after the decimal point.",
    "max_length": "Shorten this to {limit_value:,} characters. It has {show_value:,}.",
    "invalid_choice": "Choose one of those that are offered. The list may have changed.",
}
DJANGO_ERROR = re.compile("Ensure |Select a valid|This field is required")

PUBLIC, PUBLIC_IN_A_DECISION = "This will be public.", "If a decision quotes this, it will be public."
AnyField = TypeVar("AnyField", bound=forms.Field)


class BoundField(forms.BoundField):
    """A field with the design system's classes and plainer error messages."""

    @property
    def errors(self) -> ErrorList:
        return self.form.error_class(
            [*map(self._plainer, super().errors.as_data())], renderer=self.form.renderer
        )

    def _plainer(self, error: forms.ValidationError) -> str:
        """Return an error's message, reworded if it is one of Django's own."""
        if not DJANGO_ERROR.match(message := error.messages[0]):
            return message
        if error.code == "required":
            return "Choose an answer." if hasattr(self.field, "choices") else "Fill this in."
        return (
            PLAIN_ERRORS[error.code].format(**error.params or {}) if error.code in PLAIN_ERRORS else message
        )

    def build_widget_attrs(self, attrs: dict[str, Any], widget: forms.Widget | None = None) -> dict[str, Any]:
        attrs = super().build_widget_attrs(attrs, widget)
        attrs.setdefault("class", CSS_CLASSES.get(self.widget_type, "usa-input"))
        return attrs | {"placeholder": False}

    @property
    def optional(self) -> bool:
        """Whether to label the field "optional". One that other answers can make necessary is not."""
        return not self.field.required and self.name not in getattr(self.form, "needed_sometimes", ())

    @property
    def section(self) -> str:
        """The heading that stands above this field in a long form."""
        return getattr(self.form, "sections", {}).get(self.name, "")

    @property
    def saved_wording(self) -> list[str]:
        """The office's reusable sentences to offer under this field."""
        uses = getattr(self.field, "wording", "").split()
        return [str(wording) for wording in Wording.objects.filter(use__in=uses)]

    @property
    def first_input_id(self) -> str:
        """The id that the error summary links to, which for a group of choices is that of the first."""
        return self.id_for_label or f"{self.auto_id}_0"


class Renderer(TemplatesSetting):
    form_template_name = "casework/forms/form.html"
    field_template_name = "casework/forms/field.html"
    bound_field_class = BoundField


class DateInput(forms.DateInput):
    input_type = "date"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%d")


class DayField(forms.DateField):
    """A date, refused if its year is likely to be a slip."""

    widget = DateInput
    earliest_year = 2000
    default_error_messages = {"invalid": "Enter a real date, such as 3/1/2027."}

    def validate(self, value: date | None) -> None:
        super().validate(value)
        if value and not self.earliest_year <= value.year <= today().year + 50:
            raise forms.ValidationError(f"Check the year. It reads {value.year}.")


class PastDayField(DayField):
    """The day on which something really happened: today, unless an earlier one is entered."""

    def __init__(self, label: str, **kwargs: Any) -> None:
        kwargs.setdefault("initial", today)
        super().__init__(label=label, **kwargs)

    def validate(self, value: date | None) -> None:
        super().validate(value)
        if value and value > today():
            raise forms.ValidationError("Enter today's date or an earlier one.")


def optional_day(label: str, help_text: str = "") -> PastDayField:
    """Return a field for a past day that starts empty and may stay so."""
    return PastDayField(label, required=False, initial=None, help_text=help_text)


class AmountField(forms.DecimalField):
    """An amount in one unit, typed as `$1,250.00` or `6.5 acres`.

    A comma anywhere but between thousands is refused."""

    widget = forms.TextInput(attrs={"inputmode": "decimal"})
    TYPED = re.compile(r"\$?\s*([1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?|[\d.]+)\s*(.*)")
    UNITS = {
        "in/h": r"in(ches)? ?(/|per|an) ?h(r|our)?",
        "dollars": "dollars?",
        "acres": r"ac\.?|acres?",
        "in": r'in\.?|inch(es)?|"',
        "cfs": r"c\.?f\.?s\.?",
        "lb": r"lbs?\.?(/yr)?|pounds?",
        "ft": r"ft\.?|feet|foot|'",
        "cu ft": r"c\.?f\.?|cu\.? ?ft\.?|cubic (feet|foot)",
        "sq ft": r"s\.?f\.?|sq\.? ?ft\.?|square (feet|foot)",
    }
    default_error_messages = {"invalid": "Enter a number in the unit asked for, such as 1,250.5."}

    def __init__(self, label: str, *, places: int = 2, unit: str = "dollars", **kwargs: Any) -> None:
        defaults: dict[str, Any] = {"min_value": Decimal(1).scaleb(-places), "max_value": 1_000_000}
        super().__init__(label=label, decimal_places=places, **defaults | kwargs)
        self.unit = unit

    def to_python(self, value: Any) -> Any:
        typed = self.TYPED.fullmatch(str(value).strip())
        understood = typed and re.fullmatch(
            f"({self.UNITS.get(self.unit, re.escape(self.unit))})?", typed[2], re.I
        )
        number = super().to_python(typed[1].replace(",", "") if typed and understood else value)
        if self.unit == "acres" and number and number.is_finite() and abs(number) < 10**12:
            rounded = round(number, 4)  # a map program gives nine places, and four are within 5 square feet
            return number if number == rounded else rounded
        return number


class ProseField(forms.CharField):
    """A text area, which can offer the office's reusable wording."""

    def __init__(self, label: str, *, rows: int = 4, wording: str = "", **kwargs: Any) -> None:
        self.wording = wording  # which of the office's saved wording it offers
        kwargs.setdefault("max_length", 20_000)
        super().__init__(label=label, widget=forms.Textarea({"rows": rows}), **kwargs)
        del self.widget.attrs["maxlength"]  # a browser would cut pasted text short without a word

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


def public(field: AnyField, note: str = PUBLIC) -> AnyField:
    """Return the field, with a note that what is typed in it shows in the register or a public record."""
    field.help_text = f"{field.help_text} {note}".strip()
    return field


def radios(label: str, choices: Any, **kwargs: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, widget=forms.RadioSelect, **kwargs)


def checkboxes(label: str, choices: Any = (), **kwargs: Any) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=label, choices=choices, widget=forms.CheckboxSelectMultiple, **kwargs
    )


class PhoneField(forms.CharField):
    """A telephone number with its area code. It is kept as typed, with any extension or note."""

    widget = forms.TelInput

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(label="Telephone", max_length=40, **kwargs)

    def validate(self, value: str) -> None:
        super().validate(value)
        if value and not has_phone_number(value):
            raise forms.ValidationError("Enter all ten digits, area code first, such as 715-555-0100.")


class LinesField(ProseField):
    """A text area that cleans to a list, with one entry for each line that is not blank."""

    def __init__(self, label: str, **kwargs: Any) -> None:
        super().__init__(label, rows=kwargs.pop("rows", 3), required=False, **kwargs)

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


def set_choices(form: forms.Form, name: str, choices: Any) -> None:
    cast(forms.ChoiceField, form.fields[name]).choices = choices


class ClockTimeField(forms.TimeField):
    """A time of day, on the 12-hour or the 24-hour clock."""

    widget = forms.TimeInput({"type": "time"}, format="%H:%M")
    default_error_messages = {"invalid": "Enter a time, such as 6:00 PM."}
    input_formats = ["%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M%p", "%I %p", "%I%p"]
