"""Forms for requesting a determination, and for making one."""

from uuid import uuid4

from django import forms

from casework.acts.forms import ActForm
from casework.cases.fields import ParcelsField
from casework.documents.uploads import SketchField
from casework.forms import PhoneField, ProseField, radios
from permits.screening.models import ApplicabilityRequest


class DeterminationRequestForm(forms.Form):
    once = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4)
    screening = forms.CharField(widget=forms.HiddenInput, required=False, max_length=2000)
    site_address = forms.CharField(label="Address of the land", max_length=200)
    parcels = ParcelsField({"address": "site_address"}, required=False)
    work = ProseField(
        "What do you plan to do?",
        help_text="Give the size of anything new, and say where rain will run off to.",
    )
    sketch = SketchField("A sketch", required=False)
    name = forms.CharField(
        label="Your name", max_length=200, widget=forms.TextInput({"autocomplete": "name"})
    )
    address = ProseField("Your mailing address", rows=3, max_length=300)
    phone = PhoneField()
    email = forms.EmailField(
        label="E-mail address",
        max_length=254,
        required=False,
        help_text="Without one, the answer comes by mail.",
    )


class DeterminationForm(ActForm[ApplicabilityRequest]):
    button = "Send the letter"
    finding = radios("Your determination", ApplicabilityRequest.Finding.choices)
    reasons = ProseField("Reasons", help_text="They are printed in the letter.")
