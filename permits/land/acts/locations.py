"""Placing a site or a practice on the map."""

from decimal import Decimal

from casework.accounts.models import OFFICE, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from permits.applications.models import Application
from permits.land.forms import PlaceForm
from permits.land.models import Layer, Location, features_in_use, touching
from permits.land.queries import parcels_of
from permits.maintenance.models import Practice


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


ROUNDING_DEGREES = 1e-6  # a few inches, to which a place is rounded


def _is_a_parcels_middle(place: Location) -> bool:
    """Say whether a place is a parcel's middle to the inch, which no person's choice is."""
    x, y = float(place.longitude), float(place.latitude)
    parcels = features_in_use(Layer.Kind.PARCELS).filter(touching(x, y, x, y))
    return parcels.filter(
        longitude__range=(x - ROUNDING_DEGREES, x + ROUNDING_DEGREES),
        latitude__range=(y - ROUNDING_DEGREES, y + ROUNDING_DEGREES),
    ).exists()


def place_by_its_parcel(ctx: ActContext, application: Application) -> None:
    """Put a site at the middle of its largest parcel, until someone places it better.

    If the parcel is corrected, the place follows."""
    parcel = parcels_of(application).defer("shape").order_by("-acres").first() if ctx.actor else None
    if not parcel:
        return
    middle = {name: round(Decimal(getattr(parcel, name)), 6) for name in ("latitude", "longitude")}
    place = application.locations.filter(practice=None).first()
    if place is None:
        application.locations.create(**middle)
    elif (place.latitude, place.longitude) != tuple(middle.values()) and _is_a_parcels_middle(place):
        application.locations.filter(pk=place.pk).update(**middle)
