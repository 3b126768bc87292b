"""The form for the design limits."""

from decimal import Decimal
from typing import Any

from django import forms

from casework.forms import AmountField
from standards.design.limits import LEAST_AND_MOST, LIMITS, Limit, Limits

LEAST = {"ft/s": Decimal("1e-8"), "year": Decimal(1)}  # by unit, where nothing would make no sense


def _figure_field(limit: Limit) -> AmountField:
    return AmountField(
        limit.title + (f" ({limit.unit})" if limit.unit not in ("", "CN") else ""),
        places=0 if limit.unit == "year" else 8,
        unit=limit.unit,
        max_value=100 if limit.unit in ("%", "CN") else 99_999,
        min_value=LEAST.get(limit.unit, Decimal(0)),
        required=False,
    )


class BaseLimitsForm(forms.Form):
    """Any of the limits. One that is left empty stays as it is, and one that is changed is confirmed."""

    needed_sometimes = (*LIMITS, *(f"confirm_{name}" for name in LIMITS))

    def __init__(self, *args: Any, limits: Limits, **kwargs: Any) -> None:
        kwargs["initial"] = {name: f"{limit.figure.normalize():f}" for name, limit in limits.items()}
        super().__init__(*args, **kwargs)
        self.limits = limits
        for name, limit in limits.items():
            standing = f"Confirmed by {limit.confirmed}." if limit.confirmed else "Unconfirmed."
            self.fields[name].help_text = f"{standing} {limit.provenance}"

    def rows(self) -> list[tuple[Limit, forms.BoundField, forms.BoundField]]:
        return [(limit, self[name], self[f"confirm_{name}"]) for name, limit in self.limits.items()]

    def figures_to_confirm(self) -> dict[str, Decimal]:
        figures = {}
        for name, limit in self.limits.items():
            figure = limit.figure if self.cleaned_data.get(name) is None else self.cleaned_data[name]
            if figure != limit.figure or (self.cleaned_data[f"confirm_{name}"] and not limit.confirmed):
                figures[name] = figure
        return figures

    def clean(self) -> None:
        changed = self.figures_to_confirm()
        figures = {name: limit.figure for name, limit in self.limits.items()} | changed
        for least, most in LEAST_AND_MOST:
            if figures[least] > figures[most]:
                message = f"“{LIMITS[least].title}” cannot be more than “{LIMITS[most].title}”."
                self.add_error(least if least in changed else most, message)


LimitsForm: type[BaseLimitsForm] = type(
    "LimitsForm",
    (BaseLimitsForm,),
    {name: _figure_field(limit) for name, limit in LIMITS.items()}
    | {
        f"confirm_{name}": forms.BooleanField(label=f"Confirm: {limit.title}", required=False)
        for name, limit in LIMITS.items()
    },
)
