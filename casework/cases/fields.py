"""Form fields for a site."""

import re
from collections.abc import Mapping
from typing import Any

from django import forms

PARCEL = re.compile(r"(\d{3})[-–. ]?(\d{4})[-–. ]?(\d{2})[-–. ]?(\d{3})(?!\d)", re.ASCII)
MOST_PARCELS = 200


class ParcelsField(forms.CharField):
    """A box for parcel numbers. It cleans to a list of `NNN-NNNN-NN-NNN`, however they were typed."""

    def __init__(self, fills: Mapping[str, str] | None = None, **kwargs: Any) -> None:
        """Make the field. `fills` names the box for each part of a picked parcel, such as its owner."""
        super().__init__(
            label="Parcel numbers",
            help_text="From the tax bill, such as 181-1020-10-000. Separate several with commas.",
            **kwargs,
        )
        self.template_name, self.fills = "casework/forms/parcels.html", dict(fills or {})

    def to_python(self, value: Any) -> Any:
        text = super().to_python(value) or ""
        if rest := re.sub(r"[\s,;&]+|\band\b", " ", PARCEL.sub(" ", text)).strip():
            raise forms.ValidationError(
                f'"{rest[:40]}" is not a parcel number. Each has 12 digits, such as 181-1020-10-000.'
            )
        numbers = list(dict.fromkeys("-".join(parts) for parts in PARCEL.findall(text)))
        if len(numbers) > MOST_PARCELS:
            raise forms.ValidationError(f"List at most {MOST_PARCELS} parcels.")
        return numbers
