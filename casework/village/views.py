"""The pages for the Village's details, its logo and the office's reusable wording."""

from base64 import b64decode
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import cache_control

from casework.accounts.access import PUBLIC, SignedInRequest, allow
from casework.accounts.models import OFFICE, Role, User
from casework.village.forms import VillageForm, WordingForm
from casework.village.models import Letterhead, OfficeChange, Village, Wording
from casework.village.settings import setting

LOGO_KEPT_SECONDS = 300  # by a browser, so a new logo shows within that time


@setting(
    "village",
    "The Village's details",
    by=(Role.CLERK,),
    form=VillageForm,
    start=lambda: {"instance": Village.current()},
)
def village_details(by: User, form: VillageForm) -> str:
    form.instance.save(update_fields=form.changed_data)
    for name in form.changed_data:
        value = form.cleaned_data[name]
        in_words = ("no", "yes")[value] if isinstance(value, bool) else value
        OfficeChange.objects.create(by=by, text=f'"{form[name].label}" set to: {in_words}')
    return "Saved. Letters from now on use these details."


@allow(*village_details.by)
def details(request: SignedInRequest) -> HttpResponse:
    return village_details.page(request, "office")


@setting("wording", "Reusable wording", by=OFFICE, form=WordingForm, rows=Wording.objects.all, changes=True)
def save_wording(by: User, form: WordingForm) -> str:
    form.save()
    return "Saved. It is now offered under the boxes where it fits."


@setting("remove-wording", "Remove wording", by=OFFICE, rows=Wording.objects.all, changes=True, adds=False)
def remove_wording(by: User, form: Any) -> str:
    form.row.delete()
    return "It was removed. Letters that used it are unchanged."


@allow(*OFFICE)
def wording(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    """List the reusable wording, and add, change or remove one sentence."""
    chosen = get_object_or_404(Wording, pk=pk) if pk else None
    action = remove_wording if chosen and "remove" in request.POST else save_wording
    return action.page(
        request,
        "wording",
        chosen,
        template="casework/village/wording.html",
        saved=Wording.objects.all(),
        chosen=chosen,
    )


@allow(PUBLIC)
@cache_control(public=True, max_age=LOGO_KEPT_SECONDS)
def logo(request: HttpRequest) -> HttpResponse:
    """Send the letterhead's logo for the top of every page, or else the portal's own mark."""
    if data_url := Letterhead.current().logo:
        return HttpResponse(b64decode(data_url.partition(",")[2]), content_type="image/png")
    # Not a redirect, which a phone would refuse to keep for a round with no signal.
    return HttpResponse((settings.ASSETS / "static/icon.svg").read_bytes(), content_type="image/svg+xml")
