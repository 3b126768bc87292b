"""Putting a map's files into the forms that GDAL reads rightly."""

import json
import re
from pathlib import Path
from typing import Any

from drawings.decoding import decode
from drawings.sandbox import Unreadable

XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
PLACEMARK = re.compile(r"<Placemark\s[^>]*?(/?)>")
RING = re.compile(r"(<(outer|inner)BoundaryIs\b.*?</\2BoundaryIs>)|<LinearRing\b.*?</LinearRing>", re.S)
# In the header of a shapefile's table: where its length and its code page are, and the codes that name none.
HEADER_LENGTH, CODE_PAGE, UNSTATED = slice(8, 10), slice(29, 30), (b"\x00", b"\x57")


def _as_polygon(ring: re.Match[str]) -> str:
    return ring[1] or f"<Polygon><outerBoundaryIs>{ring[0]}</outerBoundaryIs></Polygon>"


def _rewrite(path: Path, text: str) -> None:
    path.unlink()  # it may be a link to the upload, which stays as it came
    path.write_text(text, encoding="utf-8")


def _prepare_kml(path: Path) -> None:
    """Make a polygon of each bare ring, which Google Earth draws as an outline and GDAL passes over."""
    text = XML_DECLARATION.sub("", decode(path.read_bytes()).text)
    if "<NetworkLink" in text and "<Placemark" not in text:
        raise Unreadable("It only links to a map that is kept elsewhere. Export that map itself as KML.")
    # A placemark's own id is only a program's label, and GDAL gives it the same column as a pond's ID.
    _rewrite(path, RING.sub(_as_polygon, PLACEMARK.sub(r"<Placemark\1>", text)))


def _types_only(member: dict[str, Any]) -> dict[str, Any]:
    """Drop the coordinates as they are read, since a county's would fill the memory."""
    return {key: member[key] for key in ("type", "features") if key in member}


def _type_of(member: object) -> object:
    return member.get("type") if isinstance(member, dict) else None


def _prepare_geojson(path: Path) -> None:
    """Refuse a collection that lists anything but features, since GDAL passes over those with no word."""
    _rewrite(path, text := decode(path.read_bytes()).text)
    try:
        whole = json.loads(text, object_hook=_types_only, strict=False)
    except (ValueError, RecursionError):
        return  # GDAL says whether it can be read
    if _type_of(whole) == "FeatureCollection" and isinstance(members := whole.get("features"), list):
        for number, member in enumerate(members, 1):
            if member is not None and _type_of(member) != "Feature":
                raise Unreadable(
                    f'Shape {number:,} of {len(members):,} lacks "type": "Feature", so it cannot be read. '
                    "Export the file again from a map program."
                )


def _prepare_shapefile(path: Path) -> None:
    """Refuse a shapefile that lacks a part, and give it a .cpg file if it names no encoding.

    GDAL would take such a table for Latin-1.
    """
    beside = {file.suffix.lower(): file for file in path.parent.iterdir() if file.stem == path.stem}
    if lacking := {".shx", ".dbf"} - beside.keys():
        raise Unreadable(
            f"{path.name} lacks its {' and '.join(sorted(lacking))}. Zip every file that has that name."
        )
    if ".cpg" in beside:
        return
    table = beside[".dbf"].read_bytes()
    if table[CODE_PAGE] in UNSTATED:
        accented = re.compile(rb"[\x80-\xff]+").findall(table, int.from_bytes(table[HEADER_LENGTH], "little"))
        path.with_suffix(".cpg").write_text("UTF-8" if decode(b" ".join(accented)).is_unicode else "1252")


def prepare(path: Path) -> None:
    """Change a map in the working folder so that GDAL reads all its shapes and letters."""
    suffix = path.suffix.lower()
    if suffix == ".shp":
        _prepare_shapefile(path)
    elif suffix == ".kml":
        _prepare_kml(path)
    elif suffix in (".geojson", ".json"):
        _prepare_geojson(path)
