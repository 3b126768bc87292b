"""One module a topic. Importing one registers its rules, so they stand in the Chapter's order."""

# isort: off
from standards.rules import general
from standards.rules import suspended_solids
from standards.rules import peak_and_volume
from standards.rules import infiltration
from standards.rules import infiltration_exclusions
from standards.rules import protective_areas
from standards.rules import fueling
from standards.rules import off_site
from standards.rules import cross_checks
from standards.rules import recomputed
from standards.rules import outlet_routes
from standards.rules import infiltration_claims
from standards.rules import device_claims
from standards.rules import solids_claims
from standards.rules import average_year
from standards.rules import sewers
from standards.rules.registry import RULES

__all__ = ["RULES"]
