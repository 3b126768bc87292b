"""A county of rectangular lots of six acres each, whose corners are easy to reason about."""

from decimal import Decimal
from typing import Any

from maps.distances import Place
from somerset.demo.land import in_degrees, number_of

LOT_FT, ROAD_FT, ACROSS, LOTS = (600, 435.6), 66, 12, 144


def within(lot: int, across: float, up: float) -> Place:
    """Return a point in a lot, by shares of its width and depth. Lots with near numbers lie apart."""
    row, column = divmod(lot * 29 % LOTS, ACROSS)
    east = (column - ACROSS / 2 + across) * LOT_FT[0] + column // 3 * ROAD_FT
    return in_degrees(east, (row - LOTS / ACROSS / 2 + up) * LOT_FT[1] + row // 2 * ROAD_FT)


def place_in(lot: int, across: float = 0.5, up: float = 0.5) -> dict[str, Any]:
    """Return a point in a lot, as the latitude and longitude that acts take."""
    longitude, latitude = within(lot, across, up)
    return {"latitude": Decimal(str(latitude)), "longitude": Decimal(str(longitude))}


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
