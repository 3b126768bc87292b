"""The form for as-built plans."""

from django import forms

from casework.acts.forms import ReceivedForm
from casework.documents.uploads import UploadField
from permits.applications.models import Application
from permits.plans.forms.documents import LicenseField


class AsBuiltForm(ReceivedForm[Application]):
    document = UploadField("As-built plans, signed and sealed")
    engineer_name = forms.CharField(label="Engineer who certified them", max_length=200)
    license_number = LicenseField()
    needed_sometimes = ("license_number",)
