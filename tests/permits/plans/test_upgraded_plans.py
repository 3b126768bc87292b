"""Sample cases from the release that kept scans beside the plan, and stamped whole files."""

import io

import pytest
from django.core.management import call_command
from django.test import Client

from casework import datadir
from casework.accounts.models import User
from casework.cases.models import Case
from casework.deadlines.sweep import sweep
from permits.applications.models import Application
from permits.plans.approved_set import current_set
from permits.plans.submittal import submittal_of, working_submittal
from tests.plan_files import current, stamped
from tests.support import DATA, on_case, strike, submit, text_of, work_text

pytestmark = [pytest.mark.walk, pytest.mark.django_db(transaction=True)]
RIGHT_SHEETS = {
    "Sample answered on paper": ["C-101 issue A", "C-301 issue B"],
    "Sample late plan": ["C-101 issue A", "C-301 issue A"],
    "Sample two issues": ["C-101 issue A", "C-301 issue B"],
}


def test_a_set_that_may_be_of_the_wrong_sheets_becomes_a_task(at, monkeypatch):
    at("2026-12-02")
    monkeypatch.setattr(datadir, "keep_secret_key", lambda key: None)
    call_command("restore", DATA / "paper-plans-backup.zip", stdout=io.StringIO())
    for _ in range(2):  # a later upgrade must change nothing more
        Case.objects.update(awaits_upgrade=True)
        assert sweep().failed == 0
    cases = {application.case.title: application for application in Application.objects.order_by("id")}
    inspector, browser = User.objects.get(email="inspector@example.org"), Client()
    browser.force_login(inspector)
    assert work_text(inspector).count("Check the approved set") == 3
    assert [application.approved_sets.count() for application in cases.values()] == [1, 1, 1, 1, 0]
    assert "Work may go on" in text_of(Client().get(current_set(cases["Sample online"]).link))

    for title, sheets in RIGHT_SHEETS.items():
        old = current_set(application := cases[title])
        says = text_of(Client().get(old.link))
        assert ("The Village is checking this set" in says, "Work may go on" in says) == (True, False)
        submit(browser, on_case(application.case, "choose_sheets"))
        assert stamped(browser, application) == sheets
        assert "This set has been replaced" in text_of(Client().get(old.link))
    assert "Check the approved set" not in work_text(inspector)

    undecided = cases["Sample undecided"]
    assert current(undecided.plan) == ["C-101 issue a", "C-301 issue b"]
    assert not undecided.has_changes_to_send
    strike(undecided, inspector, "record_paper_answer")
    assert current(undecided.plan) == ["C-101 issue a", "C-301 issue a"]
    assert working_submittal(undecided).drawings == submittal_of(undecided.plan).drawings
    call_command("verify_record", stdout=io.StringIO())
