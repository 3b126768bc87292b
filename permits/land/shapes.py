"""Features as shapes that can be measured."""

from collections.abc import Iterable
from typing import Any

from maps.distances import FEET_A_DEGREE, VILLAGE
from permits.land.models import Feature


def in_feet(features: Iterable[Feature]) -> Any:
    """Return these features as one Shapely shape, in feet from the middle of the Village."""
    import shapely  # imported late: few pages need it

    shapes = shapely.make_valid(shapely.from_geojson([feature.shape for feature in features]))
    return shapely.transform(shapely.union_all(shapes), lambda points: (points - VILLAGE) * FEET_A_DEGREE)
