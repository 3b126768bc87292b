"""Random legal acts over years, against an independent model.

SOMERSET_SEEDS=300 plays the first 300 seeds, and SOMERSET_SEEDS=41-41 plays one again. Add -s for the totals.
"""

import os
from collections import Counter
from dataclasses import replace

import pytest

from casework.limits import Period
from permits.decisions.deadlines import expiry
from tests.simulation.driver import Disagreement, Run

QUICK = (54, 87, 107, 113)  # few seeds that reach the whole spread between them
STATES = """incomplete review asked approved issued deemed disapproved withdrawn
    active expired suspended revoked stopped finished"""
SPREAD = {
    *STATES.split(),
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


def test_the_product_agrees_with_the_model(people):
    seen, disagreements = Counter(), []
    for seed in seeds():
        try:
            seen += Run(people, seed).play()
        except Disagreement as error:
            disagreements.append(str(error))
    print(
        f"{len(seeds())} seeds, {seen['steps']} steps, {seen['days'] / 365.25:.0f} years",
        dict(sorted(seen.items())),
    )
    if disagreements:
        pytest.fail("\n\n".join([f"{len(disagreements)} seeds disagree.", *disagreements]), pytrace=False)
    if seeds() == QUICK:
        assert SPREAD - set(seen) == set()


def test_a_permit_that_lasts_a_day_too_long_is_caught(people, monkeypatch):
    monkeypatch.setattr(expiry, "EXPIRY", replace(expiry.EXPIRY, period=Period(181, business=False)))
    with pytest.raises(Disagreement, match=r"(?s)^Seed \d+\n.*valid through: model"):
        [Run(people, seed).play() for seed in QUICK]
