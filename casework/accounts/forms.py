"""Forms for a person's details, staff accounts and stand-ins."""

from typing import Any, cast

from allauth.account.models import EmailAddress
from django import forms
from django.contrib.auth import password_validation

from casework.accounts.models import OFFICE, STAFF, User
from casework.forms import DayField, checkboxes, radios
from casework.localtime import today


class DetailsForm(forms.Form):
    name = forms.CharField(
        label="Full name", max_length=200, help_text="Past entries keep the name that they had."
    )
    email = forms.EmailField(
        label="E-mail address", max_length=254, help_text="A new one takes effect once its link is opened."
    )
    password = forms.CharField(
        label="Your password",
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
        help_text="Needed only to change the e-mail address.",
    )
    needed_sometimes = ("password",)


class OwnPasswordForm(forms.Form):
    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )


class StaffForm(forms.Form):
    name = forms.CharField(label="Full name", max_length=200)
    email = forms.EmailField(label="E-mail address", max_length=254)
    roles = checkboxes(
        "Roles", [(role.value, role.label) for role in STAFF], help_text="One person may hold several."
    )
    license_number = forms.CharField(
        label="Engineer's license number",
        max_length=30,
        required=False,
        help_text="Keeps an engineer from reviewing a plan that they certified.",
    )


class FirstAccountForm(StaffForm):
    password = forms.CharField(
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        validators=[password_validation.validate_password],
        help_text="At least 10 characters.",
    )


class AwayForm(forms.Form):
    """Who stands in for a member of staff, and on which days."""

    stand_in = forms.ModelChoiceField(
        User.objects.none(),
        label="Who stands in for you?",
        empty_label="Nobody: I am not away",
        required=False,
    )
    away_from = DayField(label="First day away", required=False)
    away_through = DayField(label="Last day away", required=False)
    needed_sometimes = ("stand_in", "away_from", "away_through")

    def __init__(self, user: User, **kwargs: Any) -> None:
        super().__init__(initial=vars(user) | {"stand_in": user.stand_in_id}, **kwargs)
        choice = cast("forms.ModelChoiceField[User]", self.fields["stand_in"])
        choice.queryset = User.objects.holding(*OFFICE).exclude(pk=user.pk)

    def clean(self) -> None:
        answers = self.cleaned_data
        if self.errors or not answers["stand_in"]:
            answers.update(away_from=None, away_through=None)
        elif not (answers["away_from"] and answers["away_through"]):
            self.add_error("away_through" if answers["away_from"] else "away_from", "Fill this in.")
        elif answers["away_through"] < max(answers["away_from"], today()):
            self.add_error("away_through", "Enter a day that has not passed, on or after the first.")


class NewStaffForm(StaffForm):
    """A new member of staff. If the address already has an account, it asks whether that is theirs."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.holder = User.objects.filter(
            email=self.data.get("email", "").strip().lower().replace("\0", "")
        ).first()
        # Anyone could have signed up with an address that was never confirmed.
        if self.holder and EmailAddress.objects.filter(user=self.holder, verified=True).exists():
            self.fields["who"] = radios(
                f"{self.holder} already has an account with this address. Is this the same person?",
                [
                    ("same", f"Yes. Add these roles, and keep the name {self.holder}"),
                    (
                        "new",
                        f"No. Someone new has this address. Close the account of {self.holder}, who keeps "
                        "their name on what they did",
                    ),
                ],
                error_messages={
                    "required": f"This address belongs to {self.holder}. Say whether this is the same person."
                },
            )
