"""What the tests of variances share."""

from decimal import Decimal

from casework.cases.models import Case
from casework.deadlines.sweep import sweep
from somerset.demo.story import sample_plan
from tests.support import fresh

LOAD = sum(area.load_lb for area in sample_plan().water_quality.areas)


def removing(percent):
    others = sum(area.discharged_lb for area in sample_plan().water_quality.areas[1:])
    return {"water_quality.areas.0.discharged_lb": float(LOAD * (100 - Decimal(percent)) / 100 - others)}


def solids(story):
    return next(finding for finding in fresh(story).plan.findings if finding.rule == "tss_reduction")


def upgrade():
    Case.objects.update(awaits_upgrade=True)
    assert sweep().failed == 0
