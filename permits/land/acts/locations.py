from decimal import Decimal
from typing import Any

from django import forms
from django.conf import settings

from casework.accounts.models import OFFICE, Role
from casework.acts.context import ActContext
from casework.acts.forms import ActForm
from casework.acts.undo import struck
from casework.acts.wrapper import act
from permits.applications.models import Application
from permits.land.models import Location
from permits.maintenance.models import Practice


class DegreesField(forms.DecimalField):
    """Within Wisconsin, which catches a swapped pair or a lost minus sign."""

    widget = forms.TextInput
    LATITUDE, LONGITUDE = ("Latitude", 42, 48, "45.1244"), ("Longitude", -93, -86, "-92.6735")

    def __init__(self, label: str, least: int, most: int, example: str, **kwargs: Any) -> None:
        message = f"Enter decimal degrees in Wisconsin, such as {example}."
        errors = dict.fromkeys(("invalid", "min_value", "max_value"), message)
        super().__init__(
            label=label,
            min_value=least,
            max_value=most,
            help_text=f"Such as {example}.",
            error_messages=errors,
            **kwargs,
        )

    def clean(self, value: Any) -> Decimal | None:
        degrees: Decimal | None = super().clean(str(value or "").replace("−", "-").strip(" °"))
        return degrees and round(degrees, 6)


def places(application: Application) -> list[tuple[Practice | None, Location | None]]:
    placed = {each.practice_id: each for each in application.locations.all()}
    return [
        (None, placed.get(None)),
        *((each, placed.get(each.pk)) for each in application.current_practices),
    ]


class PlaceForm(ActForm[Application]):
    template = "permits/land/place.html"
    button = "Save the place"
    latitude = DegreesField(*DegreesField.LATITUDE)
    longitude = DegreesField(*DegreesField.LONGITUDE)

    def prepare(self) -> None:
        practice = self.pick(self.subject.practices.all()) if self.item else None
        self.about = str(practice or self.subject.case.site.address)
        self.chosen = {"practice": practice}
        self.tiles = settings.MAP_TILES
        self.initial = (
            self.subject.locations.filter(practice=practice).values("latitude", "longitude").first() or {}
        )


@act(
    "Place it on the map",
    on=Application,
    by=(Role.APPLICANT, *OFFICE),
    form=PlaceForm,
    place="",
    tab="application",
    undo=struck("locations"),
)
def place_on_map(
    ctx: ActContext,
    application: Application,
    *,
    latitude: Decimal,
    longitude: Decimal,
    practice: Practice | None = None,
) -> None:
    """Type the latitude and longitude, which a phone's map shows when you hold a finger on the spot. A
    site's place is shown in the public register's download."""
    application.locations.update_or_create(
        practice=practice, defaults={"latitude": latitude, "longitude": longitude}
    )
    ctx.record(
        f"{practice or 'The site'} was placed on the map.\nLatitude {latitude}, longitude {longitude}."
    )
