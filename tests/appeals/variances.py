"""What the tests of variances share."""

from decimal import Decimal

from casework.cases.models import Case
from casework.deadlines.sweep import sweep
from somerset.demo.story import sample_plan
from tests.support import fresh

LOAD = sum(area.load_lb for area in sample_plan().water_quality.areas)


def removing(percent):
    """Return the change to the sample plan that makes it remove this percentage of solids."""
    others = sum(area.discharged_lb for area in sample_plan().water_quality.areas[1:])
    return {"water_quality.areas.0.discharged_lb": float(LOAD * (100 - Decimal(percent)) / 100 - others)}


def solids(story):
    """Return the plan's finding on the removal of solids."""
    return next(finding for finding in fresh(story).plan.findings if finding.rule == "tss_reduction")


def upgrade():
    """Put every case through the upgrade of stored data."""
    Case.objects.update(awaits_upgrade=True)
    assert sweep().failed == 0
