"""The sign-up form. It stands apart because allauth imports it while loading its own forms."""

from django import forms
from django.http import HttpRequest

from casework.accounts.models import User


class SignupForm(forms.Form):
    """What sign-up asks besides the address and password. It can never grant a role."""

    name = forms.CharField(
        label="Full name", max_length=200, widget=forms.TextInput({"autocomplete": "name"})
    )
    field_order = ["name", "email", "password1"]

    def signup(self, request: HttpRequest, user: User) -> None:
        user.name = self.cleaned_data["name"]
        user.save(update_fields=["name"])
