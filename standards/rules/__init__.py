"""One module a topic. Importing one registers its rules, so they stand in the Chapter's order."""

# isort: off
from standards.rules import (  # noqa: F401
    general,
    suspended_solids,
    peak_and_volume,
    infiltration,
    infiltration_exclusions,
    protective_areas,
    fueling,
    off_site,
    cross_checks,
    recomputed,
    outlet_routes,
    infiltration_claims,
    device_claims,
    solids_claims,
    average_year,
    sewers,
)
from standards.rules.registry import RULES

__all__ = ["RULES"]
