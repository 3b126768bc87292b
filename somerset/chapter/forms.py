"""The form for the Chapter's official text."""

from django import forms
from django.core.validators import URLValidator

from casework.documents.uploads import UploadField


class OfficialTextForm(forms.Form):
    url = forms.URLField(
        label="Its address online",
        max_length=300,
        required=False,
        assume_scheme="https",
        validators=[URLValidator(["https"])],
    )
    document = UploadField(
        "Or its file", types=("pdf",), most_mb=20, required=False, help_text="A PDF, up to 20 MB."
    )
    no_document = forms.BooleanField(label="Stop offering the file that was uploaded", required=False)
