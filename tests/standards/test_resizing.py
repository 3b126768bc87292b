"""Trying a larger or smaller pond, whatever its volumes."""

from decimal import Decimal

import numpy as np
import pytest

from somerset.demo.story import sample_plan
from standards.hydrology.storage import Storage
from standards.resizing import sizes_of
from standards.what_if import with_pond_changed

AT = {"invert_ft": 868}
CONIC = {
    "name": "Basin",
    "shape": "conic",
    "stages": [{"elevation_ft": 868, "area_sf": 900}, {"elevation_ft": 872, "area_sf": 2500}],
}
BED = {
    "name": "Stone",
    "type": "prismatoid",
    "width_ft": 40,
    "length_ft": 100,
    "height_ft": 4,
    "voids_pct": 40,
}
CHAMBERS = {"name": "Chambers", "type": "chamber", "height_in": 30, "storage_cf": 46, "count": 101}
PIPE = {"name": "Pipe", "type": "pipe", "diameter_in": 36, "length_ft": 200}
IN_THE_BED = {"inside": "Stone", "invert_ft": 868.5}
CHAMBER_BED = [BED | AT, CHAMBERS | IN_THE_BED]
STORED = {"stages": [{"elevation_ft": 868 + depth, "storage_cf": 3000 * depth} for depth in (0, 1, 4)]}


def with_volumes(volumes):
    return {"ponds.1.stages": None, "ponds.1.volumes": volumes}


def scaled(volumes, factor):
    plan = sample_plan(with_volumes(volumes))
    sizes = {place: Decimal(str(size.amount * factor)) for place, size in sizes_of(plan.ponds[1]).items()}
    return plan, with_pond_changed(plan, 1, sizes, Decimal(0), {})


def holds(plan):
    storage = Storage(plan.ponds[1])
    return storage.stored(np.array([storage.top]))[0]


@pytest.mark.parametrize(
    "volumes",
    [
        CHAMBER_BED,
        [BED | AT, PIPE | IN_THE_BED | {"outside_cf": 1600}],
        [BED | AT, BED | IN_THE_BED | {"name": "Vault", "width_ft": 10, "height_ft": 3, "voids_pct": 100}],
        [BED | AT | {"count": 3}],
        [CHAMBERS | AT],
        [PIPE | AT],
        [{"type": "cylinder", "diameter_ft": 12, "height_ft": 6} | AT],
        [STORED],
    ],
    ids=["chamber bed", "pipe bed", "vault", "three beds", "chambers", "pipe", "cylinder", "by storage"],
)
def test_twice_the_size_holds_twice_the_water_and_the_same_size_changes_nothing(volumes):
    plan, doubled = scaled(volumes, 2)
    assert holds(doubled) == pytest.approx(2 * holds(plan), rel=0.001)
    assert scaled(volumes, 1)[1].ponds[1].volumes == plan.ponds[1].volumes


def test_a_conic_basin_keeps_the_slope_of_its_sides_and_its_device_grows_with_its_floor():
    _, tried = scaled([CONIC], 4)
    assert [stage.area_sf for stage in tried.ponds[1].volumes[0].stages] == [60**2, 80**2]
    assert tried.infiltration_devices[0].area_sf == 6000 + 2700


def test_a_bed_gets_only_the_whole_chambers_that_its_floor_adds():
    assert [scaled(CHAMBER_BED, factor)[1].ponds[1].volumes[1].count for factor in (1.5, 0.5)] == [151, 50]


def test_a_volume_that_is_not_described_has_no_size_to_change():
    unfinished = [{"type": "prismatoid", "width_ft": 10}, {"stages": [{"area_sf": 5}]}, CONIC]
    plan, tried = scaled(unfinished, 4)
    assert list(sizes_of(plan.ponds[1])) == [2]
    assert tried.ponds[1].volumes[:2] == plan.ponds[1].volumes[:2]
