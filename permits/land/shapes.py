from collections.abc import Iterable
from typing import Any

from maps.distances import FEET_A_DEGREE, VILLAGE
from permits.land.models import Feature


def in_feet(features: Iterable[Feature]) -> Any:
    """As one shape, measured from the middle of the Village."""
    import shapely  # which few pages need

    shapes = shapely.make_valid(shapely.from_geojson([each.shape for each in features]))
    return shapely.transform(shapely.union_all(shapes), lambda points: (points - VILLAGE) * FEET_A_DEGREE)
