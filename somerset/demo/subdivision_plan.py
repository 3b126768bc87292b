"""The sample subdivision's plan: what its HydroCAD report gives, and the answers that no report holds."""

from pathlib import Path
from typing import Any

from standards.importers.hydrocad.placing import ReportImport
from standards.importers.hydrocad.report import read_report
from standards.importers.hydrocad.suggestions import suggested_parts
from standards.importers.proposals import proposals_for
from standards.plan import FORMAT, Plan
from standards.validation import validate_plan

REPORT = Path(__file__).with_name("hydrocad-subdivision.txt")
TITLE, ACRES = "Sample twelve-lot subdivision", 10
_SOIL = {
    "soil": "B",
    "separation_ft": 8,
    "soil_layers": [{"thickness_ft": 5, "fines_pct": 26}],
    "karst": [],
    "contaminated_soil": False,
}
ANSWERS: dict[str, Any] = {
    "format": FORMAT,
    "site": {
        "name": TITLE,
        "acres": ACRES,
        "disturbed_acres": 8.5,
        "land_use": "residential",
        "development": "new",
        "fueling_or_vehicle_maintenance": False,
    },
    "measures": {
        "emergency_overland_flow": True,
        "rate_control_in_easements": True,
        "water_quality_facility": True,
        "sediment_controls": True,
    },
    "discharge_points": [{"name": "County ditch", "positive_outlet": True}],
    "ponds": [
        {"name": "Wet pond", "stage": "post", "permanent_pool_cf": 104_000},
        {"name": "Separator", "stage": "post", "kind": "separator", "stated_removal_pct": 30},
    ],
    "water_quality": {
        "model": "p8",
        "rainfall_record": "minneapolis_1959",
        "particle_distribution": "nurp50",
        "areas": [{"name": "Whole site", "load_lb": 2600, "discharged_lb": 420}],
    },
    "infiltration": {"two_year": {"runoff_cf": 29_200, "infiltrated_cf": 8_200}},
    "infiltration_devices": [
        {
            "name": "Bioretention cell",
            "location": "Outlot 2, behind lots 1 to 3",
            "sources": ["roof", "lawn", "road"],
            "engineered_media": True,
            **_SOIL,
        },
        {"name": "Permeable pavers", "location": "The turnaround", "sources": ["road", "lawn"], **_SOIL},
    ],
    "protective_areas": [],
    "off_site_facilities": [],
}


def subdivision_plan() -> Plan:
    """Return the plan data that an import of the report makes, with every proposal taken."""
    with REPORT.open("rb") as file:
        report = read_report(file)
    placed = ReportImport(report, suggested_parts(report), validate_plan(ANSWERS).as_data())
    return proposals_for(placed.plan, ANSWERS, placed.stages).applied_to(placed.plan)
