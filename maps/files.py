"""What a map file holds, found without letting it name any other file or address."""

import os
import zipfile
from functools import cache
from pathlib import Path
from typing import Any

from drawings.sandbox import Unreadable, run_in_sandbox
from maps.preparing import prepare

TYPES = ("zip", "gpkg", "geojson", "json", "kml", "kmz")
MOST_UNPACKED_MB, MOST_MEMBERS = 1000, 2000
DATASET_SUFFIXES = (".shp", ".gdb", ".gpkg", ".geojson", ".json", ".kml")
SAFE_DRIVERS = {"ESRI Shapefile", "OpenFileGDB", "GPKG", "GeoJSON", "LIBKML"}
NOT_A_MAP = "It is damaged, or is not a zipped shapefile or file geodatabase, a GeoPackage, GeoJSON or KML."


def every_driver() -> list[str]:
    import pyogrio

    return list(pyogrio.list_drivers())


@cache
def unsafe_drivers() -> list[str]:
    """Return the GDAL drivers to turn off.

    Some of its formats are only a list of other files and addresses.
    """
    return sorted(set(run_in_sandbox(every_driver)) - SAFE_DRIVERS)


def import_restricted_gdal(skipped_drivers: list[str]) -> Any:
    """Import and return pyogrio, with no network and without these drivers.

    It must not be imported before.
    """
    for name in ("no_proxy", "NO_PROXY"):
        os.environ.pop(name, None)
    # With a proxy that is no address, every request fails before it is made.
    os.environ.update(
        GDAL_SKIP=",".join(skipped_drivers),
        GDAL_HTTP_PROXY="none://",
        GDAL_HTTPS_PROXY="none://",
        PROJ_NETWORK="OFF",
    )
    import pyogrio

    return pyogrio


def _unpacked(source: Path, name: str, folder: Path) -> list[Path]:
    suffix = Path(name).suffix.lower()
    if suffix not in (".zip", ".kmz"):
        (alone := folder / f"map{suffix}").symlink_to(source)  # GDAL goes by the name's ending
        return [alone]
    try:
        with zipfile.ZipFile(source) as zipped:
            members = [member for member in zipped.infolist() if not member.filename.startswith("__MACOSX")]
            if (
                sum(member.file_size for member in members) > MOST_UNPACKED_MB * 2**20
                or len(members) > MOST_MEMBERS
            ):
                raise Unreadable(
                    f"It unpacks to more than {MOST_UNPACKED_MB:,} MB or {MOST_MEMBERS:,} files. Use the "
                    "county's file, not the whole state's."
                )
            zipped.extractall(folder, members)
    except (zipfile.BadZipFile, RuntimeError, EOFError):
        raise Unreadable("The ZIP is damaged or has a password. Zip it again.") from None
    datasets = sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in DATASET_SUFFIXES and (path.is_file() or path.suffix.lower() == ".gdb")
    )
    if not datasets:
        raise Unreadable("The ZIP holds no shapefile, file geodatabase, GeoPackage, GeoJSON or KML.")
    return datasets


def datasets_in(source: Path, name: str, folder: Path) -> list[Path]:
    """Return each map that a file holds, ready in the folder for GDAL to open."""
    datasets = _unpacked(source, name, folder)
    for dataset in datasets:
        prepare(dataset)
    return datasets
