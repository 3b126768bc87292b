"""The form on which an applicant tries other sizes for a pond."""

from decimal import Decimal
from typing import Any

from django import forms

from casework.forms import AmountField
from standards.drainage import Pond
from standards.findings import figure, listed
from standards.resizing import Size, sizes_of
from standards.what_if import orifices_of

UNITS_IN_WORDS = {"sq ft": ", in square feet", "ft": ", in feet", "": ""}


def _size_field(pond: Pond, place: int, size: Size) -> forms.Field:
    name = pond.storage[place].name
    buried = [volume.name or "a volume" for volume in pond.storage if name and volume.inside == name]
    label = size_label(pond, place, size) + UNITS_IN_WORDS[size.unit]
    details: dict[str, Any] = {
        "help_text": f"What is inside it changes in proportion: {listed(buried)}." if buried else "",
        "max_value": 10**8,
    }
    if not size.unit:
        return forms.IntegerField(label=label, min_value=0, initial=size.amount, **details)
    if not size.amount:  # a basin that comes to a point
        details["min_value"] = 0
    return AmountField(label, unit=size.unit, initial=figure(Decimal(str(size.amount))), **details)


class ChangeForm(forms.Form):
    def __init__(self, pond: Pond, data: Any) -> None:
        super().__init__(data)
        self.size_fields = {}
        for place, size in sizes_of(pond).items():
            self.size_fields[place] = "floor" if pond.stages else f"volume_{place}"
            self.fields[self.size_fields[place]] = _size_field(pond, place, size)
        self.fields["pool"] = AmountField(
            "Permanent pool below its lowest stage, in cubic feet",
            unit="cu ft",
            min_value=0,
            max_value=10**9,
            initial=figure(pond.permanent_pool_cf),
        )
        for at in orifices_of(pond):
            outlet = (pond.outlets or [])[at]
            label = f"Orifice at {figure(outlet.invert_ft, 'ft')}: diameter, in inches"
            self.fields[f"orifice_{at}"] = AmountField(
                label, unit="in", max_value=240, initial=figure(outlet.diameter_in)
            )


def size_label(pond: Pond, place: int, size: Size) -> str:
    """Return the name of one size of a pond, such as its floor's area or a chamber's length."""
    if pond.stages:
        return size.measure.capitalize()
    volume = pond.storage[place]
    of_each = " of each" if size.unit and volume.count != 1 else ""
    return f"{volume.name or f'Volume {place + 1}'}: {size.measure}{of_each}"
