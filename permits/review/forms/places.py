"""A place on a sheet, as the viewer or a program sends it."""

import re
from decimal import Decimal
from typing import Any

from django import forms

from casework.acts.forms import ActForm
from casework.cases.models import Audience
from casework.documents.sheets import DocumentSheet, SheetSet
from drawings.frames import Point
from drawings.marks import MOST_POINTS, POINT_LIMITS, CrossedOutline, Shape, measurement
from drawings.sandbox import Unreadable
from permits.applications.models import Application

POINT = re.compile(r"(-?[0-9]{1,6}(?:\.[0-9]+)?),(-?[0-9]{1,6}(?:\.[0-9]+)?)")
HIDDEN: dict[str, Any] = {"required": False, "widget": forms.HiddenInput}


class PointsField(forms.CharField):
    """Points on a sheet, typed as "x,y x,y"."""

    def clean(self, value: Any) -> list[Point]:
        pairs = [POINT.fullmatch(text) for text in super().clean(value).split()]
        if not all(pairs) or len(pairs) > MOST_POINTS:
            raise forms.ValidationError(f"Give up to {MOST_POINTS} points, such as 120,80 300.5,80.")
        return [(round(float(pair[1]), 2), round(float(pair[2]), 2)) for pair in pairs if pair]


class OnSheetForm(ActForm[Application]):
    """A form that can name a sheet of a filed drawing, and points on it."""

    drawing = forms.IntegerField(label="The id of the document that it is on", max_value=2**62, **HIDDEN)
    sheet = forms.IntegerField(label="The sheet's number in that document, from 1", min_value=1, **HIDDEN)
    points = PointsField(
        label="As x,y x,y, in points from the top left corner of the sheet as it is shown", **HIDDEN
    )

    def take_sheet(self) -> tuple[DocumentSheet | None, list[Point]]:
        """Take the drawing, sheet and points out of the cleaned data, check them, and return the sheet and
        points."""
        drawing, number, points = (
            self.cleaned_data.pop(name, None) for name in ("drawing", "sheet", "points")
        )
        if "points" in self.errors:  # it is hidden, so its message goes at the top
            raise forms.ValidationError(self.errors.pop("points").as_data())
        if not (drawing or number or points):
            return None, []
        document = self.subject.case.documents.filter(pk=drawing, audience=Audience.RECORD).first()
        if document is None or not 0 < (number or 0) <= len(SheetSet(document)):
            raise forms.ValidationError("Choose a sheet of a drawing that has been filed on this case.")
        try:
            sheet = SheetSet(document).drawn(number)
        except Unreadable as why:
            raise forms.ValidationError(str(why)) from None
        if not all(-1 <= x <= sheet.width + 1 and -1 <= y <= sheet.height + 1 for x, y in points or ()):
            raise forms.ValidationError("Every point must be on the sheet.")
        return DocumentSheet(document, sheet), points or []


class MarkForm(OnSheetForm):
    """A form that can carry a mark on a sheet, which may be a measurement."""

    shape = forms.ChoiceField(
        label="The kind of mark", choices=[(kind.value, kind.value) for kind in Shape], **HIDDEN
    )
    scale = forms.DecimalField(
        label="Feet to the inch, for a length or an area",
        min_value=Decimal("0.001"),
        max_value=10**6,
        **HIDDEN,
    )

    def take_place(self) -> dict[str, Any]:
        """Take the mark out of the cleaned data, and return it as a comment's fields, or {} if there is
        none."""
        shape, scale = (self.cleaned_data.pop(name, None) for name in ("shape", "scale"))
        on, points = self.take_sheet()
        fewest, most = POINT_LIMITS[Shape(shape)] if shape else (0, 0)
        if not fewest <= len(points) <= most:
            raise forms.ValidationError("That mark is not finished. Go back to the sheet, and draw it again.")
        measures = shape in (Shape.LENGTH, Shape.AREA)
        if measures and not scale:
            raise forms.ValidationError("Set the sheet's scale before you keep a measurement.")
        try:
            measured = measurement(shape, points, float(scale)) if measures else ""
        except CrossedOutline:
            raise forms.ValidationError(
                "That outline crosses itself, so it has no area. Go back to the sheet, and point to each "
                "corner in turn around its edge."
            ) from None
        return place_on(on, shape or "", points) | {"measurement": measured} if on else {}


def place_on(on: DocumentSheet, shape: str, points: list[Point]) -> dict[str, Any]:
    """Return the fields that put a comment at this place on a sheet."""
    name = str(on.sheet)[:150]
    return {
        "drawing": on.document,
        "sheet": on.sheet.number,
        "sheet_name": name,
        "shape": shape,
        "points": points,
    }
