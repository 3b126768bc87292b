"""Reading a map file's shapes into degrees. Call these through `run_in_sandbox`."""

import json
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from drawings.marks import SQ_FT_AN_ACRE
from drawings.sandbox import Unreadable
from maps.distances import FEET_A_DEGREE, miles_from_the_village
from maps.files import NOT_A_MAP, datasets_in, import_restricted_gdal

MOST_SHAPES, BATCH_SIZE = 200_000, 2000
NEAR_MILES = 3  # some shape must lie this near the middle of the Village


def _titled(layers: list[tuple[Path, str]], folder: Path) -> dict[str, tuple[Path, str]]:
    """Give each layer a title of its own. Those that share a name are told apart by their files."""
    uses = Counter(layer for _, layer in layers)
    return {
        layer if uses[layer] == 1 else f"{layer} in {path.relative_to(folder)}": (path, layer)
        for path, layer in layers
    }


@contextmanager
def _opened(
    source: Path, name: str, skipped_drivers: list[str]
) -> Iterator[tuple[Any, dict[str, tuple[Path, str]]]]:
    """Yield pyogrio, and each layer that has shapes, by its title."""
    warnings.simplefilter("ignore")
    gdal = import_restricted_gdal(skipped_drivers)
    try:
        with TemporaryDirectory() as folder:
            layers = [
                (path, str(layer))
                for path in datasets_in(source, name, Path(folder))
                for layer, shape in gdal.list_layers(path)
                if shape
            ]
            yield gdal, _titled(layers, Path(folder))
    except (gdal.errors.DataSourceError, gdal.errors.DataLayerError, UnicodeDecodeError):
        raise Unreadable(NOT_A_MAP) from None


def layers_in(source: Path, name: str, skipped_drivers: list[str]) -> list[dict[str, Any]]:
    """Return the name, number of shapes and columns of each layer that has shapes."""
    with _opened(source, name, skipped_drivers) as (gdal, layers):
        infos = {
            title: gdal.read_info(path, layer, force_feature_count=True)
            for title, (path, layer) in layers.items()
        }
    if not any(info["features"] for info in infos.values()):
        raise Unreadable("It has no shapes in it.")
    if sum(info["features"] for info in infos.values()) > MOST_SHAPES:
        raise Unreadable(
            f"It has more than {MOST_SHAPES:,} shapes. Use the county's file, not the whole state's."
        )
    return [
        {"name": title, "count": info["features"], "columns": list(info["fields"])}
        for title, info in infos.items()
        if info["features"]
    ]


def _in_degrees(crs: str | None, layer: str) -> Any:
    """Return the function that turns a layer's coordinates into degrees."""
    import pyproj

    if not crs:
        raise Unreadable(
            f'"{layer}" does not say which projection it is in. A shapefile needs its .prj file in the ZIP.'
        )
    try:
        return pyproj.Transformer.from_crs(crs, 4326, always_xy=True).transform
    except pyproj.exceptions.ProjError:
        raise Unreadable(
            f'The projection of "{layer}" is not one that the portal knows. Export it in WGS 84.'
        ) from None


def _text(value: Any) -> str:
    if hasattr(value, "tolist"):  # a list in a column comes as an array
        value = value.tolist()
    if isinstance(value, list):
        return ", ".join(filter(None, map(_text, value)))
    if value is None or isinstance(value, bytes) or value != value:  # which is how NaN and NaT show
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value).replace("\0", "").strip()


def _check_whereabouts(middles: list[tuple[float, float]]) -> None:
    """Refuse a file that has no shape near the Village, and say what is probably wrong with it."""
    if not middles:
        raise Unreadable("It has no shapes in it.")
    if (miles := min(map(miles_from_the_village, middles))) <= NEAR_MILES:
        return
    if min(miles_from_the_village((y, x)) for x, y in middles) <= NEAR_MILES:
        raise Unreadable("Its latitudes and longitudes are swapped. Export it with the longitude first.")
    if not all(abs(x) <= 180 and abs(y) <= 90 for x, y in middles):
        raise Unreadable("Its numbers are not in the projection that it names. Export it in WGS 84.")
    raise Unreadable(
        f"Its nearest shape is {miles:,.0f} miles from the Village. It may be another county's file."
    )


def _shapes(stored: Any, transform: Any, labels: Sequence[str], mends: bool) -> Any:
    """Return stored shapes in degrees, simplified. An invalid one is mended if `mends`, or else refused."""
    import shapely

    shapes = shapely.from_wkb(stored, on_invalid="fix")
    if (wrong := ~(shapely.is_valid(shapes) | shapely.is_missing(shapes))).any():
        if not mends:
            at = int(wrong.argmax())
            reason = shapely.is_valid_reason(shapes[at]).partition("[")[0].lower()
            raise Unreadable(
                f"The outline of {labels[at]} is not a valid polygon ({reason}). Correct the file, or let "
                "the portal mend such outlines."
            )
        shapes[wrong] = shapely.make_valid(shapes[wrong], method="structure")
    degrees = shapely.transform(shapes, transform, interleaved=False)
    return shapely.transform(
        shapely.simplify(degrees, 0.5 / FEET_A_DEGREE[1]), lambda points: points.round(7)
    )


def _described(shapes: Any) -> Iterator[dict[str, Any]]:
    """Yield each shape's GeoJSON, box, middle and acres, or an empty dict for one that is missing or
    empty."""
    import shapely

    boxes, middles = shapely.bounds(shapes).tolist(), shapely.point_on_surface(shapes)
    for shape, box, middle in zip(shapes, boxes, middles, strict=True):
        if shape is None or shape.is_empty:
            yield {}
            continue
        yield {
            "shape": shapely.to_geojson(shape),
            "box": box,
            "middle": tuple(shapely.get_coordinates(middle)[0].tolist()),
            "acres": shape.area * FEET_A_DEGREE[0] * FEET_A_DEGREE[1] / SQ_FT_AN_ACRE,
        }


def write_rows(
    source: Path,
    name: str,
    skipped_drivers: list[str],
    wanted: Sequence[str],
    columns: Sequence[str],
    mends: bool,
    target: Path,
) -> int:
    """Write a line of JSON for each row of the wanted layers, and return how many have a shape.

    The first column names a shape in messages.
    """
    middles: list[tuple[float, float]] = []
    with _opened(source, name, skipped_drivers) as (gdal, layers), target.open("w") as out:
        for title in wanted:
            about, _, stored, values = gdal.raw.read(
                *layers[title], columns=columns, force_2d=True, datetime_as_string=True
            )
            transform = _in_degrees(about["crs"], title)
            for start in range(0, len(stored), BATCH_SIZE):
                part = slice(start, start + BATCH_SIZE)
                cells = {
                    column: [*map(_text, array[part].tolist())]
                    for column, array in zip(about["fields"], values, strict=True)
                }
                rows = [
                    {column: texts[at] for column, texts in cells.items()} for at in range(len(stored[part]))
                ]
                labels = [
                    row.get(next(iter(columns), "")) or f"shape {start + at + 1:,}"
                    for at, row in enumerate(rows)
                ]
                shapes = _shapes(stored[part], transform, labels, mends)
                for row, geometry in zip(rows, _described(shapes), strict=True):
                    print(json.dumps({"layer": title, "cells": row, **geometry}), file=out)
                    if geometry:
                        middles.append(geometry["middle"])
    _check_whereabouts(middles)
    return len(middles)
