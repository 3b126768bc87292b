"""Placing a site or a practice on the map."""

from decimal import Decimal

from casework.accounts.models import OFFICE, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from permits.applications.models import Application
from permits.land.forms import PlaceForm
from permits.land.models import Location
from permits.maintenance.models import Practice


def places(application: Application) -> list[tuple[Practice | None, Location | None]]:
    """Return the site (as None) and each current practice, each with its location if it has one."""
    placed = {location.practice_id: location for location in application.locations.all()}
    return [
        (None, placed.get(None)),
        *((practice, placed.get(practice.pk)) for practice in application.current_practices),
    ]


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
