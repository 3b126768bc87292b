"""The form for reviewing a round."""

from django import forms

from casework.forms import DayField
from casework.localtime import today
from permits.inspections.forms.record_inspection import USUAL_TIME_TO_CORRECT


class RoundReviewForm(forms.Form):
    correct_by = DayField(
        label="Corrective actions that have no date of their own are due by",
        initial=lambda: today() + 2 * USUAL_TIME_TO_CORRECT,
    )
