"""Map files as GIS programs write them."""

import json
import shutil
from io import BytesIO
from zipfile import ZipFile

import numpy
import pyogrio.raw
import pyproj
import shapely

WISCONSIN_TM = "EPSG:3071"


def geojson(features, **more):
    return json.dumps({"type": "FeatureCollection", **more, "features": features}).encode()


def written(folder, name, features, crs=WISCONSIN_TM, without=""):
    """Return a map file's name and bytes: a GeoPackage or KML as it is, a shapefile or geodatabase zipped."""
    shutil.rmtree(folder := folder / "written", ignore_errors=True)
    folder.mkdir()
    shapes = shapely.from_geojson([json.dumps(feature["geometry"]) for feature in features])
    shapes = shapely.transform(
        shapes, pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform, interleaved=False
    )
    columns = list(features[0]["properties"])
    values = [numpy.array([feature["properties"][column] for feature in features]) for column in columns]
    driver = {"kml": "LIBKML", "gdb": "OpenFileGDB"}.get(name[-3:])
    pyogrio.raw.write(
        folder / name,
        shapely.to_wkb(shapes),
        values,
        columns,
        geometry_type="Polygon",
        crs=crs,
        driver=driver,
    )
    if name.endswith((".gpkg", ".kml")):
        return name, (folder / name).read_bytes()
    with ZipFile(file := BytesIO(), "w") as zipped:
        for path in (entry for entry in folder.rglob("*") if entry.suffix != without):
            zipped.write(path, f"County/{path.relative_to(folder)}")
    return f"{name}.zip", file.getvalue()
