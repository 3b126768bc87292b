"""Finding parcels by number, address or site, and where a site and its practices are."""

from decimal import Decimal

from django.db.models import Q, QuerySet

from casework.acts.context import ActContext
from casework.addresses import normalize_address
from casework.cases.fields import PARCEL
from permits.applications.models import Application
from permits.land.models import Feature, Layer, Location, mapped, touching

ROUNDING_DEGREES = 1e-6  # a few inches, to which a place is rounded


def parcels_like(typed: str) -> QuerySet[Feature]:
    """Return the parcels with this number, or whose address has words that start as these do."""
    parcels, words = mapped(Layer.Kind.PARCELS), normalize_address(typed).split()[:8]
    if number := PARCEL.fullmatch(typed):
        return parcels.filter(name="-".join(number.groups()))
    if not words:
        return parcels.none()
    is_a_house = any(map(str.isdecimal, words[0])) and not words[0].endswith(("st", "nd", "rd", "th"))
    by_house = Q(house=words[0]) if is_a_house else Q()
    return parcels.filter(by_house, *(Q(search_text__contains=f" {word}") for word in words))


def parcels_of(application: Application) -> QuerySet[Feature]:
    """Return the site's parcels, as the parcel file in use has them."""
    return mapped(Layer.Kind.PARCELS).filter(name__in=application.case.site.parcels.values("number"))


def _is_a_parcels_middle(place: Location) -> bool:
    """Say whether a place is a parcel's middle to the inch, which no person's choice is."""
    x, y = float(place.longitude), float(place.latitude)
    parcels = mapped(Layer.Kind.PARCELS).filter(touching(x, y, x, y))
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
