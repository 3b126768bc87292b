"""The clerk's choice of a background for the maps."""

from django import forms
from django.http import HttpResponse

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import Role, User
from casework.exceptions import Refused
from casework.village.models import OfficeChange, Village
from casework.village.settings import setting


class BackgroundForm(forms.Form):
    background = forms.ChoiceField(choices=Village.MapBackground.choices)


@setting(
    "map-background",
    "The map's background",
    by=(Role.CLERK,),
    form=BackgroundForm,
    start=lambda: {"initial": {"background": Village.current().map_background}},
)
def save_background(by: User, form: BackgroundForm) -> str:
    village, chosen = Village.lock(), Village.MapBackground(form.cleaned_data["background"])
    if village.is_demo:
        raise Refused("The demo's town is invented, so it takes no background.")
    text = f"The map's background is now: {chosen.label}."
    if village.map_background != chosen:
        Village.objects.update(map_background=chosen)
        OfficeChange.objects.create(by=by, text=text)
    return text


@allow(Role.CLERK)
def map_background(request: SignedInRequest) -> HttpResponse:
    return save_background.page(request, "map", template="somerset/map/background.html")
