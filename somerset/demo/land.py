"""A sample map: blocks of parcels around the middle of the Village, and a wetland. None of it is real."""

import json
from decimal import Decimal
from typing import Any

from django.core.files.base import ContentFile

from casework.accounts.models import User
from casework.documents.uploads import store
from maps.distances import FEET_A_DEGREE, VILLAGE, Place
from permits.land.forms import PARCEL_COLUMNS
from permits.land.loading import load_layer

LOT_FT, ROAD_FT, ACROSS, LOTS = (600, 435.6), 66, 12, 144


def _in_degrees(east_ft: float, north_ft: float) -> Place:
    return round(VILLAGE[0] + east_ft / FEET_A_DEGREE[0], 6), round(
        VILLAGE[1] + north_ft / FEET_A_DEGREE[1], 6
    )


def within(lot: int, across: float, up: float) -> Place:
    """Return a point in a lot, by shares of its width and depth. Lots with near numbers lie apart."""
    row, column = divmod(lot * 29 % LOTS, ACROSS)
    east = (column - ACROSS / 2 + across) * LOT_FT[0] + column // 3 * ROAD_FT
    return _in_degrees(east, (row - LOTS / ACROSS / 2 + up) * LOT_FT[1] + row // 2 * ROAD_FT)


def place_in(lot: int, across: float = 0.5, up: float = 0.5) -> dict[str, Any]:
    """Return a point in a lot, as the latitude and longitude that acts take."""
    longitude, latitude = within(lot, across, up)
    return {"latitude": Decimal(str(latitude)), "longitude": Decimal(str(longitude))}


def number_of(lot: int) -> str:
    """Return a lot's parcel number."""
    return f"181-9{lot:03}-00-000"


def outline(lot: int, west: float = 0, south: float = 0, east: float = 1, north: float = 1) -> list[Place]:
    """Return the corners of a lot, or of the part between these shares of its width and depth."""
    return [within(lot, *corner) for corner in ((west, south), (east, south), (east, north), (west, north))]


def feature(corners: list[Place], **properties: object) -> dict[str, Any]:
    shape = {"type": "Polygon", "coordinates": [[*corners, corners[0]]]}
    return {"type": "Feature", "geometry": shape, "properties": properties}


def parcel(lot: int, **changes: object) -> dict[str, Any]:
    """Return a lot as a GeoJSON feature of the county's file."""
    usual = {
        "PARCELID": number_of(lot).replace("-", ""),
        "OWNERNME1": f"SAMPLE OWNER {lot}",
        "PSTLADRESS": f"PO BOX {lot}, SOMERSET, WI 54025",
        "SITEADRESS": f"{100 + 2 * lot} SAMPLE {('RD', 'AVE', 'ST')[lot % 3]}",
        "GISACRES": 6.0,
    }
    return feature(outline(lot), **usual | changes)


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


def load_sample_map(clerk: User) -> None:
    load(clerk, "parcels", [parcel(lot) for lot in range(LOTS)])
    load(clerk, "wetlands", [feature(outline(6, 0.2, 1.092, 0.7, 1.6), NAME="sample marsh")])
