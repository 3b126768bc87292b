"""The form that names a new API token."""

from django import forms


class TokenForm(forms.Form):
    name = forms.CharField(label="Which program will use it?", max_length=100)
