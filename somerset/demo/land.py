"""The sample town as the county's map files, and the places of the demo's cases in it. None of it is real."""

import json
from decimal import Decimal
from typing import Any

from django.core.files.base import ContentFile

from casework.accounts.models import User
from casework.documents.uploads import store
from maps.distances import FEET_A_DEGREE, VILLAGE, Place
from ordinance.names import NAMES
from permits.land.forms import PARCEL_COLUMNS
from permits.land.loading import load_layer
from permits.land.shapes import to_geojson
from somerset.demo.story import site
from somerset.demo.town.layout import PLOTS
from somerset.demo.town.platting import ACRE, the_town


def in_degrees(east_ft: float, north_ft: float) -> Place:
    return round(VILLAGE[0] + east_ft / FEET_A_DEGREE[0], 6), round(
        VILLAGE[1] + north_ft / FEET_A_DEGREE[1], 6
    )


def number_of(lot: int) -> str:
    """Return a lot's parcel number."""
    return f"181-9{lot:03}-00-000"


def site_on(lot: int, title: str, description: str) -> dict[str, Any]:
    """Return the details of a project on one of the town's plots."""
    return site(title, PLOTS[lot].address, PLOTS[lot].acres, lot, description)


def place_of(pond: Any) -> dict[str, Any]:
    """Return a pond's middle, as the latitude and longitude that acts take."""
    longitude, latitude = in_degrees(*pond.centroid.coords[0])
    return {"latitude": Decimal(str(latitude)), "longitude": Decimal(str(longitude))}


def outline_of(pond: Any) -> list[Place]:
    return [in_degrees(*corner) for corner in pond.exterior.coords[:-1]]


def _feature(shape: Any, **properties: object) -> dict[str, Any]:
    return {"type": "Feature", "geometry": json.loads(to_geojson(shape)), "properties": properties}


def load(clerk: User, kind: str, features: list[dict[str, Any]]) -> str:
    """Load GeoJSON features as a map layer, and return what the clerk would be told."""
    content = json.dumps({"type": "FeatureCollection", "name": kind, "features": features})
    document = store(ContentFile(content.encode(), f"Sample {kind}.geojson"))
    columns = (
        {part: names[0] for part, (_, names) in PARCEL_COLUMNS.items()}
        if kind == "parcels"
        else {"name": "NAME"}
    )
    message: str = load_layer.run(
        lambda share: None,
        document=document.pk,
        by=clerk.pk,
        kind=kind,
        part=kind,
        columns=columns,
        mends=False,
    )
    return message


def load_parcels(clerk: User, sold: int = 0) -> None:
    """Load the town's lots as the county's file, in which one lot may have a new owner."""
    features = []
    for count, lot in enumerate(the_town().lots, 1000):
        owner = lot.key or count
        columns = {
            "PARCELID": number_of(lot.key) if lot.key else f"181-{count}-00-000",
            "OWNERNME1": "SAMPLE BUYER" if lot.key == sold else f"SAMPLE OWNER {owner}",
            "PSTLADRESS": f"PO BOX {owner}, {NAMES.last_address_line.upper()}",
            "SITEADRESS": lot.address.upper(),
            "GISACRES": round(lot.shape.area / ACRE, 2),
        }
        features.append(_feature(lot.shape, **columns))
    load(clerk, "parcels", features)


def load_sample_map(clerk: User) -> None:
    town = the_town()
    load_parcels(clerk)
    streets = [_feature(line, NAME=f"Sample {street.name}") for street, line in town.streets.items()]
    load(clerk, "streets", streets)
    river = [_feature(shape, NAME="Sample River") for shape in (town.river, town.river_line)]
    load(clerk, "streams", [*river, _feature(town.creek, NAME="Sample Creek")])
    load(clerk, "wetlands", [_feature(marsh, NAME="sample marsh") for marsh in town.marshes])
