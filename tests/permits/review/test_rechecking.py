"""What an upgrade does to findings that an earlier engine made."""

from contextlib import contextmanager
from dataclasses import replace

import pytest
from django.urls import reverse

from casework.cases.models import Case
from casework.deadlines.sweep import sweep
from casework.jobs.queue import run_long_jobs
from permits.applications.models import Application
from permits.decisions.acts.decisions import disapprove
from permits.plans.acts.imports import enter_plan_data
from permits.plans.hydrology import runs
from permits.plans.models import YearSettings
from permits.review import rechecking
from permits.review.acts.findings import accept_findings
from permits.review.findings import reviewed_findings
from somerset.demo.story import sample_plan
from standards.average_year.settings import Settings
from standards.hydrology.engine import recompute
from standards.hydrology.ponds import PondTable
from standards.rules import RULES
from tests.support import cases, mail_to, strike, text_of

DRY_POND = cases("verdicts")[-1]["set"]


@contextmanager
def the_earlier_engine():
    """It credited a dry pond with settling."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(PondTable, "pool_ft", 3)
        patch.setattr(runs, "recompute", lambda *inputs: replace(recompute(*inputs), engine="2"))
        for module in (runs, rechecking):
            patch.setattr(module, "ENGINE_VERSION", "2")
        runs._at_once.cache_clear()
        yield
    runs._at_once.cache_clear()


def upgrade():
    Case.objects.update(awaits_upgrade=True)
    assert sweep().failed == 0


def solids(story):
    findings = reviewed_findings(story.application)
    return next(reviewed for reviewed in findings if reviewed.finding.rule == "tss_reduction")


def test_a_plan_under_review_is_checked_again_once_with_its_first_settings(ready, as_):
    with the_earlier_engine():
        story = ready.upload(DRY_POND).file().pay()
        accept_findings(
            story.application,
            story.engineer,
            keys=[reviewed.key for reviewed in reviewed_findings(story.application)],
        )
    assert solids(story).basis == "recomputed"
    YearSettings.objects.create(data=Settings(held_on_pavement_in=0.1, confirmed="someone later").as_data())
    upgrade()
    upgrade()
    version = story.application.plan
    assert (solids(story).basis, version.checks.count()) == ("doubted", 2)
    assert version.recomputation.hydrology.average_year.settings == Settings().in_words()
    assert all(
        reviewed.disposition
        for reviewed in reviewed_findings(story.application)
        if reviewed.finding.rule == "peak_flow"
    )
    [message] = mail_to("engineer", "findings have changed")
    assert "Suspended solids removed was “Meets (recomputed)” and is now “Meets (doubted)”." in message.body
    assert "New or reworded since the Village Engineer's review: 1 finding." in message.body


def test_a_doubt_that_the_earlier_engine_never_checked_is_named(ready):
    with the_earlier_engine(), pytest.MonkeyPatch.context() as patch:
        patch.delitem(RULES, "site_land")
        ready.upload({"site.acres": 5.5}).file()
    upgrade()
    [message] = mail_to("engineer", "findings have changed")
    assert "own land is a new check" in message.body


def test_a_decided_review_stays_as_it_was_until_it_comes_back(ready, as_):
    with the_earlier_engine():
        story = ready.upload(DRY_POND).file().pay()
        disapprove(story.application, story.inspector, version=1, reasons="No.", confirmed=True)
    before = story.application.plan.findings
    upgrade()
    assert (story.application.plan.findings, story.application.plan.checks.count()) == (before, 1)
    page = as_("engineer").get(reverse("plan_version", args=[story.application.case_id, 1]))
    assert "An earlier release of the portal made these findings" in text_of(page)
    assert "meets it too" not in text_of(page)
    strike(story.application, story.inspector, "disapprove")
    assert solids(story).basis == "doubted"


def test_a_large_plan_is_checked_again_by_the_worker(ready, monkeypatch):
    with the_earlier_engine():
        story = ready.upload(DRY_POND).file()
    monkeypatch.setattr(runs, "MOST_WORK_IN_A_REQUEST", 10)
    upgrade()
    assert solids(story).basis != "recomputed"
    run_long_jobs()
    run_long_jobs()
    assert (solids(story).basis, story.application.plan.checks.count()) == ("doubted", 3)


def test_a_version_that_was_checked_again_can_still_be_struck(story):
    Application.objects.update(on_paper=True)
    with the_earlier_engine():
        enter_plan_data(story.application, story.engineer, plan=sample_plan(DRY_POND))
    upgrade()
    assert solids(story).basis == "doubted"
    strike(story.application, story.engineer, "enter_plan_data")
    assert story.application.versions.count() == 1
