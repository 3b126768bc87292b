"""Which past plans would have come out differently."""

import pytest

from casework.jobs.queue import run_long_jobs
from permits.amending import trial
from permits.amending.trial import Outcome, tally_of, trial_of
from permits.plans.models import PlanCheck, PlanVersion
from tests.amending import amend, draft
from tests.support import text_of

STORMS = [{"years": 2}, {"years": 10}, {"years": 25, "depth_in": "5.1"}, {"years": 100}]


@pytest.mark.parametrize(
    ("figures", "outcome"),
    [
        ({"new_solids_pct": 99}, Outcome.FALLS_SHORT),
        ({"design_storms": STORMS}, Outcome.UNKNOWN),
        ({"new_solids_pct": 70}, Outcome.SAME),
    ],
)
def test_a_plan_is_checked_both_ways_and_left_as_it_was(story, figures, outcome):
    checks = PlanCheck.objects.count()
    assert tally_of(trial_of(draft("2027-06-01", **figures))) == [(outcome, 1)]
    assert PlanCheck.objects.count() == checks


def test_a_draft_is_compared_with_the_edition_that_it_would_follow(story):
    amend("2027-05-01", new_solids_pct=99)
    assert tally_of(trial_of(draft("2027-06-01", new_solids_pct=80))) == [(Outcome.EASED, 1)]


def test_a_plan_with_no_figures_is_unknown(story):
    PlanVersion.objects.update(data=None)
    assert tally_of(trial_of(draft("2027-06-01", lake_ft=75))) == [(Outcome.NOT_TRIED, 1)]


def test_the_report_shows_progress_and_then_each_finding(story, as_, monkeypatch):
    monkeypatch.setattr(trial, "MOST_PLANS_AT_ONCE", 0)
    page, engineer = (
        f"{draft('2027-06-01', new_solids_pct=99).get_absolute_url()}past-plans/",
        as_("engineer"),
    )
    assert "is checking each past plan" in text_of(engineer.get(page))
    run_long_jobs()
    report = text_of(engineer.get(page))
    assert all(words in report for words in ("Hardware store", "Meets", "Does not meet", "99%"))


def test_a_trial_that_a_change_cut_short_is_run_again_when_the_change_is_undone(story, monkeypatch):
    monkeypatch.setattr(trial, "MOST_PLANS_AT_ONCE", 0)
    amendment = draft("2027-06-01", new_solids_pct=99)
    trial_of(amendment)
    type(amendment).objects.update(figures={})
    run_long_jobs()
    amendment.save()
    assert tally_of(trial_of(amendment)) == []
    run_long_jobs()
    assert tally_of(trial_of(amendment)) == [(Outcome.FALLS_SHORT, 1)]
