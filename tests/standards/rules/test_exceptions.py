"""The exceptions and provisos of the Chapter's standards."""

import pytest

from somerset.demo.story import sample_plan
from standards.findings import worst
from tests.support import findings_on

D, A = "infiltration_devices.0.", "protective_areas.0."
FUELING = {"site.fueling_or_vehicle_maintenance": True}
NO_FACILITY = {"measures.water_quality_facility": False}
DISTURBED = {A + "disturbed": True, A + "vegetated": True}
SHORT = {"annual": {"pre_cf": 1000, "post_cf": 1}, "two_year": {"runoff_cf": 1000, "infiltrated_cf": 1}}


@pytest.mark.parametrize(
    ("rule", "changes", "status"),
    [
        ("water_quality_facility", NO_FACILITY | {"site.regional_pond_drainage_area": True}, "review"),
        ("tss_model", {"water_quality.particle_distribution": "other"}, "fail"),
        ("infiltration_volume", {"infiltration": SHORT | {"explanation": "Bedrock."}}, "review"),
        ("infiltration_source", {D + "sources": ["tier2_storage_loading"]}, "fail"),
        (
            "infiltration_source",
            {D + "sources": ["fueling_or_maintenance"], D + "no_exposure_certified": True},
            "fail",
        ),
        ("soil_filter", {D + "soil_layers": [], D + "engineered_media": True}, "review"),
        ("protective_width", {"protective_areas": []}, "not_applicable"),
        (
            "protective_width",
            {A + "kinds": ["highly_susceptible_wetland"], A + "filled": True},
            "not_applicable",
        ),
        ("protective_cover", DISTURBED, "fail"),
        ("protective_cover", DISTURBED | {A + "explanation": "A swale crosses it."}, "pass"),
        ("petroleum_sheen", FUELING | {"measures.petroleum_controls": True}, "pass"),
        ("off_site", {"off_site_facilities": [{"name": "North", "in_place": False}]}, "fail"),
    ],
)
def test_the_exceptions_and_provisos_of_the_standards(rule, changes, status):
    assert (
        worst(finding.status for finding in findings_on(sample_plan(changes)) if finding.rule == rule)
        == status
    )
