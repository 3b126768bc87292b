"""Random legal acts over years, against an independent model.

SOMERSET_SEEDS=300 plays the first 300 seeds, and SOMERSET_SEEDS=41-41 plays one again.
"""

import os
from dataclasses import replace

import pytest

from ordinance.edition import Period
from permits.decisions.deadlines import expiry
from tests.simulation.driver import Disagreement, Run
from tests.simulation.script import CHANGES, Script

QUICK = (295, 340, 81, 349, 82)  # few seeds that reach the whole spread between them
OFFICE_ACTS = """pay refund cancel correct_payment bounce move correct_acres correct_date spend reverse_cost
    bill leave assign mail"""
STATES = """incomplete review asked approved issued deemed disapproved withdrawn
    active expired suspended revoked stopped finished"""
SPREAD = {
    *STATES.split(),
    *OFFICE_ACTS.split(),
    "imported",
    "on paper",
    "mail server",
    "no mail server",
    "made incomplete",
    "costs bounced",
    "fee raised after a refund",
    *(f"{change} after a refund" for change in CHANGES),
    "overpaid by a move",
    "fee dropped",
    "overdue",
    "on day 90",
    "strictly deemed",
    "remanded",
    "extended",
    "ten days",
    "late appeal",
}


def seeds(quick=QUICK):
    if not (chosen := os.environ.get("SOMERSET_SEEDS")):
        return quick
    first, _, last = chosen.partition("-")
    return range(int(first), int(last) + 1) if last else range(int(first))


@pytest.mark.parametrize("seed", seeds())
def test_the_product_agrees_with_the_model(people, seed):
    Run(people, seed).play()


def test_the_quick_seeds_reach_every_state_and_kind_of_step():
    assert SPREAD - {reached for seed in QUICK for reached in Script(seed).seen} == set()


def test_a_permit_that_lasts_a_day_too_long_is_caught(people, monkeypatch):
    monkeypatch.setattr(expiry, "EXPIRY", replace(expiry.EXPIRY, runs_for=Period(181, business=False)))
    with pytest.raises(Disagreement, match=r"(?s)^Seed \d+\n.*valid through: model"):
        [Run(people, seed).play() for seed in QUICK]
