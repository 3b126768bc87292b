"""Random slips, struck, against the same run without them. SOMERSET_SEEDS chooses the seeds here too."""

import pytest

from casework.deadlines import reconciling
from tests.simulation.driver import Disagreement
from tests.simulation.slips import Slips
from tests.simulation.test_simulation import seeds

QUICK = (3, 7)


@pytest.mark.walk
@pytest.mark.parametrize("seed", seeds(QUICK))
def test_slips_that_are_struck_leave_no_trace(permitted, people, seed):
    seen = Slips(permitted, people, seed).play()
    assert seen["struck"] or seed not in QUICK


def test_a_duty_that_starts_afresh_after_a_strike_is_caught(permitted, people, monkeypatch):
    monkeypatch.setattr(reconciling, "_revived", lambda ctx, due: False)
    run = Slips(permitted, people, 0)
    run.script = [(0, "log", "take", 8)]
    with pytest.raises(Disagreement, match="violation deadlines"):
        run.play()
