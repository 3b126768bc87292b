"""Naming a stand-in."""

from typing import Any, cast

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import OFFICE, User
from casework.forms import DayField
from casework.letters.outbox import notify
from casework.localtime import today
from casework.pages import bind, form_page
from casework.village.models import OfficeChange
from casework.words import day


class AwayForm(forms.Form):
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
        given = self.cleaned_data
        if self.errors or not given["stand_in"]:
            given.update(away_from=None, away_through=None)
        elif not (given["away_from"] and given["away_through"]):
            self.add_error("away_through" if given["away_from"] else "away_from", "Fill this in.")
        elif given["away_through"] < max(given["away_from"], today()):
            self.add_error("away_through", "Enter a day that has not passed, on or after the first.")


@allow(*OFFICE)
def away(request: SignedInRequest) -> HttpResponse:
    user = request.user

    def save(form: AwayForm) -> HttpResponse:
        User.objects.filter(pk=user.pk).update(**form.cleaned_data)
        user.refresh_from_db()
        text = f"{user} has no stand-in."
        if user.stand_in and user.away_from and user.away_through:
            text = (
                f"{user.stand_in} stands in for {user} from {day(user.away_from)} through "
                f"{day(user.away_through)}."
            )
            body = f'{text} Their reminders will reach you, and their cases will be in "Your work".'
            notify([user.stand_in.email], f"You are the stand-in for {user}", body)
            if lacking := [role.label for role in user.offices if role not in user.stand_in.offices]:
                messages.warning(
                    request,
                    f"{user.stand_in} cannot act as {' or '.join(lacking)}, unless the clerk adds that role.",
                )
        OfficeChange.objects.create(by=user, text=text)
        messages.success(request, text)
        return redirect("account")

    intro = (
        "While you are away, your stand-in also gets your reminders and the cases that are assigned to you."
    )
    return form_page(
        request, bind(request, AwayForm, user=user), save, title="When you are away", intro=intro
    )
