"""The rules that a plan is checked against, one module to a topic, and the order in which they report."""

from standards.rules import (
    average_year,
    cross_checks,
    device_claims,
    fueling,
    general,
    infiltration,
    infiltration_claims,
    infiltration_exclusions,
    off_site,
    outlet_routes,
    peak_and_volume,
    protective_areas,
    recomputed,
    sewers,
    solids_claims,
    suspended_solids,
)
from standards.rules.base import Rule

# Findings come in this order, on pages and in letters. A new rule runs only once it is listed here.
_IN_ORDER = (
    # The standards, in the Chapter's order
    general.emergency_overflow,
    general.easements,
    general.water_quality_facility,
    general.hydrology_method,
    general.sediment_controls,
    suspended_solids.tss_reduction,
    suspended_solids.tss_model,
    peak_and_volume.peak_flow,
    peak_and_volume.runoff_volume,
    peak_and_volume.pre_development_cn,
    infiltration.infiltration_data,
    infiltration.infiltration_volume,
    infiltration.pretreatment,
    infiltration_exclusions.infiltration_source,
    infiltration_exclusions.karst_setback,
    infiltration_exclusions.groundwater_separation,
    infiltration_exclusions.well_setback,
    infiltration_exclusions.contaminated_soil,
    infiltration_exclusions.soil_filter,
    protective_areas.protective_width,
    protective_areas.protective_cover,
    fueling.petroleum_sheen,
    off_site.off_site,
    # The cross-checks
    cross_checks.area_balance,
    cross_checks.curve_numbers,
    cross_checks.infiltration_claim,
    cross_checks.rainfall_depth,
    recomputed.recomputed_hydrology,
    outlet_routes.outlet_routes,
    infiltration_claims.recomputed_infiltration,
    infiltration_claims.annual_claim,
    device_claims.device_model,
    device_claims.drawdown,
    solids_claims.solids_claim,
    average_year.recomputed_average_year,
    sewers.sewer_capacity,
)
RULES: dict[str, Rule] = {rule.name: rule for rule in _IN_ORDER}
